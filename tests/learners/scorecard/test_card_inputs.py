"""Inputs that break other learners, for the scorecard and its estimators."""

import itertools
import pickle

import numpy as np
import pytest
from Orange.data import Domain, Table
from Orange.preprocess import Continuize
from random_tables import numeric_table, random_table, table_of, with_number
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks
from test_hard_inputs import colours

from orangecontrib.c45 import ScorecardClassifier, ScorecardLearner, ScorecardRegressor, from_json
from orangecontrib.c45.synthetic import quest

pytestmark = pytest.mark.filterwarnings("ignore:The card is empty")


@pytest.fixture(params=[4, "auto"])
def learner(request):
    return ScorecardLearner(request.param)


@pytest.fixture(params=["classes", "number"])
def aimed(request):
    """Gives a table as it is, or with its classes' positions for a number."""
    return (lambda table: table) if request.param == "classes" else lambda table: with_number(table, table.Y)


def assert_same_cards(one, other):
    assert one.frontier["tests"].tolist() == other.frontier["tests"].tolist()
    assert one.to_text() == other.to_text()


@parametrize_with_checks([ScorecardClassifier(), ScorecardRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", [ScorecardClassifier, ScorecardRegressor])
def test_scikit_learns_check_of_column_names(kind):
    check_dataframe_column_names_consistency(kind.__name__, kind(3))


@pytest.mark.parametrize("preprocessors", [None, [Continuize()]])
def test_categories_are_matched_by_name(preprocessors):
    model = ScorecardLearner(preprocessors=preprocessors)(colours(["red", "blue"], ["red"] * 30 + ["blue"] * 10))
    test = colours(["green", "blue", "red"], ["red", "blue", "green"], classes=("cold", "warm"))
    assert [test.domain.class_var.values[int(label)] for label in model(test)] == ["warm", "cold", "warm"]


def test_values_added_after_training_are_unknown(learner):
    table = colours(["red", "blue", "grey"], ["red"] * 30 + ["blue"] * 10)
    model = learner(table)
    expected, query = [*model(np.array([np.nan]), model.Probs), 0], model.to_sql()
    table.domain["colour"].add_value("green")
    table.domain.class_var.add_value("mild")
    for each in (model, pickle.loads(pickle.dumps(model))):
        assert each.to_sql() == from_json(each.to_json()).to_sql() == query
        for value in (2, 3, 99, -1, np.inf):
            assert each(np.array([value], float), model.Probs).tolist() == expected


@pytest.mark.parametrize("pair", [(1e-9, 3e-9), (5e-324, 1e-323), (1, np.nextafter(1, 2)), (-1.7e308, 1.7e308)])
def test_any_two_values_can_be_parted(learner, aimed, pair):
    model = learner(table := aimed(table_of(np.repeat(pair, 20), np.repeat([0, 1], 20))))
    assert model.test_count() == 1 and from_json(model.to_json())(table).round().tolist() == table.Y.tolist()


@pytest.mark.parametrize(("low", "step"), [(0, 1e-200), (-1e100, 2e100), (1e15, 4), (0, 1e-5)])
def test_a_target_of_any_magnitude(learner, low, step):
    x = np.arange(60) % 2
    model = from_json(learner(with_number(table_of(x, x), low + step * x)).to_json())
    np.testing.assert_allclose((model(x[:2, None] * 1.0) - low) / step, [0, 1], atol=0.15)


def test_infinity_is_refused_by_column_in_training_and_ordered_in_predicting(learner):
    table = table_of(np.arange(40), np.arange(40) >= 20).copy()
    assert learner(table)(np.array([[-np.inf], [np.inf]])).tolist() == [0, 1]
    with table.unlocked():
        table.X[3, 0] = np.inf
    with pytest.raises(ValueError, match="'a0' holds an infinite value"):
        learner(table)


@pytest.mark.parametrize("weight", [50, 1e14])
def test_heavy_rows_and_relative_weights_split(learner, aimed, weight):
    for x, each in (([0, 1], weight), ([0, 1] * 20, 1 / weight)):
        table = aimed(table_of(x, x, weights=[each] * len(x)))
        assert from_json(learner(table).to_json())(table).round().tolist() == x


@pytest.mark.parametrize("size", [80, 3000])
def test_unknown_constant_and_id_columns_do_no_harm(aimed, size):
    rows = np.arange(size)
    x = np.column_stack([np.full((size, 2), np.nan), np.ones(size), rows % 2, rows])
    model = ScorecardLearner()(aimed(table_of(x, rows % 2 ^ (rows % 11 == 0), [0, 3, 0, 2, size])))
    assert [each.name for each in model._schema.tested] == ["a3"]


def test_rows_of_unknown_target_are_skipped(learner, aimed):
    table = aimed(random_table(2))
    y = np.where(np.arange(len(table)) % 4, table.Y, np.nan)
    holey = Table.from_numpy(table.domain, table.X, y)
    assert_same_cards(learner(holey), learner(holey[~np.isnan(y)]))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (table_of([1, 2], [np.nan, np.nan], n_classes=2), "no labelled rows"),
        (table_of([1, 2], [0, 1], weights=[0, 0]), "weight of zero"),
        (table_of([1, 2], [0, 1], weights=[1, -1]), "Row 2 of the data has the weight"),
        (table_of([1, 2], [0, 1])[:0], "no rows"),
    ],
)
def test_what_cannot_be_learned_is_refused_by_cause(aimed, table, cause):
    with pytest.raises(ValueError, match=cause):
        ScorecardLearner()(aimed(table) if len(table) else table)


@pytest.mark.parametrize(
    "table",
    [
        table_of(np.arange(40), np.ones(40)),
        table_of([3], [1]),
        table_of([3] * 5, [1, 0, 1, 1, 1]),
        table_of(np.zeros(9), np.arange(9) > 2).transform(Domain([], table_of([3], [1]).domain.class_var)),
    ],
    ids=["one class", "one row", "a class of one", "no features"],
)
def test_an_empty_card(learner, aimed, table):
    model = from_json(learner(table := aimed(table)).to_json())
    assert (model.test_count(), set(model(table).round()), model(table[:0]).shape) == (0, {1}, (0,))


def test_any_layout_of_the_matrix_gives_the_same_card(learner, aimed):
    iris = aimed(Table("iris"))
    strided, expected = np.repeat(iris.X, 2, axis=1)[:, ::2], learner(iris)
    for table in (iris.to_sparse(), *(Table.from_numpy(iris.domain, x, iris.Y) for x in (iris.X.copy("F"), strided))):
        assert_same_cards(model := learner(table), expected)
        assert np.array_equal(model(table), model(iris))


@pytest.mark.parametrize("made", [random_table, numeric_table])
@pytest.mark.parametrize("seed", range(6))
def test_threads_the_order_of_rows_and_copies_change_nothing(made, seed):
    table = made(seed, weighted=False)
    counts = np.random.RandomState(seed).randint(1, 3, len(table))
    copies = table[np.random.RandomState(seed).permutation(np.repeat(np.arange(len(table)), counts))]
    weighted = Table.from_numpy(table.domain, table.X, table.Y, W=counts.astype(float))
    assert_same_cards(ScorecardLearner(n_jobs=1)(weighted), ScorecardLearner(n_jobs=3)(copies))


@pytest.mark.parametrize("threads", [1, 2])
def test_progress_rises_to_one_and_an_exception_cancels(threads):
    shares, table = [], quest(4_000)
    ScorecardLearner(n_jobs=threads)(table, shares.append)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(set(shares)) > 2
    calls = itertools.count()

    def cancel(_):
        if next(calls) >= 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ScorecardLearner(n_jobs=threads)(table, cancel)
    assert next(calls) == 3
