import copy
import pickle
import sqlite3

import numpy as np
import pytest
from naive_outlines import class_weights, frame_of, rows_by_node, takes_second
from Orange.data import Domain, Table
from random_tables import numeric_table, random_table, table_of

from orangecontrib.c45 import C45Learner, CompactTreeLearner, TreeEditor, from_json
from orangecontrib.c45.data import encoding


@pytest.fixture
def editor():
    editor = TreeEditor(Table("heart_disease"))
    editor.split(0, "age", threshold=55)
    editor.split(1, "age", threshold=45)
    editor.split(4, "thal", categories=["normal"])
    return editor


def edit_at_random(editor, random):
    node = editor.named_tree.nodes[random.randint(len(editor.named_tree.nodes))]
    column, move = editor.domain[random.randint(7)], random.randint(10)
    if move == 0:
        editor.prune(node.number)
    elif move < 3 and node.children:
        editor.graft(node.number, node.children[move - 1].number)
    elif move == 3:
        editor.regrow(node.number, 3)
    elif move < 6:
        editor.split(node.number, column)
    elif column.is_discrete:
        editor.split(node.number, column, categories=random.choice(column.values, 2), unknown=move % 2)
    else:
        editor.split(node.number, column, threshold=random.uniform())


def assert_counted_afresh(editor, frame):
    nodes = editor.to_frame()
    for (number, node), rows in zip(nodes.iterrows(), rows_by_node(editor.outline, frame), strict=True):
        assert editor.rows(number).tolist() == rows.index.tolist()
        assert node.cases == pytest.approx(rows.w.sum())
        if "mean" in nodes:
            assert node.label == pytest.approx(np.average(rows.y, weights=rows.w))
        else:
            counts = class_weights(rows, len(node.class_weights))
            assert node.class_weights == pytest.approx(counts)
            assert node.label == f"c{counts.argmax()}"


@pytest.mark.parametrize("make", [random_table, numeric_table])
@pytest.mark.parametrize("seed", range(4))
def test_random_edits_match_a_recount_and_can_be_undone(make, seed):
    data, random = make(seed), np.random.RandomState(seed)
    editor, frame, history, at = TreeEditor(data), frame_of(data), [[None]], 0
    for step in random.choice(["edit", "undo", "redo"], 30, p=[0.75, 0.15, 0.1]):
        if step == "edit":
            try:
                edit_at_random(editor, random)
            except ValueError as error:
                assert "empty" in str(error) or "no test" in str(error)
            else:
                if editor.outline != history[at]:
                    history, at = [*history[: at + 1], editor.outline], at + 1
                    assert_counted_afresh(editor, frame)
        else:
            getattr(editor, step)()
            at = np.clip(at + (1 if step == "redo" else -1), 0, len(history) - 1)
        assert (editor.outline, editor.can_undo, editor.can_redo) == (history[at], at > 0, at < len(history) - 1)
    assert_counted_afresh(editor, frame)
    assert max(map(len, history)) > 3


def naive_loss(rows, is_number):
    if is_number:
        return rows.w @ (rows.y - np.average(rows.y, weights=rows.w)) ** 2
    counts = rows.groupby("y").w.sum()
    return counts.sum() - counts.max() + counts @ (1 - counts / counts.sum()) / 2


@pytest.mark.parametrize(("make", "balanced"), [(random_table, False), (random_table, True), (numeric_table, False)])
def test_candidates_have_the_best_thresholds_and_their_true_gains(make, balanced):
    data = make(2, rows=150)
    editor = TreeEditor(data, min_cases=1, class_weight="balanced" if balanced else None)
    editor.split(0, "a3", threshold=0.3)
    frame = frame_of(data)
    frame["w"] /= frame.groupby("y").w.transform("sum") if balanced else 1
    rows, found = rows_by_node(editor.outline, frame)[1], editor.candidates(1)

    def gain(test):
        parts = [part for _, part in rows.groupby(takes_second(test, rows))]
        return 1 - sum(naive_loss(part, make is numeric_table) for part in parts) / naive_loss(
            rows, make is numeric_table
        )

    assert len(found) == 7 and found.gain.is_monotonic_decreasing
    for each in found.itertuples():
        other = copy.copy(editor)
        other.split(1, each.attribute, threshold=each.threshold, categories=each.categories, unknown=each.unknown)
        assert each.gain == pytest.approx(gain(other.test_at(1)))
    cuts = [{"column": "a3", "threshold": cut, "unknown": side} for cut in rows.a3.dropna() for side in (0, 1)]
    assert found.set_index("attribute").gain["a3"] == pytest.approx(max(map(gain, cuts)), abs=1e-3)
    assert editor.gain(1, "a3", threshold=0.2) == pytest.approx(
        max(gain(cuts[0] | {"threshold": 0.2, "unknown": side}) for side in (0, 1))
    )
    assert len(editor.outline) == 3


def test_a_distribution_is_a_cross_table(editor):
    rows = rows_by_node(editor.outline, frame_of(editor.data))[4]
    values, counts, unknown = editor.distribution(4, "major vessels colored")
    expected = rows.groupby(["major vessels colored", "y"]).w.sum().unstack(fill_value=0)
    assert (values.tolist(), counts.tolist()) == (expected.index.tolist(), expected.to_numpy().tolist())
    assert (counts.sum(axis=0) + unknown).tolist() == class_weights(rows, 2).tolist()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda editor: editor.split(2, "height"), "no feature 'height'"),
        (lambda editor: editor.split(2, "diameter narrowing"), "no feature 'diameter narrowing'"),
        (lambda editor: editor.split(2, "thal", categories=["odd"]), "'thal' has no category 'odd'"),
        (lambda editor: editor.split(2, "thal", threshold=1), "'thal' is categorical"),
        (lambda editor: editor.split(2, "age", categories=["1"]), "'age' is numeric"),
        (lambda editor: editor.split(2, "age", threshold="old"), "threshold of 'age'"),
        (lambda editor: editor.split(2, "age", threshold=40, unknown=2), "0 or 1"),
        (lambda editor: editor.split(2, "age", threshold=50), "'age' would leave a branch empty"),
        (lambda editor: editor.split(0, "age", threshold=40), "the test of 'age' below empty"),
        (lambda editor: editor.prune(7), "no node 7"),
        (lambda editor: editor.prune(-1), "no node -1"),
        (lambda editor: editor.graft(0, 2), "not a child"),
        (lambda editor: editor.regrow(0, 1), "max_leaves"),
        (lambda editor: editor.regrow(0, 4, lambda _: int("cancelled")), "cancelled"),
    ],
)
def test_a_refused_edit_changes_nothing(editor, edit, message):
    whole = editor.outline
    editor.prune(4)
    editor.undo()
    with pytest.raises(ValueError, match=message):
        edit(editor)
    assert editor.outline == whole
    editor.redo()
    assert editor.outline == [*whole[:4], None]


def test_the_moves_keep_the_right_subtrees(editor):
    before = editor.outline
    editor.split(0, "age", unknown=1 - before[0]["unknown"])
    editor.split(0, "age", threshold=60)
    assert editor.outline == [before[0] | {"threshold": 60, "unknown": 1 - before[0]["unknown"]}, *before[1:]]
    editor.graft(0, 4)
    assert editor.outline == before[4:]
    editor.regrow(0, 5)
    searched = CompactTreeLearner(5, smoothing=None)(editor.data)
    assert editor.to_frame().class_weights.tolist() == searched.to_frame().class_weights.tolist()


@pytest.mark.parametrize("make", [random_table, numeric_table])
def test_a_preview_tells_what_the_move_will_do(make):
    data, later = make(3), make(6)
    editor = TreeEditor(data, CompactTreeLearner(6)(data), smoothing=5)

    def errors():
        misses = [editor.model(table) - table.Y for table in (data, later)]
        losses = [each**2 if make is numeric_table else each != 0 for each in misses]
        means = np.array([losses[0].mean(), np.average(losses[1], weights=later.W)])
        return pytest.approx(tuple(means**0.5 if make is numeric_table else means))

    for name, nodes in (("graft", (0, 1)), ("prune", (0,))):
        before, after = getattr(editor, f"preview_{name}")(*nodes, test_data=later)
        assert before == errors()
        getattr(editor, name)(*nodes)
        assert after == errors()


@pytest.mark.parametrize(
    "options", [{"class_weight": "balanced"}, {"costs": {"c0": {"c1": 1}, "c1": {"c0": 6}}}, {"smoothing": 30}]
)
def test_a_searched_tree_answers_as_it_did(options):
    given = random_table(0)
    data, options = table_of(given.X, given.Y, [0, 2, 3, 0, 5, 0, 2], given.W), {"smoothing": None} | options
    searched = CompactTreeLearner(8, **options)(data)
    editor = TreeEditor(data, searched, **options)
    for ours, theirs in zip(editor.model(data, 2), searched(data, 2), strict=True):
        np.testing.assert_allclose(ours, theirs)
    assert not editor.is_rewritten and TreeEditor(data, C45Learner()(data)).is_rewritten


def test_a_class_without_cases_is_never_predicted():
    editor = TreeEditor(table_of(range(8), [1] * 4 + [2] * 4, n_classes=3), class_weight="balanced")
    editor.regrow(0)
    assert editor.to_frame().label.tolist() == ["c1", "c1", "c2"]
    assert editor.candidates(1).empty


@pytest.mark.parametrize("make", [random_table, numeric_table])
def test_sparse_data_gives_the_same_tree(make, monkeypatch):
    monkeypatch.setattr(encoding, "_FEW_CELLS", 0)
    monkeypatch.setattr(encoding, "_SPARSE", 0)
    editors = [TreeEditor(data) for data in (make(1), make(1).to_sparse())]
    for editor in editors:
        editor.split(0, "a0")
        editor.regrow(1, 3)
    assert editors[0].to_frame().equals(editors[1].to_frame())
    assert editors[0].candidates(1).equals(editors[1].candidates(1))
    assert set(editors[1].candidates(0, most=2).attribute) <= set(editors[1].candidates(0).attribute[:3])


@pytest.mark.parametrize("make", [random_table, numeric_table])
def test_the_model_is_stored_and_exported(make):
    data = make(2)
    editor = TreeEditor(data, monotonic={"a0": 1} if make is numeric_table else None)
    for _ in range(2):
        for model in (pickle.loads(pickle.dumps(editor.model)), from_json(editor.model.to_json())):
            assert model.to_frame().equals(editor.to_frame())
        editor.regrow(0, 5)
    editor.split(editor.named_tree.leaves[0].number, "a6", categories="v1")
    database = sqlite3.connect(":memory:")
    frame_of(data).to_sql("cases", database)
    found = [row[0] for row in database.execute(editor.model.to_sql(dialect="sqlite"))]
    assert found == pytest.approx(
        [*editor.model(data)] if make is numeric_table else [f"c{y:.0f}" for y in editor.model(data)]
    )
    database.close()


def test_edits_outlast_data_that_empties_a_branch(editor):
    data, outline = editor.data, editor.outline
    old = TreeEditor(data[data.get_column("age") > 45], outline)
    assert (old.outline, old.idle_tests) == (outline, [outline[1]])
    assert old.to_frame().attribute.tolist() == ["age", None, "thal", None, None]
    old.split(1, "gender")
    old.prune(4)
    again = TreeEditor(data, old.outline)
    assert again.to_frame().attribute.tolist() == ["age", "age", None, "gender", None, None, None]
    with pytest.raises(ValueError, match="'age', which the data's features lack"):
        TreeEditor(data.transform(Domain(data.domain.attributes[1:], data.domain.class_var)), outline)


@pytest.mark.parametrize("make", [random_table, numeric_table])
@pytest.mark.parametrize("seed", [0, 6, 9])
def test_what_the_editor_finds_keeps_the_constraints(make, seed):
    order, data = ["v3", "v0", "new", "v4", "v1", "v2"], make(seed, rows=300)
    options = {"ordered": {"a4": order}, "digits": 1, "min_cases": 8, "max_depth": 3}
    editor = TreeEditor(data, **options)
    editor.split(0, "a4")
    first, second = editor.test_at(0)["categories"]
    assert (set(first), set(second)) == (set(order[: len(first)]), set(order[len(first) :]))
    editor.split(2, "a3")
    editor.regrow(1, 8)
    assert editor.model.depth() <= 3 and editor.to_frame().cases.min() >= 8 and not editor.violations()
    assert all(float(f"{cut:.1g}") == cut for cut in editor.to_frame().threshold.dropna())
    assert_counted_afresh(editor, frame_of(data))
    directed = TreeEditor(data, **options, monotonic={"a0": -1, "a3": 1, "a4": 1})
    for column in directed.candidates(0).attribute:
        directed.split(0, column)
        assert not directed.violations()


def test_each_broken_constraint_is_named_at_its_node():
    x = [(number, grade) for number in range(20) for grade in range(3)]
    data = table_of(x, [number < 12 for number, _ in x], [0, 3])
    with pytest.raises(ValueError, match="'a1', whose categories have no order"):
        TreeEditor(data, monotonic={"a1": 1})
    with pytest.raises(ValueError, match="leaves out 'v1'"):
        TreeEditor(data, ordered={"a1": ["v0", "v2"]})
    editor = TreeEditor(data, monotonic={"a0": 1}, ordered=["a1"], digits=2, max_depth=1, min_cases=10)
    assert "a0" not in set(editor.candidates(0).attribute)
    editor.split(0, "a0", threshold=11.5)
    assert editor.candidates(1).empty
    editor.split(2, "a1", categories=["v1"])
    assert [each[:2] for each in editor.violations()] == [
        (0, "digits"),
        (1, "monotonic"),
        (2, "max_depth"),
        (2, "ordered"),
        (3, "min_cases"),
        (3, "monotonic"),
        (4, "monotonic"),
    ]
    assert editor.to_frame().probabilities[1] == (0, 1)
    turned = TreeEditor(data, editor, monotonic={"a0": 1}, ordered=["a1"], target_class="c0")
    assert [each.option for each in turned.violations()] == ["ordered"]
