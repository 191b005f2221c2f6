"""Inputs that break other tree learners, for the compact tree."""

import numpy as np
import pandas as pd
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable
from random_tables import assert_same_models, random_table, shape_of, table_of

from orangecontrib.c45 import CompactTreeLearner
from orangecontrib.c45.common import limits
from orangecontrib.c45.core.binning import problem

pytestmark = pytest.mark.filterwarnings("ignore:The tree is a single leaf")


@pytest.fixture(params=[4, "auto"])
def learner(request):
    return CompactTreeLearner(request.param)


def conditions(model):
    return [condition for _, condition, _ in shape_of(model)[1:]]


def test_an_unknown_value_takes_the_branch_that_suited_training_or_else_the_heavier(learner):
    x, y = [1] * 20 + [2] * 8, [0] * 20 + [1] * 8
    model = learner(table_of(x, y))
    assert conditions(model) == ["a0 <= 1", "a0 > 1"] and model(np.array([np.nan])) == 0
    model = learner(table_of(x + [np.nan] * 6, y + [1] * 6))
    assert conditions(model) == ["a0 <= 1", "a0 > 1 or unknown"]
    assert model(np.array([np.nan]), model.Probs).tolist() == model(np.array([2.0]), model.Probs).tolist()


@pytest.mark.parametrize(
    ("n_values", "expected"), [(0, {"a0 <= 1", "a0 > 1 or unknown"}), (2, {"a0 in {v0, v1}", "a0 is unknown"})]
)
def test_being_unknown_can_be_the_test(learner, n_values, expected):
    table = table_of([0, 1] * 8 + [np.nan] * 8, [0] * 16 + [1] * 8, [n_values])
    model = learner(table)
    assert set(conditions(model)) == expected and model(table).tolist() == table.Y.tolist()


def test_categories_go_by_name_and_a_new_one_is_unknown(learner):
    def colours(values, rows):
        domain = Domain([DiscreteVariable("colour", values)], DiscreteVariable("mood", ["warm", "cold"]))
        return Table.from_list(domain, [[colour, "warm" if colour == "red" else "cold"] for colour in rows])

    model = learner(colours(["red", "blue", "grey"], ["red"] * 30 + ["blue"] * 10))
    assert model(colours(["green", "grey", "blue", "red"], ["red", "blue", "green", "grey"])).tolist() == [0, 1, 0, 0]


def test_a_long_list_of_categories_is_said_the_other_way_round(learner):
    x = np.arange(90) % 9
    assert set(conditions(learner(table_of(x, x % 5 == 2, [9])))) == {"a0 in {v2, v7}", "a0 not in {v2, v7}"}


def test_a_category_that_a_test_above_keeps_away_is_not_listed():
    x = np.arange(30) % 3
    assert sum(map(str.count, conditions(CompactTreeLearner(3)(table_of(x, x, [3]))), "vvvv")) == 5


def test_the_lightest_of_too_many_categories_count_as_unknown(monkeypatch):
    monkeypatch.setattr(problem, "MAX_CATEGORIES", 2)
    table = table_of(np.repeat([0, 1, 2, 3], [9, 8, 3, 2]), np.repeat([0, 1], [9, 13]), [4])
    model = CompactTreeLearner(2)(table)
    assert set(conditions(model)) == {"a0 = v0", "a0 = v1 or unknown"} and model(table).tolist() == table.Y.tolist()


def test_contradicting_rows_give_one_leaf(learner):
    model = learner(table_of([7] * 4, [0, 0, 1, 1]))
    assert (model.node_count(), model(np.array([7.0])), *model(np.array([7.0]), model.Probs)) == (1, 0, 0.5, 0.5)


@pytest.mark.parametrize(
    "low, high, roundest",
    [(1e-9, 3e-9, 2e-9), (5e-324, 1e-323, 5e-324), (1, np.nextafter(1, 2), 1), (-1.7e308, 1.7e308, 0)],
)
def test_any_two_values_can_be_parted(learner, low, high, roundest):
    table = table_of(np.repeat([low, high], 4), np.repeat([0, 1], 4))
    model = learner(table)
    assert (model.node_count(), model.named_tree.nodes[0].threshold) == (3, roundest)
    assert model(table).tolist() == table.Y.tolist()


def test_infinity_is_refused_by_column(learner):
    table = table_of(np.arange(9), np.arange(9) > 4).copy()
    with table.unlocked():
        table.X[3, 0] = np.inf
    with pytest.raises(ValueError, match="'a0' holds an infinite value"):
        learner(table)


@pytest.mark.parametrize("weight", [50, 1e14])
def test_heavy_rows_and_relative_weights_split(learner, weight):
    heavy = table_of([0, 1], [0, 1], weights=[weight] * 2)
    assert CompactTreeLearner(learner.max_leaves, min_cases=5)(heavy).node_count() == 3
    assert learner(table_of(np.repeat([0, 1], 4), np.repeat([0, 1], 4), weights=[1 / 8] * 8)).node_count() == 3


@pytest.mark.parametrize("size", [40, 3000])
def test_unknown_constant_and_id_columns_do_no_harm(learner, size):
    rows = np.arange(size)
    x = np.column_stack([np.full((size, 2), np.nan), np.ones(size), rows % 2, rows])
    model = learner(table_of(x, rows % 2 ^ (rows % 11 == 0), [0, 3, 0, 2, size]))
    assert (model.node_count(), model.named_tree.nodes[0].attribute.name) == (3, "a3")


def test_rows_of_unknown_class_are_skipped(learner):
    table = random_table(2)
    y = np.where(np.arange(len(table)) % 4, table.Y, np.nan)
    holey = Table.from_numpy(table.domain, table.X, y)
    assert_same_models(learner(holey), learner(holey[~np.isnan(y)]))


@pytest.mark.parametrize(
    "table",
    [
        table_of(np.arange(40), np.ones(40)),
        table_of([3], [1]),
        table_of([3] * 5, [1, 0, 1, 1, 1]),
        Table.from_numpy(Domain([], DiscreteVariable("y", ["a", "b"])), np.empty((9, 0)), (np.arange(9) > 2) * 1.0),
    ],
    ids=["one class", "one row", "a class of one", "no features"],
)
def test_a_single_leaf(learner, table):
    model = learner(table)
    assert (model.node_count(), model.weighted_depth(table), set(model(table)), len(model.frontier)) == (1, 1, {1}, 1)


def test_a_sparse_table_gives_the_same_tree(learner):
    assert shape_of(learner(Table("iris").to_sparse())) == shape_of(learner(Table("iris")))


def test_thresholds_are_printed_exactly_and_in_the_columns_format(learner):
    day = TimeVariable("day")
    for column, pair, text in [
        (ContinuousVariable("x", number_of_decimals=0), [1000000.1, 1000000.2], "x <= 1000000.1"),
        (day, [day.parse("2024-02-29"), day.parse("2024-03-05")], "day <= 2024-03-02"),
    ]:
        domain = Domain([column], DiscreteVariable("y", ["a", "b"]))
        assert (
            conditions(learner(Table.from_numpy(domain, np.repeat(pair, 4)[:, None], np.repeat([0.0, 1], 4))))[0]
            == text
        )


def test_later_data_is_matched_or_refused():
    iris = Table("iris")
    model = CompactTreeLearner(4)(iris)
    frame = pd.DataFrame(iris.X, columns=[column.name for column in iris.domain.attributes])
    assert model.predict(frame.iloc[:, ::-1].astype(np.float32))[0].tolist() == model(iris).tolist()
    with pytest.raises(ValueError, match="lacks .petal"):
        model(iris.transform(Domain(iris.domain.attributes[:2], iris.domain.class_var)))


def test_a_very_deep_tree():
    rows = np.arange(600)
    table = table_of(rows, rows % 2, weights=np.full(600, 200))
    model = CompactTreeLearner(600, smoothing=None)(table)
    assert model.depth() > 100 and model(table).tolist() == table.Y.tolist()


@pytest.mark.parametrize(
    ("limit", "size", "cause"),
    [
        ("MAX_BINNED_COUNTS", 300, "values × classes"),
        ("MAX_TREE_SEARCH_CELLS", 2_999, "rows × columns for a compact tree"),
        ("MAX_SEARCHED_COUNTS", 449, "rows × classes"),
        ("MAX_LEAF_COUNTS", 8, "leaves × classes.*at most 2"),
    ],
)
def test_a_table_past_a_limit_is_refused(monkeypatch, limit, size, cause):
    monkeypatch.setattr(limits, limit, size)
    with pytest.raises(ValueError, match=f"Too many {cause}"):
        CompactTreeLearner()(Table("iris"))


def test_a_thousand_classes_are_refused_unless_the_tree_is_small():
    x = np.random.RandomState(0).rand(4_000, 3)
    table = table_of(x, np.argsort(np.argsort(x[:, 0])) // 4)
    with pytest.raises(ValueError, match="Set max_leaves to at most 400"):
        CompactTreeLearner()(table)
    assert CompactTreeLearner(4, smoothing=None)(table).leaf_count() == 4


def test_a_frontier_ends_where_memory_does(monkeypatch):
    heart = Table("heart_disease")
    monkeypatch.setattr(limits, "MAX_LEAF_COUNTS", 10)
    assert CompactTreeLearner()(heart).frontier["leaves"].max() == 5
    monkeypatch.undo()
    monkeypatch.setattr(limits, "MAX_COUNTS", 1_000)
    x = np.arange(400) % 4
    assert CompactTreeLearner(4)(table_of(x[:, None], x, [200])).leaf_count() == 3
