"""A scorecard as text, tables, HTML and a picture."""

import csv
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from made_cards import DAY, KINDS, made_card, question, table_for, with_card
from Orange.data import Table

from orangecontrib.c45 import ScorecardClassifier, ScorecardLearner, ScorecardRegressor

pytestmark = pytest.mark.filterwarnings("ignore:The card is empty")


class Reader:
    """Knows a card from its printed text alone."""

    def __init__(self, text):
        self.text, (top, first, *blocks) = text, text.rstrip().split("\n\n")
        heading, base = first.split("\n")
        key = dict(re.findall(r"(#\d+) (.*?)(?:,|$)", top, re.M))
        names = list(re.finditer(r"#\d+" if key else r"\S+(?: \S+)*", heading))
        self.edges, self.classes = [each.end() for each in names], [key.get(each[0], each[0]) for each in names]
        self.base = base.split(maxsplit=len(names))[1:]
        self.blocks = [re.sub(r",\n *", ", \0", each).split("\n") for each in blocks if re.match(r".*:.*\n  ", each)]

    def _split(self, line):
        """An answer, and its points by the columns under which they stand."""
        *earlier, last = line.split("\0")
        last = " " * (len(line) - len(line.lstrip())) * bool(earlier) + last
        points = np.zeros(len(self.edges))
        for edge in reversed(self.edges):
            if len(last) == edge and (found := re.search(r" ([+-][\d.]+|0)$", last)):
                points[self.edges.index(edge)], last = float(found[1]), last[: found.start()].rstrip()
        return ("".join(earlier) + last.strip()).strip(), points

    def _points(self, lines, row, indent=0):
        name = lines[0].strip().rsplit(":", 1)[0]
        places = [at for at, line in enumerate(lines) if len(line) - len(line.lstrip()) == indent + 2]
        answers = [self._split(lines[at]) for at in places]
        fitting = [at for at, (answer, _) in enumerate(answers) if fits(answer, row[name])]
        [at] = fitting or [at for at, (answer, _) in enumerate(answers) if "any other" in answer]
        further = lines[places[at] + 1 : [*places, len(lines)][at + 1]]
        return self._points(further, row, indent + 4) if further else answers[at][1]

    def added(self, data):
        return np.array([sum(self._points(block, row) for block in self.blocks) for row in data])


def fits(answer, value):
    if np.isnan(value):
        return answer.endswith("unknown")
    answer = answer.removesuffix("unknown").removesuffix(" or ")
    if value.variable.is_discrete:
        return str(value) in next(csv.reader([answer], skipinitialspace=True), [])
    low, high = re.search(r"over ([^,]+)", answer), re.search(r"up to (.+)", answer)
    return bool(answer) and (not low or float(value) > float(low[1])) and (not high or float(value) <= float(high[1]))


def check_by_hand(model, data):
    reader, target = Reader(model.to_text()), data.domain.class_var
    added = reader.added(data)
    if target.is_time:
        assert "A point is one day." in reader.text
        assert (pd.Timestamp(reader.base[0]).timestamp() + DAY * added[:, 0]).tolist() == model(data).tolist()
        return
    totals = added + np.array(reader.base, float)
    if target.is_continuous:
        np.testing.assert_allclose(totals[:, 0], model(data), atol=1e-9)
        return
    labels, shares = model(data, model.ValueProbs)
    odds = 2 ** (totals / int(re.search(r"(\d+) points double", reader.text)[1]))
    if reader.classes == ["Points"]:
        named = target.values.index(re.search(r"odds of .* = (.*)\.", reader.text)[1])
        np.testing.assert_allclose((odds / (1 + odds))[:, 0], shares[:, named])
        cut, high, low = re.search(r"of (\S+) or more predicts '(.*)', and a lower one '(.*)'", reader.text).groups()
        answers = np.where(totals[:, 0] >= int(cut), high, low)
    else:
        columns = list(map(target.values.index, reader.classes))
        np.testing.assert_allclose(odds / odds.sum(axis=1, keepdims=True), shares[:, columns])
        handicaps = {name: float(points) for points, name in re.findall(r"([\d.]+) for '(.*?)'", reader.text)}
        answers = np.take(reader.classes, (totals + [handicaps.get(name, 0) for name in reader.classes]).argmax(axis=1))
    assert answers.tolist() == [target.values[int(label)] for label in labels]


@pytest.mark.parametrize("kind", KINDS)
def test_the_printed_points_add_up_to_the_models_answers(kind):
    for seed in range(2):
        model, data = made_card(kind, seed)
        check_by_hand(model, data[:100])


@pytest.mark.parametrize("name", ["heart_disease", "iris", "housing"])
def test_so_they_do_for_a_learned_card_and_real_rows(name):
    data = Table(name)
    model, data = ScorecardLearner(max_tests=10)(data), data[::3].copy()
    with data.unlocked():
        data.X[np.random.default_rng(0).random(data.X.shape) < 0.1] = np.nan
    check_by_hand(model, data)


@pytest.mark.parametrize("costs", [None, [[0, 1], [4, 0]], [[0, 7], [1, 0]], [[0, 1], [1e6, 0]]])
def test_the_table_of_scores_has_the_cut_off_that_the_model_uses(costs):
    empty = ScorecardLearner(max_tests=0, costs=costs)(data := table_for("two"))
    every_total = question(0, range(200), 0, *((1.0, points) for points in range(201)))
    model = with_card(empty, -100, [every_total])
    labels, shares = model(np.tile(np.arange(201.0)[:, None], 4) * [1, 0, 0, 0], model.ValueProbs)
    table = model.score_table()
    assert table.total.iloc[[0, -1]].tolist() == [-100, 100] and len(table) < 15
    assert table.probability.tolist() == shares[table.total + 100, 1].tolist()
    assert table.prediction.tolist() == [data.domain.class_var.values[int(at)] for at in labels[table.total + 100]]
    assert table.total[table.cut_off].tolist() == (np.flatnonzero(np.diff(labels)) + 1 - 100).tolist()
    assert ("costs" in table.attrs["note"]) == bool(costs)


def test_past_two_classes_the_table_has_leads_and_a_number_has_none():
    table = made_card("handicaps")[0].score_table()
    assert table.set_index("lead").odds[[0, 20, 60]].tolist() == [1, 2, 8]
    assert table.attrs["handicaps"] == pytest.approx({"class 0": 20, "class 2": 20 * np.log2(7)}, abs=0.01)
    costly = ScorecardLearner(max_tests=0, costs={"class 0": {"class 1": 3}})(table_for("handicaps")).score_table()
    assert costly.attrs["note"].startswith("The costs decide") and not costly.attrs["handicaps"]
    assert made_card("number")[0].score_table() is None


@pytest.mark.parametrize("kind", KINDS)
def test_the_frame_and_the_table_have_the_lines_that_apply_names(kind):
    model, data = made_card(kind)
    frame, table, lines = model.to_frame(), model.to_table(), model.apply(data)
    points = frame.iloc[:, 6:].to_numpy()
    assert list(frame)[:6] == ["block", "attribute", "answer", "condition", "depth", "cases"]
    assert points[0].tolist() == np.ravel(model.base_points).tolist() and frame.cases[0] == len(data)
    assert points[lines].ravel().tolist() == model.points(data).ravel().tolist()
    assert (frame.block.to_numpy()[lines] == np.arange(4)).all()
    np.testing.assert_array_equal(table.X[:, : points.shape[1]], points / (DAY if kind == "date" else 1))
    assert table.get_column("Condition").tolist() == ["Base", *frame.condition[1:]]
    assert not any(text.startswith("=") for text in table.metas.ravel())


@pytest.mark.parametrize("kind", ["costs", "three of four", "nineteen", "date"])
def test_the_html_has_each_line_and_names_stay_text(kind):
    model = made_card(kind)[0]
    page = ElementTree.fromstring(model._repr_html_().replace("&emsp;", ""))
    firsts = ["".join(row[0].itertext()) for row in page.find("table")]
    frame = model.to_frame()[1:]
    assert [text for text in firsts[2:] if text not in set(frame.attribute)] == frame.answer.tolist()
    assert "debt <b>$" in firsts and len(page.findall("table")) == 1 + (kind != "date")


@pytest.mark.parametrize("kind", ["costs", "handicaps", "nineteen", "date"])
def test_no_text_of_the_picture_overlaps_another_or_leaves_it(kind):
    figure = made_card(kind, n_blocks=2 if kind == "nineteen" else 6)[0].plot(max_lines=25)
    boxes = np.array([text.get_window_extent().padded(-1).extents for text in figure.axes[0].texts])
    assert (boxes[:, :2] >= 0).all() and (boxes[:, 2:] <= figure.bbox.size).all()
    starts_before = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
    assert (starts_before & starts_before.T).sum() == len(boxes)


def words_of(figure):
    return " ".join(text.get_text() for text in figure.axes[0].texts)


def test_a_long_card_is_cut_and_says_so():
    blocks = [question(0, [at], 0, (1.0, 100 + at), (1.0, 0)) for at in range(5)]
    model = with_card(made_card("two")[0], 0, blocks)
    for most, shown, note in [(10, 5, None), (7, 3, "2 blocks are not shown"), (1, 1, "9 lines are not shown")]:
        words = words_of(model.plot(max_lines=most))
        assert len(re.findall(r"\+10\d", words)) == shown and (note in words if note else "cut" not in words)
    with pytest.raises(ValueError, match="max_lines"):
        model.plot(max_lines=0)


@pytest.mark.parametrize("kind", ["two", "three of four", "date", "one class"])
def test_an_empty_card_says_why(kind):
    data = table_for("two")[::2] if kind == "one class" else table_for(kind)
    model = ScorecardLearner(min_cases=200)(data)
    for shown in (model.to_text(), model._repr_html_(), words_of(model.plot())):
        assert "The card is empty" in shown
    assert len(model.to_frame()) == len(model.to_table()) == 1 and model.apply(data).shape == (len(data), 0)
    assert "The card is empty" in model.explain(data).reason[0]
    base, values = model.contributions(data)
    assert base.tolist() == np.ravel(model.base_points).tolist() and not values.any()


@pytest.mark.parametrize(("estimator", "name"), [(ScorecardClassifier, "iris"), (ScorecardRegressor, "housing")])
def test_an_estimator_offers_the_same(estimator, name):
    data = Table(name)
    fitted = estimator(5).fit(data.X, data.Y)
    assert fitted.to_text() == fitted.model_.to_text() and len(fitted.to_table()) == len(fitted.to_frame()) > 1
    assert fitted.explain(data.X).prediction.tolist() == fitted.predict(data.X).tolist()
    base, values = fitted.contributions(data.X)
    totals = fitted.base_points + fitted.points(data.X).sum(axis=1)
    np.testing.assert_allclose((base + values.sum(axis=1)).ravel(), totals.ravel(), atol=1e-9)
    assert (fitted.score_table() is None) == (name == "housing") and "Base" in words_of(fitted.plot())
