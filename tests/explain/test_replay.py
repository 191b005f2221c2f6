from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from workflow_harness import EXAMPLES

from orangecontrib.c45 import C45Learner, C45Model
from orangecontrib.c45.explain.replay import Fate, Replay, Step


@pytest.fixture(scope="module")
def commute():
    return Replay(C45Learner(record=True)(Table(str(EXAMPLES / "commute.tab"))))


def noisy_table(seed, rows=160):
    random = np.random.RandomState(seed)
    columns = [DiscreteVariable(f"d{size}", tuple("abcde"[:size])) for size in (2, 3, 5)]
    domain = Domain([*columns, ContinuousVariable("x")], DiscreteVariable("y", ("p", "q", "r")))
    X = np.column_stack([random.randint(size, size=rows) for size in (2, 3, 5, 9)]).astype(float)
    y = np.where(random.rand(rows) < 0.6, (X[:, 0] + (X[:, 3] > 4)) % 3, random.randint(3, size=rows))
    X[random.rand(*X.shape) < 0.06] = np.nan
    return Table.from_numpy(domain, X, y, W=random.choice([1.0, 2.0, 2.5], rows))


class Twin:
    """The decisions carried out one by one on lists of children, with the cases routed one by one."""

    def __init__(self, grown):
        self.grown, self.root = grown, 0
        self.children = {node.number: [child.number for child in node.children] for node in grown}

    def apply(self, step):
        if step.action == "prune":
            self.children[step.node] = []
        elif step.action == "graft":
            assert step.child in self.children.pop(step.node)
            self.root = step.child if self.root == step.node else self.root
            for children in self.children.values():
                children[:] = [step.child if child == step.node else child for child in children]

    def counts(self, number, cases):
        """(number, class weights) in preorder."""
        yield number, [sum(weight for _, label, weight in cases if label == each) for each in range(3)]
        if not self.children[number]:
            return
        conditions = [child.condition for child in self.grown[number].children]
        column = conditions[0].column
        known = [case for case in cases if not np.isnan(case[0][column])]
        for child, condition in zip(self.children[number], conditions, strict=True):
            own = [case for case in known if self.holds(condition, case[0][column])]
            share = sum(case[2] for case in own) / sum(case[2] for case in known)
            own += [(row, label, weight * share) for row, label, weight in cases if np.isnan(row[column]) and share]
            yield from self.counts(child, own)

    @staticmethod
    def holds(condition, value):
        if condition.threshold is not None:
            return (value <= condition.threshold) == (condition.operator == "<=")
        return (value in condition.values) != (condition.operator == "!=")


@pytest.mark.parametrize(
    "options",
    [{"grafting": "any"}, {"splits": "binary"}, {"pruning": "pep", "grafting": "any"}, {"pruning": "mep", "m": 8}],
    ids=str,
)
def test_each_tree_in_between_equals_a_naive_twins(options):
    models = (C45Learner(record=True, **options)(noisy_table(seed)) for seed in range(300))
    grafted = list(islice((model for model in models if "graft" in model.decisions.action.values), 3))
    assert len(grafted) == 3
    for model in grafted:
        data, replay = model.instances, Replay(model)
        twin, cases = Twin(replay.grown), list(zip(data.X, data.Y, data.W, strict=True))
        for step in replay.steps:
            twin.apply(step)
            if step.action != "keep" or step is replay.steps[-1]:
                numbers, counts = zip(*twin.counts(twin.root, cases), strict=True)
                nodes = replay.after(step.number).model.named_tree.nodes
                assert tuple(node.origin for node in nodes) == numbers
                np.testing.assert_allclose([node.counts for node in nodes], counts, atol=1e-9)


@given(
    st.integers(0, 1000),
    st.sampled_from(["ebp", "rep", "mep", "pep", "ccp", "mdl", "knorm", "cost"]),
    st.sampled_from(["none", "largest", "any"]),
    st.sampled_from(["multiway", "subsets", "binary"]),
)
def test_each_decision_meets_the_cases_that_the_replay_shows(seed, pruning, grafting, splits):
    model = C45Learner(pruning, grafting, splits=splits, record=True)(noisy_table(seed, 80))
    replay, recorded = Replay(model), model.decisions.class_weights
    for step in replay.steps:
        stage = replay.after(step.number - 1)
        np.testing.assert_allclose(stage.nodes[step.node].counts, recorded[step.number - 1], atol=1e-9)
        assert sum(not fate.is_gone for fate in stage.fates) == stage.model.node_count()
        if step.child is not None:
            assert stage.nodes[step.child].parent is stage.nodes[step.node]
        assert ("higher" in replay.reason(step)) <= (pruning == "ebp")
    for number in range(len(replay.grown)):
        assert replay.outcome.stand_in(number).origin in replay.outcome.nodes
        assert replay.account(replay.outcome, number).endswith(".")


def test_fates_of_the_teaching_example(commute):
    assert Counter(commute.after(0).fates) == {Fate.KEPT: 13}
    assert Counter(commute.after(4).fates) == {Fate.KEPT: 8, Fate.PRUNED: 1, Fate.CUT_OFF: 4}
    fates = commute.outcome.fates
    assert (fates[0], fates[1], fates[7], fates[12]) == (Fate.REPLACED, Fate.GRAFTED, Fate.PRUNED, Fate.DISCARDED)
    assert [commute.outcome.stand_in(number).origin for number in (0, 2, 11, 12)] == [1, 2, 7, 1]


def test_a_graft_hands_its_cases_down_at_once(commute):
    # The five snowy days are cold and windy.
    assert [commute.after(step).nodes[5].weight for step in (5, 6)] == [3, 8]


def test_a_raised_subtree_is_decided_on_again(commute):
    assert [(step.number, step.cases) for step in commute.steps_at(1)] == [(5, 37), (9, 42)]
    assert [commute.decision(commute.after(step), 1) for step in (4, 8, 9)] == [None, *commute.steps_at(1)]


def test_accounts(commute):
    assert commute.account(commute.after(2), 0) == "Not decided yet."
    assert commute.account(commute.outcome, 8) == "Cut off when the test on temperature above it was pruned."
    assert commute.account(commute.outcome, 12).startswith("Discarded when another branch of the test on snow")
    assert "nothing to decide" in commute.account(commute.outcome, 4)
    assert "Raised to the place of the test on snow" in commute.account(commute.outcome, 1)


@pytest.mark.parametrize(
    ("action", "estimates", "sentence"),
    [
        (
            "keep",
            (9, 5, 7),
            "Kept, because the estimate of the subtree as it is (5.00) is lower than that of a leaf (9.00) "
            "and of raising the branch “snow = no” (7.00).",
        ),
        (
            "graft",
            (9, 5, 5),
            "Grafted, because the estimate of raising the branch “snow = no” (5.00) is lower than that of a leaf "
            "(9.00); and the same as that of the subtree as it is, and on a tie the simpler tree wins.",
        ),
        (
            "prune",
            (5.06, 5, 7),
            "Pruned, because the estimate of a leaf (5.06) is lower than that of raising the branch “snow = no” "
            "(7.00); and higher than that of the subtree as it is (5.00), but by no more than the 0.1 that C4.5 "
            "allows in favour of the simpler tree.",
        ),
        (
            "prune",
            (0.1 + 0.2, 0.3, np.nan),
            "Pruned, because the estimate of a leaf (0.30) is the same as that of the subtree as it is, "
            "and on a tie the simpler tree wins.",
        ),
    ],
)
def test_reasons(commute, action, estimates, sentence):
    child = None if np.isnan(estimates[2]) else 1
    assert commute.reason(Step(1, 0, 42, *estimates, child, action)) == sentence


def test_estimates_that_differ_never_look_the_same(commute):
    step = replace(commute.steps[0], as_leaf=1234.5, as_is=1234.5004, grafted=2000)
    assert step.figures() == ["1,234.5000", "1,234.5004", "2,000.0000"]
    assert replace(step, as_leaf=3e-9, as_is=2e-9, grafted=3e-9).figures() == ["3e-09", "2e-09", "3e-09"]


def test_fates_need_neither_a_record_nor_rows(commute):
    bare = Replay(C45Model.from_json(C45Learner()(commute.model.instances).to_json()))
    assert bare.outcome.fates == commute.outcome.fates
    assert not bare.steps and not bare.can_step
    with pytest.raises(ValueError, match="cannot be shown"):
        Replay(C45Model.from_json(commute.model.to_json())).after(3)
