"""The Scorecard widget. No test pins a card, which is the search's business."""

import ast
import copy
import html
import threading

import numpy as np
import pytest
from AnyQt.QtCore import QPoint, QPointF, Qt
from AnyQt.QtGui import QColor, QImage, QPalette, QTextDocumentFragment
from AnyQt.QtTest import QTest
from awkward_tables import ODD_NAMES, odd_names, table, with_labels
from Orange.data import ContinuousVariable, DiscreteVariable, Table, TimeVariable
from Orange.evaluation import AUC
from Orange.preprocess import Discretize
from search_driver import SearchRig
from workflow_harness import EXAMPLES, Workflow, wait_until

from orangecontrib.c45 import CompactTreeLearner, ScorecardLearner
from orangecontrib.c45.learners.scorecard.options import ScorecardOptions
from orangecontrib.c45.widgets.owscorecard import OWScorecard
from orangecontrib.c45.widgets.scorecard.frontier import CardFrontier

IRIS, HEART, HOUSING = Table("iris"), Table("heart_disease"), Table("housing")[::8]
XS = [ContinuousVariable(name) for name in "abc"]
RANDOM = np.random.default_rng(0).random((400, 3))
#: Only a question below another can tell its classes apart.
NESTED = table(XS, RANDOM, np.where(RANDOM[:, 0] > 0.4, RANDOM[:, 1] > 0.2, RANDOM[:, 2] > 0.8))
DATES = table(XS, RANDOM, 1.6e9 + 3e7 * RANDOM[:, 0], TimeVariable("when", have_date=True))[:40]
NOISE, SEARCHED = table(XS, RANDOM, np.arange(400) % 2), {}


class Rig(SearchRig):
    def __init__(self, ui, data=None, **settings):
        super().__init__(ui, OWScorecard, data, settings)
        self.pane, self.view, self.curve = self.widget.pane, self.widget.pane.view, self.widget.panes.curve

    @property
    def card(self):
        return self.pane.tally.card

    def spot(self, line):
        sheet, bar = self.view.sheet, self.view.verticalScrollBar()
        top, bottom = sheet.span_of(line)
        bar.setValue(int(top))
        return QPoint(60, int(sheet.head + bottom - bar.value() - 6))

    def click(self, line):
        QTest.mouseClick(self.view.viewport(), Qt.LeftButton, pos=self.spot(line))

    def ticked(self):
        return [line for line in self.card.lines if self.pane.tally.is_ticked(line)]

    def footer(self):
        return QTextDocumentFragment.fromHtml(self.pane.footer.text()).toPlainText()


@pytest.fixture(autouse=True)
def each_search_once(monkeypatch):
    """Most tests show the same few cards."""
    search = CardFrontier.of

    def remembered(learner, data, progress):
        key = repr(learner), id(data)
        if key not in SEARCHED:
            SEARCHED[key] = data, search(learner, data, progress)  # While the table is kept, its id is its own.
        return copy.copy(SEARCHED[key][1])

    monkeypatch.setattr(CardFrontier, "of", remembered)


def gives(row, line):
    """Whether a row of values reaches the line, worked out from the question alone."""
    question, value = line.question, row[line.question.column]
    if np.isnan(value):
        branch = question.of_unknown
    elif len(question.of_category):
        branch = question.of_category[int(value)]
        branch = question.of_unknown if branch < 0 else branch
    else:
        branch = sum(value > cut for cut in question.cuts)
    return branch == line.branch and (line.parent is None or gives(row, line.parent))


def test_the_defaults_are_the_learners_and_every_option_has_a_control(ui):
    rig = Rig(ui)
    assert rig.output("learner").options == ScorecardOptions() and rig.output() is rig.output("card") is None
    assert {*rig.widget._shown_options, *rig.widget.constraints.value()} == set(ScorecardOptions.declared())
    assert "Connect data" in rig.view.notice and "Scorecard" in rig.report()


@pytest.mark.parametrize("tests", ["auto", 0, 2, 40, 60])
def test_the_widget_its_learner_and_a_script_give_one_model(ui, tests):
    options = {"max_tests": tests, "max_depth": 2, "min_cases": 3, "random_state": 7}
    rig = Rig(ui, HOUSING, **options)
    models = rig.output(), rig.output("learner")(HOUSING), ScorecardLearner(**options)(HOUSING)
    assert all(model.to_frame().equals(models[0].to_frame()) for model in models)
    np.testing.assert_array_equal(rig.output("card").X, models[2].to_table().X)


def test_the_curve_starts_at_no_tests_and_a_pick_needs_no_search(ui):
    rig = Rig(ui, HEART)
    found = rig.widget.frontier
    for tests in found.sizes[:4]:
        spot = rig.curve.mapFromScene(rig.curve.panel.vb.mapViewToScene(QPointF(tests, 0.3)))
        QTest.mouseClick(rig.curve.viewport(), Qt.LeftButton, pos=spot)
        assert rig.output().test_count() == rig.card.card.n_tests == rig.output("learner").max_tests == tests
        assert len(rig.output("card")) == 1 + len(rig.card.lines) and rig.widget.frontier is found
    QTest.keyClick(rig.curve, Qt.Key_Home)
    assert rig.output().test_count() == 0 and "limit on its tests" in rig.footer()


def test_without_auto_apply_the_table_waits_with_the_model(ui):
    rig = Rig(ui, HEART, auto_apply=False)
    rig.widget.pick(0)
    assert not rig.card.blocks and len(rig.output("card")) > 1
    rig.widget.apply_button.button.click()
    assert rig.output().test_count() == 0 and len(rig.output("card")) == 1


@pytest.mark.parametrize(
    ("data", "settings"),
    [(HEART, {}), (HEART, {"costs": {"1": {"0": 5.0}}}), (IRIS, {"class_weight": "balanced"}), (HOUSING, {})],
    ids=["two classes", "costs", "three classes", "a number"],
)
def test_clicking_a_rows_answers_gives_the_models_prediction(ui, data, settings):
    rig = Rig(ui, data, max_tests=8, **settings)
    model, rows = rig.output(), data[:: len(data) // 5]
    for row, label, points in zip(rows.X, model(rows), model.points(rows), strict=True):
        rig.pane.clear_button.click()
        for left, block in zip(range(len(points), 0, -1), rig.card.blocks, strict=True):
            assert f"{left} of {len(points)} block" in rig.footer()
            rig.click(next(end for end in block.ends if gives(row, end)))
        assert "Every block is answered" in rig.footer()
        assert rig.pane.tally.totals == pytest.approx(model.base_points + points.sum(axis=0))
        if data is HOUSING:
            assert float(rig.footer().split()[1]) == pytest.approx(label)
        else:
            assert f"predicts '{data.domain.class_var.values[int(label)]}'" in rig.footer().splitlines()[0]
            assert rig.pane.tally.probabilities == pytest.approx(model(row[None], model.Probs)[0, rig.card.scored])
    assert "Ticked answers" in rig.report()


def test_a_block_has_one_answer_which_implies_those_above_it(ui):
    rig = Rig(ui, NESTED, max_tests=6)
    deep = next(line for line in rig.card.lines if line.depth == 1 and line.points is not None)
    rival = next(line for line in rig.card.lines if line.question is deep.parent.question and line is not deep.parent)
    rig.click(deep)
    assert rig.ticked() == [deep.parent, deep] and rig.pane.tally.unanswered == len(rig.card.blocks) - 1
    rig.click(deep)
    assert rig.ticked() == [deep.parent] and rig.pane.tally.unanswered == len(rig.card.blocks)
    assert rig.output("selected_data") is None
    rig.click(rival)
    assert rig.ticked() == [rival]


@pytest.mark.parametrize("data", [NESTED, with_labels(HEART, [np.nan] * 9)], ids=["nested", "unknowns"])
def test_the_keys_visit_every_line_and_send_its_rows(ui, data):
    rig = Rig(ui, data, max_tests=8)
    rig.widget.resize(1400, 400)
    for line in rig.card.lines:
        QTest.keyClick(rig.view, Qt.Key_Down)
        expected = np.array([gives(row, line) for row in data.X])
        assert rig.output("selected_data").ids.tolist() == data.ids[expected].tolist()
        assert (rig.output("annotated_data").get_column("Selected") == expected).all()
        assert line in [rig.view.line_at(QPoint(60, y)) for y in range(0, rig.view.height(), 8)]
    QTest.keyClick(rig.view, Qt.Key_Space)
    assert rig.ticked()[-1] is line
    QTest.keyClick(rig.view, Qt.Key_Delete)
    assert not rig.ticked() and rig.output("selected_data") is None and not rig.pane.clear_button.isEnabled()


def test_a_preprocessed_card_sends_the_rows_that_came_in(ui):
    rig = Rig(ui, IRIS, max_tests=3)
    rig.send(Discretize(), "preprocessor")
    rig.click(line := rig.card.lines[0])
    assert line.attribute.is_discrete and len(rig.output("selected_data")) == line.weight
    assert rig.output("selected_data").domain is IRIS.domain


def test_a_sparse_table_sends_the_rows_of_a_line(ui):
    rig = Rig(ui, NESTED.to_sparse(), max_tests=3)
    rig.click(line := rig.card.lines[-1])
    assert len(rig.output("selected_data")) == line.weight and rig.output("selected_data").is_sparse()


def test_the_size_and_the_answers_are_saved_in_plain_values_and_outlast_another_card(ui):
    rig = Rig(ui, HEART, max_tests=6)
    for block in rig.card.blocks:
        rig.click(block.ends[-1])
    again = Rig(ui, HEART, **ast.literal_eval(repr(rig.widget.settingsHandler.pack_data(rig.widget))))
    again.widget.pick(0)
    assert again.output("selected_data") is None
    again.widget.pick(6)
    assert again.footer() == rig.footer() and "Every block" in again.footer()
    assert again.output("selected_data").ids.tolist() == rig.output("selected_data").ids.tolist()
    assert not Rig(ui, HEART, max_tests=6).ticked()


def test_the_table_of_scores_marks_the_cut_off_of_the_costs(ui):
    rig = Rig(ui, HEART, max_tests=8, costs={"1": {"0": 4.0}})
    # Four to one is two doublings, and a tie goes to the first class.
    assert "A total of -39 or more predicts '1'" in rig.footer() and rig.curve.measure == "cost"
    marked = [cell.split(">")[1].split("<")[0] for cell in rig.pane.footer.text().split("bgcolor")[1:]]
    assert marked == ["-39", "20.6%"]


def test_the_table_of_scores_breaks_in_a_narrow_pane_and_gives_the_room_back(ui):
    rig, heights = Rig(ui, HEART, max_tests=8), []
    for sizes in ([1, 9000], [9000, 1], [1, 9000]):
        rig.widget.panes.setSizes(sizes)
        heights.append(rig.pane.footer.height())
    assert heights[0] == heights[2] < heights[1]


@pytest.mark.parametrize("data", [HOUSING, DATES], ids=["numbers", "dates"])
def test_a_number_sets_the_options_for_classes_aside(ui, data):
    rig = Rig(ui, data, class_weight="balanced", scoring="auc", max_tests=4)
    assert rig.output("learner").options == ScorecardOptions(max_tests=4) and rig.curve.measure == "rmse"
    assert not rig.widget.fields["costs"].isVisible() and "probab" not in rig.footer().lower()
    assert not rig.widget.grab().isNull() and ("A point is one day" in rig.footer()) == (data is DATES)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (IRIS[:50], "of one class"),
        (table([], [], [0, 1] * 5), "no features"),
        (NOISE, "Try "),
    ],
    ids=["one class", "no features", "noise"],
)
def test_an_empty_card_says_why(ui, data, words):
    rig = Rig(ui, data)
    QTest.keyClick(rig.view, Qt.Key_Down)
    assert rig.output().test_count() == 0 and words in rig.footer() and words in rig.report()
    assert "_" not in rig.footer() and not rig.widget.grab().isNull()


@pytest.mark.parametrize("learner", [ScorecardLearner, CompactTreeLearner])
def test_a_smaller_min_cases_is_advised_only_where_it_may_help(learner):
    unrelated = table(XS[:1], np.arange(400)[:, None] // 2 % 2, np.arange(400) % 2)
    assert "No test gains more than luck would. Try other features" in learner(4)(unrelated).to_text()
    assert "a smaller min_cases" in learner(4, min_cases=300)(NESTED).to_text()
    assert "a smaller min_cases" in learner(4)(table(XS, RANDOM[:3], [0, 1, 0])).to_text()


def test_unusable_data_says_why_in_the_cards_place(ui):
    rig = Rig(ui, IRIS)
    rig.click(rig.card.lines[0])
    many = DiscreteVariable("y", list(map(str, range(100))))
    for data, words in ((IRIS[:0], "no rows"), (table(XS, RANDOM, np.arange(400) % 100, many), "Too many classes")):
        rig.send(data)
        assert words in rig.view.notice and rig.view.sheet is None
        assert all(rig.output(name) is None for name in ("model", "card", "selected_data", "annotated_data"))


def test_a_search_shows_its_progress_and_can_be_cancelled(ui, monkeypatch):
    def endless(learner, data, progress):
        while not threading.Event().wait(0.002):
            progress(0.5)

    rig = Rig(ui, IRIS)
    monkeypatch.setattr(CardFrontier, "of", endless)
    ui.send_signal(rig.widget.Inputs.data, HEART, widget=rig.widget)
    wait_until(lambda: rig.widget.progressBarValue == 50)
    assert rig.view.notice == "Searching…" and rig.view.sheet is None
    rig.widget.cancel_button.click()
    assert rig.output() is rig.output("card") is None and rig.widget.Warning.cancelled.is_shown()


def test_names_stay_text(ui):
    rig = Rig(ui, odd_names()[np.arange(360) % 36], max_tests=12)
    line = next(line for line in rig.card.lines if "<b>x</b>" in line.text)
    tooltip = QTextDocumentFragment.fromHtml(rig.view.tooltip_at(rig.spot(line))).toPlainText()
    assert "<i>R&D</i> <5" in tooltip and "<b>x</b>" in tooltip
    for block in rig.card.blocks:
        rig.click(next(end for end in block.ends if gives([ODD_NAMES.index("<b>x</b>")], end)))
    assert "predicts '<b>x</b>'" in rig.footer()
    assert html.escape("<u>class</u>") in rig.report() and "<u>class" not in rig.report()
    assert "<b>x</b>" not in rig.report()


@pytest.mark.parametrize("paper", ["#ffffff", "#202020"])
def test_the_saved_picture_has_the_whole_card_in_the_palettes_colours(ui, tmp_path, paper):
    rig = Rig(ui, HOUSING, max_tests=20)
    palette = rig.widget.palette()
    palette.setColor(QPalette.Base, QColor(paper))
    rig.widget.setPalette(palette)
    for writer in rig.widget.graph_writers:
        if (extension := writer.EXTENSIONS[0]) in (".png", ".svg"):
            writer.write(str(tmp_path / f"card{extension}"), rig.widget.panes.picture)
    drawn, image = (tmp_path / "card.svg").read_text(encoding="utf-8"), QImage(str(tmp_path / "card.png"))
    assert all(text in drawn for text in ("RMSE by size", "Total", *(line.text for line in rig.card.lines)))
    assert image.pixelColor(image.width() - 20, image.height() - 20).name() == rig.view.sheet.look.paper.name() == paper


def test_the_example_workflow_shows_what_its_notes_say():
    with Workflow(EXAMPLES / "10-scorecard.ows") as flow:
        areas = {each.learner.name: AUC(each.results.value)[0] for each in flow["Test and Score"].learners.values()}
        assert len(areas) == 3 and areas["Scorecard"] > max(areas.values()) - 0.03, areas
        widget = flow["Scorecard"]
        QTest.keyClick(widget.pane.view, Qt.Key_Down)
        assert (
            widget.max_tests == 7
            and flow["Gradient Boosting"].learner.get_params("classification")["n_estimators"] == 100
        )
        assert len(flow.run()["Their patients"].input.table) == widget.model.to_frame()["cases"][1]
