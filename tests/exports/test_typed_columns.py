"""Every learner's exact and plain query gives the model's answer, or fails, on each type of column in each database."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from exports.databases import DIALECTS, EMBEDDED, ERRORS, SERVERS
from exports.export_runners import answers_of, one_column
from Orange.data import ContinuousVariable, DiscreteVariable, TimeVariable

from orangecontrib.c45 import C45Learner, C45RulesLearner, CompactTreeLearner, ScorecardLearner

MYSQLS, ALL = ["mariadb", "mysql"], DIALECTS
NUMBER, DURATION = ContinuousVariable("x"), ContinuousVariable("span")
DURATION.attributes["duration"] = True
CLOCK, MOMENT = TimeVariable("clock", have_time=1), TimeVariable("moment", have_date=1, have_time=1)


def cases(*rows):
    """Each row starts with the databases that it is for."""
    return [(dialect, *rest) for dialects, *rest in rows for dialect in dialects]


@cache
def models_of(column, names, low, high):
    """`low` is a and `high` is b. Each is also the answer for an unknown value, so that no value passes as one."""
    column, models = column or DiscreteVariable("x", names), []
    for sizes in ([12, 8], [8, 12]):
        data = one_column(np.repeat([low, high], sizes), np.repeat([0, 1], sizes), column)
        for learner in (
            C45Learner(),
            C45Learner(splits="binary"),
            CompactTreeLearner(2),
            C45RulesLearner(),
            ScorecardLearner(1),
        ):
            models.append(model := learner(data))
            assert answers_of(model, one_column([low, high], [0, 1], column)) == ["a", "b"]
    return models


def of_categories(names):
    return models_of(None, tuple(names), 0, 1)


def of_numbers(column, low, high):
    return models_of(column, (), low, high)


def queries(database, models, kind, values, forms=(False, True)):
    """Stores the values, which are SQL, and gives each model with each of its queries."""
    database.create({"x": "TIME" if database.dialect == "duckdb" and kind.startswith("TIME(") else kind})
    database.run(*(f"INSERT INTO cases VALUES ({number}, {value})" for number, value in enumerate(values)))
    for model in models:
        how = {"keep": "row number", "columns": {model.domain[0].name: "x"}}
        for plain in forms:
            yield model, model.to_sql(plain=plain, dialect=database.dialect, **how)
        if database.dialect in EMBEDDED and True in forms and not model.domain[0].is_time:
            yield model, model.to_sql(plain=True, **how)


def assert_right(database, models, kind, values, forms=(False, True)):
    """The values stand for the models' low and high one, and any further ones for unknown."""
    for model, query in queries(database, models, kind, [*values, "NULL"], forms):
        (unknown,) = answers_of(model, one_column([np.nan], [0], model.domain[0]))
        assert [answer for *_, answer in database.rows(query)] == ["a", "b", *[unknown] * (len(values) - 1)], query


def assert_fails(database, models, kind, value, need, forms=(False, True)):
    for _, query in queries(database, models, kind, [value], forms):
        with pytest.raises(ERRORS, match="integer overflow" if database.dialect == "sqlite" else need):
            database.rows(query)


@pytest.mark.parametrize(
    ("dialect", "names", "kind", "values"),
    cases(
        (ALL, ["1.5", "2"], "DECIMAL(5, 2)", ["1.5", "2", "20"]),
        (ALL, ["10", "0"], "DECIMAL(5, 2)", ["10", "0", "1"]),
        (ALL, ["0.50", "-0.25"], "DECIMAL(3, 3)", ["0.5", "-0.25", "0"]),
        (ALL, ["1.0", "2.0"], "INTEGER", ["1", "2", "10"]),
        (ALL, ["2", "3", "1.5"], "INTEGER", ["2", "3"]),
        (ALL, ["1", "007", "5more"], "INTEGER", ["1", "7", "5"]),
        (ALL, ["1e20", "0.00001"], "DOUBLE PRECISION", ["1e20", "1e-5"]),
        (ALL, ["1.5e-20", "1000000000000000"], "DOUBLE PRECISION", ["1.5e-20", "1e15"]),
        (ALL, ["1.1", "1234567"], "FLOAT4", ["1.1", "1234567"]),
        (ALL, ["1.100000023841858", "1000000"], "FLOAT4", ["1.100000023841858", "1000000"]),
        (ALL, ["yes", "no"], "BOOLEAN", ["TRUE", "FALSE"]),
        (ALL, ["False", "True"], "BOOLEAN", ["FALSE", "TRUE"]),
        (ALL, ["1.0", "0.0"], "BOOLEAN", ["TRUE", "FALSE"]),
        (ALL, ["Y", "N"], "INTEGER", ["1", "0", "2"]),
        (SERVERS, ["yes", "no"], "BIT(1)", ["B'1'", "B'0'"]),
        (SERVERS, ["0", "1"], "BIT(1)", ["B'0'", "B'1'"]),
        (MYSQLS, ["49", "1"], "BIT(8)", ["49", "1"]),
        (MYSQLS, ["7", "10"], "INT(4) ZEROFILL", ["7", "10"]),
        (MYSQLS, ["2020", "2021"], "YEAR", ["2020", "2021"]),
        (MYSQLS, ["5", "1"], "ENUM('5', '1', '2')", ["'5'", "'1'", "'2'"]),
        (MYSQLS, ["é", "e"], "VARCHAR(5) CHARACTER SET latin1", ["'é'", "'e'", "'E'"]),
        (MYSQLS, ["p", "q"], "VARCHAR(5) CHARACTER SET utf16", ["'p'", "'q'"]),
        (MYSQLS, ["p", "1.50"], "VARBINARY(5)", ["'p'", "'1.50'"]),
        (["duckdb", *MYSQLS], ["p", "q", "r"], "ENUM('q', 'p', 'new')", ["'p'", "'q'", "'new'"]),
        (EMBEDDED, ["red", "Red"], "TEXT COLLATE NOCASE", ["'red'", "'Red'", "'RED'"]),
        (ALL, ["p", "q"], "CHAR(5)", ["'p'", "'q'", "''", "'7'"]),
        (ALL, ["1", "20"], "TEXT", ["'1.0'", "'20'", "'2'"]),
        (ALL, ["1.5", "1.50"], "TEXT", ["'1.5'", "'1.50'"]),
        (ALL, ["8:00", "09:30:00.5"], "TIME(3)", ["'08:00:00'", "'09:30:00.5'", "'10:00:00'"]),
        (ALL, ["2020-01-30", "2020-02-01"], "DATE", ["'2020-01-30'", "'2020-02-01'", "'2020-02-02'"]),
        (ALL, ["2020-01-30T08:00", "2020-02-01"], "TIMESTAMP(3)", ["'2020-01-30 08:00:00'", "'2020-02-01 00:00:00'"]),
    ),
)
def test_categories(opened, dialect, names, kind, values):
    assert_right(opened(dialect), of_categories(names), kind, values)


@pytest.mark.parametrize("dialect", ALL)
def test_a_whole_number_is_not_a_category_that_rounds_to_it(opened, dialect):
    for model, query in queries(opened(dialect), of_categories(["1.5", "3"]), "INTEGER", ["2", "1"]):
        (unknown,) = answers_of(model, one_column([np.nan], [0], model.domain[0]))
        assert [(row[0], row[-1]) for row in opened(dialect).rows(query)] == [(0, unknown), (1, unknown)]


@pytest.mark.parametrize(
    ("made", "kind", "models", "values"),
    [
        ("TYPE own AS ENUM ('q', 'p', 'new')", "own", (None, ("p", "q", "r"), 0, 1), ["'p'", "'q'", "'new'"]),
        ("DOMAIN own AS numeric(5, 2)", "own", (None, ("1.5", "2"), 0, 1), ["1.5", "2"]),
        ("DOMAIN own AS real", "own", (NUMBER, (), 0.6, 0.7), ["0.6", "0.7"]),
        (
            "COLLATION own (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
            "text COLLATE own",
            (None, ("red", "Red"), 0, 1),
            ["'red'", "'Red'"],
        ),
    ],
)
def test_postgresqls_own_types(opened, made, kind, models, values):
    (database := opened("postgres")).run(f"CREATE {made}")
    try:
        assert_right(database, models_of(*models), kind, values)
    finally:
        database.run(f"DROP {made.split()[0]} own CASCADE")


@pytest.mark.parametrize(
    ("dialect", "names", "kind", "value"),
    cases(
        (ALL, ["1.5", "1.50"], "DECIMAL(5, 2)", "1.5"),
        (ALL, ["red", "green"], "INTEGER", "1"),
        (ALL, ["f", "m"], "BOOLEAN", "FALSE"),
        (ALL[1:], ["31/01/2020", "never"], "DATE", "'2020-01-31'"),
        (ALL[1:], ["20200131", "20200201"], "DATE", "'2020-01-31'"),
        (ALL[1:], ["8", "9"], "TIME", "'08:00:00'"),
    ),
)
def test_a_type_that_has_lost_the_names_is_an_error(opened, dialect, names, kind, value):
    assert_fails(opened(dialect), of_categories(names), kind, value, "x must hold text")


@pytest.mark.parametrize(
    ("dialect", "column", "low", "high", "kind", "values"),
    cases(
        (ALL, NUMBER, 0.6, 0.600001, "FLOAT4", ["0.6", "0.600001"]),
        (ALL, NUMBER, -0.7, -0.699999, "FLOAT4", ["-0.7", "-0.699999"]),
        (ALL, NUMBER, 0.123456789, 0.123457, "FLOAT4", ["0.123456789", "0.123457"]),
        (ALL, NUMBER, 0.699999988079071, 0.7000000476837158, "FLOAT4", ["0.699999988079071", "0.7000000476837158"]),
        (ALL, NUMBER, 0.6, 0.6000000000000001, "DOUBLE PRECISION", ["0.6", "6.000000000000001e-1"]),
        (ALL, NUMBER, 0.6, 0.6000000238418579, "DOUBLE PRECISION", ["0.6", "6.000000238418579e-1"]),
        (ALL, NUMBER, 1.1, 1.11, "DECIMAL(5, 2)", ["1.1", "1.11"]),
        (ALL, NUMBER, -1.5, -1, "DECIMAL(5, 2)", ["-1.5", "-1"]),
        (ALL, NUMBER, 1.7e18, 1.8e18, "BIGINT", ["1700000000000000000", "1800000000000000000"]),
        (MYSQLS, NUMBER, 1.1, 1.11, "FLOAT(5, 2)", ["1.1", "1.11"]),
        (MYSQLS, NUMBER, 0, 1, "BIT(1)", ["0", "1"]),
        (["duckdb", "postgres"], NUMBER, 1, 2, "DOUBLE PRECISION", ["'-Infinity'", "'Infinity'", "'NaN'"]),
        (ALL, CLOCK, 28800.25, 28800.251, "TIME(3)", ["'08:00:00.250'", "'08:00:00.251'"]),
        (ALL, CLOCK, 86399.999998, 86399.999999, "TIME(6)", ["'23:59:59.999998'", "'23:59:59.999999'"]),
        (ALL, CLOCK, 0, 60, "TIME", ["'00:00'", "'00:01'"]),
        (ALL[:3], CLOCK, 21600.5, 21601, "TIMETZ", ["'08:00:00.5+02:00'", "'05:00:01-01:00'"]),
        (ALL, MOMENT, 1e9 + 1e-6, 1e9 + 2e-6, "TIMESTAMP(6)", [f"'2001-09-09 01:46:40.00000{n}'" for n in (1, 2)]),
        (ALL[:3], MOMENT, 1e9, 1e9 + 1, "TIMESTAMPTZ", ["'2001-09-09 07:16:40+05:30'", "'2001-09-09T01:46:41Z'"]),
        (ALL, MOMENT, -86400, 0, "DATE", ["'1969-12-31'", "'1970-01-01'"]),
        (["sqlite", *MYSQLS], MOMENT, 1e9, 1e9 + 1, "BIGINT", ["1000000000", "1000000001"]),
        (ALL, DURATION, 3600, 7200, "BIGINT", ["3600", "900000"]),
        (ALL, DURATION, 0.5, 1, "DOUBLE PRECISION", ["0.5", "1e9"]),
        (["postgres"], DURATION, 90000.5, 90001, "INTERVAL", ["'1 day 01:00:00.5'", "'25:00:01'"]),
        (MYSQLS, DURATION, -0.5, -0.499, "TIME(3)", ["'-00:00:00.5'", "'-00:00:00.499'"]),
        (MYSQLS, DURATION, 360000, 360001, "TIME", ["'100:00:00'", "'100:00:01'"]),
    ),
)
def test_numbers_and_times(opened, dialect, column, low, high, kind, values):
    assert_right(opened(dialect), of_numbers(column, low, high), kind, values)


@pytest.mark.parametrize(
    ("dialect", "column", "kind", "value"),
    cases(
        *((ALL, NUMBER, "TEXT", text) for text in ("'1,5'", "'$5'", "'5kg'", "'1.2.3'", "'1-2'")),
        (["sqlite"], NUMBER, "TEXT", "'inf'"),
        (["sqlite"], NUMBER, "BLOB", "X'0100000000000000'"),
        (MYSQLS, NUMBER, "ENUM('5', '1')", "'5'"),
        (ALL, NUMBER, "TIME", "'08:00:00'"),
        (ALL, NUMBER, "DATE", "'2020-01-31'"),
        (ALL, MOMENT, "TEXT", "'31/01/2020'"),
        (ALL, CLOCK, "TEXT", "'8 am'"),
        (["sqlite", "postgres", *MYSQLS], CLOCK, "TEXT", "'08:00 PM'"),
        (["sqlite"], MOMENT, "TEXT", "'2020-01-31 8:30'"),
        (["sqlite", "postgres", *MYSQLS], MOMENT, "TEXT", "'2020-01-31 08:30 CET'"),
        (ALL, MOMENT, "BIGINT", "1600000000000"),
    ),
)
def test_what_is_no_number_is_an_error(opened, dialect, column, kind, value):
    need = "must hold (numbers|seconds)|float8|double precision|DOUBLE|extract|epoch_us"
    assert_fails(opened(dialect), of_numbers(column, 1, 2), kind, value, need)


@pytest.mark.parametrize("dialect", EMBEDDED)
def test_the_exact_query_takes_seconds_and_words_beside_times(opened, dialect):
    values = ["'60.5'", "'00:01:01'", "'NA'", "''"]
    assert_right(opened(dialect), of_numbers(CLOCK, 60.5, 61), "TEXT", values, forms=[False])


@pytest.mark.parametrize("dialect", ["sqlite", *MYSQLS])
def test_an_empty_text_is_not_zero(opened, dialect):
    assert_fails(opened(dialect), of_numbers(NUMBER, 1, 2), "TEXT", "''", "x must hold numbers", forms=[True])


@pytest.mark.filterwarnings("ignore:the 'timedelta' type is not supported")
@pytest.mark.parametrize("seconds", [0.002, 3600])
@pytest.mark.parametrize("dialect", ["sqlite", *SERVERS])
def test_durations_that_pandas_stored_as_nanoseconds_are_an_error(opened, dialect, seconds):
    database, frame = opened(dialect), pd.DataFrame({"span": pd.to_timedelta([seconds, 2 * seconds], unit="s")})
    if dialect == "sqlite":
        frame.to_sql("stored", database.connection, if_exists="replace")
    else:
        frame.to_sql("stored", engine := database.engine(), if_exists="replace")
        engine.dispose()
    for model in of_numbers(DURATION, seconds, 2 * seconds):
        for plain in (False, True):
            with pytest.raises(ERRORS, match="integer overflow|span must hold seconds"):
                database.rows(model.to_sql("stored", plain=plain, dialect=dialect))


@pytest.mark.parametrize("dialect", ALL)
def test_a_tested_column_is_kept_as_it_is_stored(opened, dialect):
    (database := opened(dialect)).load({"x": "INTEGER", "kept1": "INTEGER"}, [[1, 7], [2, 8]])
    for model in of_categories(["1.0", "2.0"]):
        for plain in (False, True):
            query = model.to_sql(keep=["x", "kept1"], plain=plain, dialect=dialect)
            assert database.rows(f"SELECT x, kept1, prediction FROM ({query}) AS q") == [(1, 7, "a"), (2, 8, "b")]


@pytest.mark.parametrize("dialect", SERVERS)
def test_the_answers_can_be_stored(opened, dialect):
    """MySQL turns a query's warnings into errors there."""
    database = opened(dialect)
    for models, kind, values in [
        (of_categories(["1.5", "2"]), "DECIMAL(5, 2)", ["1.5", "2"]),
        (of_categories(["yes", "no"]), "BIT(1)", ["B'1'", "B'0'"]),
        (of_categories(["p", "q"]), "TEXT", ["'p'", "'q'"]),
        (of_numbers(NUMBER, 0.6, 1e30), "FLOAT4", ["0.6", "1e30"]),
        (of_numbers(NUMBER, 0.6, 1), "DECIMAL(30, 2)", ["0.6", "1e18"]),
        (of_numbers(CLOCK, 0, 60), "TIME", ["'00:00'", "'00:01'"]),
        (of_numbers(MOMENT, -86400, 0), "DATE", ["'1969-12-31'", "'1970-01-01'"]),
    ]:
        for _, query in queries(database, models[::3], kind, values):
            database.run("DROP TABLE IF EXISTS scored", f"CREATE TABLE scored AS {query}")
            assert [(row[0], row[-1]) for row in database.rows("SELECT * FROM scored")] == [(0, "a"), (1, "b")]
