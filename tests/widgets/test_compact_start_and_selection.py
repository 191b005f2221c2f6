"""Compact Tree's Start Tree input, and the rows of its selected node."""

import ast

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from awkward_tables import with_labels
from compact_driver import Rig
from Orange.data import Table

from orangecontrib.c45 import C45Learner, TreeEditor
from orangecontrib.c45.widgets.owcompacttree import OWCompactTree

IRIS, TITANIC = Table("iris"), Table("titanic")


@pytest.mark.parametrize("data", [with_labels(IRIS, [np.nan] * 9), Table("housing")[::8]], ids=["classes", "a number"])
def test_a_selected_node_sends_its_rows_and_is_saved(ui, data):
    rig = Rig(ui, data, max_leaves=3)
    assert [each.name for each in OWCompactTree.get_signals("outputs")] == ["Learner", "Model", "Selected Data", "Data"]
    assert rig.output("selected_data") is None and not rig.output("annotated_data").get_column("Selected").any()
    root = rig.output().named_tree.nodes[0]
    rig.tree.view.chosen.emit(root.children[1].origin)
    expected = data.get_column(root.attribute) > root.threshold
    assert (rig.output("annotated_data").get_column("Selected") == expected).all()
    again = Rig(ui, data, **ast.literal_eval(repr(rig.widget.settingsHandler.pack_data(rig.widget))))
    assert again.output("selected_data").ids.tolist() == data.ids[expected].tolist()
    again.widget.pick(1)
    assert again.output("selected_data") is None
    again.widget.pick(3)
    assert len(again.output("selected_data")) == expected.sum()
    again.send(None)
    assert again.output("selected_data") is again.output("annotated_data") is None


@pytest.mark.parametrize("data", [IRIS, Table("housing")[::8]], ids=["classes", "a number"])
def test_the_tests_of_a_start_tree_stay_and_the_curve_begins_at_its_size(ui, data):
    editor, names = TreeEditor(data), [each.name for each in data.domain.attributes[:2]]
    editor.split(0, names[1], threshold=np.median(data.X[:, 1]))
    editor.split(1, names[0], threshold=np.median(data.X[:, 0]))
    rig = Rig(ui, data, max_leaves=2)
    rig.send(editor.model, "start")
    assert rig.widget.frontier.sizes[0] == rig.output().leaf_count() == rig.leaves.box.value() == 3
    assert "limit of 2 is raised" in rig.said("Information") and "Start Tree" in rig.report()
    assert rig.output("learner")(data).to_frame().equals(rig.output().to_frame())
    if data is not IRIS:
        explained = 1 - (rig.widget.frontier.training[0] / data.Y.std()) ** 2
        assert rig.widget.frontier.on_training("r2")[0] == pytest.approx(explained)
    rig.send(None, "start")
    assert rig.output().leaf_count() == rig.leaves.box.value() == 2 and not rig.said("Information")
    rig.send(editor.model, "start")
    QTest.keyClick(rig.curve, Qt.Key_End)
    assert rig.output().leaf_count() > 3
    assert [node.attribute.name for node in rig.output().named_tree.nodes[:2]] == names[::-1]
    rig.leaves.box.setValue(1)
    assert rig.output().leaf_count() == 3


def test_a_start_tree_may_be_c45s_and_one_for_other_columns_is_refused_by_name(ui):
    rig = Rig(ui, TITANIC)
    rig.send(C45Learner()(TITANIC), "start")
    assert rig.output().named_tree.nodes[0].attribute.name == "sex" and rig.widget.frontier.sizes[0] > 2
    rig.send(IRIS)
    assert rig.output() is None and "'sex'" in rig.said("Error")
