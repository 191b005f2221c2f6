"""C4.5's point beside a frontier, against the public learner on the same folds."""

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.c45 import C45Learner, CompactTreeLearner
from orangecontrib.c45.data.tables import admit
from orangecontrib.c45.study.yardstick import c45_beside
from orangecontrib.c45.tuning.folds import inner_folds

HEART, COSTS = Table("heart_disease"), {"1": {"0": 5}}


@pytest.mark.parametrize(
    ("given", "for_c45"),
    [
        ({}, {}),
        ({"class_weight": {"0": 9}}, {"class_weight": {"0": 9}}),
        ({"costs": COSTS}, {"costs": COSTS, "class_weight": "costs"}),
    ],
    ids=["plain", "class weights", "costs"],
)
def test_it_is_c45s_size_and_cross_validated_quality(given, for_c45):
    point, learner = c45_beside(CompactTreeLearner(2, smoothing=None, **given)(HEART)), C45Learner(**for_c45)
    errors, costs = [], []
    for held in inner_folds(admit(HEART).sample, 0, 3):
        test = HEART[held > 0]
        wrong = learner(HEART[held == 0])(test) != test.Y
        errors += wrong.tolist()
        costs += (wrong * np.where(test.Y == 1, 5 if "costs" in given else 1, 1)).tolist()
    assert point.leaves == learner(HEART).leaf_count()
    assert (point.measures["error"], point.measures["cost"]) == pytest.approx((np.mean(errors), np.mean(costs)))


def test_one_row_has_a_size_but_no_measures():
    point = c45_beside(CompactTreeLearner(1)(HEART[:1]))
    assert point.leaves == 1 and np.isnan(list(point.measures.values())).all()


def test_it_is_smoothed_as_the_frontier_is_whatever_the_model_says():
    plain, smoothed = (CompactTreeLearner(2, smoothing=strength)(HEART) for strength in (None, 50))
    assert c45_beside(plain) == c45_beside(smoothed)
    assert c45_beside(plain).measures["log_loss"] < np.log(2)
