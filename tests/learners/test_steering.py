"""Directions and starts hold at every size, by trying rows and not by reading the trees."""

import pickle
import sqlite3

import numpy as np
import pandas as pd
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from sklearn.base import clone

from orangecontrib.c45 import (
    C45Learner,
    CompactTreeClassifier,
    CompactTreeLearner,
    ScorecardLearner,
    TreeEditor,
    from_json,
)
from orangecontrib.c45.nodes.outlines import outline_of

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.c45.DataWarning")

GRADES = ["C", "A", "E", "B", "D"]
FEATURES = [*map(ContinuousVariable, "abc"), DiscreteVariable("grade", GRADES), DiscreteVariable("kind", list("xyz"))]
ORDERED = {"grade": sorted(GRADES)}
HEART = Table("heart_disease")


def bumpy(seed, is_number, n_rows=150):
    """Its target goes both ways in every column, so that each direction binds."""
    random = np.random.RandomState(seed)
    X = np.column_stack([random.rand(n_rows, 3) * 1000, random.randint(5, size=n_rows), random.randint(3, size=n_rows)])
    y = np.sin(X[:, :3] / 170 + random.rand(3) * 6).sum(axis=1) + random.normal(size=5)[X[:, 3].astype(int)]
    y += (X[:, 0] - X[:, 1]) / 300 * (X[:, 4] - 0.5) + random.normal(size=n_rows) / 2
    X[random.rand(*X.shape) < 0.1] = np.nan
    target = ContinuousVariable("y") if is_number else DiscreteVariable("y", ["good", "bad"])
    return Table.from_numpy(Domain(FEATURES, target), X, y if is_number else 1.0 * (y > np.quantile(y, 0.6)))


def sweeps(data, name):
    """[row, step, column]: each row with the column at every value, from the least up."""
    steps = [GRADES.index(each) for each in sorted(GRADES)] if name == "grade" else np.arange(-10, 1030, 20)
    X = np.repeat(np.random.RandomState(0).permutation(data.X)[:60, None], len(steps), axis=1)
    X[:, :, data.domain.index(name)] = steps
    return X


def levels(model, X):
    rows = Table.from_numpy(Domain(FEATURES), X.reshape(-1, X.shape[2]))
    found = model(rows) if model.domain.has_continuous_class else model(rows, model.Probs)[:, 1]
    return found.reshape(X.shape[:2])


def sizes_of(model):
    if "tests" in model.frontier:
        return map(model.with_tests, model.frontier["tests"])
    return map(model.with_leaves, model.frontier["leaves"])


@pytest.mark.parametrize("learner", [CompactTreeLearner, ScorecardLearner])
@pytest.mark.parametrize("is_number", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_no_size_moves_the_wrong_way(learner, is_number, seed):
    data, random = bumpy(seed, is_number), np.random.RandomState(seed)
    signs = dict(zip(("a", "b", "grade"), random.choice([-1, 1], 3).tolist(), strict=True))
    more = {} if is_number else [{}, {"class_weight": "balanced"}, {"costs": [[0, 1], [4, 0]]}][seed]
    model = learner(monotonic=signs, ordered=ORDERED, digits=[None, 2, 1][seed], **more)(data)
    moved = 0
    for each in [*sizes_of(model), from_json(model.to_json()), pickle.loads(pickle.dumps(model))]:
        for name, sign in signs.items():
            steps = sign * np.diff(levels(each, sweeps(data, name)))
            assert steps.min() >= 0
            moved += steps.max() > 0
    assert moved


@pytest.mark.parametrize("learner", [CompactTreeLearner, ScorecardLearner])
def test_without_a_direction_these_tables_move_both_ways(learner):
    steps = np.diff(levels(learner(15)(bumpy(0, True)), sweeps(bumpy(0, True), "a")))
    assert steps.min() < 0 < steps.max()


@pytest.mark.parametrize("learner", [CompactTreeLearner, ScorecardLearner])
@pytest.mark.parametrize("is_number", [False, True])
def test_exports_keep_the_directions(learner, is_number):
    data = bumpy(4, is_number)
    model, X = learner(14, monotonic={"a": 1, "b": -1}, digits=2)(data), sweeps(data, "a")[:20]
    frame = pd.DataFrame(X.reshape(-1, 5), columns=[each.name for each in FEATURES])
    for each in FEATURES[3:]:
        frame[each.name] = frame[each.name].map(dict(enumerate(each.values)))
    module, database = {}, sqlite3.connect(":memory:")
    exec(model.to_python(), module)
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    found = [module["predict"](row) if is_number else module["predict_proba"](row)["bad"] for row in rows]
    np.testing.assert_allclose(found, levels(model, X).ravel(), atol=1e-9)
    frame.to_sql("cases", database, index=False)
    predicted = pd.read_sql(model.to_sql(), database)["prediction"]
    assert np.diff(np.reshape(np.array(predicted if is_number else predicted == "bad", float), X.shape[:2])).min() >= 0
    database.close()


@pytest.mark.parametrize("learner", [CompactTreeLearner, ScorecardLearner])
def test_a_direction_is_about_the_class_of_interest(learner):
    data = bumpy(1, False)
    models = learner(8, monotonic={"a": 1}, target_class="good"), learner(8, monotonic={"a": -1})
    np.testing.assert_array_equal(*(each(data)(data, 1) for each in models))


def test_the_search_spends_its_leaves_on_tests_that_go_the_right_way():
    data = bumpy(2, True, 400)
    for model in sizes_of(CompactTreeLearner(12, monotonic={"a": 1, "b": 1, "c": 1}, smoothing=None)(data)):
        cuts = [node for node in model.named_tree.nodes if node.threshold is not None]
        # The teacher's cases have a say in the search, so the real ones may lean a little the other way.
        assert all(node.children[1].mean - node.children[0].mean > -0.5 * node.deviation for node in cuts)
    assert len(cuts) > 2


@pytest.mark.parametrize("learner", [CompactTreeLearner, ScorecardLearner])
@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (HEART, {"monotonic": {"wage": 1}}, "'wage', which the data's features lack"),
        (HEART, {"monotonic": {"thal": 1}}, "'thal', whose categories have no order"),
        (HEART, {"monotonic": {"age": 2}}, "not 'age' with 2"),
        (HEART, {"monotonic": ["age"]}, "a direction by the name of a column"),
        (HEART, {"monotonic": {"age": 1}, "target_class": "ill"}, "ill"),
        (Table("iris"), {"monotonic": {"petal width": 1}}, "two classes or a number"),
    ],
)
def test_a_wrong_direction_is_refused_by_name(learner, data, options, message):
    with pytest.raises(ValueError, match=message):
        learner(**options)(data)


def begins_with(outline, top):
    rest = iter(outline)
    for test in top:
        if test is None:
            lacking = 1
            while lacking:
                lacking += 1 if next(rest) else -1
        elif next(rest) != test:
            return False
    return True


def policy(data):
    editor = TreeEditor(data)
    editor.split(0, "c", threshold=512.345, unknown=1)
    editor.split(1, "kind", categories=["y"], unknown=0)
    return editor


@pytest.mark.parametrize("is_number", [False, True])
@pytest.mark.parametrize("options", [{}, {"digits": 1, "max_depth": 3}, {"monotonic": {"c": -1, "a": 1}}])
def test_every_size_begins_with_the_start(is_number, options):
    data = bumpy(3, is_number)
    editor = policy(data)
    model = CompactTreeLearner(start=editor.model, **options)(data)
    assert model.frontier["leaves"][0] == 3 < model.frontier["leaves"].max()
    for each in [*sizes_of(model), from_json(model.to_json())]:
        assert begins_with(outline_of(each.named_tree), editor.outline)
        assert each.depth() <= options.get("max_depth", 99)
        frame = each.to_frame()
        assert (np.bincount(each.apply(data), minlength=len(frame)) == frame["cases"] * (frame["branches"] == 0)).all()
        for name, sign in options.get("monotonic", {}).items():
            assert (sign * np.diff(levels(each, sweeps(data, name)))).min() >= 0


def test_a_limit_changes_no_tree_below_a_start():
    start = policy(data := bumpy(5, False))
    whole, limited = CompactTreeLearner(start=start)(data), CompactTreeLearner(7, start=start)(data)
    assert whole.with_leaves(7).to_text() == limited.to_text()
    assert limited.leaf_count() > 3


@pytest.mark.parametrize("is_number", [False, True])
def test_branches_without_cases_stay_and_answer_as_their_parent(is_number):
    start = policy(data := bumpy(6, is_number))
    model = CompactTreeLearner(5, start=start, smoothing=None)(high := data[data.X[:, 2] > 600])
    model, low = from_json(model.to_json()), data[data.X[:, 2] < 500]
    assert model.to_frame()["attribute"][:2].tolist() == ["c", "kind"]
    np.testing.assert_allclose(levels(model, low.X[None]), high.Y.mean())


def test_a_c45_tree_is_a_start_and_an_estimator_keeps_it():
    start = C45Learner(max_depth=1)(HEART)
    assert CompactTreeLearner(start=start)(HEART).to_frame()["attribute"][0] == start.to_frame()["attribute"][0]
    frame, y = pd.DataFrame(HEART.X[:, [0, 4, 7]], columns=["age", "fat", "rate"]), HEART.Y
    first = CompactTreeClassifier(2).fit(frame[["age", "fat"]], y)
    model = clone(CompactTreeClassifier(5, start=first.model_)).fit(frame, y)
    assert model.to_frame()["condition"][1] == first.to_frame()["condition"][1]


def test_a_start_that_cannot_stay_is_refused():
    start = policy(data := bumpy(0, False))
    with pytest.raises(ValueError, match="max_leaves is 2, but start has 3 leaves"):
        CompactTreeLearner(2, start=start)(data)
    with pytest.raises(ValueError, match="'c', 'kind', which the data's features lack"):
        CompactTreeLearner(start=start)(HEART)
