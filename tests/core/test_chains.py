"""The shortcuts of predicting end where a walk from test to test does."""

import numpy as np
import pytest

from orangecontrib.c45.core.cases import as_values
from orangecontrib.c45.core.sparse import Sparse
from orangecontrib.c45.core.trees.answers import answers_of
from orangecontrib.c45.core.trees.chains import chains_of
from orangecontrib.c45.core.trees.predict import Predictor
from orangecontrib.c45.core.trees.tree import BINARY, LEAF, NODE, compacted

pytestmark = pytest.mark.quick

N_VALUES = (100, 7)


def tree_of_chains(random, n_tests=60):
    """Tests hang mostly on the last "no" branch. Some repeat a category, and some name a way for unknown values."""
    nodes, leaves, column = np.zeros(2 * n_tests + 1, NODE), [0], 0
    nodes["weight"] = 1
    for first in range(1, len(nodes), 2):
        index = leaves.pop(-1 if random.rand() < 0.8 else random.randint(len(leaves)))
        column = column if random.rand() < 0.8 else 1 - column
        test = BINARY, column, N_VALUES[column], random.randint(N_VALUES[column]), first, 2, random.randint(3)
        nodes[["kind", "attribute", "n_values", "threshold", "first_child", "n_children", "unknown_way"]][index] = test
        leaves += [first, first + 1]
    return compacted(nodes, np.ones((len(nodes), 2)), np.zeros(0), 2, grown=True)


def walked(nodes, row):
    index = 0
    while (node := nodes[index])["kind"] != LEAF:
        value = row[node["attribute"]]
        if 0 <= value < node["n_values"]:
            index = node["first_child"] + (int(value) != node["threshold"])
        elif node["unknown_way"]:
            index = node["first_child"] + node["unknown_way"] - 1
        else:
            return -1
    return index


def as_sparse(X, blanks):
    rows, columns = np.nonzero(blanks != X)
    return Sparse.of(np.bincount(rows, minlength=len(X)), columns, X[rows, columns], blanks)


@pytest.mark.parametrize("seed", range(6))
def test_dense_and_sparse_rows_end_where_a_walk_does(seed):
    random = np.random.RandomState(seed)
    tree = tree_of_chains(random)
    X = 1.0 * random.randint(N_VALUES, size=(300, 2))
    X = np.where(random.rand(*X.shape) < 0.1, random.choice([np.nan, np.inf, -1, 0.5, 7, 100], X.shape), X)
    predictor, expected = Predictor(tree, answers_of(tree)), [walked(tree.nodes, row) for row in X]
    assert (chains_of(tree.nodes).starts >= 0).any()
    for values in (as_values(X), as_sparse(X, np.zeros(2)), as_sparse(X, np.array([5.0, 3.0]))):
        assert predictor.leaves(values).tolist() == expected


def test_a_short_chain_on_many_categories_gets_no_table():
    assert chains_of(tree_of_chains(np.random.RandomState(0), n_tests=1).nodes).starts.tolist() == [-1, -1, -1]
