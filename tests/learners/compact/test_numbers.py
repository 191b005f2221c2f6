"""Compact trees for a number: what they find, what they withstand, and what their exports give."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from exports.export_runners import in_duckdb, in_python, in_sqlite, knocked_out, rows_of
from Orange.data import ContinuousVariable, Domain, Table, TimeVariable
from random_tables import numeric_table, table_of, with_number
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from orangecontrib.c45 import (
    C45Learner,
    C45RulesLearner,
    CompactTreeLearner,
    CompactTreeRegressor,
    DataWarning,
    from_json,
)

pytestmark = pytest.mark.filterwarnings("ignore:The tree is a single leaf")
FIXTURES = Path(__file__).parents[2] / "fixtures" / "models"
HOUSING = Table("housing")


@pytest.fixture(scope="module")
def model():
    return CompactTreeLearner()(HOUSING)


def conditions_of(model):
    return [(node.depth, str(node.condition)) for node in model.named_tree.nodes]


def numbers(x, y, n_values=None, target=None):
    return with_number(table_of(x, np.zeros(len(y)), n_values), y, target)


@parametrize_with_checks([CompactTreeRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_estimator_gives_the_learners_tree(model):
    check_dataframe_column_names_consistency("CompactTreeRegressor", CompactTreeRegressor())
    X = pd.DataFrame(HOUSING.X, columns=[each.name for each in HOUSING.domain.attributes])
    estimator = CompactTreeRegressor().fit(X, HOUSING.Y)
    np.testing.assert_array_equal(estimator.predict(X), model(HOUSING))
    np.testing.assert_array_equal(estimator.with_leaves(3).predict(X), model.with_leaves(3)(HOUSING))
    assert in_sqlite(estimator.to_sql(), rows_of(HOUSING)) == pytest.approx(model(HOUSING).tolist(), rel=1e-14)


def test_a_clean_rule_is_found_exactly():
    x = np.random.RandomState(0).uniform(size=(400, 8))
    y = np.where((x[:, 2] > 0.5) ^ (x[:, 5] > 0.5), 7.5, -1)
    model = CompactTreeLearner()(numbers(x, y))
    assert model.leaf_count() == 4
    np.testing.assert_allclose(model(x), y)


@pytest.mark.parametrize("n_prices", [5, 50])
def test_a_lookup_of_many_categories_is_learned(n_prices):
    random = np.random.RandomState(0)
    states, prices = np.arange(500) % 50, random.permutation(50) % n_prices * 100.0
    table = numbers(np.column_stack([states, random.uniform(size=500)]), prices[states], [50, 0])
    model = CompactTreeLearner()(table)
    assert model.leaf_count() == n_prices
    np.testing.assert_allclose(model(table), table.Y, atol=1e-9)


@pytest.mark.slow
def test_noise_gives_one_leaf():
    tables = [numbers(each.rand(300, 10), each.normal(size=300)) for each in map(np.random.RandomState, range(20))]
    assert sum(CompactTreeLearner()(table).leaf_count() == 1 for table in tables) >= 19


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (1e-9, 0), (1e9, 0), (1e200, 0), (1e-200, 0)])
def test_a_shift_or_a_scale_gives_the_same_tests(model, scale, shift):
    other = CompactTreeLearner()(with_number(HOUSING, HOUSING.Y * scale + shift))
    assert conditions_of(other) == conditions_of(model)
    np.testing.assert_allclose((other(HOUSING.X) - shift) / scale, model(HOUSING), rtol=1e-6)
    assert len({other.named_tree.target.answer(leaf.label) for leaf in other.named_tree.leaves}) > 5


@pytest.mark.parametrize("wild", [1e9, -99_999])
def test_one_wild_value_takes_no_leaf(wild):
    y = HOUSING.Y.copy()
    y[100] = wild
    with pytest.warns(DataWarning, match="1 case lies far outside"):
        model = CompactTreeLearner(8)(with_number(HOUSING, y))
    assert min(leaf.weight for leaf in model.named_tree.leaves) > 3
    assert np.mean((model(HOUSING.X) - HOUSING.Y) ** 2) < 0.25 * HOUSING.Y.var()


def test_a_constant_gives_one_leaf():
    model = CompactTreeLearner()(with_number(HOUSING, np.full(len(HOUSING), 0.1)))
    assert model.leaf_count() == 1 and set(model(HOUSING.X)) == {0.1}
    assert from_json(model.to_json())(HOUSING.X)[0] == 0.1 and "0.1" in model.to_text()


def test_an_infinite_target_is_refused_by_name():
    table = with_number(HOUSING[:3], [1, 3, 2], ContinuousVariable("price"))
    with table.unlocked(table.Y):
        table.Y[1] = np.inf  # Orange makes it unknown if it is there from the start.
    with pytest.raises(ValueError, match="(?i)'price'.*infinit|infinit.*'price'"):
        CompactTreeLearner()(table)
    with pytest.raises(ValueError, match="(?i)infinit"):
        CompactTreeRegressor().fit(table.X, table.Y)


@pytest.mark.parametrize("option", [{"costs": [[0, 1], [5, 0]]}, {"class_weight": "balanced"}, {"scoring": "auc"}])
def test_options_for_classes_are_refused(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        CompactTreeLearner(**option)(HOUSING)


@pytest.mark.parametrize("learner", [C45Learner, C45RulesLearner])
def test_the_other_learners_point_to_the_compact_tree(learner):
    with pytest.raises(ValueError, match="Compact Tree"):
        learner()(HOUSING)


def test_weights_count_as_copies_and_unknown_targets_are_skipped():
    table, random = numeric_table(2, weighted=False), np.random.RandomState(0)
    times = random.randint(3, size=len(table))
    weighted = Table.from_numpy(table.domain, table.X, np.where(times, table.Y, np.nan), W=np.maximum(times, 1.0))
    one, other = (CompactTreeLearner(6, smoothing=2)(each) for each in (weighted, table[np.repeat(range(120), times)]))
    assert conditions_of(one) == conditions_of(other)
    np.testing.assert_allclose(one(table), other(table))


def test_groups_keep_a_tree_from_memorising_people():
    random = np.random.RandomState(0)
    people = np.arange(400) // 10
    table = numbers(
        random.rand(40, 3)[people] + random.rand(400, 3) / 1e3, random.randn(40)[people] + random.rand(400) / 9
    )
    domain = Domain(table.domain.attributes, table.domain.class_var, [ContinuousVariable("person")])
    table = Table.from_numpy(domain, table.X, table.Y, people[:, None])
    assert CompactTreeLearner()(table).leaf_count() > 10
    assert CompactTreeLearner(groups="person")(table).leaf_count() == 1


def test_a_sparse_table_gives_the_dense_ones_tree():
    random = np.random.RandomState(0)
    x = scipy.sparse.random(3_000, 400, 0.02, "csr", random_state=random)
    y = 5 * (x[:, 7].toarray()[:, 0] > 0) - 3 * (x[:, 9].toarray()[:, 0] > 0) + random.normal(size=3_000) / 9
    sparse, dense = (CompactTreeRegressor(3).fit(each, y) for each in (x, x.toarray()))
    assert sparse.to_text() == dense.to_text() and sparse.score(x, y) > 0.9


def test_a_date_is_predicted_and_shown_as_a_date():
    x = np.arange(100.0)
    days = np.where(x < 50, 18_262, 18_628) + np.resize([-1, 1], 100)
    model = CompactTreeLearner(2, smoothing=None)(numbers(x, days * 86_400, None, TimeVariable("due", have_date=1)))
    for each in (model, from_json(model.to_json())):
        assert "2020-01-01" in each.to_rules() and "2021-01-01" in each.to_text() and "1 day" in each.to_text()


@pytest.mark.parametrize("seed", range(6))
def test_every_export_gives_the_models_numbers(seed):
    model = CompactTreeLearner(12, smoothing=seed)(numeric_table(seed))
    asked = numeric_table(seed + 12, unknown=0.3)
    rows, expected = rows_of(asked), model(asked.X).tolist()
    assert len(set(expected)) > 3
    assert in_python(model.to_python(), rows) == from_json(model.to_json())(asked.X).tolist() == expected
    for query in (model.to_sql(), model.to_sql(plain=True)):
        assert in_sqlite(query, rows) == pytest.approx(expected, rel=1e-14)
        assert in_duckdb(query, rows) == pytest.approx(expected, rel=1e-14)
    assert set(expected) <= set(model.to_rule_table().get_column("Prediction"))
    for text in (model.to_text(), model.to_rules(), model.to_dot(), model._repr_html_()):
        assert all(model.named_tree.target.answer(value) in text for value in expected)


def test_reasons_and_contributions_tell_the_prediction(model):
    asked = knocked_out(HOUSING[:40], 0.2)
    explained, predicted = model.explain(asked), model(asked)
    np.testing.assert_array_equal(explained["prediction"], predicted)
    assert all(f"MEDV = {value:.1f}" in reason for value, reason in zip(predicted, explained["reason"], strict=True))
    base, values = model.contributions(asked)
    np.testing.assert_allclose(base[0] + values.sum(axis=1)[:, 0], predicted)


@pytest.mark.parametrize(
    "round_trip", [lambda each: pickle.loads(pickle.dumps(each)), lambda each: from_json(each.to_json())]
)
def test_a_model_comes_back_with_its_whole_frontier(model, round_trip):
    back = round_trip(model)
    assert back.frontier.equals(model.frontier) and back.to_text() == model.to_text()
    np.testing.assert_array_equal(back.with_leaves(5)(HOUSING), model.with_leaves(5)(HOUSING))


@pytest.mark.parametrize(("suffix", "load"), [("json", from_json), ("pkcls", pickle.loads)])
def test_files_of_version_3_still_give_their_answers(suffix, load):
    model = load((FIXTURES / f"number-v3.{suffix}").read_bytes())
    expected = json.loads((FIXTURES / "number-v3.expected.json").read_text())
    assert model.to_rules() == expected["rules"]
    np.testing.assert_allclose(model(HOUSING[:50]), expected["predictions"], rtol=1e-12)
