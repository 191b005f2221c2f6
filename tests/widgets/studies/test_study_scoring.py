"""The choice of measure, the costs and the confusion matrix in both study widgets."""

import ast

import numpy as np
import pytest
from AnyQt.QtWidgets import QDialogButtonBox
from Orange.classification import MajorityLearner, NaiveBayesLearner
from Orange.data import DiscreteVariable, Domain, Table
from study_driver import column, finish, messages, output, report, run, show

from orangecontrib.c45 import C45Learner, compare
from orangecontrib.c45.widgets.owcomparepruning import OWComparePruning
from orangecontrib.c45.widgets.owpruningcurves import OWPruningCurves

HEART, IRIS = Table("heart_disease"), Table("iris")
COSTS = {"1": {"0": 5.0}}
VARIANTS = {
    "compare": (OWComparePruning, {"ticked": [("ebp", "largest"), ("cost", "largest")], "selection": "EBP-g"}),
    "sweep": (OWPruningCurves, {"selection": "CF 1%"}),
    "sizes": (OWPruningCurves, {"against": 1, "steps": 2, "lines": ["CF 1%", "Cost"], "selection": "CF 1%"}),
}


@pytest.fixture(params=VARIANTS)
def make(ui, request):
    widget_class, settings = VARIANTS[request.param]
    return lambda data, **more: run(ui, widget_class, data, **settings | more)


def choose(widget, title):
    position = widget.measure_combo.findText(title)
    widget.measure_combo.setCurrentIndex(position)
    widget.measure_combo.activated.emit(position)


def edit_costs(widget, cost, button):
    widget.costs_button.click()
    matrix = widget.costs_button.dialog.editor.matrix
    matrix.setData(matrix.index(1, 0), cost)
    widget.costs_button.dialog.buttons.button(button).click()
    return finish(widget)


def test_the_measure_drives_the_plot_without_another_run(ui, make):
    widget = make(HEART)
    study = widget.study
    for title, key in [("AUC", "auc"), ("Log loss", "log_loss"), ("Recall of 1", "recall_1")]:
        choose(widget, title)
        heights = [mark.y for mark in widget.plot.marks if mark.panel is widget.plot.marks[0].panel]
        assert sorted(heights) == sorted(column(output(ui, widget, "summary"), key))
        assert column(output(ui, widget, "runs"), key) == list(study.runs[key])
        assert f"Measure:</b> {title}" in report(widget) and widget.study is study
    ui.send_signal(widget.Inputs.data, IRIS, widget=widget)
    assert finish(widget).measure_combo.currentText() == "Error" and widget.measure == "recall_1"


def test_the_confusion_matrix_is_the_chosen_methods(ui, make):
    widget = make(HEART)
    expected = widget.study.confusion(widget.selection).to_numpy()
    shown = np.array([row[1:] for row in widget.confusion.texts()[1:]], float)
    assert np.array_equal(shown[:, 1:], expected) and "Confusion matrix" in report(widget)
    assert shown[:, 0] == pytest.approx(100 * expected.diagonal() / expected.sum(axis=1), abs=0.05)
    ui.send_signal(widget.Inputs.data, None, widget=widget)
    assert not widget.confusion.texts()


def test_costs_are_edited_stored_and_given_only_where_they_act(ui, make):
    widget = make(HEART)
    study = widget.study
    assert edit_costs(widget, 9, QDialogButtonBox.Cancel).study is study and not widget.costs
    assert edit_costs(widget, 5, QDialogButtonBox.Ok).study.cost_matrix().loc["1", "0"] == 5
    for learner in widget.study.learners.values():
        assert learner.costs == (COSTS if learner.pruning == "cost" else None)
    assert not widget.Warning.active and "1 predicted as 0: 5" in report(widget)
    stored = ast.literal_eval(repr(widget.settingsHandler.pack_data(widget)))
    assert run(ui, type(widget), HEART, **stored).study.runs.cost.equals(widget.study.runs.cost)
    ui.send_signal(widget.Inputs.data, IRIS, widget=widget)
    assert "no such class" in messages(finish(widget).Warning)
    assert widget.study.runs.cost.equals(widget.study.runs.error)


def test_class_names_stay_text_and_a_class_may_have_no_cases(make):
    domain = Domain(IRIS.domain.attributes, DiscreteVariable("y", ("<i>R&D", "b", "c", "<i>unused")))
    widget = make(Table.from_numpy(domain, IRIS.X, IRIS.Y), measure="recall_<i>R&D", costs={"<i>R&D": {"b": 2.0}})
    assert widget.plot.marks[0].panel.up.label.toPlainText().strip() == "Recall of <i>R&D"
    assert "<i>R" not in report(widget) and "<i>un" not in report(widget) and "&lt;i&gt;R&amp;D" in report(widget)
    choose(widget, "Recall of <i>unused")
    show(widget)
    assert not widget.grab().isNull() and all(np.isfinite(mark.y) for mark in widget.plot.marks)


def test_marks_and_the_front_know_that_more_auc_is_better(ui):
    widget = run(ui, OWComparePruning, HEART, ticked=[("ebp", "largest"), ("none", "none")], folds=10, measure="auc")
    for key, learner in enumerate([MajorityLearner(), NaiveBayesLearner(), C45Learner(max_depth=0)]):
        ui.send_signal(widget.Inputs.learners, learner, key, widget=widget)
    headings, ours, _, majority, bayes, _ = finish(widget).table.texts()
    assert headings[1] == "AUC" and majority[1].endswith("▼") and bayes[1].endswith("▲") and ours[-1] == "✓"
    expected = compare(HEART, widget.study.learners, 10, 1).tests("EBP-g", measures="auc")
    assert column(output(ui, widget, "tests"), "p")[-4:] == list(expected.p)
