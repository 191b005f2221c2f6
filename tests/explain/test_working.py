"""The arithmetic that the Inspector shows gives the estimate that the simplifier recorded."""

import math

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.c45 import C45Learner, C45Model
from orangecontrib.c45.explain.replay import Replay
from orangecontrib.c45.explain.working import working
from orangecontrib.c45.learners.c45.methods import METHODS

HEART = Table("heart_disease")
COSTS = {"1": {"0": 4}}
AS_PYTHON = str.maketrans({"×": "*", "−": "-", "²": "**2", "^": "**", "√": "sqrt", ",": ""})


def checked_formulas(model):
    replay, formulas = Replay(model), set()
    assert replay.steps
    for step in replay.steps:
        shown = working(replay, replay.grown[step.node], step)
        if not step.cases and model.options.pruning != "rep":
            assert shown is None
            continue
        by_hand = eval(shown.arithmetic.translate(AS_PYTHON), {"sqrt": math.sqrt})
        assert shown.value == pytest.approx(step.as_leaf), shown
        assert by_hand == pytest.approx(step.as_leaf, rel=2e-3, abs=0.011), shown
        formulas.add(shown.formula)
    return formulas


@pytest.mark.parametrize("weights", [None, "costs"])
@pytest.mark.parametrize("method", [name for name in METHODS if name != "none"])
def test_each_method(method, weights):
    costs = COSTS if weights or method == "cost" else None
    assert checked_formulas(C45Learner(method, class_weight=weights, costs=costs, grafting="any", record=True)(HEART))


@pytest.mark.parametrize(
    "options",
    [
        {"confidence": "auto"},
        {"class_weight": "balanced"},
        {"pruning": "mep", "m": 8},
        {"pruning": "ccp", "alpha": 0.0},
        {"pruning": "ccp", "alpha": 0.01},
        {"pruning": "knorm", "k": 4},
        {"pruning": "mdl"},
        {"pruning": "cost", "costs": {"fish": {"bird": 3}}},
    ],
    ids=str,
)
def test_a_stored_model_of_many_classes_of_which_one_has_no_cases(options):
    zoo = Table("zoo")
    model = C45Learner(**options, record=True)(zoo[zoo.Y != 0])
    assert checked_formulas(C45Model.from_json(model.to_json()))


@pytest.mark.parametrize(
    ("counts", "start"),
    [([6, 0], "N × (1 − CF"), ([6, 0.4], "a + e"), ([0.3, 1.1], "e + 0.67"), ([60, 9], "N × (f")],
)
def test_each_case_of_the_error_based_estimate(counts, start):
    replay = Replay(C45Learner(record=True)(HEART))
    leaf = replay.grown[-1]
    leaf.counts, leaf.label = np.array(counts, float), 0
    shown = working(replay, leaf, None)
    assert shown.formula.startswith(start)
    assert eval(shown.arithmetic.translate(AS_PYTHON), {"sqrt": math.sqrt}) == pytest.approx(shown.value, rel=1e-3)


def test_the_leaves_add_up_to_the_subtree():
    replay = Replay(C45Learner(record=True)(HEART))
    step = replay.steps[0]
    leaves = replay.grown[step.node].children
    assert sum(working(replay, leaf, None).value for leaf in leaves if leaf.weight) == pytest.approx(step.as_is)


def test_no_pruning_has_no_formula():
    replay = Replay(C45Learner("none")(HEART))
    assert working(replay, replay.grown[-1], None) is None
