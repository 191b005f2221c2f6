"""What a tree for a number knows of each node's cases: a histogram of their values, their mean and their deviation."""

from typing import NamedTuple

import numpy as np

from ..cases import Sample, copied
from ..sparse import Matrix
from .answers import Answers
from .predict import Predictor
from .splicing import loans_to_empty
from .tree import Tree, immutable_tree

#: The histograms, which are the tree's `counts`, divide the target's range into so many equal bins.
N_BINS = 12


class Range(NamedTuple):
    """Of the training values. Sums are taken over shares of it, so that neither a shift nor a scale costs digits."""

    low: float
    high: float

    @property
    def span(self) -> float:
        return self.high - self.low

    def shares(self, values: np.ndarray) -> np.ndarray:
        return (values - self.low) / (self.span or 1)


class Moments(NamedTuple):
    """By node."""

    means: np.ndarray
    deviations: np.ndarray


def leaves_reached(tree: Tree, values: Matrix) -> np.ndarray:
    """For a tree that divides no case."""
    nothing = np.empty((len(tree.nodes), 0))
    return Predictor(tree, Answers(nothing, nothing, nothing)).leaves(values)


def measured(tree: Tree, sample: Sample, shares: np.ndarray, bounds: Range) -> tuple[Tree, Moments]:
    """The tree with the histograms of the cases, whose values are those `shares` of the range."""
    leaves, size, weights = leaves_reached(tree, sample.values)[sample.rows], len(tree.nodes), sample.weights
    bins = np.minimum(shares * N_BINS, N_BINS - 1).astype(np.intp)
    counts = np.bincount(leaves * N_BINS + bins, weights, size * N_BINS).reshape(size, N_BINS)
    totals = counts.sum(axis=1)
    means = np.bincount(leaves, weights * shares, size) / np.where(totals > 0, totals, 1)
    squares = np.bincount(leaves, weights * (shares - means[leaves]) ** 2, size)
    for test in np.flatnonzero(tree.nodes["n_children"])[::-1].tolist():
        children = slice(first := tree.nodes["first_child"][test], first + 2)
        counts[test], totals[test] = counts[children].sum(axis=0), totals[children].sum()
        means[test] = totals[children] @ means[children] / (totals[test] or 1)
        squares[test] = squares[children].sum() + totals[children] @ (means[children] - means[test]) ** 2
    for empty, parent, share in loans_to_empty(tree.nodes["parent"], totals):
        counts[empty], totals[empty], squares[empty] = (share * each[parent] for each in (counts, totals, squares))
        means[empty] = means[parent]
    nodes = copied(tree.nodes)
    nodes["weight"] = counts.cumsum(axis=1)[:, -1]  # in the order of a stored tree, so to the same last bit
    moments = Moments(bounds.low + bounds.span * means, bounds.span * np.sqrt(squares / totals))
    return immutable_tree(nodes, counts, tree.branch_maps), moments


def shrunk(nodes: np.ndarray, means: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    """[node, strength]. As for probabilities, a step down counts the less, the fewer cases it was chosen on."""
    values = np.full((len(nodes), len(strengths)), means[0])
    for depth in range(1, nodes["depth"].max() + 1):
        level = np.flatnonzero(nodes["depth"] == depth)
        parents = nodes["parent"][level]
        weights = nodes["weight"][parents, None]
        values[level] = values[parents] + (means[level] - means[parents])[:, None] * (weights / (weights + strengths))
    return values


def values_of(tree: Tree, means: np.ndarray, smoothing: float | None) -> Answers:
    """A node's label is the number that it predicts, which is also its one output."""
    values = shrunk(tree.nodes, means, np.array([smoothing])) if smoothing else means[:, None]
    return Answers(values[:, 0], values, values)
