"""The Compact Tree widget. No test pins a size or an error, which are the search's business."""

import ast
import copy
import html
import threading

import numpy as np
import pyqtgraph as pg
import pytest
from AnyQt.QtCore import QEvent, QPointF, Qt
from AnyQt.QtGui import QColor, QImage, QPalette, QTextDocumentFragment
from AnyQt.QtTest import QTest
from awkward_tables import odd_names, table, with_labels
from compact_driver import Rig
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess import Discretize
from workflow_harness import EXAMPLES, Workflow, wait_until

from orangecontrib.c45 import C45Learner, CompactTreeLearner
from orangecontrib.c45.common.data_warnings import collected
from orangecontrib.c45.learners.compact.options import CompactOptions
from orangecontrib.c45.widgets.compact import frontier

IRIS, HEART, TITANIC = Table("iris"), Table("heart_disease"), Table("titanic")
X = ContinuousVariable("x")


@pytest.fixture(scope="module")
def found():
    return frontier.TreeFrontier.of(CompactTreeLearner(target_class="1"), HEART, lambda *_: None)


@pytest.fixture
def searches(monkeypatch, found):
    """Every search gives the one result for the heart data, and is listed here."""
    made = []
    monkeypatch.setattr(frontier.TreeFrontier, "of", lambda learner, *_: made.append(learner) or found)
    return made


@pytest.fixture
def rig(ui, searches):
    return Rig(ui, HEART)


def test_the_defaults_are_the_learners_and_every_option_has_a_control(ui):
    rig = Rig(ui)
    assert rig.output("learner").options == CompactOptions() and rig.output() is None
    assert {*rig.widget._shown_options, *rig.widget.constraints.value(), "start"} == set(CompactOptions.declared())
    assert "Connect data" in rig.tree.view.notice and "Compact Tree" in rig.report()
    rig.leaves.auto.click()
    rig.leaves.box.stepBy(1)
    assert rig.output("learner").max_leaves == rig.leaves.box.value()


def test_the_outputs_are_those_of_the_script(ui):
    rig = Rig(ui, IRIS, limit_depth=True, max_depth=2, min_cases=5, shrink=False, random_state=2**32 - 1)
    learner = CompactTreeLearner(max_depth=2, min_cases=5, smoothing=None, random_state=2**32 - 1)
    assert rig.output("learner").options == learner.options
    assert rig.output().to_text() == learner(IRIS).to_text()
    assert rig.leaves.box.value() == rig.output().leaf_count()
    assert rig.widget.frontier.c45.leaves == C45Learner()(IRIS).leaf_count()
    rig.send(Discretize(), "preprocessor")
    assert all(column.is_discrete for column in rig.output().domain.attributes)
    rig.send(None)
    assert rig.output() is None and rig.curve.frontier is None and rig.tree.model is None


def test_a_drag_redraws_at_once_and_sends_without_a_search(rig, found, searches):
    rig.mouse(QEvent.MouseButtonPress, 1)
    for leaves in found.sizes[1:4]:
        rig.mouse(QEvent.MouseMove, leaves)
        assert rig.tree.model.leaf_count() == rig.leaves.box.value() == leaves
    rig.mouse(QEvent.MouseButtonRelease, leaves)
    assert rig.output().to_text() == found.model.with_leaves(leaves).to_text()
    assert rig.output("learner").max_leaves == leaves and not rig.leaves.auto.isChecked()

    rig.mouse(QEvent.MouseButtonPress, 1)
    wait_until(lambda: rig.output().leaf_count() == 1)  # A drag that rests is sent too.
    rig.leaves.auto.click()
    assert rig.output() is found.model and rig.output("learner").max_leaves == "auto"
    assert rig.leaves.box.value() == found.model.leaf_count() and len(searches) == 1


def test_the_keys_and_the_box_visit_every_size(rig, found):
    QTest.keyClick(rig.curve, Qt.Key_Home)
    QTest.keyClick(rig.curve, Qt.Key_Left)
    for leaves in found.sizes:
        assert rig.output().leaf_count() == leaves
        QTest.keyClick(rig.curve, Qt.Key_Right)
    for leaves in reversed(found.sizes):
        assert rig.output().leaf_count() == rig.leaves.box.value() == leaves
        rig.leaves.box.stepBy(-1)


def test_a_number_past_the_end_is_searched_for_as_the_learner_would(rig, found):
    rig.leaves.box.setValue(5000)
    assert rig.output().leaf_count() > found.sizes[-1] and rig.output("learner").max_leaves == 5000
    assert rig.output().to_rules() == rig.output("learner")(HEART).to_rules()
    assert f"ends at {found.sizes[-1]} leaves" in rig.said("Information")
    rig.leaves.box.stepBy(-1)
    assert rig.output("learner").max_leaves == found.sizes[-1] and not rig.said("Information")


def test_without_auto_apply_a_pick_is_drawn_but_waits(ui, found, searches):
    rig = Rig(ui, HEART, auto_apply=False)
    rig.widget.pick(1)
    assert rig.tree.model.leaf_count() == 1 and rig.output() is found.model and "Apply" in rig.said("Warning")
    rig.widget.apply_button.button.click()
    assert rig.output().leaf_count() == rig.output("learner").max_leaves == 1
    assert len(searches) == 1 and not rig.said("Warning")
    rig.widget.pick(2)
    rig.send(HEART.copy())
    assert rig.output("learner").max_leaves == 2


def test_the_pick_is_saved_in_plain_values(ui, rig, found):
    rig.widget.pick(found.sizes[2])
    rig.widget.panes.measures.setCurrentText("AUC")
    saved = rig.widget.settingsHandler.pack_data(rig.widget)
    again = Rig(ui, HEART, **ast.literal_eval(repr(saved)))
    assert again.output().leaf_count() == found.sizes[2] and again.curve.measure == "auc"


def test_the_curve_shows_what_the_options_aim_at(ui):
    rig = Rig(ui, TITANIC, max_leaves=3)
    assert rig.curve.measure == "error" and any(
        list(each.yData) == rig.curve.frontier.training for each in rig.drawn(pg.PlotDataItem)
    )
    assert rig.widget.panes.measures.findData("cost") < 0
    rig.widget.fields["class_weight"].kind.set_value("balanced")
    assert rig.output().options.class_weight == "balanced" and rig.curve.measure == "balanced_error"

    costs = rig.widget.fields["costs"]
    costs.click()
    matrix = costs.dialog.editor.matrix
    matrix.setData(matrix.index(1, 0), 5)
    costs.dialog.accept()
    assert rig.output().options.costs == rig.output("learner").costs == {"yes": {"no": 5}}
    assert rig.curve.measure == "cost" and "Validated cost" in rig.widget.outcome.text()
    assert "yes taken for no: 5" in rig.report()

    rig.widget.fields["scoring"].set_value("log_loss")
    assert rig.output().options.scoring == rig.curve.measure == "log_loss"
    with collected() as told:
        rig.output("learner")(TITANIC)
    assert told == []

    rig.send(IRIS)
    assert rig.output("learner").costs is None and "'yes', 'no' are not used" in rig.said("Warning")


def test_aiming_at_costs_that_are_not_set(ui):
    rig = Rig(ui, IRIS, scoring="cost", class_weight="costs")
    assert rig.said("Warning").startswith("No costs are set") and rig.curve.measure == "error"


@pytest.mark.parametrize("leaves", [3, 8, 20])
def test_the_widget_its_learner_and_a_script_give_one_model(rig, leaves):
    rig.leaves.box.setValue(leaves)
    models = rig.output(), rig.output("learner")(HEART), CompactTreeLearner(leaves, target_class="1")(HEART)
    assert len({model.to_rules() for model in models}) == 1


def test_the_curve_has_a_band_of_one_standard_error(rig, found):
    (band,), frontier = rig.drawn(pg.FillBetweenItem), found.model.frontier
    low, high = (curve.yData for curve in band.curves)
    assert (high - low).tolist() == pytest.approx((2 * frontier["error_se"]).tolist())


def test_cancelling_and_picking_during_a_search(ui, monkeypatch, found):
    opened = threading.Event()

    def held(learner, data, progress):
        while not opened.wait(0.002):
            progress(0.5)
        return found

    monkeypatch.setattr(frontier.TreeFrontier, "of", held)
    rig = Rig(ui)
    ui.send_signal(rig.widget.Inputs.data, HEART, widget=rig.widget)
    wait_until(lambda: rig.widget.progressBarValue == 50)
    assert rig.tree.view.notice == "Searching…"
    rig.widget.cancel_button.click()
    assert rig.output() is None and "cancelled" in rig.said("Warning")
    rig.widget.cancel_button.click()
    rig.widget.pick(1)
    opened.set()
    assert rig.output().leaf_count() == 1 and not rig.said("Warning")


def test_a_size_past_the_end_may_be_asked_for_during_the_search(ui, searches, found):
    rig = Rig(ui)
    ui.send_signal(rig.widget.Inputs.data, HEART, widget=rig.widget)
    rig.widget.pick(5000)
    assert rig.output().leaf_count() > found.sizes[-1]


@pytest.mark.parametrize("cancels", [True, False])
def test_a_size_on_the_curve_ends_the_search_past_it(rig, cancels):
    rig.widget.pick(4000)
    if cancels:
        rig.widget.cancel_button.click()
    rig.widget.pick(2)
    assert rig.widget.task is None and rig.output().leaf_count() == 2
    assert not rig.said("Warning") and not rig.widget.cancel_button.isEnabled()


@pytest.mark.parametrize(
    ("data", "words"),
    [(IRIS[:1], "of one class"), (IRIS[:50], "of one class"), (table([], [], [0, 1] * 5), "no features")],
    ids=["one row", "one class", "no features"],
)
def test_a_single_leaf_says_why(ui, data, words):
    rig = Rig(ui, data)
    assert rig.output().leaf_count() == 1 and words in rig.widget.outcome_remark()
    QTest.keyClick(rig.curve, Qt.Key_Right)
    assert rig.output("learner").max_leaves == 1 and "<img" in rig.report()


@pytest.mark.parametrize(
    "data",
    [IRIS[:0], Table("housing")[:0], IRIS.transform(Domain(IRIS.domain.attributes)), with_labels(IRIS, [np.nan] * 150)],
    ids=["no rows", "no rows of a number", "no target", "no labels"],
)
def test_unusable_data_says_why_in_the_trees_place(ui, data):
    rig = Rig(ui, data)
    assert rig.output() is None and rig.tree.view.notice == rig.said("Error") != ""
    rig.send(IRIS)
    assert rig.output() and not rig.said("Error")


def test_warnings_about_the_data_and_about_later_data(ui):
    rig = Rig(ui, with_labels(IRIS, [np.nan] * 9))
    assert "9" in rig.said("Warning") + rig.said("Information")
    rig.widget.pick(3)
    with collected():
        rig.output()(Table.from_numpy(IRIS.domain, IRIS.X * 1000, IRIS.Y))
    assert "wholly outside its range" in rig.said("Warning")


def test_the_tree_stays_if_c45_refuses(ui, monkeypatch):
    def refuse(*_):
        raise ValueError("Too large.")

    monkeypatch.setattr(frontier, "c45_beside", refuse)
    rig = Rig(ui, IRIS)
    assert rig.output() and not rig.curve.marks and "too large" in rig.report()


def test_names_stay_text(ui):
    rig = Rig(ui, odd_names(), max_leaves=12, min_cases=1)
    view, drawing = rig.tree.view, rig.tree.view.drawing
    tips = [view.tooltip_at(view.mapFromScene(drawing.card(place).center())) for place in drawing.places]
    texts = [QTextDocumentFragment.fromHtml(tip).toPlainText() for tip in tips]
    assert "Test: <i>R&D</i> <5" in texts[0].replace("\xa0", " ") and any("<b>x</b>" in text for text in texts)
    assert html.escape("<u>class</u>") in rig.report() and "<u>class" not in rig.report()


def test_a_long_list_of_categories_counts_what_it_leaves_out(ui):
    column = DiscreteVariable("town", [f"The town of number {number}" for number in range(30)])
    rig = Rig(ui, table([column], [*range(30)] * 9 + [np.nan] * 9, [0, 1] * 135 + [1] * 9), max_leaves=2)
    labels = [rig.tree.view.drawing.cards.of(node).label for node in rig.output().named_tree.leaves]
    assert sorted(label[-1] for label in labels) == ["and 12 more}", "or unknown"]
    assert any(label[-2:] == ["and 13 more}", "or unknown"] for label in labels)


def test_every_leaf_of_a_large_tree_can_be_reached_and_nothing_overlaps(ui):
    rig = Rig(ui, table([X], np.arange(1000), np.arange(1000) // 25 % 2), max_leaves=40)
    view, seen, n_clicks = rig.tree.view, set(), 0
    while True:
        wait_until(lambda: not view.drawing.to_go)
        drawing = view.drawing
        boxes = [drawing.card(place) | drawing.label_box(place) for place in drawing.places[1:]]
        assert not any(box.intersects(other) for at, box in enumerate(boxes) for other in boxes[:at])
        seen.update(place.node for place in drawing.places if not place.node.children)
        if len(seen) == rig.output().leaf_count():
            break
        folded = next(place for place in drawing.places if place.node.children and not place.children)
        view.ensureVisible(drawing.handle(folded))
        QTest.mouseClick(view.viewport(), Qt.LeftButton, pos=view.mapFromScene(drawing.handle(folded).center()))
        view._motion.setCurrentTime(view._motion.duration())
        n_clicks += 1
    assert n_clicks and view.transform().m11() >= 0.7


def test_a_click_selects_a_node_and_the_buttons_zoom(rig):
    view, before = rig.tree.view, rig.tree.view.transform().m11()
    child = view.drawing.places[1]
    QTest.mouseClick(view.viewport(), Qt.LeftButton, pos=view.mapFromScene(view.drawing.card(child).center()))
    assert view.drawing.selected == child.node.origin
    rig.tree.zoom(1.25)
    assert view.transform().m11() == pytest.approx(1.25 * before)


def test_the_curves_tooltips(rig, found):
    assert f"{found.c45.leaves} leaves" in rig.curve.tooltip_at(rig.spot(found.c45.leaves, found.c45_score("error")))
    assert f"{found.training[1]:.1%}" in rig.curve.tooltip_at(rig.spot(found.sizes[1]))


def test_no_name_hides_the_curve(rig, found):
    box = rig.curve.panel.vb
    points = [
        box.mapFromView(QPointF(*spot)) for spot in zip(np.log10(found.sizes), found.validated("error"), strict=True)
    ]
    names = [item.rect() for item in rig.curve.labels if item.childItems()]
    assert len(names) == 2 and not any(name.contains(point) for name in names for point in points)


def test_the_legends_tooltip_has_the_classes_that_it_has_no_room_for(ui):
    rig = Rig(ui, Table("zoo"), max_leaves=2)
    assert all(name in rig.tree.legend.toolTip() for name in rig.output().domain.class_var.values)


def test_a_far_larger_c45_tree_leaves_the_curve_its_room(rig, found):
    far = copy.copy(found)
    far.c45 = found.c45._replace(leaves=7_000)
    rig.curve.present(far, "error", 0)
    assert rig.spot(found.sizes[-1]).x() > 0.7 * rig.curve.width() and "7,000" in rig.curve.marks[0].tooltip


@pytest.mark.parametrize("paper", ["#ffffff", "#202020"])
def test_the_saved_picture_has_both_panes_in_the_palettes_colours(rig, tmp_path, paper):
    palette = rig.widget.palette()
    palette.setColor(QPalette.Base, QColor(paper))
    rig.widget.setPalette(palette)
    for writer in rig.widget.graph_writers:
        if (extension := writer.EXTENSIONS[0]) in (".png", ".svg", ".pdf"):
            writer.write(str(tmp_path / f"tree{extension}"), rig.widget.panes.picture)
    assert (tmp_path / "tree.pdf").read_bytes().startswith(b"%PDF")
    drawn = (tmp_path / "tree.svg").read_text(encoding="utf-8")
    assert all(text in drawn for text in ("Error by size", "Auto: ", "C4.5: ", "diameter narrowing"))
    image = QImage(str(tmp_path / "tree.png"))
    assert image.pixelColor(image.width() - 20, image.height() // 6).name() == paper


def test_the_example_workflow_shows_what_its_notes_say():
    with Workflow(EXAMPLES / "06-compact-tree.ows") as flow:
        compact, scorer = flow["Compact Tree"], flow["Test and Score"]
        errors = {
            slot.learner.name: np.mean(slot.results.value.predicted[0] != slot.results.value.actual)
            for slot in scorer.learners.values()
        }
        assert errors["Compact Tree"] < errors["C4.5"]
        assert compact.model.leaf_count() <= 6 and compact.frontier.c45.leaves == 32
        compact.pick(2)
        flow.run()
        assert flow["Tree Export"].text.count("IF ") == compact.model.leaf_count() <= 2
