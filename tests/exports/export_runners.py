"""Runs exports where they are meant to run, and makes the tables that the tests of exports share."""

import json
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

ODD_NAMES = ["p,1", "<5", "R&D", "it's", 'a"b', "=1+1", "back\\slash\\", "line\nbreak", "größe", "温度"]
ODD_NAMES += ["&lt;", "\\N", "{0}", "%s", "*/ --", '"""', "<b>$x$</b>", "prediction", "id", "a1", "None"]


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def rows_of(data):
    """Each row as a mapping of names to numbers, categories' names and None."""
    columns = {}
    for column, values in zip(data.domain.attributes, data.X.T, strict=True):
        known = (
            np.array([*column.values, None], object)[np.nan_to_num(values).astype(int)]
            if column.is_discrete
            else values
        )
        columns[column.name] = np.where(np.isnan(values), None, known).tolist()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def answers_of(model, data):
    """The model's answers, for a table in its own domain."""
    if model.domain.has_continuous_class:
        return model(data.X).tolist()
    return [model.domain.class_var.values[int(label)] for label in model(data.X)]


def in_sqlite(query, rows, table="cases"):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE {quoted(table)} ({', '.join(map(quoted, rows[0]))})")
        marks = ", ".join("?" * len(rows[0]))
        database.executemany(f"INSERT INTO {quoted(table)} VALUES ({marks})", [list(row.values()) for row in rows])
        return [row[-1] for row in database.execute(query)]


def in_duckdb(query, rows, table="cases"):
    with duckdb.connect(config={"threads": 2, "pandas_analyze_sample": 100_000}) as database:
        database.from_df(pd.DataFrame(rows)).create("staged")
        database.execute(f"ALTER TABLE staged RENAME TO {quoted(table)}")
        return [row[-1] for row in database.execute(query).fetchall()]


def module_of(source):
    module = {}
    exec(compile(source.encode(), "tree.py", "exec"), module)
    return module


def in_python(source, rows):
    return list(map(module_of(source)["predict"], rows))


def assert_exports_agree(model, data, rows=None, duck=True):
    rows, expected, query = rows or rows_of(data), answers_of(model, data), model.to_sql()
    assert in_python(model.to_python(), rows) == expected
    assert in_sqlite(query, rows) == expected
    if duck:
        assert in_duckdb(query, rows) == expected


def knocked_out(data, share, seed=0):
    values = np.where(np.random.default_rng(seed).random(data.X.shape) < share, np.nan, data.X)
    return Table.from_numpy(data.domain, values, data.Y, data.metas)


def one_column(values, labels, column=None):
    domain = Domain([column or ContinuousVariable("x")], DiscreteVariable("y", ["a", "b"]))
    return Table.from_numpy(domain, np.array(values, float).reshape(-1, 1), np.array(labels, float))


def odd_table():
    """Every odd name is a column that the tree needs, a category and a class."""
    size = len(ODD_NAMES)
    columns = [
        DiscreteVariable(name, ODD_NAMES) if at % 2 else ContinuousVariable(name) for at, name in enumerate(ODD_NAMES)
    ]
    values = np.repeat(np.diag(np.arange(1, size + 1) % (size - 1) + 1.0), 4, axis=0)
    return Table.from_numpy(
        Domain(columns, DiscreteVariable("=cl'\"ass", ODD_NAMES)), values, np.repeat(np.arange(size), 4)
    )


def deep_table(rows):
    """Classes that alternate in runs along one number."""
    return one_column(np.arange(rows), np.arange(rows) // 30 % 2)


JUNK = st.sampled_from([None, True, "", "inf", "x", [], {}, [[]], 0.5, 1e308, -1e308, 2**31, 2**70]) | st.integers(
    -2, 14
)


def damaged(data, texts, favoured):
    """One of the JSON models, with one part changed or gone. `data` is that of Hypothesis."""
    document = json.loads(data.draw(st.sampled_from(texts)))
    del document["checksum"]  # It would catch everything, and anyone can compute it anew.
    holder, key = document, data.draw(st.sampled_from([*document, *favoured]))
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 5)):
        holder = holder[key]
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    if data.draw(st.integers(0, 4)):
        holder[key] = data.draw(JUNK)
    else:
        del holder[key]
    return document
