"""Each measure against scikit-learn's."""

import numpy as np
import pytest
from sklearn import metrics

from orangecontrib.c45.common import measures


@pytest.fixture(params=[(2, 0), (2, 1), (3, 2), (7, 3)])
def trial(request):
    n_classes, seed = request.param
    random = np.random.RandomState(seed)
    leaves = random.dirichlet(np.ones(n_classes), 9)  # As in a tree, many cases tie.
    leaves[0] = np.eye(n_classes)[0]
    probabilities, actual = leaves[random.randint(9, size=200)], random.randint(n_classes, size=200)
    costs = random.uniform(0, 5, (n_classes, n_classes))
    return measures.Trial(actual, probabilities.argmax(axis=1), probabilities, random.uniform(0.1, 3, 200), costs)


def test_the_measures_of_labels(trial):
    pair, weights = (trial.actual, trial.predicted), {"sample_weight": trial.weights}
    assert measures.error(trial) == pytest.approx(metrics.zero_one_loss(*pair, **weights))
    assert measures.balanced_error(trial) == pytest.approx(1 - metrics.balanced_accuracy_score(*pair, **weights))
    assert measures.recalls(trial) == pytest.approx(metrics.recall_score(*pair, average=None, **weights))
    shares = metrics.confusion_matrix(*pair, normalize="all", **weights)
    assert measures.mean_cost(trial) == pytest.approx((shares * trial.costs).sum())


def test_the_measures_of_probabilities(trial):
    actual, _, probabilities, weights, _ = trial
    assert measures.log_loss(trial) == pytest.approx(metrics.log_loss(actual, probabilities, sample_weight=weights))
    scores = probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities
    area = metrics.roc_auc_score(actual, scores, sample_weight=weights, multi_class="ovr", average="weighted")
    assert measures.auc(trial) == pytest.approx(area)


def test_a_class_without_cases_is_left_out():
    probabilities = np.array([[0.6, 0.1, 0.3], [0.5, 0.1, 0.4], [0.1, 0.1, 0.8]])
    trial = measures.Trial(np.array([0, 2, 2]), np.array([0, 0, 2]), probabilities, np.ones(3))
    assert (measures.auc(trial), measures.balanced_error(trial)) == (1, 0.25)
    assert np.isnan(measures.recalls(trial)[1]) and np.isnan(measures.auc(trial._replace(actual=np.zeros(3, int))))


def test_the_auc_of_a_class_that_outweighs_the_others_keeps_its_digits():
    probabilities = np.array([[0.5, 0.3, 0.2], [0.1, 0.5, 0.4], [0.4, 0.3, 0.3]])
    trial = measures.Trial(np.arange(3), np.arange(3), probabilities, np.array([0.1, 0.2, 1e14]))
    assert measures.auc(trial) == pytest.approx(1 / 3, abs=1e-12)
