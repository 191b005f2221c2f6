"""From an outline and the data to a tree with its counts and labels."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from Orange.data import Domain

from ...core.cases import Sample, copied
from ...core.trees.answers import answers_of
from ...core.trees.moments import Moments, Range, leaves_reached, measured
from ...core.trees.tree import Tree, immutable_tree
from ...data.class_weights import Stakes
from ...data.empty_classes import narrowed
from ...nodes.outlines import Outline, Test, counted, tree_of
from ...nodes.trees import NamedTree
from ..compact.fit import CompactFit, leaves_of
from ..compact.options import CompactOptions
from ..searches.numbers import predicted_range


def end_of(outline: Outline, place: int) -> int:
    """The place that follows the subtree."""
    lacking = 1
    while lacking:
        lacking, place = lacking + (1 if outline[place] else -1), place + 1
    return place


def spliced(outline: Outline, place: int, subtree: Outline) -> Outline:
    return outline[:place] + subtree + outline[end_of(outline, place) :]


def error_of(named: NamedTree, sample: Sample) -> float:
    """The share of errors, or a number's RMSE."""
    labels = named.predict(sample.values)[0][sample.rows]
    if sample.targets is None:
        return float(np.average(labels != sample.labels, weights=sample.weights))
    misses = labels - sample.targets[sample.rows]
    unit = np.abs(misses).max() or 1  # The squares could overflow.
    return float(unit * np.average((misses / unit) ** 2, weights=sample.weights) ** 0.5)


class Counted(NamedTuple):
    """A test that divides no cases is idle. It stays in the outline, for other data, but is no part of the tree."""

    outline: Outline
    #: By node, its place in the outline.
    places: list[int]
    #: By case, the node that it ends at.
    ends: np.ndarray
    tree: Tree
    #: Only for a number.
    moments: Moments | None

    @property
    def idle(self) -> list[Test]:
        shown = set(self.places)
        return [test for place, test in enumerate(self.outline) if test and place not in shown]


class Counter:
    def __init__(self, sample: Sample, domain: Domain, options: CompactOptions) -> None:
        self.sample, self.domain = sample, domain
        self._smoothing = None if isinstance(options.smoothing, str) else options.smoothing
        # The model answers as its cases do, even against a direction.
        self._options = options.changed(monotonic=None, start=None, smoothing=self._smoothing)
        self.range: Range | None = None
        #: By case: its number as a share of the range, and its weight times that of its class.
        self.shares, self.weights = np.empty(0), sample.weights
        self.present, self.stakes = np.empty(0, np.intp), Stakes(None, None)
        if sample.targets is None:
            cases, options, self.present = narrowed(sample, options)
            self.stakes = Stakes.of(options.class_weight, options.costs, cases)
            if self.stakes.factors is not None:
                self.weights = sample.weights * self.stakes.factors[cases.labels]
        else:
            self.range = predicted_range(sample)
            self.shares = self.range.shares(sample.targets[sample.rows].clip(*self.range))
        self._leaf = self.count([None])

    def count(self, outline: Outline) -> Counted:
        sample, places = self.sample, list(range(len(outline)))
        found, leaves = self._with_cases(outline)
        if not found.nodes["weight"].all():
            places = _places_in_use(found)
            found, leaves = self._with_cases([outline[place] for place in places])
        ends = found.nodes["origin"][leaves]
        if self.range:
            return Counted(outline, places, ends, *measured(found, sample, self.shares, self.range))
        nodes, probabilities = copied(found.nodes), answers_of(found, smoothing=self._smoothing).probabilities
        nodes["label"] = self.present[self.stakes.best_labels(probabilities[:, self.present])]
        return Counted(outline, places, ends, immutable_tree(nodes, found.counts, found.branch_maps), None)

    def _with_cases(self, outline: Outline) -> tuple[Tree, np.ndarray]:
        tree = tree_of(outline, self.domain)
        leaves = leaves_reached(tree, self.sample.values)[self.sample.rows]
        return counted(tree, self.sample, leaves), leaves

    def fit_of(self, state: Counted) -> CompactFit:
        """Its frontier is the single leaf and the tree."""
        states = [self._leaf, state][len(state.places) == 1 :]
        options, trees = self._options.changed(max_leaves=leaves_of(state.tree)), tuple(each.tree for each in states)
        fit = CompactFit(options, trees, len(trees) - 1, (self._smoothing,) * len(trees), {}, None)
        return replace(fit, moments=tuple(each.moments for each in states if each.moments), range=self.range)


def _places_in_use(tree: Tree) -> list[int]:
    """Those of the leaves with cases, and of the tests with cases in both branches."""
    nodes = tree.nodes
    weights, first = nodes["weight"], nodes["first_child"]
    least = np.where(nodes["n_children"] > 0, np.minimum(weights[first], weights[first + 1]), weights)
    return sorted(nodes["origin"][least > 0].tolist())
