"""Exact Shapley values of a tree's probabilities, path-dependent as in Lundberg et al. (2020).

A column that is left out divides the row by the training shares. So for one leaf and one column, let `out` be the part
of the row that passes that column's tests when it is left out, and `given` the part when it is not. The column's
Shapley value is the sum, over the leaves, of

    probabilities × (given - out) × ∫ ∏ (out + t × (given - out)) dt,

with t from 0 to 1 and the product over the path's other columns. Lundberg's algorithm keeps that polynomial's
coefficients. Here it is kept at Gauss's points instead, which is as exact, and cannot lose digits on a deep path.
"""

from typing import NamedTuple

import numpy as np

from ..cases import as_values
from ..runtime.jit import inlined, kernel
from ..runtime.progress import BUDGET, Progress
from ..sparse import Matrix, dense
from .route import branch_of
from .tracing import share_of
from .tree import Tree


class _Paths(NamedTuple):
    """By node, for the column of the test that leads there."""

    #: The nearest node above that a test of the same column leads to, or the root.
    earlier: np.ndarray
    out: np.ndarray
    given: np.ndarray
    #: At one point t: this column's factor, all the factors down to here, and the leaves below times theirs.
    factors: np.ndarray
    products: np.ndarray
    sums: np.ndarray


def shapley_values(
    tree: Tree, probabilities: np.ndarray, values: Matrix, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The probabilities with every column left out, and [row, column, class] what each column adds."""
    nodes, size = tree.nodes, len(tree.nodes)
    out, given, factors, products = np.ones((4, size))
    paths = _Paths(np.zeros(size, np.int64), out, given, factors, products, np.empty(probabilities.shape))
    n_columns = np.zeros(size, np.int64)
    _link(nodes, paths, n_columns)
    points, weights = np.polynomial.legendre.leggauss(n_columns.max() // 2 + 1)
    found = np.zeros((*values.shape, probabilities.shape[1]))
    step = 4 * BUDGET // (probabilities.size * len(points)) + 1
    for start in range(0, len(values), step):
        rows = slice(start, start + step)
        some = as_values(dense(values[rows]))
        _add_values(tree, probabilities, some, (points + 1) / 2, weights / 2, paths, found[rows])
        progress(min(start + step, len(values)) / len(values))
    is_leaf = nodes["n_children"] == 0
    return nodes["weight"][is_leaf] @ probabilities[is_leaf] / nodes["weight"][0], found


@kernel
def _link(nodes: np.ndarray, paths: _Paths, n_columns: np.ndarray) -> None:
    for index in range(1, len(nodes)):  # A parent stands before its children.
        parent = nodes[index].parent
        earlier = parent
        while earlier and nodes[nodes[earlier].parent].attribute != nodes[parent].attribute:
            earlier = nodes[earlier].parent
        paths.earlier[index], n_columns[index] = earlier, n_columns[parent] + (earlier == 0)
        paths.out[index] = paths.out[earlier] * nodes[index].weight / nodes[parent].weight


@kernel
def _add_values(
    tree: Tree,
    probabilities: np.ndarray,
    values: np.ndarray,
    points: np.ndarray,
    weights: np.ndarray,
    paths: _Paths,
    found: np.ndarray,
) -> None:
    nodes, (earlier, out, given, factors, products, sums) = tree.nodes, paths
    for row in range(len(values)):
        _fill_given(tree, values[row], paths)
        for point in range(len(points)):
            sums[0] = 0
            for index in range(1, len(nodes)):
                factors[index] = out[index] + points[point] * (given[index] - out[index])
                # A factor is 0 only at an empty leaf, which no test follows.
                products[index] = products[nodes[index].parent] * factors[index] / factors[earlier[index]]
                own = 0.0 if nodes[index].n_children else products[index]
                for label in range(sums.shape[1]):
                    sums[index, label] = own * probabilities[index, label]
            for index in range(len(nodes) - 1, 0, -1):
                if factors[index] > 0:
                    # A column's later test takes back what its earlier one has counted for the leaves below.
                    above, parent = earlier[index], nodes[index].parent
                    slope = (given[index] - out[index]) / factors[index] - (given[above] - out[above]) / factors[above]
                    for label in range(sums.shape[1]):
                        found[row, nodes[parent].attribute, label] += weights[point] * slope * sums[index, label]
                        sums[parent, label] += sums[index, label]


@inlined
def _fill_given(tree: Tree, line: np.ndarray, paths: _Paths) -> None:
    for node in tree.nodes:
        branch = branch_of(node, line[node.attribute], tree.branch_maps) if node.n_children else 0
        for child in range(node.first_child, node.first_child + node.n_children):
            paths.given[child] = paths.given[paths.earlier[child]] * share_of(tree.nodes, node, branch, child)
