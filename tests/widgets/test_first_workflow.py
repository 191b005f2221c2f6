"""The first example workflow, and its twin in the terminal."""

import subprocess
import sys

import numpy as np
import pytest
from Orange.data import Table
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from workflow_harness import EXAMPLES, Workflow

from orangecontrib.c45 import C45Learner

HEART = Table("heart_disease")


def cross_validated(learner):
    """AUC and accuracy on the folds of Test and Score."""
    labels, scores = np.empty(len(HEART)), np.empty(len(HEART))
    for train, test in StratifiedKFold(10, shuffle=True, random_state=42).split(HEART.X, HEART.Y):
        model = learner(HEART[train])
        labels[test], scores[test] = model(HEART[test]), model(HEART[test], model.Probs)[:, 1]
    return pytest.approx((roc_auc_score(HEART.Y, scores), np.mean(labels == HEART.Y)))


def scores_in(flow):
    table = flow["Test and Score"].score_table.model
    columns = {table.horizontalHeaderItem(at).text(): at for at in range(table.columnCount())}
    return {
        table.item(row, 0).text(): tuple(float(table.item(row, columns[name]).text()) for name in ("AUC", "CA"))
        for row in range(table.rowCount())
    }


@pytest.fixture(scope="module")
def flow():
    with Workflow(EXAMPLES / "01-c45-beside-tree.ows") as flow:
        yield flow


def test_the_terminal_prints_the_same_tree_and_scores_without_qt(flow):
    script = (
        "import runpy, sys; sys.modules['AnyQt'] = None; runpy.run_module('orangecontrib.c45.demo', {}, '__main__')"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert flow["Tree Viewer"].model.to_text().strip() in printed
    assert flow["Compact Tree"].model.to_text().strip() in printed
    rows = {name: scores for name, *scores in (line.rsplit(maxsplit=3) for line in printed.splitlines()[-3:])}
    assert {name: scores[:2] for name, scores in rows.items()} == {
        name: [f"{score:.3f}" for score in scores] for name, scores in scores_in(flow).items()
    }


def test_it_opens_on_a_graft_and_both_trees_beat_oranges(flow):
    inspector, scores = flow["Pruning Inspector"], scores_in(flow)
    assert inspector.details.text.text().count("Grafted, because") == 1
    assert (inspector.stage.model.leaf_count(), flow["Compact Tree"].model.leaf_count()) == (20, 6)
    assert scores["Compact Tree"][1] > scores["C4.5"][1] > scores["Tree"][1]


def test_the_scores_and_the_tree_follow_pruning_options(flow):
    fields = flow["Pruning Options"].pruning_controls.fields
    for percent in (0.01, 25):
        fields["confidence"].box.setValue(percent)
        scores, learner = scores_in(flow.run()), C45Learner(confidence=percent / 100)
        assert scores["C4.5"] == cross_validated(learner)
        assert scores["Tree"] == cross_validated(flow["Tree"].learner)
        assert flow["Tree Viewer"].infolabel.text().startswith(f"{learner(HEART).node_count()} nodes")
        assert flow["Pruning Inspector"].stage.model.node_count() == learner(HEART).node_count()
    assert min(scores["C4.5"]) > 0.7
    assert all(0 < ours - theirs < 0.05 for ours, theirs in zip(scores["C4.5"], scores["Tree"], strict=True))
    assert flow.messages() == {}
