"""What `plot` draws. Overlaps are looked for in the boxes that matplotlib itself gives the texts."""

import io
import itertools
from pathlib import Path

import numpy as np
import pytest
from exports.export_runners import deep_table, odd_table
from matplotlib.colors import to_hex
from Orange.data import DiscreteVariable, Domain, Table
from random_tables import random_table, table_of

from orangecontrib.c45 import C45Learner, from_json

pytestmark = pytest.mark.filterwarnings("ignore:Glyph", "ignore:The tree is a single leaf")
IRIS = Table("iris")
RULES = from_json((Path(__file__).parents[1] / "fixtures" / "models" / "rules-v2.json").read_text())


def texts_of(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def long_names(n_classes):
    words, rows = "a rather long name of a column or of a category", np.arange(40 * n_classes)
    columns = [DiscreteVariable(f"{words} {at}", [f"{words} {v}" for v in range(n_classes)]) for at in range(2)]
    domain = Domain(columns, DiscreteVariable(words * 9, [f"{'W' * 40} {words} {c}" for c in range(n_classes)]))
    x = np.column_stack([rows % n_classes, rows // n_classes % n_classes])
    return Table.from_numpy(domain, x, np.where(x[:, 0] % 2, x[:, 1], x[:, 0] // 2).astype(float))


@pytest.mark.parametrize(
    "model",
    [
        pytest.param(lambda: C45Learner()(table_of([1], [1])), id="one leaf"),
        pytest.param(lambda: C45Learner(class_weight="balanced")(random_table(2, rows=400)), id="weights"),
        pytest.param(lambda: C45Learner(splits="subsets")(long_names(12)), id="subsets"),
        pytest.param(lambda: C45Learner()(long_names(45)), id="many classes"),
        pytest.param(lambda: C45Learner()(odd_table()), id="odd names"),
        pytest.param(lambda: C45Learner()(deep_table(3_000)), id="deep"),
        pytest.param(lambda: RULES, id="rules"),
    ],
)
def test_no_text_overlaps_another_or_leaves_the_picture(model):
    figure = model().plot()
    boxes = [text.get_window_extent().padded(-1) for text in figure.axes[0].texts]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not [(one, other) for one, other in itertools.combinations(boxes, 2) if one.overlaps(other)]
    assert max(figure.get_size_inches()) < 45


def test_branches_have_their_conditions_and_leaves_their_cases():
    texts = texts_of(C45Learner(max_depth=2)(IRIS).plot())
    assert {"petal width ≤ 0.6", "petal width > 1.7", "Iris-virginica", "98%", "46"} <= set(texts)
    assert not any("cut" in text for text in texts)


def test_a_large_model_is_cut_and_says_so():
    model = C45Learner(splits="binary")(random_table(2, rows=600))
    texts = texts_of(model.plot(max_leaves=5))
    hidden = sum(int(text.split()[1]) for text in texts if text.startswith("… "))
    assert f"The tree is cut to its heaviest branches: {hidden} leaves are not shown." in texts
    assert hidden + sum(text.endswith("%") for text in texts) == model.leaf_count()
    assert f"The list is cut: {RULES.rule_count() - 1} rules are not shown." in texts_of(RULES.plot(max_rules=1))
    with pytest.raises(ValueError, match="max_leaves must be a whole number from 2 to 200"):
        model.plot(max_leaves=1)


def test_the_colours_are_the_variables_own():
    target = DiscreteVariable("y", ["a", "b"])
    target.attributes["colors"] = {"a": "#123456", "b": "#abcdef"}
    table = table_of([0, 1] * 4, [0, 1] * 4)
    figure = C45Learner()(Table.from_numpy(Domain(table.domain.attributes, target), table.X, table.Y)).plot()
    assert {"#123456", "#abcdef"} <= {to_hex(patch.get_facecolor()) for patch in figure.axes[0].patches}


@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_a_name_that_looks_like_a_formula_is_saved_as_text(kind, start):
    domain = Domain([DiscreteVariable("$\\nonsense{$", ["$a^$", "b"])], DiscreteVariable("y", ["$_$", "b"]))
    figure = C45Learner()(Table.from_numpy(domain, np.arange(8.0)[:, None] % 2, np.arange(8.0) % 2)).plot()
    figure.savefig(stream := io.BytesIO(), format=kind)
    assert stream.getvalue().startswith(start) and "$\\nonsense{$ = $a^$" in texts_of(figure)
