"""Contributions against their definition, and the paths of rows against a naive walk."""

import itertools
import math

import numpy as np
import pytest
from random_tables import random_table, table_of

from orangecontrib.c45 import C45Learner, CompactTreeLearner
from orangecontrib.c45.core.trees import tracing


def takes(condition, value):
    if condition.threshold is not None:
        return (value > condition.threshold) == (condition.operator == ">")
    return (value in condition.values) != (condition.operator in ("!=", "not in"))


def parts(model, row, given):
    """The part of the row at each node, when only the given columns are looked at."""
    found = {}
    for node in model.named_tree.nodes:
        if not node.parent:
            share = 1
        elif (column := node.condition.column) not in given:
            share = node.weight / node.parent.weight
        else:
            share = node.share if np.isnan(row[column]) else takes(node.condition, row[column])
        found[node] = share * found.get(node.parent, 1)
    return found


def expected(model, row, given):
    leaves = ((node, part) for node, part in parts(model, row, given).items() if not node.children)
    return sum(part * model.named_tree.probabilities(node) for node, part in leaves)


def by_definition(model, row):
    n = len(row)
    worth = {frozenset(s): expected(model, row, s) for k in range(n + 1) for s in itertools.combinations(range(n), k)}
    return [
        sum((worth[s | {column}] - worth[s]) / (n * math.comb(n - 1, len(s))) for s in worth if column not in s)
        for column in range(n)
    ]


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(C45Learner(pruning="none", min_cases=1), marks=pytest.mark.quick),
        C45Learner(splits="binary", laplace=True),
        C45Learner(splits="subsets", smoothing=5, class_weight="balanced"),
        CompactTreeLearner(14, smoothing=2),
    ],
    ids=["multiway", "binary", "subsets", "compact"],
)
def model(request):
    return request.param(random_table(1, rows=90))


ASKED = random_table(13, rows=40, unknown=0.15).X


def test_contributions_are_shapley_values_and_sum_to_the_probabilities(model):
    base, values = model.contributions(ASKED)
    np.testing.assert_allclose(base, expected(model, ASKED[0], ()), atol=1e-12)
    np.testing.assert_allclose(base + values.sum(axis=1), model(ASKED, model.Probs), atol=1e-12)
    np.testing.assert_allclose(values[:8], [by_definition(model, row) for row in ASKED[:8]], atol=1e-12)
    assert np.abs(values).max() > 0.1


def test_paths_and_leaves_are_those_of_a_naive_walk(model, monkeypatch):
    monkeypatch.setattr(tracing, "_VISITS_AT_ONCE", 50)
    walks = [parts(model, row, range(len(row))) for row in ASKED]
    assert model.decision_path(ASKED).toarray().tolist() == [[part > 0 for part in walk.values()] for walk in walks]
    heaviest = [max(walk, key=lambda node: round(walk[node], 12) * (not node.children)) for walk in walks]
    assert model.apply(ASKED).tolist() == [node.number for node in heaviest]


def test_a_path_of_two_hundred_columns_loses_no_digits():
    table = table_of(np.eye(201)[:, :200], np.arange(201) < 200, [2] * 200, weights=[4] * 200 + [2_000])
    model = C45Learner(pruning="none")(table)
    base, values = model.contributions(table[-6:])
    assert model.depth() == 200
    np.testing.assert_allclose(base + values.sum(axis=1), model(table[-6:], model.Probs), atol=1e-12)
