"""Tree Editor does with the mouse what a script does with `TreeEditor`, and never loses an edit."""

import ast
import threading
from itertools import permutations

import numpy as np
import pytest
from AnyQt.QtCore import QEvent, QPointF, Qt
from AnyQt.QtGui import QMouseEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from awkward_tables import alternating, odd_names, table, with_empty_branch, with_id
from Orange.data import Domain, Table, TimeVariable
from sklearn.metrics import balanced_accuracy_score, r2_score, roc_auc_score
from study_driver import messages
from workflow_harness import EXAMPLES, Workflow, wait_until

from orangecontrib.c45 import C45Learner, CompactTreeLearner, TreeEditor
from orangecontrib.c45.widgets.editor.moves import GRAFT_SECOND, PRUNE, SPLIT
from orangecontrib.c45.widgets.owtreeeditor import OWTreeEditor

HEART, HOUSING = Table("heart_disease"), Table("housing")
TRAIN, TEST = HEART[::2], HEART[1::2]
AGE = {"column": "age", "threshold": 55.0, "unknown": 0}
POLICY = [AGE, None, {"column": "max HR", "threshold": 150.0, "unknown": 0}, None, None]


def settled(widget):
    wait_until(lambda: widget.task is None and widget.panel.task is None)
    return widget


@pytest.fixture
def editor(ui):
    def open_with(settings=None, **signals):
        widget = ui.create_widget(OWTreeEditor, stored_settings=settings)
        widget.resize(1440, 820)
        widget.show()
        send(ui, widget, **signals)
        return widget

    return open_with


def send(ui, widget, **signals):
    for name, value in signals.items():
        ui.send_signal(getattr(widget.Inputs, name), value, widget=widget)
        settled(widget)


def click(widget, part, point=None):
    QTest.mouseClick(part, Qt.LeftButton, pos=point or part.rect().center())
    settled(widget)


def click_node(widget, number):
    view = widget.pane.view
    click(widget, view.viewport(), view.mapFromScene(view.drawing.card(view.drawing.place_of(number)).center()))


def click_row(widget, view, text):
    model = view.model()
    (index,) = (model.index(row, 0) for row in range(model.rowCount()) if model.index(row, 0).data() == text)
    view.scrollTo(index)
    click(widget, view.viewport(), view.visualRect(index).center())


def press(widget, move):
    click(widget, widget.panel.moves.buttons[move])


def drag_to(widget, value):
    plot = widget.panel.plot
    QTest.qWait(20)  # The plot is laid out.
    point = QPointF(plot.mapFromScene(plot.panels[0].vb.mapViewToScene(QPointF(value, 0))))
    QApplication.sendEvent(
        plot.viewport(), QMouseEvent(QEvent.MouseMove, point, Qt.NoButton, Qt.LeftButton, Qt.NoModifier)
    )
    settled(widget)


def type_threshold(widget, text):
    widget.panel.threshold.selectAll()
    QTest.keyClicks(widget.panel.threshold, text)
    settled(widget)


def test_a_tree_is_built_with_the_mouse(editor, output):
    widget, script = editor(data=TRAIN), TreeEditor(TRAIN, target_class="1")
    panel, best = widget.panel, script.candidates(0).iloc[0]
    assert panel.columns.model()[0][:2] == [best.attribute, f"{best.gain:.1%}"]
    assert panel.columns.model().rowCount() == len(TRAIN.domain.attributes)
    click_row(widget, panel.columns, "age")
    drag_to(widget, 50.1)
    young = TRAIN.get_column("age") <= 50
    assert f"age &lt;= 50: {young.sum()} cases" in panel.verdict.text() and widget.outline is None
    press(widget, SPLIT)
    click_node(widget, 2)
    assert list(output(widget, "selected_data").ids) == list(TRAIN.ids[~young])
    assert list(output(widget, "annotated_data").get_column("Selected")) == list(~young)
    click_row(widget, panel.columns, "thal")
    for name in set(panel.categories.ticked()) ^ {"fixed defect"}:
        click_row(widget, panel.categories, name)
    panel.unknown.activated.emit(1)
    press(settled(widget), SPLIT)
    script.split(0, "age", threshold=50)
    script.split(2, "thal", categories=["fixed defect"], unknown=0)
    assert widget.outline == script.outline
    assert output(widget, "model").to_text() == script.model.to_text()


def test_a_changed_test_keeps_its_subtrees_and_an_empty_branch_is_refused(editor):
    widget = editor({"outline": POLICY}, data=TRAIN)
    for text, words in (("200", "empty"), ("50,5", "type a threshold")):
        type_threshold(widget, text)
        assert words in widget.panel.verdict.text() and not widget.panel.moves.buttons[SPLIT].isEnabled()
    type_threshold(widget, "47.5")
    press(widget, SPLIT)
    assert widget.outline == [AGE | {"threshold": 47.5}, *POLICY[1:]]


@pytest.mark.parametrize(("move", "outline"), [(PRUNE, [None]), (GRAFT_SECOND, POLICY[2:])])
def test_the_effect_of_a_move_is_shown_beforehand(editor, output, move, outline):
    widget = editor({"outline": POLICY}, data=TRAIN, test_data=TEST)
    shown, before = [label.text() for label in widget.panel.moves.effects[move]], output(widget, "model")
    press(widget, move)
    assert widget.outline == outline
    for text, rows in zip(shown, (TRAIN, TEST), strict=True):
        old, new = (f"{(model(rows) != rows.Y).mean():.1%}" for model in (before, output(widget, "model")))
        assert text.startswith(old) and new in text.partition("→")[2]


def test_quality_is_scikit_learns(editor):
    widget = editor({"outline": POLICY}, data=TRAIN, test_data=TEST)
    labels, probabilities = widget.model(TEST, widget.model.ValueProbs)
    text = widget.quality.text()
    assert "optimistic" in text and f"{roc_auc_score(TEST.Y, probabilities[:, 1]):.3f}" in text
    assert f"{1 - balanced_accuracy_score(TEST.Y, labels):.1%}" in text


def test_with_costs_the_mean_cost_is_shown(editor):
    widget = editor({"outline": POLICY, "costs": {"1": {"0": 3}}}, data=TRAIN, test_data=TEST)
    labels = widget.model(TEST)
    assert f"{np.mean(3 * (labels < TEST.Y) + (labels > TEST.Y)):.3f}" in widget.quality.text()
    assert widget.panel.moves.measure.value() == "cost"


def test_a_tree_for_a_number_is_regrown(editor):
    widget = editor(data=HOUSING[::2], test_data=HOUSING[1::2])
    click(widget, widget.panel.moves.regrow)
    assert widget.model.leaf_count() == 4
    assert f"{r2_score(HOUSING.Y[1::2], widget.model(HOUSING[1::2])):.3f}" in widget.quality.text()


def test_the_usual_keys_undo_and_redo_across_new_data(ui, editor):
    widget = editor({"outline": POLICY}, data=TRAIN)
    press(widget, PRUNE)
    send(ui, widget, data=HEART)
    widget.activateWindow()
    assert QTest.qWaitForWindowActive(widget)
    for key, shift, leaves in ((Qt.Key_Z, 0, 3), (Qt.Key_Y, 0, 1), (Qt.Key_Z, 0, 3), (Qt.Key_Z, 1, 1)):
        QTest.keyClick(widget.pane.view, key, Qt.ControlModifier | Qt.ShiftModifier if shift else Qt.ControlModifier)
        assert settled(widget).model.leaf_count() == leaves
    assert widget.model.named_tree.nodes[0].weight == len(HEART)


def test_a_regrowth_runs_in_the_background_and_can_be_cancelled(editor, monkeypatch):
    widget, may_end = editor({"outline": POLICY}, data=TRAIN), threading.Event()
    monkeypatch.setattr(TreeEditor, "regrow", lambda own, *_: (may_end.wait(60), own.prune(0)))
    widget.panel.moves.regrow.click()
    assert widget.task and not widget.panel.isEnabled()
    widget.cancel_button.click()
    may_end.set()
    assert settled(widget).outline == widget.standing.editor.outline == POLICY and widget.panel.isEnabled()


def test_a_refused_regrowth_leaves_the_tree(editor, output):
    widget = editor(data=HEART[HEART.Y == 0])
    click(widget, widget.panel.moves.regrow)
    assert "stays as it was" in messages(widget.Warning) and output(widget, "model").leaf_count() == 1


def test_saved_edits_survive_inputs_in_any_order(ui, editor):
    signals = {"data": TRAIN, "test_data": TEST, "tree": CompactTreeLearner(4)(TRAIN)}
    first = editor(**signals)
    click_row(first, first.panel.columns, "age")
    press(first, SPLIT)
    saved = repr(first.settingsHandler.pack_data(first))
    for order in permutations(signals):
        widget = editor(ast.literal_eval(saved), **{name: signals[name] for name in order})
        assert widget.model.to_text() == first.model.to_text() and not widget.Warning.active
    for tree in (None, CompactTreeLearner(4)(TRAIN)):
        send(ui, first, tree=tree)
        assert first.model.to_text() == widget.model.to_text() and not first.Warning.active


def test_another_tree_is_taken_only_on_request(editor):
    tree = CompactTreeLearner(5)(TRAIN)
    widget = editor({"outline": POLICY}, data=TRAIN, tree=tree)
    assert widget.model.leaf_count() == 3 and "Start Over" in messages(widget.Warning)
    click(widget, widget.start_over_button)
    assert widget.model.leaf_count() == tree.leaf_count() and not widget.Warning.active
    click(widget, widget.undo_button)
    assert widget.outline == POLICY


def test_a_missing_column_is_named_and_the_edits_are_kept(ui, editor, output):
    lacking = TRAIN.transform(Domain(TRAIN.domain.attributes[1:], TRAIN.domain.class_var))
    widget = editor({"outline": POLICY}, data=lacking)
    assert "age" in messages(widget.Error) and "edits are kept" in widget.pane.view.notice
    assert output(widget, "model") is None
    send(ui, widget, data=TRAIN[TRAIN.get_column("age") > 60])
    assert "passed over" in messages(widget.Warning) and widget.model.leaf_count() == 2
    send(ui, widget, data=TRAIN, test_data=lacking)
    assert widget.model.leaf_count() == 3 and "Test Data is not used" in messages(widget.Warning)


def test_a_c45_tree_is_rewritten_and_says_so(ui, editor):
    widget = editor(data=HEART, tree=C45Learner()(HEART))
    assert "rewritten" in messages(widget.Information) and widget.model.leaf_count() > 10
    send(ui, widget, tree=None)
    assert not widget.Information.active and widget.model.leaf_count() == 1


def test_a_broken_constraint_is_marked_and_reported(editor):
    widget = editor({"outline": [AGE, None, None], "monotonic": {"age": -1}, "target_class": "1"}, data=TRAIN)
    drawing = widget.pane.view.drawing
    assert [drawing.is_marked(drawing.place_of(number)) for number in range(3)] == [False, True, True]
    widget.create_report_html()
    assert all(words in widget.report_html for words in ("wrong way", "optimistic", "<img"))


def test_the_learner_keeps_the_tests(editor, output):
    widget = editor({"outline": POLICY}, data=TRAIN)
    assert output(widget, "learner")(TEST).named_tree.nodes[0].threshold == 55
    widget.controls.searches_on.click()
    assert TreeEditor(TEST, output(widget, "learner")(TEST)).outline == POLICY


DATES = table([TimeVariable("day", have_date=1)], 86_400.0 * np.arange(18_000, 18_400), np.arange(400) // 200)


@pytest.mark.parametrize("data", [odd_names(), with_id(300), with_empty_branch(), alternating(6), DATES])
def test_awkward_tables_are_split_and_drawn(editor, data):
    widget = editor({"min_cases": 1}, data=data)
    if not widget.panel.moves.buttons[SPLIT].isEnabled():
        click_row(widget, widget.panel.categories, data.domain[0].values[0])
    press(widget, SPLIT)
    assert widget.model.leaf_count() == 2 and not widget.grab().isNull()
    assert "<i>" not in widget.panel.verdict.text()


def test_the_example_opens_again_as_it_was_saved(tmp_path):
    (tmp_path / "loans.tab").write_bytes((EXAMPLES / "loans.tab").read_bytes())
    (path := tmp_path / "policy.ows").write_bytes((EXAMPLES / "11-policy-tree.ows").read_bytes())
    with Workflow(path) as flow:
        widget = settled(flow["Tree Editor"])
        assert widget.outline[0]["column"] == "age" and not widget.standing.faults
        widget.panel.moves.buttons[GRAFT_SECOND].click()
        text = flow.run()["Policy"].text
        flow.save(path)
    with Workflow(path) as flow:
        assert flow["Policy"].text == text
