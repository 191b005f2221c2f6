"""The rule list's learner and model in Orange's widgets, and in the add-on's other widgets."""

import numpy as np
import pytest
from Orange.data import Table
from Orange.widgets.data.owrank import OWRank
from Orange.widgets.evaluate.owparameterfitter import OWParameterFitter
from Orange.widgets.evaluate.owpredictions import OWPredictions
from Orange.widgets.evaluate.owtestandscore import OWTestAndScore
from Orange.widgets.model.owloadmodel import OWLoadModel
from Orange.widgets.model.owsavemodel import OWSaveModel
from study_driver import column, finish, run
from viewer_driver import training_scores
from workflow_harness import wait_until

from orangecontrib.c45 import C45RulesLearner
from orangecontrib.c45.widgets.owcomparepruning import OWComparePruning
from orangecontrib.c45.widgets.owpruninginspector import OWPruningInspector

IRIS = Table("iris")[::3]


@pytest.fixture(scope="module")
def model():
    return C45RulesLearner()(IRIS)


def test_test_and_score(opened, output):
    learner = C45RulesLearner()
    widget = opened(OWTestAndScore, {"resampling": 0, "n_folds": 0}, train_data=IRIS, learner=learner)
    results = output(widget, "evaluations_results")
    tested = results.row_indices[results.folds[0]]
    model = learner(IRIS[np.setdiff1d(np.arange(len(IRIS)), tested)])
    np.testing.assert_allclose(results.probabilities[0, results.folds[0]], model(IRIS[tested], model.Probs))


def test_predictions(opened, output, model):
    results = output(opened(OWPredictions, data=IRIS, predictors=model), "evaluation_results")
    assert np.sum(results.predicted[0] != results.actual) == model.to_frame()["errors"].sum()


def test_save_model_and_load_model(opened, output, model, tmp_path):
    saver = opened(OWSaveModel, model=model)
    saver.filename = str(tmp_path / "rules.pkcls")
    saver.do_save()
    loader = opened(OWLoadModel)
    loader.add_path(saver.filename)
    loader.open_file()
    loaded = output(loader, "model")
    assert loaded.to_text() == model.to_text()
    np.testing.assert_allclose(loaded(IRIS, loaded.Probs), model(IRIS, model.Probs), rtol=1e-14)


def test_rank(opened, output, model):
    scores = output(opened(OWRank, data=IRIS, scorer=C45RulesLearner()), "scores")
    scored = {name for name, importance in zip(scores.metas[:, 0], scores.X[:, -1], strict=True) if importance > 0}
    assert scored == {each.name for each in IRIS.domain.attributes if each.name in model.to_rules()} != set()


def test_parameter_fitter(opened):
    few = IRIS[::2, ["petal width", "iris"]]  # It fits twelve lists.
    fitter = opened(OWParameterFitter, {"auto_commit": False}, data=few, learner=C45RulesLearner(smoothing=None))
    with_one_rule, with_three = training_scores(fitter, 0, "1, 3")
    assert with_one_rule < with_three


def test_compare_pruning_takes_it_as_one_more_learner(ui, output):
    widget = run(ui, OWComparePruning, IRIS, ticked=[("ebp", "largest")])
    ui.send_signal(widget.Inputs.learners, C45RulesLearner(), 1, widget=widget)
    finish(widget)
    summary = output(widget, "summary")
    assert column(summary, "method") == ["EBP-g", "C4.5 Rules"] and column(summary, "error")[1] < 0.3
    assert not widget.Error.active and not widget.Warning.active


def test_pruning_inspector_refuses_it_and_says_what_to_connect(ui, output, model):
    widget = ui.create_widget(OWPruningInspector)
    ui.send_signal(widget.Inputs.model, model, widget=widget)
    wait_until(lambda: widget.task is None)
    (message,) = map(str, widget.Error.active)
    assert "Model output of the C4.5 widget" in message and output(widget, "model") is None
