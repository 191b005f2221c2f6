"""The inputs of limits.py. Each case builds its input, just below a limit or past it, and returns the call to make."""

import json
import math
import sqlite3
from functools import partial

import numpy as np
import scipy.sparse
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from orangecontrib.c45 import C45Learner, C45Model, C45RulesLearner, CompactTreeLearner, synthetic
from orangecontrib.c45.common import limits
from orangecontrib.c45.exports import dot, python, rules, text
from orangecontrib.c45.exports.sql import walking as sql
from orangecontrib.c45.stored import json_format

CASES = {}
#: The whole of KDD Cup 99, the largest set in Ruggieri's paper.
KDD_ROWS, KDD_COLUMNS = 4_898_431, 41


def case(function):
    CASES[function.__name__] = function
    return function


def compile_core():
    data = Table("heart_disease")
    for learner in (C45Learner, CompactTreeLearner, C45RulesLearner):
        learner()(data)(data)


def table_of(x, y, n_values=0, n_classes=2, weights=None, name="x"):
    x = x.reshape(len(y), -1)
    column = partial(DiscreteVariable, values=list(map(str, range(n_values)))) if n_values else ContinuousVariable
    target = DiscreteVariable("y", list(map(str, range(n_classes))))
    return Table.from_numpy(Domain([column(f"{name}{at}") for at in range(x.shape[1])], target), x, y, W=weights)


def _fit(data, **options):
    return lambda: C45Learner(n_jobs=2, **options)(data)(data[:10])


def _numbers(n_rows, n_columns, is_past, n_distinct=None):
    """Zeros are as good for a refusal, and cost nothing."""
    if is_past:
        return _fit(table_of(np.zeros((n_rows, n_columns)), np.zeros(n_rows)))
    x = np.random.default_rng(0).random((n_rows, n_columns))
    if n_distinct:
        np.floor(np.multiply(x, n_distinct, out=x), out=x)
    return _fit(table_of(x, (x[:, 0] > x[:, 0].mean()).astype(float)))


def _categories(n_values, n_classes=2, **more):
    """Gives a test with a leaf for each category."""
    x = np.arange(2 * n_values) // 2
    return table_of(x, x % n_classes, n_values, n_classes, **more)


def _wide_model(*sizes, **more):
    return C45Learner("none")(_categories(*sizes, **more))


def _chain(depth, n_columns=1):
    """A tree with one test on each level. It is written out, since growing it takes quadratic time."""
    stored = json.loads(C45Learner("none")(table_of(np.zeros((1, n_columns)), np.zeros(1))).to_json())
    size = 2 * depth + 1
    number = np.arange(size)
    is_test = (number % 2 == 0) & (number < size - 1)
    weights = np.where(number % 2, 1, depth + 1 - number // 2)
    columns = {
        "kind": is_test * 1,
        "attribute": np.where(is_test, number // 2 % n_columns, -1),
        "threshold": number * is_test,
        "n_children": is_test * 2,
        "n_values": number * 0,
        "label": number * 0,
        "origin": number,
        "counts": np.column_stack([weights, weights * 0]),
    }
    stored["grown"] |= {name: column.tolist() for name, column in columns.items()}
    del stored["checksum"]
    return C45Model.from_json(json.dumps(stored))


def _run_sql(model):
    query, database = model.to_sql(), sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE cases AS SELECT {', '.join(f'1 AS {x.name}' for x in model.domain.attributes)}")
    database.execute(query).fetchall()


@case
def rows(is_past):
    return _numbers(limits.MAX_ROWS + is_past, 1, is_past)


@case
def cells(is_past):
    return _numbers(limits.MAX_CELLS // 500 + is_past, 500, is_past, n_distinct=1000)


@case
def distinct_cells(is_past):
    return _numbers(limits.MAX_RANKED_CELLS * 3 // 4 // 500 + is_past, 500, is_past=False)


@case
def kdd_shape(is_past):
    return _numbers(KDD_ROWS, KDD_COLUMNS + is_past, is_past, n_distinct=1000)


def words_of(n_rows, n_columns, a_row):
    """Each row stores a cell in each of so many stretches of the columns."""
    random, stretch = np.random.default_rng(0), n_columns // a_row
    columns = random.integers(stretch, size=(n_rows, a_row), dtype=np.int32) + stretch * np.arange(
        a_row, dtype=np.int32
    )
    columns[::2, 0] = 0
    cells = random.random(columns.size) + 1, columns.ravel(), np.arange(n_rows + 1) * a_row
    return table_of(scipy.sparse.csr_matrix(cells, (n_rows, n_columns)), 1.0 * (columns[:, 0] > 0))


@case
def stored_cells(is_past):
    return _fit(words_of(limits.MAX_STORED_CELLS // 50 + is_past, 50_000, 50))


@case
def sparse_columns(is_past):
    return _fit(words_of(1000, limits.MAX_SPARSE_COLUMNS + is_past, 50))


@case
def rows_by_classes(is_past):
    model, n_rows = _wide_model(2, 1000), limits.MAX_CELLS // 1000 + is_past
    x = np.where(np.arange(n_rows) % 2, 0, np.nan)  # A row that is divided takes more memory.
    return partial(model, Table.from_numpy(model.domain, x.reshape(-1, 1), np.zeros(n_rows)), model.ValueProbs)


@case
def nodes_by_classes(is_past):
    x = np.arange(8 * (limits.MAX_COUNTS // limits.MAX_CLASSES // 2 + is_past)) // 8
    # Reduced-error pruning also counts the classes of its own cases.
    data = table_of(x, x, n_classes=limits.MAX_CLASSES)
    return _fit(data, pruning="rep", pruning_data=Table.from_numpy(data.domain, data.X, data.Y))


@case
def categories_by_classes(is_past):
    return _fit(_categories(limits.MAX_COUNTS // 100 + (1 if is_past else -1), 100))


@case
def classes(is_past):
    return _fit(_categories(100, limits.MAX_CLASSES + is_past))


@case
def categories(is_past):
    return _fit(_categories(limits.MAX_CATEGORIES + is_past))


@case
def subsets(is_past):
    n_values = limits.MAX_SUBSET_CATEGORIES + is_past
    x, step = np.divmod(np.arange(8 * n_values), 8)
    return _fit(table_of(x, (x + step % 2) % 4, n_values, 4), splits="subsets")


@case
def weight(is_past):
    return _fit(_categories(2, weights=np.full(4, limits.MAX_TOTAL_WEIGHT / 4 + is_past)))


@case
def quest_cells(is_past):
    return partial(synthetic.quest, synthetic.MAX_CELLS // 10 + is_past)


@case
def structureless_rows(is_past):
    return partial(synthetic.structureless, synthetic.MAX_ROWS + is_past, synthetic.MAX_CELLS // synthetic.MAX_ROWS - 1)


@case
def structureless_attributes(is_past):
    n_rows = synthetic.MAX_CELLS // (synthetic.MAX_ATTRIBUTES + 1)
    return partial(synthetic.structureless, n_rows, synthetic.MAX_ATTRIBUTES + is_past)


@case
def text_depth(is_past):
    return _chain(math.isqrt(text.MAX_INDENTS) - 1 + 2 * is_past).to_text


@case
def rules_length(is_past):
    return _wide_model(rules.MAX_CHARACTERS // 10_000 + 100 * is_past, name="x" * 9990).to_rules


@case
def dot_nodes(is_past):
    return _wide_model(dot.MAX_NODES - 1 + is_past).to_dot


@case
def dot_depth(is_past):
    return _chain(dot.MAX_DEPTH + is_past).to_dot


@case
def sql_entries(is_past):
    return partial(_run_sql, _wide_model((sql.MAX_ENTRIES - 1) // 2 + is_past))


@case
def sql_columns(is_past):
    return partial(_run_sql, _chain(sql.MAX_COLUMNS + is_past, sql.MAX_COLUMNS + is_past))


@case
def python_entries(is_past):
    model = _wide_model((python.MAX_ENTRIES - 1) // 2 + is_past)
    return lambda: exec(model.to_python(), {})


@case
def json_weights(is_past):
    model = _wide_model(json_format.MAX_CLASS_WEIGHTS // 5000 - 1 + is_past, 5000)
    return lambda: C45Model.from_json(model.to_json())
