"""The learner of an inspected model gives that model again, or says why not."""

import pickle

import numpy as np
import pytest
from Orange.data import Table
from Orange.preprocess import Discretize

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.explain.inspection import inspect
from orangecontrib.c45.explain.relearning import learner_of

HEART = Table("heart_disease")
TRAIN, OTHER = HEART[:200], HEART[200:]
COSTS = {"1": {"0": 5.0}}


def assert_gives(learner, model):
    again = learner(TRAIN)
    assert again.to_text() == model.to_text()
    assert np.array_equal(again(OTHER, again.Probs), model(OTHER, model.Probs))


@pytest.mark.parametrize(
    ("options", "data", "edits"),
    [
        ({"min_cases": 5, "class_weight": "balanced", "smoothing": 3}, None, {"confidence": 0.02, "grafting": "any"}),
        ({"preprocessors": [Discretize()]}, OTHER, {"pruning": "pep"}),
        ({"preprocessors": [Discretize()]}, OTHER, {"pruning": "rep"}),
        ({}, None, {"confidence": "auto"}),
        ({"confidence": "auto", "smoothing": "auto", "scoring": "auc", "random_state": None}, None, {}),
        ({"confidence": "auto", "pruning_data": OTHER}, None, {}),
        ({"pruning": "rep", "pruning_data": OTHER}, None, {}),
        ({"pruning": "rep", "pruning_data": OTHER}, None, {"pruning": "ebp"}),
        ({"pruning": "rep", "holdout": 0.4, "random_state": None}, None, {"pruning": "ccp", "holdout": 0.3}),
        ({}, None, {"pruning": "cost", "costs": COSTS}),
    ],
)
def test_it_gives_the_model_that_is_shown(options, data, edits):
    shown = inspect(C45Learner(**options)(TRAIN), data, edits).model
    learner, remark = learner_of(shown)
    assert remark is None
    assert_gives(learner, shown)


def test_auto_stays_auto_unless_the_model_was_stored():
    assert learner_of(C45Learner(confidence="auto")(TRAIN))[0].confidence == "auto"
    model = C45Learner(confidence="auto", pruning_data=OTHER)(TRAIN)
    learner, remark = learner_of(pickle.loads(pickle.dumps(model)))
    assert (learner.confidence, remark) == (model.tuning.chosen, None)
    assert_gives(learner, model)


@pytest.mark.parametrize(
    ("options", "is_stored", "edits", "cause"),
    [
        ({"pruning": "rep"}, False, {"pruning": "ebp"}, "some held out"),
        ({"class_weight": "costs", "costs": COSTS}, False, {"costs": {"1": {"0": 2.0}}}, "new costs"),
        ({"preprocessors": [Discretize()]}, True, {}, "preprocessors"),
        ({"pruning": "rep", "pruning_data": OTHER}, True, {}, "pruning data"),
    ],
)
def test_it_says_when_it_cannot(options, is_stored, edits, cause):
    model = C45Learner(**options)(TRAIN)
    learner, remark = learner_of(inspect(pickle.loads(pickle.dumps(model)) if is_stored else model, None, edits).model)
    assert learner is not None and cause in remark
