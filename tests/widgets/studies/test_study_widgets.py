"""What Compare Pruning and Pruning Curves must both do."""

import ast
import threading

import numpy as np
import pytest
from AnyQt.QtGui import QImage
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from orangecanvas import styles
from study_driver import column, finish, messages, output, report, run, show
from workflow_harness import EXAMPLES, Workflow, application, wait_until

from orangecontrib.c45.study import runs
from orangecontrib.c45.widgets.owcomparepruning import OWComparePruning
from orangecontrib.c45.widgets.owpruningcurves import OWPruningCurves
from orangecontrib.c45.widgets.plots.plot import Axis, count
from orangecontrib.c45.widgets.plots.scales import padded

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
IRIS, ZOO = Table("iris"), Table("zoo")
CLASS = DiscreteVariable("y", ("a", "b"))
X = ContinuousVariable("x")
VARIANTS = {
    "compare": (OWComparePruning, {"ticked": [("ebp", "largest"), ("rep", "any")], "selection": "REP-a"}),
    "sweep": (OWPruningCurves, {"selection": "CF 1%"}),
    "sizes": (OWPruningCurves, {"against": 1, "steps": 2, "lines": ["CF 1%", "MEP"], "selection": "MEP"}),
}


@pytest.fixture(params=VARIANTS)
def make(ui, request):
    widget_class, settings = VARIANTS[request.param]
    return lambda data, **more: run(ui, widget_class, data, **settings | more)


def table(attributes, x, y, weights=None, metas=(), meta_values=None):
    x = np.reshape(np.asarray(x, float), (len(y), len(attributes)))
    return Table.from_numpy(Domain(attributes, CLASS, metas), x, np.asarray(y, float), meta_values, weights)


def send(ui, widget, data):
    ui.send_signal(widget.Inputs.data, data, widget=widget)
    return widget


def all_outputs(ui, widget):
    return [ui.get_output(signal, widget=widget) for signal in widget.get_signals("outputs")]


def test_bad_data_is_refused_by_cause(ui, make):
    widget = make(IRIS)
    for data, cause in [
        (Table("housing"), "'MEDV' is numeric. Connect learners for numbers"),
        (IRIS.transform(Domain(IRIS.domain.attributes)), "no target"),
        (IRIS[:0], "no rows"),
        (table([X], range(4), [np.nan] * 4), "no labelled rows"),
        (table([X], range(4), [0, 1, 0, 1], np.array([1, -1, 1, 1.0])), "weight -1"),
        (IRIS[:1], "3 folds need at least 3"),
    ]:
        assert cause in messages(finish(send(ui, widget, data)).Error)
        assert not widget.plot.marks and all(value is None for value in all_outputs(ui, widget))
        report(widget)
    assert not finish(send(ui, widget, IRIS)).Error.active
    assert all(value is not None for value in all_outputs(ui, widget))


def test_untidy_data_is_used_with_a_warning(ui, make):
    widget, labels = make(None), [0, 1] * 10
    ids = DiscreteVariable("<ID>", [f"n{number}" for number in range(20)])
    text = np.array([["1,5"]] * 20, object)
    for data, warning in [
        (table([X], range(20), [np.nan] * 2 + labels[2:]), "2 of 20"),
        (table([ids], range(20), labels), "'<ID>' looks like an ID"),
        (table([X], range(20), labels, None, [StringVariable("R&D")], text), "CSV File Import"),
        (table([X], range(20), [0] * 19 + [1]), "'b' has 1"),
    ]:
        assert len(output(ui, send(ui, widget, data), "runs")) and not widget.Error.active
        assert messages(widget.Warning).count(warning) == 1 and len(widget.Warning.active) == 1
        assert "<ID>" not in report(widget) and "R&D" not in report(widget)


def test_nothing_to_learn_gives_single_leaves(ui, make):
    widget = make(None)
    show(widget)
    for data in (table([X], range(9), [0] * 9), table([], [], [0, 1] * 6), table([X], [np.nan] * 12, [0, 1] * 6)):
        assert set(column(output(ui, send(ui, widget, data), "summary"), "nodes")) == {1}
        area = widget.plot.sceneRect()
        assert not widget.grab().isNull() and all(area.contains(mark.in_scene()) for mark in widget.plot.marks)


def test_sparse_data_gives_the_same_results(ui, make):
    dense, sparse = (column(output(ui, make(data), "runs"), "error") for data in (IRIS, IRIS.to_sparse()))
    assert dense == sparse


@pytest.fixture
def stuck(monkeypatch):
    """Keeps each fold of Zoo running until it is cancelled, and lists those that are running."""
    running, run_fold = [], runs._run_fold

    def run_or_wait(data, fold, groups, progress):
        if data.table is ZOO:
            running.append(fold)
            try:
                while not threading.Event().wait(0.005):
                    progress(0)
            finally:
                running.remove(fold)
        return run_fold(data, fold, groups, progress)

    monkeypatch.setattr(runs, "_run_fold", run_or_wait)
    return running


def test_a_run_can_be_replaced_removed_cancelled_or_deleted(ui, make, stuck):
    widget = make(IRIS)
    expected = column(output(ui, widget, "runs"), "nodes")

    def interrupt(action):
        send(ui, widget, ZOO)
        wait_until(lambda: stuck, 20)
        assert widget.isInvalidated() and not widget.plot.marks
        action()
        wait_until(lambda: not stuck and widget.task is None, 20)

    interrupt(lambda: send(ui, widget, IRIS))
    assert column(output(ui, widget, "runs"), "nodes") == expected and not widget.Warning.active
    for action in (lambda: send(ui, widget, None), widget.cancel_button.click):
        interrupt(action)
        assert all(value is None for value in all_outputs(ui, widget)) and not widget.Error.active
    assert "cancelled" in messages(widget.Warning) and widget.cancel_button.text() == "Restart"
    widget.data = IRIS
    widget.cancel_button.click()
    assert column(output(ui, widget, "runs"), "nodes") == expected
    interrupt(widget.onDeleteWidget)


def test_settings_are_literals_and_bring_the_choice_back(ui, make):
    widget = make(IRIS, random_state=5)
    stored = ast.literal_eval(repr(widget.settingsHandler.pack_data(widget)))
    reopened = run(ui, type(widget), IRIS, **stored)
    assert stored["__version__"] == 1 and all_outputs(ui, reopened)[0].name == all_outputs(ui, widget)[0].name
    assert column(output(ui, reopened, "runs"), "error") == column(output(ui, widget, "runs"), "error")


def test_the_plot_is_saved_and_reported(make, tmp_path):
    widget = make(IRIS)
    assert "<img" in report(widget) and "1 × 3 folds" in report(widget)
    show(widget)
    for writer in widget.graph_writers:
        writer.write(str(tmp_path / f"plot{writer.EXTENSIONS[0]}"), getattr(widget, widget.graph_name))
    assert (tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")
    svg = (tmp_path / "plot.svg").read_text()
    assert "Nodes" in svg and "<image" not in svg
    picture = QImage(str(tmp_path / "plot.png"))
    assert len({picture.pixel(x, picture.height() // 3) for x in range(picture.width())}) > 2


def test_the_plot_follows_the_palette(make):
    widget = make(IRIS)
    show(widget)
    light = widget.plot.colour(0)
    widget.setPalette(styles.dark())
    picture = widget.plot.grab().toImage()
    colours = {
        picture.pixelColor(x, y).name() for x in range(0, picture.width(), 2) for y in range(picture.height() // 8)
    }
    assert picture.pixelColor(2, 2).lightness() < 60
    assert widget.plot.colour(0).lightness() > light.lightness() and light.name() not in colours


@given(st.lists(st.floats(1, 1e7), min_size=1, max_size=3), st.booleans(), st.integers(120, 2000))
def test_an_axis_has_distinct_labels_within_its_range(values, log, pixels):
    application()
    axis = Axis("bottom", "", count, log)
    low, high = padded(axis.position(values), 0.1, 0.5)
    ((_, ticks),) = axis.tickValues(low, high, pixels)
    labels = axis.tickStrings(ticks, 1, 1)
    assert len(set(labels)) == len(labels) <= pixels / 56 + 1 and (labels or pixels < 300)
    assert all(low - 1e-6 <= tick <= high + 1e-6 for tick in ticks)
    assert [axis.position(float(label.replace(",", ""))) for label in labels] == pytest.approx(ticks)


def test_ruggieris_workflow_shows_what_its_notes_say():
    with Workflow(EXAMPLES / "02-ruggieri-grafting.ows") as flow:
        summary = flow["Compare Pruning"].study.summary().set_index("method")
        assert len(summary) == 13 and set(summary.runs) == {20}
        for method in ("EBP", "REP", "MEP", "PEP"):
            for grafted in (f"{method}-g", f"{method}-a"):
                assert summary.nodes[grafted] < summary.nodes[f"{method}-p"] < summary.nodes["Tree"]
                assert summary.error[grafted] <= summary.error[f"{method}-p"]
        assert [slot.learner.name for slot in flow["Test and Score"].learners.values()] == ["EBP-a"]
        for method in ("EBP", "REP", "MEP", "PEP"):  # The steps are wide enough to see in the plot.
            for measure in (summary.nodes, summary.error):
                alone, largest, any_child = (measure[f"{method}-{kind}"] for kind in "pga")
                assert largest < 0.9 * alone and any_child < 0.9 * largest
        assert summary.nodes["EBP-a"] < summary.nodes["EBP-p"] / 2


def test_halls_workflow_shows_what_its_notes_say(tmp_path):
    with Workflow(EXAMPLES / "03-hall-confidence.ows") as flow:
        summary = flow["Size curves"].study.summary()
        nodes = summary.pivot(index="size", columns="method", values="nodes")
        assert (nodes["CF 25%"] / nodes.index).between(0.3, 0.4).all() and nodes["CF 0.01%"].max() < 8
        assert summary.error.between(0.47, 0.53).all()
        small = flow["Tree Viewer"].model.node_count()
        flow["Confidence curve"].selection_combo.textActivated.emit("CF 25%")
        default = flow.run()["Tree Viewer"].model.node_count()
        assert (small, default) == (18, 55)
        errors = flow["Confidence curve"].study.summary().set_index("method").error
        assert errors["CF 10%"] < errors["CF 25%"] and errors["CF 1%"] < errors["CF 25%"] + 0.01
        flow.scheme.remove_node(flow.node("Tree Viewer"))  # Its own settings are not literals.
        flow.save(tmp_path / "saved.ows")
    with Workflow(tmp_path / "saved.ows") as flow:
        assert flow["C4.5"].model.node_count() == default
