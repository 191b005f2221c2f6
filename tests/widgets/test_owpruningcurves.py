import numpy as np
import pytest
from Orange.classification import TreeLearner
from Orange.data import Table
from Orange.preprocess import Discretize
from study_driver import click, column, finish, messages, output, place_of, report, run, show

from orangecontrib.c45 import C45Learner, CompactTreeLearner
from orangecontrib.c45.study import size_curve, sweep_confidence
from orangecontrib.c45.widgets.owpruningcurves import FACTORS, TRAINING_SIZE, OWPruningCurves

HEART = Table("heart_disease")


def test_the_sweep_is_that_of_the_script(ui):
    widget = run(ui, OWPruningCurves, HEART, grafting="none", random_state=2)
    expected = sweep_confidence(HEART, FACTORS, folds=3, random_state=2, learner=C45Learner(grafting="none"))
    assert column(output(ui, widget, "summary"), "nodes") == list(expected.summary().nodes)
    assert column(output(ui, widget, "runs"), "error") == list(expected.runs.error)
    (curve,), rising = widget.plot.curves, expected.summary()[::-1]
    assert np.array_equal([curve.x, *curve.error], [rising.confidence, rising.error, rising.error_std])
    assert f"Smallest safe:</b> {100 * expected.choices().smallest_safe[0]:g}%" in report(widget)


def test_the_factor_axis_is_logarithmic_and_in_percent(ui):
    widget = run(ui, OWPruningCurves, HEART)
    show(widget)
    marks = {mark.key: mark for mark in widget.plot.marks}
    decades = ["0.01%", "0.1%", "1%", "10%", "100%"]
    steps = np.diff([marks[f"CF {factor}"].in_scene().x() for factor in decades])
    assert steps[0] > 50 and steps == pytest.approx(steps[0])
    axis = marks["CF 1%"].panel.across
    ((_, ticks),) = axis.tickValues(*axis.range, 400)
    assert axis.tickStrings(ticks, 1, 1) == decades


def test_clicking_a_point_in_either_panel_sends_its_factor(ui):
    widget = run(ui, OWPruningCurves, HEART, grafting="any")
    assert output(ui, widget, "pruning") is None
    show(widget)
    for panel, key, factor in ((0, "CF 0.1%", 0.001), (1, "CF 25%", 0.25)):
        mark = [mark for mark in widget.plot.marks if mark.key == key][panel]
        click(widget, mark)
        assert output(ui, widget, "pruning").options == {"pruning": "ebp", "grafting": "any", "confidence": factor}
        assert widget.selection_combo.currentText() == key and key in widget.plot.tooltip_at(place_of(widget, mark))
    widget.grafting_combo.setCurrentIndex(0)
    assert output(ui, widget, "pruning").options == {"pruning": "ebp", "grafting": "none", "confidence": 0.25}


def test_lines_against_training_size(ui):
    widget = run(ui, OWPruningCurves, HEART, lines=["CF 1%"], steps=4)
    widget.controls.against.buttons[TRAINING_SIZE].click()
    widget.boxes["Unpruned"].click()
    learners = {"CF 1%": C45Learner(confidence=0.01), "Unpruned": C45Learner("none")}
    expected, summary = size_curve(HEART, learners, 4, folds=3).summary(), output(ui, widget, "summary")
    for name in ("method", "size", "nodes"):
        assert column(summary, name) == list(expected[name])
    show(widget)
    click(widget, widget.plot.marks[-2])
    assert output(ui, widget, "pruning").options == {"pruning": "none"}
    assert "Unpruned, 202 rows" in report(widget)
    widget.boxes["Unpruned"].click()
    assert output(ui, widget, "pruning") is None
    widget.boxes["CF 1%"].click()
    assert output(ui, widget, "summary") is None and "Tick at least one" in messages(widget.Warning)


def test_every_line_sends_the_options_that_it_was_run_with(ui):
    widget = run(ui, OWPruningCurves, None, against=TRAINING_SIZE, steps=2, folds=2, lines=[])
    for box in widget.boxes.values():
        box.click()
    ui.send_signal(widget.Inputs.data, Table("iris"), widget=widget)
    assert len(finish(widget).plot.curves) == 16
    for name, learner in widget.study.learners.items():
        widget.selection_combo.textActivated.emit(name)
        assert C45Learner(**output(ui, widget, "pruning").options).options == learner.options


def test_the_plot_keeps_to_the_study_until_changes_are_applied(ui):
    widget = run(ui, OWPruningCurves, HEART, auto_commit=False, selection="CF 1%")
    study = widget.study
    widget.controls.against.buttons[TRAINING_SIZE].click()
    widget.grafting_combo.setCurrentIndex(0)
    widget.controls.log_size.click()
    assert widget.study is study and widget.plot.marks[-1].y == np.log10(study.summary().nodes[0])
    assert output(ui, widget, "pruning").options["grafting"] == "largest" and "Largest child" in report(widget)


def test_it_adds_points_below_ten_percent_and_names_its_guides_as_factors(ui):
    widget = run(ui, OWPruningCurves, HEART)
    factors, papers = set(widget.study.summary().confidence), set(sweep_confidence(HEART, folds=2).summary().confidence)
    assert len(papers) == 14 and papers < factors and sum(0.01 < factor < 0.1 for factor in factors) == 5
    assert f"Most accurate: CF {100 * widget.study.choices().least_error[0]:g}%" in widget.plot._guides


def test_a_connected_learner_gives_the_other_options(ui):
    widget = run(ui, OWPruningCurves, HEART, grafting="none", selection="CF 5%", lines=["CF 1%", "PEP"], steps=2)
    others = {"grafting": "any", "min_cases": 8, "laplace": True, "preprocessors": [Discretize()]}
    others |= {"class_weight": "costs", "costs": {"1": {"0": 4.0}}}
    ui.send_signal(widget.Inputs.learner, C45Learner("ccp", scoring="auc", **others), widget=widget)
    expected = sweep_confidence(HEART, FACTORS, folds=3, learner=C45Learner(**others)).summary()
    for name in ("nodes", "error", "cost"):
        assert column(output(ui, widget, "summary"), name) == list(expected[name])
    assert messages(widget.Warning) == "" and "branches:</b> 8" in report(widget)
    assert output(ui, widget, "pruning").options["grafting"] == widget.grafting_combo.currentData() == "any"
    assert not widget.grafting_combo.isEnabled()

    widget.controls.against.buttons[TRAINING_SIZE].click()
    lines = [(each.pruning, each.min_cases) for each in finish(widget).study.learners.values()]
    assert lines == [("ebp", 8), ("pep", 8)]
    ui.send_signal(widget.Inputs.learner, None, widget=widget)
    assert finish(widget).study.learners["PEP"].options == C45Learner("pep", "none").options
    assert widget.grafting_combo.isEnabled() and widget.grafting_combo.currentData() == "none"


def test_any_other_learner_is_refused_by_name(ui):
    widget, other = run(ui, OWPruningCurves, HEART), TreeLearner()
    other.name = "<b>Mine"
    ui.send_signal(widget.Inputs.learner, other, widget=widget)
    assert "'<b>Mine' is not a C4.5 learner" in messages(widget.Error) and messages(widget.Warning) == ""
    assert output(ui, widget, "summary") is None
    ui.send_signal(widget.Inputs.learner, None, widget=widget)
    assert output(ui, widget, "summary") is not None and messages(widget.Error) == ""


def test_the_report_has_a_learners_groups_and_its_name_as_text(ui):
    widget = run(ui, OWPruningCurves, Table("iris"), against=1, lines=["CF 25%"], steps=2)
    ui.send_signal(widget.Inputs.learner, C45Learner(groups="sepal width"), widget=widget)
    assert "sepal width" in report(finish(widget)).partition("Learner")[2]
    learner = CompactTreeLearner(2)
    learner.name = "<u>mine"
    ui.send_signal(widget.Inputs.learner, learner, widget=widget)
    assert "&lt;u&gt;mine, " in report(finish(widget)) and "<u>" not in report(widget)
