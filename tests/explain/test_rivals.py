"""The tests that growing weighed at each node, against the naive twin."""

from concurrent.futures import CancelledError

import naive_twin
import numpy as np
import pytest
from Orange.data import Table
from random_tables import random_table, table_of

from orangecontrib.c45 import C45Learner, C45Model
from orangecontrib.c45.explain.rivals import Contests, Verdict

HEART = Table("heart_disease")


def contests_of(data, **options):
    model = C45Learner(**options)(data)
    return model.grown.named_tree.nodes, Contests(model.grown, model.instances)


def root_of(data, **options):
    nodes, contests = contests_of(data, **options)
    return contests.at(nodes[0])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("options", [{}, {"criterion": "gain"}, {"splits": "binary", "min_cases": 4}], ids=str)
def test_every_node_has_the_twins_tests(seed, options):
    data = random_table(seed, rows=60)
    nodes, contests = contests_of(data, **options)
    twin, verdicts = naive_twin.Grower(data, **options), set()

    def compare(node, theirs, cases):
        contest = contests.at(node)
        assert bool(contest.remark) != bool(node.children) and "cannot" not in contest.remark
        tests = {f"a{column}": twin.test(cases, column) for column in range(7)} if contest.rivals else {}
        assert sorted(rival.name for rival in contest.rivals) == list(tests)
        for rival in contest.rivals:
            verdicts.add(rival.verdict)
            assert (rival.test is None) == (tests[rival.name] is None)
            if rival.test:
                test, gain, split = tests[rival.name]
                assert (rival.gain, rival.gain_ratio) == pytest.approx((gain, gain / split), abs=1e-9)
                assert test.threshold is None or float(rival.test[2:]) == test.threshold
                assert test.value is None or rival.test == f"= v{test.value}"
                if twin.criterion == "gain_ratio":
                    average = np.mean([each[1] for each in tests.values() if each])
                    assert contest.average_gain == pytest.approx(average)
                    assert (rival.verdict is Verdict.LOW_GAIN) == (gain < average - 0.001)
        if node.children:
            assert (contest.rivals[0].name, contest.rivals[0].verdict) == (f"a{theirs.attribute}", Verdict.CHOSEN)
        for branch, pair in enumerate(zip(node.children, theirs.children, strict=True)):
            compare(*pair, naive_twin.select(theirs, cases, branch, cases))

    compare(nodes[0], twin.grow(), twin.all)
    assert {Verdict.CHOSEN, Verdict.OUTSCORED} <= verdicts


@pytest.mark.parametrize(
    "options", [{"pruning": "rep"}, {"class_weight": {"1": 7}}, {"splits": "subsets"}, {"max_depth": 2}], ids=str
)
def test_the_grown_trees_own_test_wins_at_every_node(options):
    nodes, contests = contests_of(HEART, **options)
    for node in nodes:
        contest = contests.at(node)
        if node.children:
            assert (contest.rivals[0].name, contest.rivals[0].verdict) == (node.attribute.name, Verdict.CHOSEN)
        else:
            assert contest.remark.startswith("A leaf, since")


def test_each_loser_has_its_reason():
    y = np.arange(16) // 8
    wide, narrow, lone = np.arange(16) // 4, np.arange(16) < 6, np.arange(16) == 0
    columns = [wide, wide, narrow, lone, np.zeros(16), np.arange(16) % 2]
    contest = root_of(table_of(np.transpose(columns), y, [4, 4, 2, 2, 2, 0]))
    assert [(rival.name, rival.verdict) for rival in contest.rivals] == [
        ("a0", Verdict.CHOSEN),
        ("a2", Verdict.LOW_GAIN),  # It has the best ratio.
        ("a1", Verdict.TIED),
        ("a3", Verdict.FEW_CASES),
        ("a4", Verdict.CONSTANT),
        ("a5", Verdict.NO_CUT),
    ]
    assert (contest.rivals[0].gain, contest.rivals[0].gain_ratio) == pytest.approx((1, 0.5))


def test_a_leaf_says_why_it_is_one():
    useless = root_of(table_of([0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 0, 0], [2]))
    assert useless.rivals[0].verdict is Verdict.UNDONE and "no fewer errors" in useless.remark
    identifier = root_of(table_of([[row // 2, 0] for row in range(8)], [0, 0, 1, 1] * 2, [4, 2]))
    assert identifier.rivals[0].verdict is Verdict.MANY_VALUES and "no test is admissible" in identifier.remark
    assert "two branches of 2" in root_of(table_of([0, 1, 2], [0, 1, 0])).remark
    assert "one class" in root_of(table_of([0, 1, 2, 3], [0] * 4)).remark


def test_no_scores_are_made_up_from_other_rows_or_none():
    model = C45Learner()(HEART)
    root, stored = model.grown.named_tree.nodes[0], C45Model.from_json(model.to_json())
    assert "cannot be scored" in Contests(model.grown, HEART[:200]).at(root).remark
    root = stored.grown.named_tree.nodes[0]
    assert "connect the table" in Contests(stored.grown, stored.instances).at(root).remark
    assert Contests(stored.grown, HEART).at(root) == root_of(HEART)


def test_scoring_can_be_cancelled_and_asked_for_again():
    def cancel(_):
        raise CancelledError

    nodes, contests = contests_of(HEART)
    with pytest.raises(CancelledError):
        contests.at(nodes[0], cancel)
    assert contests.at(nodes[0]) == root_of(HEART)
