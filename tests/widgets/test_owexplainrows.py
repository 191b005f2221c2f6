"""The Explain Rows widget, and through it `explain/rows.py`, `paths.py` and `one_row.py`."""

import pickle
import threading

import numpy as np
import openpyxl
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QImage
from awkward_tables import ODD_NAMES, alternating, odd_names, table, with_empty_branch
from made_cards import made_card
from made_rules import rule_list
from Orange.classification import TreeLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.preprocess import Discretize
from workflow_harness import wait_until

from orangecontrib.c45 import C45Learner, CompactTreeLearner
from orangecontrib.c45.explain import rows
from orangecontrib.c45.exports.steps import DECIDES, DIVIDES, FAILS, HOLDS, PART, PASSED
from orangecontrib.c45.widgets.explaining.chart import MOST_BARS
from orangecontrib.c45.widgets.owexplainrows import OWExplainRows

HEART = Table("heart_disease")
X, Z = ContinuousVariable("x"), ContinuousVariable("z")


@pytest.fixture(scope="module")
def models():
    rules = rule_list(HEART, [[("major vessels colored", 0), ("age", 60)], [("max HR", 140)]])
    return {"tree": C45Learner()(HEART), "compact": CompactTreeLearner(5, smoothing=2)(HEART), "rules": rules}


@pytest.fixture
def widget(ui):
    return ui.create_widget(OWExplainRows)


@pytest.fixture
def explain(ui, widget):
    def send(model, data, row=None):
        ui.send_signals([(widget.Inputs.model, model), (widget.Inputs.data, data)], widget=widget)
        wait_until(lambda: widget.task is None)
        if row is not None:
            widget.table.choose(row)
        wait_until(lambda: widget.loader.task is None)
        return ui.get_output(widget.Outputs.data, widget=widget)

    return send


def steps(widget):
    return [(step.kind, step.level, step.text, step.value) for step in widget.shown.steps]


@pytest.mark.parametrize("kind", ["tree", "compact", "rules"])
def test_the_output_has_what_a_script_gets(widget, explain, models, kind, monkeypatch):
    monkeypatch.setattr(rows, "_ROWS_AT_ONCE", 100)
    model = models[kind]
    sent, expected = explain(model, HEART, 5), model.explain(HEART)
    decider = "Rule" if kind == "rules" else "Leaf"
    assert [each.name for each in sent.domain.metas] == ["Prediction", "Probability", decider, "Reason"]
    assert [str(row["Prediction"]) for row in sent] == expected.prediction.tolist()
    assert sent.get_column("Probability").tolist() == expected.probability.tolist()
    assert sent.get_column(decider).tolist() == model.to_frame()["segment"].iloc[model.apply(HEART)].tolist()
    assert sent.get_column("Reason").tolist() == expected.reason.tolist()
    assert sent.ids.tolist() == HEART.ids.tolist() and np.array_equal(sent.X, HEART.X, equal_nan=True)
    assert widget.story.toPlainText().startswith(expected.reason[5])
    assert widget.chart.isHidden() == (kind == "rules")
    size = widget.minimumSizeHint()
    assert size.width() < 800 and size.height() < 700


@pytest.mark.parametrize("kind", ["tree", "compact"])
def test_the_bars_go_from_the_base_to_the_probability_of_the_chosen_class(widget, explain, models, kind):
    explain(model := models[kind], HEART, 1)
    (base, values), (probabilities,) = model.contributions(HEART[[1]]), model(HEART[[1]], model.Probs)
    for choice, label in enumerate([int(model(HEART[1])), 0, 1]):
        widget.targets.activated.emit(choice)
        bars = widget.chart.bars
        assert len(bars) == min(MOST_BARS, np.count_nonzero(np.abs(values[0, :, label]) > 1e-9))
        assert (bars[0].start, bars[-1].end) == pytest.approx((base[label], probabilities[label]))
        largest = np.abs(values[0, :, label]).argmax()
        assert bars[0].caption.startswith(HEART.domain[largest].name)
        assert bars[0].end - bars[0].start == pytest.approx(values[0, largest, label])


def test_a_path_shows_the_rows_exact_value_and_where_a_row_is_divided(widget, explain):
    model = C45Learner()(table([X], [1] * 3 + [2] * 9, [0] * 3 + [1] * 9))
    asked = table([X], [1.0000001, np.nan], [0, 0])
    explain(model, asked)
    assert steps(widget) == [(HOLDS, 0, "x > 1", "1.0000001"), (DECIDES, 0, "Leaf 2 predicts b", "")]
    explain(model, asked, 1)
    assert steps(widget) == [
        (DIVIDES, 0, "The row is divided at x", "unknown"),
        (PART, 0, "75% of the row goes the way of x > 1", ""),
        (DECIDES, 1, "Leaf 2 predicts b", ""),
        (PART, 0, "25% of the row goes the way of x ≤ 1", ""),
        (DECIDES, 1, "Leaf 1 predicts a", ""),
    ]
    assert widget.chart.bars == [] and widget.chart.base == 0.75


def test_a_row_may_end_in_a_leaf_with_no_cases(widget, explain):
    data = with_empty_branch()
    explain(C45Learner()(data), table(data.domain.attributes, [1], [0]))
    assert steps(widget)[0][2:] == ("shape = oval", "oval") and widget.shown.steps[1].cases == 0


def test_a_rule_list_shows_why_each_earlier_rule_did_not_match(widget, explain):
    data = table([X, Z], [[0, 0], [0, 5], [np.nan, 9]], [0, 1, 0])
    model = rule_list(data, [[("x", 1), ("z", 1)], [("z", 6)]])
    explain(model, data, 1)
    assert steps(widget) == [
        (PASSED, 0, "Rule 1, for a, does not match", ""),
        (FAILS, 1, "z ≤ 1", "5"),
        (DECIDES, 0, "Rule 2 matches, and predicts b", ""),
        (HOLDS, 1, "z ≤ 6", "5"),
    ]
    explain(model, data, 2)
    assert steps(widget)[1] == (FAILS, 1, "x ≤ 1", "unknown") and steps(widget)[-1][2] == "The default rule predicts a"


def test_a_very_long_path_is_cut_but_keeps_its_leaf(widget, explain):
    data = alternating(400)
    model = C45Learner("none")(data)
    explain(model, data, int(model.decision_path(data).sum(axis=1).argmax()))
    text = widget.story.toPlainText()
    assert f"{len(widget.shown.steps) - 200} steps left out" in text and widget.shown.steps[-1].text in text


def test_sorting_keeps_the_row_and_choosing_follows_the_order(widget, explain, models):
    sent = explain(models["tree"], HEART, 7)
    for column in range(widget.table.cells.columnCount())[::-1]:
        widget.table.sortByColumn(column, Qt.DescendingOrder)
    widget.table.sortByColumn(2, Qt.AscendingOrder)
    assert widget.table.currentIndex().siblingAtColumn(0).data() == "8"
    widget.table.selectRow(0)
    wait_until(lambda: widget.loader.task is None)
    assert sent.get_column("Probability")[widget.shown.row] == sent.get_column("Probability").min()


def test_the_new_columns_never_take_a_name(explain, models):
    twice = explain(models["compact"], explain(models["tree"], HEART))
    assert [each.name for each in twice.domain.metas][3:] == [
        "Reason",
        *(f"{name} (1)" for name in ("Prediction", "Probability", "Leaf", "Reason")),
    ]


def test_odd_names_stay_text_on_the_screen_in_the_report_and_in_a_spreadsheet(widget, explain, tmp_path):
    data = odd_names()
    sent = explain(C45Learner()(data), data.transform(Domain(data.domain.attributes)), 3 * ODD_NAMES.index("<b>x</b>"))
    assert widget.story.toPlainText().count('<i>R&D</i> <5 = "<b>x</b>"') == 2
    widget.create_report_html()
    assert "&lt;b&gt;x" in widget.report_html and "<b>x" not in widget.report_html and "<img" in widget.report_html
    sent.transform(Domain([], metas=sent.domain.metas)).save(str(tmp_path / "reasons.xlsx"))
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "reasons.xlsx").active for cell in row]
    assert "'=1+1" in [cell.value for cell in cells] and all(cell.data_type != "f" for cell in cells)


def test_a_missing_column_is_refused_until_the_data_fits(widget, explain, models):
    lacking = HEART.transform(Domain([each for each in HEART.domain.attributes if each.name != "thal"]))
    assert explain(models["tree"], lacking) is None
    assert "lacks 'thal'" in " ".join(map(str, widget.Error.active))
    blank = lacking.transform(HEART.domain)
    assert "thal is unknown" in explain(models["tree"], blank).get_column("Reason")[0]
    assert "no values of 'thal'" in str(widget.Warning.about_data)
    explain(models["tree"], HEART)
    assert not widget.Warning.active and not widget.Error.active


def test_a_loaded_model_and_a_new_category_are_explained(widget, explain, models):
    loaded = pickle.loads(pickle.dumps(models["tree"]))
    assert explain(loaded, HEART).metas.tolist() == explain(models["tree"], HEART).metas.tolist()
    columns = [DiscreteVariable("thal", ["a", "b", "c"]) if x.name == "thal" else x for x in HEART.domain.attributes]
    reasons = explain(loaded, Table.from_numpy(Domain(columns), HEART.X[:1])).get_column("Reason")
    assert "thal was not seen in training" in reasons[0]


def test_sparse_weighted_and_preprocessed_data(widget, explain):
    iris = Table("iris")
    sparse = iris.to_sparse()
    with sparse.unlocked():
        sparse.set_weights(2)
    model = C45Learner(preprocessors=[Discretize()])(iris)
    sent = explain(model, sparse, 60)
    assert sent.get_column("Reason").tolist() == model.explain(iris).reason.tolist()
    assert sent.is_sparse() and sent.W.sum() == 300
    assert widget.table.cells.index(0, 5).data() == "5.1"


def test_what_cannot_be_explained_says_why_and_clears_the_output(widget, explain, models):
    for model, data, cause in (
        (TreeLearner()(HEART), HEART, "'tree' cannot be explained"),
        (models["tree"], Table("iris"), "The data lacks"),
    ):
        assert explain(models["tree"], HEART) and not widget.Error.active
        assert explain(model, data) is None
        assert cause in str(*widget.Error.active) and cause in widget.story.toPlainText()
        assert widget.chart.picture is None and not widget.table.cells.rowCount()
    assert len(explain(models["tree"], HEART[:0])) == 0 and widget.story.toPlainText() == "The data has no rows."


def test_the_work_is_in_the_background_and_new_data_stops_it(ui, widget, explain, models, monkeypatch):
    model, release, parts = models["rules"], threading.Event(), []
    monkeypatch.setattr(rows, "_ROWS_AT_ONCE", 10)
    monkeypatch.setattr(model, "_reasons", lambda values, _: parts.append(len(values)) or release.wait(30))
    ui.send_signals([(widget.Inputs.model, model), (widget.Inputs.data, HEART)], widget=widget)
    wait_until(lambda: parts)
    assert widget.isInvalidated() and widget.story.toPlainText() == "Explaining…"
    assert explain(model, None) is None
    release.set()
    assert len(explain(models["tree"], HEART[:3])) == 3 and parts == [10]


def test_the_chart_is_saved_as_an_image(widget, explain, models, tmp_path):
    explain(models["tree"], HEART)
    (writer,) = (each for each in widget.graph_writers if ".png" in each.EXTENSIONS)
    writer.write(str(tmp_path / "chart.png"), widget.chart.picture)
    assert QImage(str(tmp_path / "chart.png")).height() > 100


def test_a_stored_row_past_the_end_gives_way_to_the_first(opened, models):
    widget = opened(OWExplainRows, {"row": 200, "target": "absent"}, model=models["tree"], data=HEART[:5])
    wait_until(lambda: widget.shown)
    assert (widget.shown.row, widget.targets.currentIndex()) == (0, 0)


@pytest.mark.parametrize("kind", ["costs", "two of four", "three of four", "number", "date"])
def test_a_scorecard_is_explained_in_points(widget, explain, kind):
    model, data = made_card(kind)
    sent = explain(model, data.to_sparse() if kind == "costs" else data, 5)
    totals = (model.base_points + model.points(data).sum(axis=1)).reshape(len(data), -1)
    own = totals.max(axis=1)
    assert sent.get_column("Reason").tolist() == model.explain(data).reason.tolist()
    if data.domain.has_discrete_class:
        assert sent.get_column("Total").tolist() == own.tolist()
        assert "the points for class" in widget.chart.title
        assert widget.story.toPlainText().split()[-1] == str(own[5])
    else:
        assert [each.name for each in sent.domain.metas] == ["Prediction", "Reason"]
    assert widget.chart.bars[-1].end == pytest.approx(own[5]) and not widget.grab().isNull()
    assert widget.targets.isHidden() == (kind != "three of four")
    for column in range(widget.targets.count() - 1):
        widget.targets.activated.emit(column + 1)
        assert widget.chart.bars[-1].end == pytest.approx(totals[5, column])
    widget.send_report()


def test_every_row_has_the_probability_of_the_class_of_interest(widget, explain):
    model = C45Learner(target_class="1")(HEART)
    output = explain(model, HEART, row=int(np.argmin(model(HEART))))
    np.testing.assert_array_equal(output.get_column("Probability of 1"), model(HEART, model.Probs)[:, 1])
    assert widget.chart.title.endswith("the probability of 1")
