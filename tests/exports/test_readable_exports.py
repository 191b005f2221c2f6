"""The frame, the text, the rules, DOT and the notebook view."""

import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from export_runners import ODD_NAMES, deep_table, odd_table, one_column, rows_of
from Orange.data import DiscreteVariable, Domain, Table, TimeVariable

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.exports import dot, notebook, rules, text

WEKA, WEKA_EXAMPLES = Path("/usr/share/java/weka.jar"), Path("/usr/share/doc/weka/examples")
needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")


@pytest.fixture(scope="module")
def iris():
    return C45Learner()(Table("iris"))


@pytest.fixture(scope="module")
def odd():
    return C45Learner()(odd_table())


def test_frame_lists_the_nodes_in_preorder(iris):
    frame = iris.to_frame()
    assert frame.depth.tolist() == [0, 1, 1, 2, 3, 3, 4, 4, 2]
    assert frame.parent[1:].tolist() == [0, 0, 2, 3, 3, 5, 5, 2]
    assert frame.threshold.dropna().tolist() == [0.6, 1.7, 4.9, 1.5]
    assert frame.attribute.isna().tolist() == (frame.branches == 0).tolist()
    columns = ["label", "cases", "errors", "condition", "class_weights"]
    assert frame.loc[4, columns].tolist() == ["Iris-versicolor", 48, 1, "petal length <= 4.9", (0, 47, 1)]


@pytest.mark.skipif(not (shutil.which("java") and WEKA.exists() and WEKA_EXAMPLES.exists()), reason="needs Weka")
@pytest.mark.parametrize(
    ("name", "flags", "options"),
    [
        ("iris", [], {}),
        ("labor", [], {}),
        ("soybean", [], {}),
        ("contact-lenses", [], {}),
        ("weather.numeric", ["-M", "100"], {"min_cases": 100}),
    ],
)
def test_text_is_what_j48_prints(name, flags, options):
    path = str(WEKA_EXAMPLES / f"{name}.arff")
    command = ["java", "-cp", str(WEKA), "weka.classifiers.trees.J48", "-no-cv", *flags, "-t", path]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    body = re.compile(r"^-+\n+(.*Size of the tree : \t\d+\n)", re.S | re.M)
    assert body.search(C45Learner(**options)(Table(path)).to_text())[1] == body.search(printed)[1]


def test_rules_merge_the_conditions_on_an_attribute(iris):
    assert iris.to_rules().splitlines()[2:4] == [
        "IF 0.6 < petal width <= 1.5 AND petal length > 4.9 THEN iris = Iris-virginica  (cases 3, confidence 100.0%)",
        "IF 1.5 < petal width <= 1.7 AND petal length > 4.9 THEN iris = Iris-versicolor  (cases 3, confidence 66.7%)",
    ]
    table = iris.to_rule_table()
    assert table.X[3] == pytest.approx([1, 3, 1, 2 / 3, 2, 7, 4])
    assert [line.split("  (")[0] for line in iris.to_rules().splitlines()] == table.metas[:, 0].tolist()


def holds(condition, row):
    if found := re.fullmatch(r"(?:(\S+) < )?(\w+) (<=|>) (\S+)", condition):
        low, name, operator, limit = found.groups()
        return float(low or "-inf") < row[name] and (row[name] <= float(limit)) == (operator == "<=")
    name, operator, operand = re.fullmatch(r"(\w+) (=|!=|in|not in) \{?(.*?)\}?", condition).groups()
    return (row[name] in operand.split(", ")) == (operator in ("=", "in"))


@pytest.mark.parametrize("splits", ["multiway", "subsets", "binary"])
def test_one_rule_holds_for_each_row_and_gives_the_models_answer(splits):
    random = np.random.default_rng(0)
    values = np.column_stack([random.integers(7, size=(400, 2)), random.random(400).round(2)])
    columns = [DiscreteVariable(name, list("abcdefg")) for name in "uv"] + [one_column([0], [0]).domain["x"]]
    data = Table.from_numpy(Domain(columns, DiscreteVariable("y", ["n", "p"])), values, random.integers(2, size=400))
    model = C45Learner(pruning="none", splits=splits)(data)
    parsed = [re.match(r"IF (.*) THEN y = (\w)", line).groups() for line in model.to_rules().splitlines()]
    assert len(parsed) == model.leaf_count() > 30
    assert all(len(conditions.split(" AND ")) <= 3 for conditions, _ in parsed)
    for row, label in zip(rows_of(data), model(data), strict=True):
        answers = [answer for conditions, answer in parsed if all(holds(c, row) for c in conditions.split(" AND "))]
        assert answers == ["np"[int(label)]]


def test_a_single_leaf_has_every_export():
    model = C45Learner()(one_column([7, 7, 7, 7], [0, 0, 1, 1]))
    assert model.to_rules() == "IF TRUE THEN y = a  (cases 4, confidence 50.0%)\n"
    assert "\n: a (4.0/2.0)\n" in model.to_text()
    assert "(4.0/2.0)" in model.to_dot()
    assert "(4.0/2.0)" in model._repr_html_()


def test_an_empty_leaf_has_its_parents_label_and_confidence():
    model = C45Learner()(one_column([0, 0, 1, 1, 1], [0, 0, 1, 1, 1], DiscreteVariable("x", ["r", "s", "oval"])))
    assert model.to_rules().splitlines()[2] == "IF x = oval THEN y = b  (cases 0, confidence 60.0%)"
    assert "x = oval: b (0.0)" in model.to_text()
    assert "style=dashed" in model.to_dot()


@pytest.mark.parametrize(
    ("column", "low", "written"),
    [(None, 1000000.1, "1000000.1"), (None, 1e-9, "1e-09"), (TimeVariable("x", have_date=1), 1583020800, "2020-03-01")],
)
def test_thresholds_are_written_exactly(column, low, written):
    model = C45Learner()(one_column([low] * 4 + [3 * low] * 4, [0] * 4 + [1] * 4, column))
    for export in (model.to_text(), model.to_rules(), model.to_dot(), model._repr_html_().replace("&lt;", "<")):
        assert re.search(f"<= {re.escape(written)}[: ]", export)


def test_odd_names_keep_to_one_line_a_node_or_rule(odd):
    assert len(odd.to_text().splitlines()) == odd.node_count() + 6
    assert len(odd.to_rules().splitlines()) == odd.leaf_count()
    for name in ODD_NAMES:
        assert f": {name}".replace("\n", "\\n") in odd.to_text()


def test_rules_in_a_spreadsheet_hold_no_formula(odd, tmp_path):
    odd.to_rule_table().save(str(tmp_path / "rules.xlsx"))
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "rules.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells} <= {"s", "n"}
    assert "'=1+1" in [cell.value for cell in cells]


def test_only_classes_that_look_like_formulas_are_marked():
    classes = ["+", "-", "-1", "a=b", "=a", "'=a", "@a", "-1+A1", "{=A1}"]
    data = Table.from_numpy(Domain([], DiscreteVariable("y", classes)), np.empty((1, 0)), np.zeros(1))
    marked = C45Learner()(data).to_rule_table().domain["Prediction"].values
    assert list(marked) == classes[:4] + ["'" + name for name in classes[4:]]


def drawn_texts(model):
    svg = subprocess.run(["dot", "-Tsvg"], input=model.to_dot().encode(), capture_output=True, check=True).stdout
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@needs_dot
def test_graphviz_draws_odd_names_as_they_are(odd):
    assert {line for name in ODD_NAMES for line in name.splitlines()} <= set(drawn_texts(odd))


@needs_dot
def test_graphviz_draws_a_name_longer_than_its_strings():
    column = DiscreteVariable("温\x01" * 9000, ["r", "s"])
    model = C45Learner()(one_column([0, 0, 1, 1], [0, 0, 1, 1], column))
    assert "温\\x01" * 9000 in "".join(drawn_texts(model))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_the_notebook_view_keeps_names_as_text(odd):
    page = Page(odd._repr_html_())
    assert page.tags == {"div", "span", "b", "details", "summary"}
    assert all(name.replace("\n", "\\n") in page.text for name in ODD_NAMES)


@pytest.fixture(scope="module")
def deep():
    return C45Learner()(deep_table(36_000))


def test_a_tree_deeper_than_pythons_stack_exports(deep):
    assert deep.depth() == 1199
    assert len(deep.to_frame()) == deep.to_text().count("\n") - 6 == deep.to_dot().count("->") + 1 == 2399
    assert "IF 35939 < x <= 35969 THEN y = a" in deep.to_rules()
    page = Page(deep._repr_html_())
    assert f"The top {2 * notebook.MAX_DEPTH + 1} nodes are shown" in page.text
    assert "2 branches not shown" in page.text


@pytest.mark.parametrize(
    ("module", "limit", "size", "export", "cause"),
    [
        (text, "MAX_INDENTS", 20, "to_text", "too deep for text"),
        (rules, "MAX_CHARACTERS", 177, "to_rules", "rules are too long"),
        (dot, "MAX_NODES", 9, "to_dot", "too large for Graphviz"),
        (dot, "MAX_DEPTH", 4, "to_dot", "too deep for Graphviz"),
    ],
)
def test_a_tree_past_a_limit_is_refused(iris, monkeypatch, module, limit, size, export, cause):
    monkeypatch.setattr(module, limit, size)
    assert getattr(iris, export)()
    monkeypatch.setattr(module, limit, size - 1)
    with pytest.raises(ValueError, match=f"{cause}.*The limit is {size - 1}"):
        getattr(iris, export)()
