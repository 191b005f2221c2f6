"""Inputs that break other tree learners, for every method."""

import pickle

import numpy as np
import pytest
import scipy.sparse
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable
from Orange.preprocess import Continuize
from random_tables import assert_same_models, random_table, shape_of, table_of

from orangecontrib.c45 import C45Learner, C45Model
from orangecontrib.c45.common import limits

HOLDING_NONE_OUT = [
    {"pruning": "none"},
    {"grafting": "none"},
    {},
    {"grafting": "any", "splits": "subsets"},
    {"splits": "binary"},
    {"pruning": "mep", "m": 2},
    {"pruning": "pep", "grafting": "any"},
    {"pruning": "ccp", "alpha": 0.001},
    {"pruning": "mdl"},
    {"pruning": "knorm"},
    {"pruning": "cost"},
]
HOLDING_OUT = [{"pruning": "rep"}, {"pruning": "mep"}, {"pruning": "ccp"}, {"confidence": "auto"}]


@pytest.fixture(params=HOLDING_NONE_OUT + HOLDING_OUT, ids=str)
def learner(request):
    return C45Learner(**request.param)


@pytest.fixture(params=HOLDING_NONE_OUT, ids=str)
def whole_learner(request):
    return C45Learner(**request.param)


def colours(values, rows, classes=("warm", "cold")):
    domain = Domain([DiscreteVariable("colour", values)], DiscreteVariable("mood", classes))
    return Table.from_list(domain, [[colour, "warm" if colour == "red" else "cold"] for colour in rows])


@pytest.mark.parametrize("preprocessors", [None, [Continuize()]])
def test_categories_are_matched_by_name(learner, preprocessors):
    training = colours(["red", "blue"], ["red"] * 30 + ["blue"] * 10)
    model = C45Learner(**learner.params | {"preprocessors": preprocessors})(training)
    test = colours(["green", "blue", "red"], ["red", "blue", "green"], classes=("cold", "warm"))
    labels, probabilities = model(test, model.ValueProbs)
    assert [test.domain.class_var.values[int(label)] for label in labels] == ["warm", "cold", "warm"]
    assert probabilities[2] == pytest.approx([0.25, 0.75], abs=0.03)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_values_added_after_training_are_unknown(learner):
    table = colours(["red", "blue", "grey"], ["red"] * 30 + ["blue"] * 10)
    model = learner(table)
    expected = [*model(np.array([np.nan]), model.Probs), 0]
    table.domain["colour"].add_value("green")
    table.domain.class_var.add_value("mild")
    for each in (model, pickle.loads(pickle.dumps(model))):
        for value in (3, 99, -1, np.inf):
            assert each(np.array([value], float), model.Probs).tolist() == expected


def test_an_empty_branch_answers_as_its_parent():
    rows = [[0, 0, 0]] * 9 + [[0, 1, 0]] * 9 + [[0, 2, 0]] * 9 + [[1, 0, 0]] * 4 + [[1, 1, 1]] * 6
    model = C45Learner()(table_of(np.array(rows)[:, :2], np.array(rows)[:, 2], [2, 3]))
    label, probabilities = model(np.array([1.0, 2.0]), model.ValueProbs)
    assert (label, probabilities.tolist()) == (1, [0.4, 0.6])


def test_contradicting_rows_give_one_leaf(whole_learner):
    model = whole_learner(table_of([7] * 4, [0, 0, 1, 1]))
    assert (model.node_count(), model(np.array([7.0])), *model(np.array([7.0]), model.Probs)) == (1, 0, 0.5, 0.5)


@pytest.mark.parametrize(
    "pair",
    [(1e-9, 3e-9), (5e-324, 1e-323), (1, np.nextafter(1, 2)), (-1.7e308, 1.7e308), (1.6e308, 1.7e308), (-999, -998)],
)
def test_any_two_values_can_be_parted(whole_learner, pair):
    table = table_of(np.repeat(pair, 4), np.repeat([0, 1], 4))
    model = whole_learner(table)
    assert (model.node_count(), model.named_tree.nodes[0].threshold) == (3, pair[0])
    assert model(table).tolist() == table.Y.tolist()


def test_a_value_in_the_very_middle_of_the_gap_is_the_threshold():
    # In floats, (0.1 + 0.7) / 2 is a little less than 0.4.
    x = [[0, 0.1]] * 9 + [[0, 0.7]] * 9 + [[1, 0.4]] * 30
    assert C45Learner()(table_of(x, [0] * 9 + [1] * 9 + [2] * 30, [2, 0])).named_tree.nodes[1].threshold == 0.4


@pytest.mark.parametrize("infinity", [np.inf, -np.inf])
def test_infinity_is_refused_by_column_in_training_and_ordered_in_predicting(whole_learner, infinity):
    table = table_of(np.arange(40), np.arange(40) >= 20)
    assert whole_learner(table)(np.array([infinity])) == (infinity > 0)
    edited = table.copy()
    with edited.unlocked():
        edited.X[3, 0] = infinity
    with pytest.raises(ValueError, match="'a0' holds an infinite value"):
        whole_learner(edited)


def test_heavy_rows_and_relative_weights_split(whole_learner):
    heavy = table_of([0, 1], [0, 1], weights=[50, 50])
    assert C45Learner(**whole_learner.params | {"min_cases": 5})(heavy).node_count() == 3
    assert whole_learner(table_of(np.repeat([0, 1], 4), np.repeat([0, 1], 4), weights=[1 / 8] * 8)).node_count() == 3


@pytest.mark.parametrize("weight", [-1, np.nan, np.inf])
def test_a_bad_weight_is_refused(learner, weight):
    table = table_of([0, 1, 2], [0, 1, 1], weights=[1, 1, 1]).copy()
    with table.unlocked():
        table.W[1] = weight
    with pytest.raises(ValueError, match="Row 2 of the data has the weight"):
        learner(table)


def test_unknown_constant_and_id_columns_do_no_harm(learner):
    rows = np.arange(3000)
    x = np.column_stack([np.full(3000, np.nan), np.full(3000, np.nan), np.ones(3000), rows % 2, rows])
    table = table_of(x, rows % 2, [0, 3, 0, 2, 3000])
    model = learner(table)
    assert (model.node_count(), model.named_tree.nodes[0].attribute.name) == (3, "a3")


def test_rows_of_unknown_class_are_skipped(learner):
    table = random_table(2)
    y = np.where(np.arange(len(table)) % 4, table.Y, np.nan)
    holey = Table.from_numpy(table.domain, table.X, y)
    assert_same_models(learner(holey), learner(holey[~np.isnan(y)]))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (table_of([1, 2], [np.nan, np.nan], n_classes=2), "no labelled rows: 'class' is unknown in every row"),
        (table_of([1, 2], [0, 1], weights=[0, 0]), "weight of zero"),
        (Table("iris")[:0], "no rows"),
        (Table.from_numpy(None, np.eye(3)), "no target column"),
        (Table("housing"), "the target 'MEDV' is numeric"),
    ],
)
def test_what_cannot_be_learned_is_refused_by_cause(learner, table, cause):
    with pytest.raises(ValueError, match=cause):
        learner(table)


@pytest.mark.parametrize(
    "table",
    [
        table_of(np.arange(9), np.ones(9)),
        table_of([3], [1]),
        table_of([3] * 5, [1, 0, 1, 1, 1]),
        Table.from_numpy(Domain([], DiscreteVariable("y", ["a", "b"])), np.empty((9, 0)), (np.arange(9) > 2) * 1.0),
    ],
    ids=["one class", "one row", "a class of one", "no features"],
)
def test_a_single_leaf(learner, table):
    model = learner(table)
    assert (model.node_count(), model.depth(), model.weighted_depth(table), set(model(table))) == (1, 0, 1, {1})
    assert model(table[:0]).shape == (0,)


def test_any_layout_of_the_matrix_gives_the_same_tree(learner):
    iris = Table("iris")
    strided = np.repeat(iris.X, 2, axis=1)[:, ::2]
    for table in (iris.to_sparse(), *(Table.from_numpy(iris.domain, x, iris.Y) for x in (iris.X.copy("F"), strided))):
        model = learner(table)
        assert shape_of(model) == shape_of(learner(iris))
        assert np.array_equal(model(table), model(iris))


def test_the_zeros_of_a_sparse_table_count_towards_no_limit(monkeypatch):
    domain = Domain([ContinuousVariable(f"x{i}") for i in range(5000)], DiscreteVariable("y", ["a", "b"]))
    rows = np.arange(0, 200_000, 4)
    X = scipy.sparse.csr_matrix((np.ones(len(rows)), (rows, np.full(len(rows), 4321))), (200_000, 5000))
    table = Table.from_numpy(domain, X, 1.0 * (np.arange(200_000) % 4 == 0))
    model = C45Learner()(table)
    assert model.node_count() == 3 and (model(table) == table.Y).all()
    monkeypatch.setattr(limits, "MAX_STORED_CELLS", 49_999)
    with pytest.raises(ValueError, match="Too many cells that are not zero: 50,000"):
        C45Learner()(table)


def test_limits_are_refused_before_allocating():
    domain = Domain([ContinuousVariable(f"x{i}") for i in range(2000)], DiscreteVariable("y", ["a", "b"]))
    with pytest.raises(ValueError, match=r"Too many cells \(rows × columns\): 2,000,000,000"):
        C45Learner()(Table.from_numpy(domain, np.eye(2, 2000), np.arange(2))).predict(
            np.broadcast_to(0.0, (10**6, 2000))
        )
    with pytest.raises(ValueError, match="Too many classes in 'class': 10,001. The limit is 10,000"):
        C45Learner()(table_of([0], [0], n_classes=10_001))
    with pytest.raises(ValueError, match="Too many categories of 'a0' hold more than one class"):
        C45Learner(splits="subsets")(table_of(np.arange(1200) // 2, np.arange(1200) % 2, [600]))
    with pytest.raises(ValueError, match="add up to more than the limit"):
        C45Learner()(table_of([0, 1], [0, 1], weights=[1e308, 1e308]))


def test_an_array_of_the_wrong_width_is_refused():
    with pytest.raises(ValueError, match=r"rows of 4 values, but the array has the shape \(2, 3\)"):
        C45Learner()(Table("iris"))(np.zeros((2, 3)))


def test_thresholds_are_printed_exactly_and_in_the_columns_format():
    day = TimeVariable("day")
    for column, pair, text in [
        (ContinuousVariable("x", number_of_decimals=0), [1000000.1, 1000000.2], "x <= 1000000.1"),
        (day, [day.parse("2024-02-29"), day.parse("2024-03-05")], "day <= 2024-02-29"),
    ]:
        domain = Domain([column], DiscreteVariable("y", ["a", "b"]))
        table = Table.from_numpy(domain, np.repeat(pair, 4)[:, None], np.repeat([0.0, 1], 4))
        assert shape_of(C45Learner()(table))[1][1] == text


def test_a_very_deep_tree(whole_learner):
    rows = np.arange(1500)
    table = table_of(rows, rows % 2, weights=np.full(1500, 200))
    model = C45Learner(**whole_learner.params | {"alpha": 1e-5})(table)
    assert model.grown.depth() == 1499
    for each in (model, pickle.loads(pickle.dumps(model)), C45Model.from_json(model.to_json())):
        assert each(table).tolist() == table.Y.tolist()
        assert each(np.array([np.nan]), model.Probs) == pytest.approx([0.5, 0.5])
