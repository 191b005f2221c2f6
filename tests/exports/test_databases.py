"""Queries in each dialect, on real databases."""

import numpy as np
import pytest
from exports.databases import DIALECTS, EMBEDDED, SERVERS
from exports.export_runners import answers_of, deep_table, knocked_out, odd_table, one_column, rows_of
from Orange.data import DiscreteVariable, Table, TimeVariable
from random_tables import numeric_table, random_table

from orangecontrib.c45 import C45Learner, C45Model, C45RulesLearner, CompactTreeLearner

pytestmark = pytest.mark.filterwarnings("ignore:The tree is a single", "ignore:The list has only")
SMALL_SETS = [
    *("australian", "blocks", "breast", "cleveland", "german", "glass", "heart", "hepatitis", "hungarian"),
    *("hypothyroid", "ionosphere", "iris", "krvskp", "labor", "mushroom", "phoneme", "pima", "segment", "sick"),
    *("soybean", "tictactoe", "vote"),
]


@pytest.fixture(params=[EMBEDDED, SERVERS[:2], SERVERS[2:]], ids=["embedded", "servers", "mysql"])
def databases(request, opened):
    return list(map(opened, request.param))


_MODELS = {}


def three_models(name, data):
    if name not in _MODELS:
        learners = C45Learner(), CompactTreeLearner(24, smoothing=None), C45RulesLearner(smoothing=None)
        _MODELS[name] = [learner(data) for learner in learners]
    return _MODELS[name]


def predictions(database, model, **how):
    """PostgreSQL gives a number as a Decimal."""
    return list(map(float if model.domain.has_continuous_class else str, database.predictions(model, **how)))


def assert_agree(databases, models, data):
    types = {each.name: "TEXT" if each.is_discrete else "DOUBLE PRECISION" for each in data.domain.attributes}
    for database in databases:
        database.load(types, [row.values() for row in rows_of(data)])
        for model in models:
            expected = np.array(answers_of(model, data), object)
            judged = ~np.isnan(data.X).any(axis=1) if isinstance(model, C45Model) else np.ones(len(data), bool)
            plain = np.array(predictions(database, model, plain=True), object)
            assert plain[judged].tolist() == expected[judged].tolist(), (database.dialect, model)
            if database.dialect in SERVERS:  # The others' exact queries have tests of their own.
                assert predictions(database, model) == expected.tolist(), (database.dialect, model)


def with_holes(data):
    """The rows as they are, and some again with values knocked out."""
    return Table.concatenate([data, knocked_out(data, 0.15)[:300]])


@pytest.mark.slow
@pytest.mark.parametrize("name", SMALL_SETS)
def test_the_small_shared_sets(shared, opened, name):
    databases, data = list(map(opened, DIALECTS)), Table(str(shared / "data" / f"{name}.tab.gz"))
    assert_agree(databases, three_models(name, data), with_holes(data))


@pytest.mark.filterwarnings("ignore:MySQL cannot write")
def test_odd_names(databases):
    data = odd_table()
    assert_agree(databases, three_models("odd", data[np.repeat(np.arange(len(data)), 40)]), with_holes(data))


@pytest.mark.parametrize("splits", ["multiway", "subsets", "binary"])
def test_each_kind_of_test_with_costs_and_long_decimals(databases, splits):
    data = random_table(4, rows=300)
    models = [C45Learner(splits=splits, pruning="none"), C45Learner("cost", splits=splits, costs={"c1": {"c0": 4}})]
    assert_agree(databases, [learner(data) for learner in models], with_holes(data))


def test_a_tree_for_a_number(databases):
    model = CompactTreeLearner(12)(data := numeric_table(2))
    assert model.leaf_count() > 4
    assert_agree(databases, [model, model.with_leaves(1)], with_holes(data))


def test_a_plain_query_takes_the_heaviest_branch_and_says_so(databases):
    column = DiscreteVariable("x", ["p", "q", "r"])
    model = C45Learner()(one_column([0] * 4 + [1] * 5 + [2] * 4, [0] * 4 + [1] * 5 + [0] * 4, column))
    for database in databases:
        database.load({"x": "TEXT"}, [[None], ["new"], ["p"]])
        assert database.predictions(model, plain=True) == ["b", "b", "a"]
        assert database.predictions(model) == ["a", "a", "a"]
    assert "takes the branch with the most training cases" in model.to_sql(plain=True)


def test_a_very_deep_tree_stays_within_what_parsers_take(databases):
    data = deep_table(6_000)
    model = C45Learner()(data)
    for database in databases:
        database.load({"x": "DOUBLE PRECISION"}, data.X.tolist())
        assert model.depth() > 100 and database.predictions(model, plain=True) == answers_of(model, data)
    with pytest.raises(ValueError, match="too deep to divide rows in this dialect"):
        model.to_sql(dialect="postgres")


def test_letter_case_accents_and_end_spaces_tell_categories_apart(databases):
    data = one_column(np.arange(24) % 4, np.arange(24) % 4 == 0, DiscreteVariable("x", ["e", "E", "é", "e "]))
    assert_agree(databases, [C45Learner()(data), C45RulesLearner()(data)], data)


@pytest.mark.parametrize(
    ("categories", "kind", "stored"), [(["no", "yes"], "BOOLEAN", [False, True]), (["2", "4.50"], "FLOAT", [2.0, 4.5])]
)
def test_categories_stored_as_truth_values_or_numbers(databases, categories, kind, stored):
    data = one_column([0, 1, np.nan] * 5, [1, 0, 1, 1, 0, 1] * 2 + [1, 0, 1], DiscreteVariable("x", categories))
    for database in databases:
        database.load({"x": kind}, [[each] for each in stored])
        for learner in (C45Learner(), C45RulesLearner()):
            assert database.predictions(learner(data), plain=True) == ["b", "a"]


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("TIMESTAMP", ["2024-02-29 12:00:01", "2024-02-29 12:00:02"]),
        ("DATE", ["1961-12-31", "1962-01-01"]),
        ("TIME", ["08:00:00", "08:00:01"]),
    ],
)
def test_dates_and_times(databases, kind, texts):
    column = TimeVariable("x")
    data = one_column([column.parse(text) for text in texts] * 4, [0, 1] * 4, column)
    for database in databases:
        database.load({"x": kind}, [[text] for text in texts])
        for learner in (C45Learner(), C45RulesLearner()):
            assert database.predictions(learner(data), plain=True) == ["a", "b"], database.dialect


def test_a_column_that_the_table_lacks_is_an_error(databases):
    model = C45Learner()(one_column([0, 1] * 4, [0, 1] * 4))
    for database in databases:
        database.load({"other": "INTEGER"}, [[1]])
        with pytest.raises(Exception, match="(?i)column"):
            database.predictions(model, plain=True)


def test_without_a_dialect_a_plain_query_serves_sqlite_and_duckdb(opened):
    data = random_table(0, unknown=0)
    model = C45Learner()(data)
    assert_agree(embedded := list(map(opened, EMBEDDED)), [model], data)
    assert all(each.predictions(model, plain=True, dialect=None) == answers_of(model, data) for each in embedded)
    with pytest.raises(ValueError, match="dialect must be .*'postgres'"):
        model.to_sql(dialect="oracle")
