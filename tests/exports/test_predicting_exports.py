"""SQL and Python give the model's own answers."""

import ast
import math
import pickle
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import duckdb
import numpy as np
import pandas as pd
import pytest
from export_runners import (
    answers_of,
    assert_exports_agree,
    deep_table,
    in_duckdb,
    in_python,
    in_sqlite,
    knocked_out,
    module_of,
    odd_table,
    one_column,
    rows_of,
)
from hypothesis import example, given, settings
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable
from Orange.preprocess import Discretize, Impute, Normalize, SelectBestFeatures
from Orange.preprocess.score import InfoGain
from random_tables import renamed

from orangecontrib.c45 import C45Learner, C45Model
from orangecontrib.c45.exports import python
from orangecontrib.c45.exports.sql import walking as sql
from orangecontrib.c45.exports.sql.values import exact_double

SMALL_SETS = """australian blocks breast cleveland german glass heart hepatitis hungarian hypothyroid ionosphere iris
krvskp labor mushroom musk2 phoneme pima segment sick soybean tictactoe vote""".split()  # noqa: SIM905


@pytest.mark.slow
@pytest.mark.parametrize("name", SMALL_SETS)
def test_shared_sets_with_values_knocked_out(shared, name):
    data = Table(str(shared / "data" / f"{name}.tab.gz"))
    assert_exports_agree(C45Learner()(data), knocked_out(data, 0.05))


@st.composite
def models_and_cases(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    sizes = draw(st.lists(st.sampled_from([0, 0, 2, 3, 6]), min_size=1, max_size=4))
    n_classes, scale = draw(st.integers(2, 4)), draw(st.sampled_from([1, 1e-300, 1 / 3, 1e300]))
    columns = [
        DiscreteVariable(f"x{at}", list("abcdef")[:size]) if size else ContinuousVariable(f"x{at}")
        for at, size in enumerate(sizes)
    ]
    domain = Domain(columns, DiscreteVariable("y", list("pqrs")[:n_classes]))

    def table(n_rows, unknown):
        values = [random.integers(size or 9, size=n_rows) * (1.0 if size else scale) for size in sizes]
        labels = (values[0] / (1 if sizes[0] else scale)).round() + (random.random(n_rows) < 0.3)
        return knocked_out(Table.from_numpy(domain, np.column_stack(values), labels % n_classes), unknown, random)

    training = table(draw(st.sampled_from([12, 40, 120])), draw(st.sampled_from([0, 0.2])))
    if draw(st.booleans()):
        training = Table.from_numpy(domain, training.X, training.Y, W=random.random(len(training)) * 3)
    learner = C45Learner(
        pruning=draw(st.sampled_from(["none", "ebp", "rep", "cost"])),
        grafting=draw(st.sampled_from(["none", "any"])),
        splits=draw(st.sampled_from(["multiway", "subsets", "binary"])),
        laplace=draw(st.booleans()),
        costs=(random.integers(4, size=(n_classes, n_classes)) + 1) * (1 - np.eye(n_classes)),
        min_cases=1,
    )
    return learner(training), table(60, 0.35)


@settings(max_examples=40)
@given(models_and_cases())
def test_pickle_json_sql_and_python_agree_with_the_model(drawn):
    model, cases = drawn
    rows = rows_of(cases)
    for row in rows[::2]:  # An unseen category is unknown too.
        row.update({c.name: "unseen" for c in model.domain.attributes if c.is_discrete and row[c.name] is None})
    assert_exports_agree(model, cases, rows)
    labels, probabilities = model(cases.X, model.ValueProbs)
    exported = [list(each.values()) for each in map(module_of(model.to_python())["predict_proba"], rows)]
    np.testing.assert_allclose(exported, probabilities, atol=1e-12)
    for copy in (pickle.loads(pickle.dumps(model)), C45Model.from_json(model.to_json())):
        assert copy(cases.X).tolist() == labels.tolist()
        np.testing.assert_allclose(copy(cases.X, copy.Probs), probabilities, atol=1e-12)
        assert (copy.to_text(), copy.grown.to_text()) == (model.to_text(), model.grown.to_text())


@pytest.mark.parametrize("splits", ["multiway", "subsets", "binary"])
def test_odd_names(splits):
    data = odd_table()
    model = C45Learner(splits=splits)(data)
    assert model.to_frame().attribute.nunique() >= len(data.domain.attributes) - 1
    assert_exports_agree(model, Table.concatenate([data, knocked_out(data, 0.2)]))


@pytest.mark.slow
def test_sqlite_indexes_lists_of_more_than_32768_rows():
    column = DiscreteVariable("x", [f"v{at}" for at in range(33_000)])
    data = one_column(np.arange(66_000) // 2, np.arange(66_000) // 2 % 2, column)
    model = C45Learner(pruning="none")(data)
    assert model.node_count() == 33_001
    query, cases = model.to_sql(), knocked_out(data[::999], 0.02)
    plan = in_sqlite(f"EXPLAIN QUERY PLAN {query}", [{"x": None}])
    assert not [step for step in plan if step.split()[:2] in (["SCAN", "k"], ["SCAN", "s"], ["SCAN", "v"])]
    assert in_sqlite(query, rows_of(cases)) == answers_of(model, cases)


def test_long_lists_are_written_in_parts(monkeypatch):
    monkeypatch.setattr(sql, "_ROWS_PER_LIST", 7)
    data = Table("heart_disease")
    assert_exports_agree(C45Learner()(data), knocked_out(data, 0.1))


def test_a_deep_tree():
    data = deep_table(36_000)
    assert_exports_agree(C45Learner()(data), knocked_out(data[::199], 0.02))


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.decimals(0, 999, places=6).map(float), min_size=1)
)
@example([395.281644, 8.936248155517363e-305, 5e-324, -1.7976931348623157e308, 0.0, 1e22, 1e23])
def test_both_databases_read_thresholds_exactly(values):
    query = "SELECT " + ", ".join(map(exact_double, values))
    with closing(sqlite3.connect(":memory:")) as database:
        assert list(database.execute(query).fetchone()) == values
    assert list(duckdb.execute(query).fetchone()) == values


@pytest.mark.parametrize("low", [1e-9, 1000000.1, 395.281644, -1e-310, 0.1 + 0.2, 1e308])
def test_neighbouring_floats_part_at_the_threshold(low):
    data = one_column([low] * 4 + [math.nextafter(low, math.inf)] * 4, [0] * 4 + [1] * 4)
    model = C45Learner()(data)
    assert answers_of(model, data) == list("aaaabbbb")
    assert_exports_agree(model, data)


@pytest.fixture(scope="module")
def stump():
    """a up to 1, b above it, and b for an unknown value."""
    return C45Learner()(one_column([1, 1, 5, 5, 5], [0, 0, 1, 1, 1]))


def test_numbers_as_they_come_from_files(stump):
    texts = [{"x": value} for value in ("1", " 0.5 ", "10", "", "?", "NA", "nan", None)]
    floats = [{"x": value} for value in (-math.inf, 1.0, math.inf, math.nan)]
    for rows, expected in ((texts, "aabbbbbb"), (floats, "aabb")):
        assert in_python(stump.to_python(), rows) == list(expected)
        assert in_sqlite(stump.to_sql(), rows) == in_duckdb(stump.to_sql(), rows) == list(expected)
    assert in_python(stump.to_python(), [{"x": pd.NA}, {"x": np.float32(1)}]) == list("ba")
    with pytest.raises(ValueError, match=r"lacks \['x'\].*give it as None"):
        in_python(stump.to_python(), [{"X": 1}])
    with pytest.raises(ValueError, match="'x' must be a number or None, not '1,5'"):
        in_python(stump.to_python(), [{"x": "1,5"}])


@pytest.mark.parametrize("names", [["0", "1"], ["0.0", "1.0"], ["False", "True"]])
@pytest.mark.parametrize("splits", ["multiway", "binary"])
def test_categories_stored_as_numbers_or_truth_values(names, splits):
    column = DiscreteVariable("x", [*names, "other"])
    model = C45Learner(splits=splits)(one_column([0, 0, 1, 1, 2, 2, 2], [0, 0, 1, 1, 1, 1, 1], column))
    for kind in (int, float, bool)[: 3 if "True" in names else 2]:
        rows = [{"x": kind(0)}, {"x": kind(1)}]
        assert in_python(model.to_python(), rows) == ["a", "b"]
        assert in_sqlite(model.to_sql(), rows) == in_duckdb(model.to_sql(), rows) == ["a", "b"]


@pytest.mark.parametrize("text", ["2020-02-29 23:59:59.123456", "1899-12-31 00:00", "2100-03-01 12:30:00.1"])
def test_times_as_seconds_timestamps_and_iso_text(text):
    low = datetime.fromisoformat(text).replace(tzinfo=UTC)
    moments = [low - timedelta(400), low, low + timedelta(microseconds=1), low + timedelta(400)]
    column = TimeVariable("x", have_date=1, have_time=1)
    model = C45Learner()(one_column([each.timestamp() for each in moments], [0, 0, 1, 1], column))
    spellings = [
        datetime.timestamp,
        lambda each: each.isoformat().replace("+00:00", "Z"),
        lambda each: str(each.replace(tzinfo=None)),
        lambda each: each.astimezone(timezone(-timedelta(hours=3.5))).isoformat(),
    ]
    for spell in spellings:
        rows = [{"x": spell(each)} for each in moments] + [{"x": None}]
        assert in_python(model.to_python(), rows) == list("aabba")
        assert in_sqlite(model.to_sql(), rows) == in_duckdb(model.to_sql(), rows) == list("aabba")
    for rows in ([{"x": each} for each in moments], [{"x": each.replace(tzinfo=None)} for each in moments]):
        assert in_python(model.to_python(), rows) == in_duckdb(model.to_sql(), rows) == list("aabb")


@pytest.mark.parametrize(
    ("shown", "low", "values"),
    [
        ({"have_date": 1}, 86400, [datetime(1970, 1, day).date() for day in (2, 3)]),
        ({"have_time": 1}, 3660, [datetime(1970, 1, 1, 1, 1, second).time() for second in (0, 1)]),
    ],
)
def test_dates_alone_and_times_alone(shown, low, values):
    model = C45Learner()(one_column([low, low, low + 1, low + 1], [0, 0, 1, 1], TimeVariable("x", **shown)))
    rows = [{"x": value} for value in values]
    assert in_python(model.to_python(), rows) == in_duckdb(model.to_sql(), rows) == ["a", "b"]
    assert in_sqlite(model.to_sql(), [{"x": str(value)} for value in values]) == ["a", "b"]


@pytest.mark.parametrize("table", ['my "cases"; --', "C45_Nodes", "answers", "source"])
def test_any_table_name_and_kept_columns(stump, table):
    rows = [{"id": 9, "x": 5, "prediction": "old"}, {"id": 3, "x": 1, "prediction": "old"}]
    query = stump.to_sql(table, keep=["id", "x"])
    for run in (in_sqlite, in_duckdb):
        assert run(f"SELECT id || '-' || x || prediction FROM ({query})", rows, table) == ["9-5b", "3-1a"]
        assert run(stump.to_sql(("main", table)), rows, table) == ["b", "a"]


def test_a_column_that_the_table_lacks_is_an_error(stump):
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        in_sqlite(stump.to_sql(), [{"other": 1}])


def test_names_that_differ_only_in_case():
    values = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], 5, axis=0)
    domain = Domain([ContinuousVariable("size"), ContinuousVariable("Size")], DiscreteVariable("y", ["a", "b"]))
    model = C45Learner()(data := Table.from_numpy(domain, values, values.min(axis=1)))
    with pytest.raises(ValueError, match="cannot tell the columns 'size', 'Size' apart"):
        model.to_sql()
    rows = [{"size": first, "size_1": second} for first, second in values.tolist()]
    assert in_sqlite(model.to_sql(columns={"Size": "size_1"}), rows) == list("a" * 15 + "b" * 5)
    assert in_python(model.to_python(), rows_of(data)) == list("a" * 15 + "b" * 5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"table": ""}, "table must be a name"),
        ({"table": ()}, "table must be a name"),
        ({"table": "a\0"}, "SQL cannot hold"),
        ({"keep": "Prediction"}, "cannot be kept"),
        ({"columns": {"z": "x"}}, "not an attribute of the model: 'z'"),
        ({"keep": [f"k{at}" for at in range(1999)]}, "too wide for SQL"),
    ],
)
def test_bad_arguments_are_refused_by_cause(stump, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        stump.to_sql(**arguments)


@pytest.mark.parametrize(("module", "export"), [(sql, "to_sql"), (python, "to_python")])
def test_a_tree_past_the_limit_is_refused(stump, monkeypatch, module, export):
    monkeypatch.setattr(module, "MAX_ENTRIES", 4)
    with pytest.raises(ValueError, match="too large.*: 5. The limit is 4"):
        getattr(stump, export)()


def test_a_category_added_after_training_stays_unknown():
    data = one_column([0, 0, 0, 1, 1], [0, 0, 0, 1, 1], DiscreteVariable("x", ["r", "s"]))
    model = C45Learner(splits="binary")(data)
    data.domain["x"].add_value("new")
    data.domain["y"].add_value("c")
    assert_exports_agree(model, later := one_column([0, 1, 2], [0, 0, 0], data.domain["x"]))
    assert C45Model.from_json(model.to_json())(later.X).tolist() == [0, 1, 0]


def test_the_module_imports_nothing(stump):
    assert not any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(ast.parse(stump.to_python())))


@pytest.mark.parametrize("preprocessor", [Normalize(), Impute(), Discretize()])
@pytest.mark.parametrize("export", ["to_sql", "to_python", "to_json"])
def test_columns_that_the_learner_computes_are_refused(preprocessor, export):
    model = C45Learner(preprocessors=[preprocessor])(Table("iris"))
    for each in (model, pickle.loads(pickle.dumps(model)), model.grown):
        with pytest.raises(ValueError, match="the learner's preprocessors compute: .*'petal width'"):
            getattr(each, export)()


def test_a_preprocessor_that_only_selects_columns_is_no_obstacle():
    data = Table("iris")
    model = C45Learner(preprocessors=[SelectBestFeatures(InfoGain(), k=1)])(data)
    assert_exports_agree(model, data.transform(model.domain), rows_of(data))


@pytest.mark.parametrize("preprocessor", [Normalize(), Discretize()])
def test_columns_computed_before_training_are_read_as_prepared_and_named(preprocessor):
    prepared = renamed(preprocessor(Table("iris")))
    model = C45Learner()(prepared)
    with pytest.warns(UserWarning, match="computed before training: .*'new petal width'"):
        assert_exports_agree(model, prepared)
        assert all("computed before training" in export for export in (model.to_sql(), model.to_python()))
