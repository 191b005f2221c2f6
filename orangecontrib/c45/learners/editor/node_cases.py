"""The cases at one node: how a column is spread among them, what a test gains, and each column's best test."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from Orange.data import Table

from ...common.data_warnings import collected
from ...core.cases import as_values
from ...core.runtime.threads import Team
from ...core.tree_search.local_search import LocalSearch, blank
from ...core.trees.moments import N_BINS
from ...core.trees.tree import THRESHOLD
from ...data.class_weights import weighted
from ...data.orders import ranks_of
from ...nodes.conditions import Condition
from ...nodes.outlines import Test, sides_of
from ..compact.for_classes import ForClasses
from ..compact.for_numbers import ForNumbers
from ..compact.options import CompactOptions
from ..searches.cuts import NamedSample
from .counting import Counter


class Distribution(NamedTuple):
    """For a numeric target, the classes are the equal bins of its range, as in a node's histogram."""

    #: The column's distinct values at the node, in rising order. A category is its index.
    values: np.ndarray
    #: [value, class]: the weight of the cases.
    counts: np.ndarray
    #: By class, the weight of those whose value is unknown.
    unknown: np.ndarray


class NodeCases:
    def __init__(self, counter: Counter, chosen: np.ndarray, options: CompactOptions) -> None:
        self._counter, self._attributes, self.chosen = counter, counter.domain.attributes, chosen
        self.sample, self._weights = counter.sample.where(chosen), counter.weights[chosen]
        self._shares = counter.shares[chosen] if counter.range else None
        held = self.sample.labels if self._shares is None else self._shares
        self.is_pure = bool(held.min() == held.max())
        # Classes weigh as in the whole table, not as they would among these cases.
        factors = counter.stakes.factors
        names = [self.sample.classes[label] for label in counter.present]
        weights = None if factors is None else dict(zip(names, factors.clip(1e-9, 1e9).tolist(), strict=True))
        #: Those of a search among these cases.
        self.options = options.changed(
            class_weight=weights, costs=None, scoring=CompactOptions.scoring, groups=None, start=None
        )

    def table(self, whole: Table) -> Table:
        rows, weights = whole[self.sample.rows.astype(np.intp)], self.sample.weights if whole.has_weights() else None
        return Table.from_numpy(whole.domain, rows.X, rows.Y, rows.metas, weights)

    def distribution(self, column: int) -> Distribution:
        classes, width = self.sample.labels, self.sample.n_classes
        if self._shares is not None:
            classes, width = np.minimum(self._shares * N_BINS, N_BINS - 1).astype(np.intp), N_BINS
        values, places = np.unique(self._cells(column), return_inverse=True)
        counts = np.bincount(places * width + classes, self.sample.weights, len(values) * width).reshape(-1, width)
        known = ~np.isnan(values)
        return Distribution(values[known], counts[known], counts[~known].sum(axis=0))

    def _cells(self, column: int) -> np.ndarray:
        return self.sample.values[self.sample.rows, column]

    def branches(self, test: Test) -> np.ndarray:
        """By case, whether it takes the second one."""
        cells = self._cells(column := self._counter.domain.index(test["column"]))
        if "threshold" in test:
            return np.where(np.isnan(cells), bool(test["unknown"]), cells > test["threshold"])
        sides = np.append(sides_of(test, self._attributes[column]), test["unknown"]).astype(bool)
        return sides[np.where((cells >= 0) & (cells < len(sides)), cells, -1).astype(np.intp)]

    def gain(self, test: Test) -> float:
        """The share of the loss that the test removes."""
        return max(1 - self._loss(self.branches(test)) / self._whole_loss, 0.0) if self._whole_loss else 0.0

    @cached_property
    def _whole_loss(self) -> float:
        return 0.0 if self.is_pure else self._loss(np.zeros(len(self.sample), bool))

    def _loss(self, branches: np.ndarray) -> float:
        """The search's: the squared error of a number, or the errors and half the probabilities' squared error."""
        sides, width = branches.astype(np.intp), self.sample.n_classes
        sizes = np.bincount(sides, self._weights, 2)
        divisors = np.where(sizes > 0, sizes, 1)
        if self._shares is not None:
            means = np.bincount(sides, self._weights * self._shares, 2) / divisors
            return float(self._weights @ (self._shares - means[sides]) ** 2)
        counts = np.bincount(sides * width + self.sample.labels, self._weights, 2 * width).reshape(2, width)
        return float((1.5 * sizes - (counts**2).sum(axis=1) / divisors / 2 - counts.max(axis=1)).sum())

    def with_unknown_placed(self, test: Test) -> Test:
        """Unknown values go where they gain most, and otherwise with most of the known ones."""
        both = [test | {"unknown": side} for side in (0, 1)]
        first, second = map(self.branches, both)
        sizes = self.sample.weights @ ~second, self.sample.weights @ first
        return both[max((0, 1), key=lambda side: (round(self.gain(both[side]), 12), sizes[side]))]

    def rise(self, test: Test) -> float:
        """From the lower values to the higher ones, of the number or of the last class's share."""
        outputs = self.sample.labels == self._counter.present[-1:] if self._shares is None else self._shares
        second, weights = self.branches(test), self.sample.weights
        low, high = (np.average(outputs[side], weights=weights[side]) for side in (~second, second))
        return float(high - low)

    def condition(self, test: Test) -> str:
        """Of the first branch."""
        variable = self._attributes[column := self._counter.domain.index(test["column"])]
        says_unknown = not test["unknown"] and bool(np.isnan(self._cells(column)).any())
        if "threshold" in test:
            return str(Condition(variable, column, "<=", test["threshold"], or_unknown=says_unknown))
        values = tuple(np.flatnonzero(sides_of(test, variable) == 0).tolist())
        return str(Condition(variable, column, "=" if len(values) == 1 else "in", None, values, says_unknown))

    @cached_property
    def _searching(self) -> tuple[ForClasses | ForNumbers, LocalSearch]:
        """The cases are binned once, on their own, so that a narrow range of a column still has all the bins."""
        own, rows = self.sample, self.sample.rows
        targets = None if own.targets is None else own.targets[rows]
        own = replace(own, values=as_values(own.values[rows]), rows=np.arange(len(rows), dtype=np.uint32))
        kind = ForClasses if targets is None else ForNumbers
        with Team(1, lambda _: None) as team, collected():
            target = kind(NamedSample.of(replace(own, targets=targets), self._counter.domain), self.options, team)
        prepared = target.prepared
        cases = weighted(prepared.sample, prepared.stakes.factors)
        return target, LocalSearch(prepared.problem, cases, lambda: None)

    def promising_columns(self, most: int) -> list[int]:
        if len(self._attributes) <= most or self.is_pure:
            return list(range(len(self._attributes)))[:most]
        _, search = self._searching
        search.load(blank(search.problem, 1))
        return sorted(np.argsort(search.costs_at_root(), kind="stable")[:most].tolist())

    def best_test(self, column: int) -> Test | None:
        """None if no test leaves enough cases in both branches, or if the cases are all alike."""
        if self.is_pure:
            return None
        target, search = self._searching
        search.load(blank(search.problem, 1))
        if not search.grow_on(0, column):
            return None
        cuts, variable = target.prepared.cuts, self._attributes[column]
        tree = cuts.with_subsets(cuts.rounded_tree(target.tree_of(search.snapshot()), target.prepared.sample.rows))
        root = tree.nodes[0]
        unknown = int(root["unknown_way"]) - 1
        if root["kind"] == THRESHOLD:
            return {"column": variable.name, "threshold": float(root["threshold"]), "unknown": unknown}
        sides = np.where(tree.branch_maps < 0, unknown, tree.branch_maps)
        # The first branch takes the lower categories, or else the fewer.
        keys = ranks_of(variable)
        parts = [np.flatnonzero(sides == side) for side in (0, 1)]
        marks = [np.inf if not len(part) else len(part) if keys is None else keys[part].max() for part in parts]
        if marks[1] < marks[0]:
            parts, unknown = parts[::-1], 1 - unknown
        names = [[variable.values[category] for category in part] for part in parts]
        return {"column": variable.name, "categories": names, "unknown": unknown}
