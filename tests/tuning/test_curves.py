"""The measures and standard errors that "auto" goes by, against scikit-learn's and against resampling."""

import numpy as np
import pytest
from Orange.data import Table
from random_tables import random_table
from sklearn import metrics

from orangecontrib.c45 import C45Learner, C45RulesLearner, CompactTreeLearner
from orangecontrib.c45.common import measures
from orangecontrib.c45.data.tables import admit
from orangecontrib.c45.learners.c45.candidates import tester as make_tester
from orangecontrib.c45.tuning import curves, trials

HEART = Table("heart_disease")


@pytest.mark.parametrize("seed", range(4))
def test_a_trees_log_losses_are_those_of_its_smoothed_predictions(seed):
    growing, held = random_table(seed), random_table(seed + 60, weighted=False)
    sample = admit(held).sample
    tested = make_tester(C45Learner().options, sample)(C45Learner()(growing)._fit.tree)
    for strength, total in zip(trials.STRENGTHS, tested.log_losses, strict=True):
        model = C45Learner(smoothing=strength)(growing)
        expected = metrics.log_loss(held.Y, model(held, model.Probs), normalize=False)
        assert total == pytest.approx(expected)


def test_a_lists_log_losses_are_too():
    growing, held = HEART[::2], HEART[1::2]
    model = C45RulesLearner(smoothing=8)(growing)
    tested = trials.TestedList(
        model._fit.rules, model._fit.counts, admit(held).sample, lambda each: each.argmax(axis=1)
    )
    expected = metrics.log_loss(held.Y, model(held, model.Probs), normalize=False)
    assert tested.log_losses[trials.STRENGTHS == 8].item() == pytest.approx(expected)


def test_measures_are_the_studies_and_standard_errors_are_the_bootstraps():
    growing, held, costs = HEART[::2], HEART[1::2], np.array([[0, 1], [5, 0]])
    model, sample = (
        C45Learner(smoothing=10, costs=costs, scoring="cost", confidence="auto")(growing),
        admit(held).sample,
    )
    found = curves.curves_of(
        [[make_tester(model.options, sample)(model._fit.tree)]], curves.Judge.of(model.options, sample, None), 10
    )
    labels, probabilities = model(held, model.ValueProbs)
    trial = measures.Trial(held.Y.astype(int), labels.astype(int), probabilities, np.ones(151), costs)
    draws = np.random.RandomState(0).multinomial(151, np.full(151, 1 / 151), 500)
    for name, measure in measures.MEASURES.items():
        assert found[name].item() == pytest.approx(measure(trial))
        spread = np.std([measure(trial._replace(weights=each)) for each in draws])
        assert found[f"{name}_se"].item() == pytest.approx(spread, rel=0.15)


def test_the_frontier_has_each_measures_standard_error():
    frontier = CompactTreeLearner(costs={"1": {"0": 2}})(HEART).frontier
    assert all((frontier[f"{name}_se"][1:] > 0).all() for name in measures.MEASURES)
    np.testing.assert_allclose(frontier["error_se"], np.sqrt(frontier["error"] * (1 - frontier["error"]) / 303), 0.05)
