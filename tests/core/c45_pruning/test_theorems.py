"""Ruggieri's Theorem 4.1 with its examples, and the optimality of reduced-error pruning."""

import itertools

import numpy as np
import pytest
from random_tables import random_table, table_of

from orangecontrib.c45 import C45Learner


def visits(data, **options):
    """V_p, V_g and V_a of a tree that simplifying leaves alone, as the theorem assumes, and the tree."""
    models = [C45Learner(grafting=kind, record=True, **options)(data) for kind in ("none", "largest", "any")]
    assert all(set(model.decisions["action"]) == {"keep"} for model in models)
    return *(model.visits for model in models), models[0].named_tree.nodes


@pytest.mark.parametrize("seed", [1, 2, 4, 5, 6, 7, 8])
def test_theorem_4_1(seed):
    # Heavy cases are never pruned, and these seeds set off no graft.
    table = random_table(seed, rows=60, unknown=0, weighted=False)
    v_p, v_g, v_a, nodes = visits(table_of(table.X, table.Y, [0, 2, 3, 0, 5, 0, 2], np.full(60, 1000)))
    n, k = len(nodes), max(len(node.children) for node in nodes)
    path_length = sum(node.depth for node in nodes)
    assert n > 15
    assert v_p == n
    assert v_a == n + path_length
    assert (k + 1) / k - 1 / (k * n) <= v_g / v_p <= (k - 1) / k + 1 / (k * n) + path_length / n


def chain(weights):
    """Fig. 5's tree, in which each decision node has a leaf for a child."""
    rows = np.arange(len(weights))
    v_p, v_g, _, nodes = visits(table_of(rows, rows % 2, weights=weights))
    assert max(node.depth for node in nodes) == len(weights) - 1
    return v_p, v_g, sum(node.depth for node in nodes)


def test_example_4_reaches_the_lower_bound():
    n, v_g, _ = chain(100 * 3.0 ** np.arange(8, 0, -1))
    assert (n, v_g) == (15, (3 * 15 - 1) / 2)


def test_example_5_reaches_the_upper_bound():
    n, v_g, path_length = chain(np.full(8, 100))
    assert (n, v_g) == (15, (15 + 1) / 2 + path_length)


def prunings(node, rows):
    """(errors, nodes) of every tree that pruning can make of this subtree."""
    as_leaf = (int((rows[:, -1] != node.label).sum()), 1)
    below = []
    for child in node.children:
        condition, column = child.condition, rows[:, child.condition.column]
        if condition.operator == "=":
            below.append(prunings(child, rows[column == condition.values[0]]))
        else:
            below.append(prunings(child, rows[(column <= condition.threshold) == (condition.operator == "<=")]))
    kept = [(sum(e for e, _ in parts), 1 + sum(n for _, n in parts)) for parts in itertools.product(*below)]
    return [as_leaf, *kept] if below else [as_leaf]


@pytest.mark.parametrize("seed", range(25))
def test_rep_gives_the_smallest_subtree_of_least_error(seed):
    growing, pruning = (random_table(each, rows=70, unknown=0, weighted=False) for each in (seed, seed + 60))
    model = C45Learner(pruning="rep", grafting="none", pruning_data=pruning, max_depth=5)(growing)
    candidates = prunings(model.grown.named_tree.nodes[0], np.column_stack([pruning.X, pruning.Y]))
    assert len(candidates) > 2
    assert ((model(pruning) != pruning.Y).sum(), model.node_count()) == min(candidates)
