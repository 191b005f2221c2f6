"""The Pruning Inspector's signals, controls, explanations and settings."""

import ast
import pickle
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from AnyQt.QtCore import QPoint, Qt
from AnyQt.QtGui import QTextDocumentFragment
from AnyQt.QtTest import QTest
from inspector_driver import COMMUTE, Bench, table_of
from Orange.classification import TreeLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from workflow_harness import EXAMPLES, Workflow, wait_until

from orangecontrib.c45 import C45Learner, C45Model
from orangecontrib.c45.learners.c45.methods import METHODS
from orangecontrib.c45.widgets import owpruninginspector
from orangecontrib.c45.widgets.inspector.controls import STOPS
from orangecontrib.c45.widgets.inspector.trees import GROWN, SIMPLIFIED
from orangecontrib.c45.widgets.pruning import Pruning

HEART = Table("heart_disease")


@pytest.fixture
def bench(ui):
    return Bench(ui)


def plain(label):
    return QTextDocumentFragment.fromHtml(label.text()).toPlainText()


def test_a_model_is_drawn_twice_and_passed_on(bench):
    model = C45Learner()(COMMUTE)
    widget = bench.send(model=model)
    assert bench.output("model") is model and bench.output("selected_data") is None
    assert bench.shown(GROWN) == set(range(13)) and bench.shown(SIMPLIFIED) == set(model.to_frame().grown_node)
    assert "1 to prune and 1 to graft" in plain(widget.details.text)
    bench.send(model=None)
    assert bench.output("model") is None and widget.trees.picture is None and not widget.stepper.isEnabled()


def test_clicking_a_node_explains_it_and_sends_its_rows(bench):
    widget = bench.send(model=C45Learner()(COMMUTE))
    bench.show()
    rain, snow = COMMUTE.get_column("rain"), COMMUTE.get_column("snow")
    for side, rows in ((GROWN, (rain == 0) & (snow == 0)), (SIMPLIFIED, rain == 0)):
        bench.click_node(side, 2)
        assert list(bench.output("selected_data").ids) == list(COMMUTE.ids[rows])
    bench.click_node(GROWN, 0)
    assert [bar.text for bar in widget.details.classes.bars] == ["24 (57%)", "18 (43%)"]
    assert [bar.text for bar in widget.details.estimates.bars] == ["20.74", "9.58", "✓ 8.53"]
    assert "Grafted, because" in plain(widget.details.text)
    assert bench.drawing(SIMPLIFIED).selected == 1
    QTest.mouseClick(widget.trees.views[GROWN].viewport(), Qt.LeftButton, pos=QPoint(3, 3))
    assert bench.output("selected_data") is None


def test_the_stepper_replays_the_decisions(bench):
    model = C45Learner(record=True)(COMMUTE)
    widget = bench.send(model=model)
    assert bench.press("first").stage.model.node_count() == 13
    seen = [(bench.press("next").selection[1], len(bench.shown(SIMPLIFIED))) for _ in range(9)]
    assert seen == list(zip(model.decisions.node, [13, 13, 13, 9, 9, 7, 7, 7, 7], strict=True))
    widget.stepper.changes_only.setChecked(True)
    assert [bench.press("back").stage.step for _ in range(3)] == [6, 4, 0]
    assert bench.output("model") is model


def test_playing_runs_to_the_end_and_stops(bench):
    widget = bench.send(model=C45Learner()(COMMUTE))
    bench.show()
    steps = []
    widget.stepper.moved.connect(steps.append)
    widget.stepper._clock.setInterval(1)
    widget.stepper.buttons["play"].click()
    wait_until(lambda: not widget.stepper._clock.isActive())
    assert steps == list(range(10)) and bench.settle().stage.step == 9


def test_the_controls_simplify_again_without_growing(bench, monkeypatch):
    model, harder = C45Learner()(HEART), C45Learner(confidence=0.01, grafting="any")(HEART)
    monkeypatch.setattr("orangecontrib.c45.learners.c45.training.grow_tree", None)
    widget = bench.send(model=model)
    widget.options.slider.setValue(STOPS.index(1))
    bench.choose("grafting", "any")
    assert bench.output("model").to_text() == harder.to_text() != model.to_text()
    assert widget.edits == {"confidence": 0.01, "grafting": "any"}
    widget.options.reset.click()
    assert bench.settle().edits == {} and bench.output("model") is model


@pytest.mark.parametrize("method", METHODS)
def test_every_method_can_be_chosen(bench, method):
    train, test = HEART[:200], HEART[200:]
    widget = bench.send(model=C45Learner()(train), data=test)
    bench.choose("pruning", method)
    pruning_data = test if method in ("rep", "mep", "ccp") else None
    assert bench.output("model").to_text() == C45Learner(method, pruning_data=pruning_data)(train).to_text()
    assert widget.Warning.cautions.is_shown() == (pruning_data is not None)
    widget.select((GROWN, 0))
    assert bool(widget.details.estimates.bars) == (method != "none")
    widget.grab()


def test_the_controls_start_from_the_model_and_a_signal_takes_them_over(bench):
    model = C45Learner("pep", "any")(HEART)
    fields = bench.send(model=model).options.pruning.fields
    assert (fields["pruning"].value(), fields["grafting"].value()) == ("pep", "any")
    widget = bench.send(pruning=Pruning({"confidence": 0.05}))
    assert bench.output("model").to_text() == C45Learner(confidence=0.05)(HEART).to_text()
    assert not widget.options.slider.isEnabled() and STOPS[widget.options.slider.value()] == 5
    bench.send(pruning=None)
    assert bench.output("model") is model


def halves(counts, label):
    return counts.sum() - counts[label] + 0.5


def test_a_users_function_stays_while_the_grafting_changes(bench):
    model = C45Learner(halves)(HEART)
    bench.send(model=model)
    assert bench.choose("grafting", "any").edits == {"grafting": "any"}
    assert bench.output("model").to_text() == model.simplify(HEART, grafting="any").to_text()
    assert "'halves'" in str(bench.send(model=pickle.loads(pickle.dumps(model)), data=HEART).Warning.cautions)


def test_data_gives_errors_and_a_rows_path(bench):
    model = C45Learner()(HEART)
    widget = bench.send(model=model, data=HEART)
    for each in (model.grown, model):
        assert f"{np.mean(each(HEART) != HEART.Y):.2%}" in plain(widget.comparison)
    widget.row_box.setValue(int(np.flatnonzero(np.isnan(HEART.get_column("thal")))[0]) + 1)
    assert "the row is divided: thal" in plain(widget.row_account)
    for side in (GROWN, SIMPLIFIED):
        drawing = bench.drawing(side)
        ends = [part for number, part in drawing.path.items() if not drawing.node(number).children]
        assert len(ends) == 3 and sum(ends) == pytest.approx(1) and set(drawing.path) <= bench.shown(side)
    bench.send(data=HEART[:5])
    assert widget.row_box.value() == 5
    bench.send(data=None)
    assert not bench.drawing(GROWN).path


def test_another_kind_of_model_is_refused(bench):
    bench.send(model=C45Learner()(COMMUTE))
    widget = bench.send(model=TreeLearner()(COMMUTE))
    assert "'tree' is not a C4.5 model" in str(widget.Error.other_model) and bench.output("model") is None
    assert not bench.send(model=C45Learner()(COMMUTE)).Error.active


def test_a_model_from_json_shows_its_fates_until_its_table_comes(bench):
    widget = bench.send(model=C45Model.from_json(C45Learner()(COMMUTE).to_json()))
    widget.select((GROWN, 0))
    assert "Replaced by the test on rain" in plain(widget.details.text)
    assert widget.Warning.cautions.is_shown() and not widget.stepper.isEnabled()
    assert bench.output("selected_data") is None
    bench.send(data=COMMUTE)
    assert not widget.Warning.active and widget.stepper.isEnabled() and len(bench.output("selected_data")) == 42


@pytest.mark.parametrize(
    "data",
    [
        HEART[:1],
        HEART.transform(Domain([], HEART.domain.class_var)),
        Table.from_numpy(Table("iris").domain, scipy.sparse.csr_matrix(Table("iris").X), Table("iris").Y),
        table_of(ContinuousVariable("x"), [1e-9] * 4 + [3e-9] * 4, [0] * 4 + [1] * 4),
        table_of(DiscreteVariable("shape", ("round", "oval", "flat")), [0] * 4 + [2] * 4, [0] * 4 + [1] * 4),
        table_of(ContinuousVariable("x"), range(900), np.arange(900) // 3, tuple(map(str, range(300)))),
    ],
    ids=["one row", "no features", "sparse", "tiny numbers", "empty leaf", "many classes"],
)
def test_odd_tables(bench, data):
    widget = bench.send(model=C45Learner()(data), data=data)
    widget.controls.shows_row.click()
    for number in sorted(bench.shown(GROWN))[:4]:
        widget.select((GROWN, number))
        assert len(bench.output("selected_data") or ()) == widget.stage.grown[number].weight
        widget.grab()
    assert not widget.Error.active and not widget.Warning.active


def test_names_stay_text(bench):
    name, values = "<b>R&D</b>", ("<i>5", 'a"b\n温度')
    data = table_of(DiscreteVariable(name, values), [0] * 4 + [1] * 4, [0] * 4 + [1] * 4, ("<u>a", "=1+1"))
    widget = bench.send(model=C45Learner()(data), data=data)
    widget.controls.shows_row.click()
    widget.select((GROWN, 1))
    assert f'{name} = "<i>5"' in plain(widget.details.text) and plain(widget.row_account).count("<u>a") == 3
    view, drawing = widget.trees.views[GROWN], bench.drawing(GROWN)
    tooltip = view.tooltip_at(view.mapFromScene(drawing.card(drawing.place_of(1)).center()))
    widget.report_html = ""
    widget.send_report()
    for html in (tooltip, widget.report_html):
        assert f'{name} = "<i>5"' in QTextDocumentFragment.fromHtml(html).toPlainText()
    assert "<img" in widget.report_html


@pytest.fixture
def held(monkeypatch):
    """An inspection of HEART runs until it is cancelled. The event is set once it has begun."""
    begun, inspect = threading.Event(), owpruninginspector.inspect

    def endless(model, data, options, progress):
        while data is HEART:
            begun.set()
            progress(0.5)
            threading.Event().wait(0.002)
        return inspect(model, data, options, progress)

    monkeypatch.setattr(owpruninginspector, "inspect", endless)
    return begun


def test_inputs_may_change_mid_run(bench, held):
    for inputs in ({"model": C45Learner()(COMMUTE), "data": COMMUTE}, {"model": None}):
        held.clear()
        bench.send(False, model=C45Learner()(HEART), data=HEART)
        wait_until(held.is_set)
        assert not bench.send(**inputs).Error.active and bench.output("model") is inputs["model"]


def test_a_step_that_is_overtaken_by_a_new_model_is_dropped(bench):
    widget = bench.send(model=C45Learner()(HEART))
    widget.stepper.go_to(20)
    widget.stepper.go_to(30)
    bench.send(model=C45Learner()(COMMUTE))
    assert widget.stage is widget.inspection.replay.outcome and widget.selection is None


def test_it_may_be_deleted_mid_run(held):
    with Workflow() as flow:
        widget = flow.add("Pruning Inspector")
        widget.set_model(C45Learner()(HEART))
        widget.set_data(HEART)
        widget.handleNewSignals()
        wait_until(held.is_set)
        future = widget.task.future
        widget.onDeleteWidget()
        assert future.done()


def test_settings_are_literals_and_bring_back_the_view(bench, ui):
    bench.send(model=C45Learner()(COMMUTE), data=COMMUTE)
    widget = bench.choose("grafting", "any")
    widget.row_box.setValue(7)
    widget.stepper.go_to(5)
    settings = ast.literal_eval(repr(widget.settingsHandler.pack_data(bench.settle())))
    again = Bench(ui, **settings)
    again.send(data=COMMUTE)
    reopened = again.send(model=C45Learner()(COMMUTE))
    assert (reopened.stage.step, reopened.selection, reopened.row_box.value()) == (5, widget.selection, 7)
    assert again.output("model").options.grafting == "any" and len(again.output("selected_data")) == 37


def test_the_example_workflow_shows_a_graft_that_pruning_alone_misses(tmp_path):
    for name in ("04-grafting.ows", "commute.tab"):  # It must find its table wherever it is installed.
        shutil.copy(EXAMPLES / name, tmp_path)
    with Workflow(tmp_path / "04-grafting.ows") as flow:
        grafting, pruning = flow["With grafting"].inspection, flow["Pruning alone"].inspection
        (graft,) = (step for step in grafting.replay.steps if step.action == "graft")
        assert grafting.replay.grown[graft.node].attribute.name == "snow"
        assert (pruning.model.node_count(), grafting.model.node_count()) == (9, 7)
        assert pruning.errors == grafting.errors
        assert Path(flow["Commute"].last_path()) == tmp_path / "commute.tab"
        assert flow["With grafting"].selection == (GROWN, graft.node)

        larger = flow["At full size"]
        grafted = larger.inspection
        larger.options.pruning.fields["grafting"].set_value("none")
        alone = flow.run()["At full size"].inspection
        figures = [(each.model.node_count(), f"{each.errors[1]:.1%}") for each in (grafted, alone)]
        assert figures == [(67, "1.8%"), (197, "3.0%")] and not grafted.is_optimistic
