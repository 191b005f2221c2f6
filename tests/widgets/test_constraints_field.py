"""The dialog of the columns, alone and in the widgets that search."""

import ast

import numpy as np
import pytest
from AnyQt.QtCore import QModelIndex, QPoint, Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QComboBox, QDialogButtonBox
from awkward_tables import table
from Orange.data import ContinuousVariable, DiscreteVariable, Table
from search_driver import SearchRig

from orangecontrib.c45.widgets.controls.constraints_field import ConstraintsField
from orangecontrib.c45.widgets.controls.constraints_table import DIRECTION, NAME, ORDER
from orangecontrib.c45.widgets.owc45rules import OWC45Rules
from orangecontrib.c45.widgets.owcompacttree import OWCompactTree
from orangecontrib.c45.widgets.owscorecard import OWScorecard

AGE, GRADE = ContinuousVariable("age"), DiscreteVariable("<b>grade", ("B", "A", "C"))
RISK = DiscreteVariable("risk", ("bad", "good"))
X = np.column_stack([np.arange(60), np.arange(60) % 3])
LOANS = table([AGE, GRADE], X, X[:, 0] >= 20, RISK)
AGES = table([AGE], X[:, :1], X[:, 0] >= 40, RISK)
SET = {"target_class": "bad", "monotonic": {"age": -1, GRADE.name: 1}, "ordered": {GRADE.name: ["A", "B", "C"]}}
SET["digits"] = 2


@pytest.fixture
def field(ui):
    field = ConstraintsField()
    field.set_data(LOANS)
    yield field
    field.dialog.reject()


def cell(dialog, name, column):
    return dialog.rows.index(dialog.rows.names.index(name), column)


def click(dialog, name, column):
    box = dialog.table.visualRect(cell(dialog, name, column))
    QTest.mouseClick(dialog.table.viewport(), Qt.LeftButton, pos=QPoint(box.left() + 10, box.center().y()))


def direct(dialog, name, words):
    click(dialog, name, DIRECTION)
    editor = dialog.table.indexWidget(cell(dialog, name, DIRECTION))
    assert isinstance(editor, QComboBox) and editor.findText(words) >= 0
    editor.setCurrentText(words)
    editor.activated.emit(editor.currentIndex())


def test_constraints_are_entered_with_the_mouse(field):
    field.button.click()
    direct(dialog := field.dialog, "age", "bad falls with it")
    direct(dialog, GRADE.name, "bad rises with it")
    assert cell(dialog, GRADE.name, ORDER).data() == "B < A < C"
    dialog.down.click()
    dialog.limit_digits.click()
    assert field.value()["monotonic"] is None
    dialog.accept()
    assert field.value() == field.value_in_use() == SET
    assert field.button.text() == "2 directions, 1 order, 2 digits…"


def test_dragging_unticking_and_reset_count_only_on_ok(field):
    field.set_value(SET)
    field.button.click()
    click(dialog := field.dialog, GRADE.name, NAME)
    dialog.categories.model().moveRow(QModelIndex(), 2, QModelIndex(), 0)
    assert dialog.value().ordered == {GRADE.name: ["C", "A", "B"]}
    click(dialog, GRADE.name, ORDER)
    assert (dialog.value().ordered, dialog.value().monotonic) == ({}, {"age": -1})
    dialog.reject()
    assert field.value() == SET
    field.button.click()
    dialog.buttons.button(QDialogButtonBox.Reset).click()
    dialog.accept()
    assert field.button.text() == "Constrain the columns…"


def test_the_class_starts_as_the_costlier_or_else_the_rarer(field):
    for data, costs, wanted in [(LOANS, None, "bad"), (AGES, None, "good"), (AGES, {"bad": {"good": 5}}, "bad")]:
        field.set_data(data)
        field.set_costs(costs)
        assert field.classes.currentText() == field.value_in_use()["target_class"] == wanted


def test_directions_keep_their_meaning_under_other_data_and_another_class(field):
    field.button.click()
    direct(field.dialog, "age", "bad falls with it")
    field.dialog.accept()
    field.set_data(AGES)
    assert ("Direction of age", "bad falls with it") in field.report_items()
    field.classes.setCurrentText("good")
    assert ("Direction of age", "good rises with it") in field.report_items()


@pytest.mark.parametrize(
    ("data", "cause", "signs"),
    [
        (AGES, "'<b>grade' are left out: the data has no such feature", {"age": -1}),
        (table([AGE], X[:, :1], X[:, 1], DiscreteVariable("y", ("bad", "b", "c"))), "has 3 classes", None),
        (table([AGE], X[:, :1], X[:, 1] > 0, DiscreteVariable("y", ("a", "b"))), "'bad', is left out", None),
        (table([GRADE.copy(name="age")], X[:, 1:], X[:, 0] > 9, RISK), "its categories have no order", None),
        (table([ContinuousVariable(GRADE.name)], X[:, 1:], X[:, 0] > 9, RISK), "none of its", {GRADE.name: 1}),
    ],
)
def test_what_does_not_suit_the_data_is_named_left_out_and_kept(field, data, cause, signs):
    field.set_value(SET)
    field.set_data(data)
    assert cause in field.left_out()
    assert (field.value_in_use()["monotonic"], field.value_in_use()["ordered"]) == (signs, None)
    field.button.click()
    field.dialog.accept()
    field.set_data(LOANS)
    assert field.value_in_use() == SET and not field.left_out()


def test_a_new_category_is_told_of_and_joins_its_order_in_the_dialog(field):
    field.set_value({"ordered": {GRADE.name: ["A", "B"]}})
    assert "left out of its order" in field.left_out()
    field.button.click()
    field.dialog.accept()
    assert field.value()["ordered"] == SET["ordered"] and not field.left_out()


def test_directions_are_off_past_two_classes(field):
    field.set_data(Table("iris"))
    field.button.click()
    assert not cell(field.dialog, "petal width", DIRECTION).flags() & Qt.ItemIsEnabled
    assert "the target has 3 classes" in field.dialog.note.text()
    assert field.value_in_use()["target_class"] is None


def test_one_of_20_000_columns_is_found_and_given_a_direction_for_a_number(field):
    columns = [ContinuousVariable(f"x{at}") for at in range(20_000)]
    field.set_data(table(columns, np.zeros((2, 20_000)), np.arange(2), ContinuousVariable("price")))
    field.button.click()
    QTest.keyClicks(field.dialog.filter, "X19999")
    assert field.dialog.rows.names == ["x19999"]
    direct(field.dialog, "x19999", "price rises with it")
    field.dialog.accept()
    assert field.value_in_use() == dict.fromkeys(SET) | {"monotonic": {"x19999": 1}}


@pytest.mark.parametrize("widget_class", [OWCompactTree, OWScorecard, OWC45Rules])
def test_constraints_reach_the_learner_the_report_and_a_saved_workflow(ui, widget_class):
    wanted = {name: value for name, value in SET.items() if name != "monotonic" or widget_class is not OWC45Rules}
    rig = SearchRig(ui, widget_class, LOANS, wanted | {"digits": None})
    rig.widget.constraints.button.click()
    rig.widget.constraints.dialog.limit_digits.click()
    rig.widget.constraints.dialog.accept()
    assert rig.output().options.as_dict("Constraints") == rig.output("learner").options.as_dict("Constraints") == wanted
    assert "Order of &lt;b&gt;grade" in rig.report() and "A &lt; B &lt; C" in rig.report()
    rig.send(AGES)
    assert "grade" in str(rig.widget.Warning.left_out) and rig.output().options.ordered is None
    saved = ast.literal_eval(repr(rig.widget.settingsHandler.pack_data(rig.widget)))
    assert SearchRig(ui, widget_class, None, saved).output("learner").options.as_dict("Constraints") == wanted


def test_an_older_workflow_has_no_class_of_interest(ui):
    rig = SearchRig(ui, OWCompactTree, LOANS, {"__version__": 1, "costs": None})
    assert rig.output("learner").options == OWCompactTree.LEARNER().options
    assert rig.widget.constraints.classes.currentText() == "(None)"
