import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QDoubleSpinBox
from awkward_tables import ODD_NAMES, odd_names
from Orange.data import Table
from orangewidget.utils.signals import summarize
from workflow_harness import Workflow

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.learners.c45.methods import METHODS
from orangecontrib.c45.widgets.owpruningoptions import OWPruningOptions
from orangecontrib.c45.widgets.pruning import Pruning


@pytest.fixture
def widget(ui):
    return ui.create_widget(OWPruningOptions)


@pytest.fixture
def fields(widget):
    return widget.pruning_controls.fields


@pytest.fixture
def editor(widget, fields):
    fields["pruning"].set_value("cost")
    return widget.pruning_controls.cost_editor


@pytest.fixture
def sent(ui, widget):
    return lambda: ui.get_output(widget.Outputs.pruning, widget=widget).options


def type_into(box, text):
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key_Return)


def edit_cost(editor, row, column, text):
    index = editor.matrix.index(row, column)
    editor.table.edit(index)
    box = editor.table.indexWidget(index)
    assert isinstance(box, QDoubleSpinBox)
    type_into(box, text)
    QTest.qWait(1)


def test_the_defaults_are_those_of_the_learner(sent):
    assert C45Learner(**sent()).options == C45Learner().options


APPLYING = {
    "none": set(),
    "ebp": {"grafting", "confidence"},
    "rep": {"grafting", "holdout", "random_state"},
    "mep": {"grafting", "m", "scoring", "holdout", "random_state"},
    "pep": {"grafting"},
    "ccp": {"grafting", "alpha", "scoring", "holdout", "random_state"},
    "mdl": {"grafting"},
    "knorm": {"grafting", "k"},
    "cost": {"grafting", "costs"},
}


@pytest.mark.parametrize("method", METHODS)
def test_only_the_controls_that_apply_are_shown_and_each_is_explained(ui, widget, fields, sent, method):
    fields["pruning"].set_value(method)
    controls = fields | {"costs": widget.pruning_controls.cost_editor}
    shown = {name for name, control in controls.items() if not control.isHidden()}
    assert shown == set(sent()) == APPLYING[method] | {"pruning"}
    assert all(len(controls[name].toolTip()) > 30 for name in shown)
    assert C45Learner(**sent()).options == C45Learner(method).options
    ui.check_minimum_size(widget)


@pytest.mark.parametrize(
    ("typed", "shown", "factor"),
    [
        ("0.001", "0.001 %", 0.00001),
        ("0,5", "0.5 %", 0.005),
        ("7", "7 %", 0.07),
        ("100", "100 %", 1),
        ("0", "25 %", 0.25),
    ],
)
def test_the_confidence_factor_is_typed_in_percent(fields, sent, typed, shown, factor):
    type_into(fields["confidence"].box, typed)
    assert fields["confidence"].box.text() == shown
    assert sent()["confidence"] == factor


def test_auto_sets_the_number_aside(fields, sent):
    type_into(fields["confidence"].box, "10")
    fields["confidence"].auto.click()
    assert sent() == {
        "pruning": "ebp",
        "grafting": "largest",
        "confidence": "auto",
        "scoring": "error",
        "random_state": 0,
    }
    assert "10" not in fields["confidence"].box.text()
    fields["confidence"].auto.click()
    assert sent()["confidence"] == 0.1
    assert fields["confidence"].box.text() == "10 %"


def test_a_given_m_needs_no_hold_out(fields, sent):
    fields["pruning"].set_value("mep")
    fields["m"].auto.click()
    type_into(fields["m"].box, "12.5")
    assert sent() == {"pruning": "mep", "grafting": "largest", "m": 12.5}
    assert fields["holdout"].isHidden()


def test_no_extreme_of_a_control_is_refused_by_the_learner(widget, fields):
    for name in ("confidence", "m", "alpha", "k", "holdout", "random_state"):
        fields[name].auto.setChecked(False)
        for value in (fields[name].box.minimum(), fields[name].box.maximum()):
            fields[name].box.setValue(value)
            assert getattr(C45Learner(**widget.pruning_state), name) == fields[name].value()


def test_costs_by_the_datas_class_names(ui, widget, editor, sent):
    ui.send_signal(widget.Inputs.data, odd_names(), widget=widget)
    assert [editor.matrix.headerData(at, Qt.Vertical) for at in range(editor.matrix.rowCount())] == ODD_NAMES
    edit_cost(editor, 10, 2, "2,5")
    assert sent()["costs"] == {"<b>x</b>": {"R&D": 2.5}}
    assert "&lt;b&gt;x&lt;/b&gt; taken for R&amp;D: 2.5" in summarize(Pruning(sent())).details
    widget.create_report_html()
    assert "&lt;b&gt;x&lt;/b&gt; taken for R&amp;D: 2.5" in widget.report_html


def test_class_names_can_be_typed_and_removed(editor, sent):
    for name in (" yes ", "no", "no", "", "p,1"):
        type_into(editor.name_edit, name)
    edit_cost(editor, 0, 1, "5")
    edit_cost(editor, 0, 2, "3")
    assert sent()["costs"] == {"yes": {"no": 5, "p,1": 3}, "no": {}, "p,1": {}}
    editor.table.setCurrentIndex(editor.matrix.index(2, 0))
    editor.remove_button.click()
    assert sent()["costs"] == {"yes": {"no": 5}, "no": {}}


def test_costs_outlive_data_that_lacks_their_classes(ui, widget, editor, sent):
    ui.send_signal(widget.Inputs.data, Table("titanic"), widget=widget)
    edit_cost(editor, 1, 0, "5")
    ui.send_signal(widget.Inputs.data, Table("iris"), widget=widget)
    assert sent()["costs"] is None
    assert widget.Warning.absent_classes.is_shown()
    ui.send_signal(widget.Inputs.data, Table("housing"), widget=widget)
    assert list(widget.Warning.active) == [widget.Warning.no_classes]
    ui.send_signal(widget.Inputs.data, None, widget=widget)
    assert sent()["costs"] == {"yes": {"no": 5}}
    assert not widget.Warning.active


def test_new_data_does_not_send_the_same_options_again(ui, widget, sent):
    before = sent()
    ui.send_signal(widget.Inputs.data, Table("iris"), widget=widget)
    assert sent() is before


def test_a_signal_may_hold_a_function_or_a_matrix(widget, fields):
    controls = widget.pruning_controls
    controls.take_over(Pruning({"pruning": max}))
    assert controls.options() == {"pruning": max}
    assert fields["confidence"].isHidden()
    controls.set_classes(["no", "yes"])
    controls.take_over(Pruning({"pruning": "cost", "costs": [[0, 2], [3, 0]]}))
    assert controls.cost_editor.costs() == {"no": {"no": 0, "yes": 2}, "yes": {"no": 3, "yes": 0}}
    controls.take_over(None)
    controls.set_state({"pruning": max})
    fields["grafting"].set_value("any")
    assert controls.options() == {"pruning": max, "grafting": "any"}
    with pytest.raises(ValueError, match="write 0.25"):
        Pruning({"confidence": 25})


def test_one_widget_drives_several_and_the_workflow_reopens(tmp_path):
    with Workflow() as flow:
        flow.add("File")
        options = flow.add("Pruning Options")
        for title, splits in (("A", "multiway"), ("B", "binary")):
            flow.add("C4.5", title, splits=splits)
            flow.link("File", "Data", title, "Data")
            flow.link("Pruning Options", "Pruning", title, "Pruning")
        flow.link("File", "Data", "Pruning Options", "Data")
        flow.run()
        options.pruning_controls.fields["pruning"].set_value("cost")
        edit_cost(options.pruning_controls.cost_editor, 2, 1, "8")
        flow.run().save(tmp_path / "saved.ows")
    costs = {"Iris-virginica": {"Iris-versicolor": 8}}
    with Workflow(tmp_path / "saved.ows") as flow:
        assert flow["A"].model.options == C45Learner("cost", costs=costs).options
        assert flow["B"].model.options == C45Learner("cost", costs=costs, splits="binary").options
        assert flow.messages() == {}
