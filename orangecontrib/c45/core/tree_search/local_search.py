"""Drives the moves on one draft, and holds the memory that they need."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...common import limits
from ..binning.problem import Problem
from ..cases import CASE, Sample, resized
from ..objectives.objective import Objective
from . import moves
from .draft import HIGH, NODE, Draft, deal_all, list_nodes
from .histograms import Tally, new_tally

#: A test with more leaves below it is left as it is. They have been fitted to it, so no move there would gain.
_MOST_BELOW = 64


class Snapshot(NamedTuple):
    """A tree that is put aside, level by level."""

    nodes: np.ndarray
    sides: np.ndarray
    sums: np.ndarray
    objective: Objective

    @property
    def leaves(self) -> int:
        return (len(self.nodes) + 1) // 2

    @property
    def loss(self) -> float:
        return float(self.nodes["loss"][0])

    @property
    def errors(self) -> float:
        return self.objective.errors(self.sums[self.nodes["first_child"] == 0])

    @property
    def checksum(self) -> int:
        return int(self.nodes["checksum"][0])


def blank(problem: Problem, n_nodes: int) -> Snapshot:
    """Leaves without cases, to write a tree into."""
    outcomes = max(problem.sizes[problem.is_subset].max(initial=0), HIGH) + 1
    sides = np.zeros((n_nodes, outcomes), np.uint8)
    return Snapshot(np.zeros(n_nodes, NODE), sides, np.empty((n_nodes, 0)), problem.objective)


class LocalSearch:
    def __init__(self, problem: Problem, sample: Sample, check_in: Callable[[], None]) -> None:
        self.problem, self._check_in = problem, check_in
        nodes, sides, *_ = blank(problem, 0)
        n_cases, n_sums = len(sample), problem.objective.n_sums
        cases, table = sample.cases()[np.argsort(sample.rows)], np.empty((0, n_sums))
        spare, seen = np.empty(problem.objective.entries_per_case * n_cases + 1, CASE), np.empty(sides.shape[1], bool)
        self._draft = Draft(nodes, sides, table, table, cases, spare, np.empty(0, np.uint32), seen)
        self._tally = new_tally(problem, spare)  # The entries and the spare cases are never needed at once.
        own_leaves, other_leaves = np.empty((2, n_cases), np.uint32)
        self._trying = moves.Trying(table, own_leaves, other_leaves)
        self._live = self._refitted = np.zeros(1, np.uint32)
        self.load(blank(problem, 1))

    @property
    def leaves(self) -> int:
        return (len(self._live) + 1) // 2

    @property
    def loss(self) -> float:
        return float(self._draft.nodes["loss"][0])

    @property
    def checksum(self) -> int:
        """Tells trees apart by the way that they divide the cases."""
        return int(self._draft.nodes["checksum"][0])

    def load(self, snapshot: Snapshot) -> None:
        self._n_nodes = 0
        self._make_room(size := len(snapshot.nodes))
        draft, self._n_nodes = self._draft, size
        draft.nodes[:size], draft.sides[:size] = snapshot.nodes, snapshot.sides
        draft.nodes["is_stale"][:size] = True
        deal_all(self.problem, draft)
        self._list()

    def snapshot(self) -> Snapshot:
        draft, live = self._draft, self._live
        nodes = draft.nodes.take(live)
        tests = np.flatnonzero(nodes["first_child"])
        nodes["first_child"][tests], nodes["parent"][1:] = np.arange(1, len(live), 2), tests.repeat(2)
        return Snapshot(nodes, draft.sides.take(live, axis=0), draft.sums.take(live, axis=0), self.problem.objective)

    def grow(self, most: int) -> bool:
        """Splits up to so many leaves, those first that gain most. Returns whether there was any to split."""
        leaves = self._live[self._draft.nodes["first_child"][self._live] == 0]
        self._examine(leaves, self._tally)
        prices = self._draft.nodes["price"][leaves]
        best = np.argsort(prices, kind="stable")[:most]
        # Next to splits that gain, one that does not would only use up a leaf.
        return self._split(leaves[best[prices[best] < (0 if prices[best[0]] < 0 else np.inf)]])

    def grow_on(self, leaf: int, column: int) -> bool:
        """Splits one leaf of a tree that has just been loaded, by the best test of one column."""
        leaves, nodes = np.array([leaf], np.uint32), self._draft.nodes
        self._examine(leaves, self._tally._replace(first=column, stop=column + 1))
        nodes["is_stale"][leaf] = True  # Other columns have not been tried.
        return self._split(leaves[nodes["price"][leaves] < np.inf])

    def costs_at_root(self) -> np.ndarray:
        """Roughly, of each column's best test, in a single leaf that has just been loaded."""
        costs = np.full(len(self.problem.sizes), np.inf)
        self._examine(np.zeros(1, np.uint32), self._tally._replace(costs=costs))
        return costs

    def grow_below(self, test: int) -> None:
        """Splits both of a test's leaves, if they can be."""
        leaves = self._draft.nodes["first_child"][test] + np.arange(2, dtype=np.uint32)
        self._examine(leaves, self._tally)
        self._split(leaves[self._draft.nodes["price"][leaves] < np.inf])

    def refit(self, sweeps: int) -> None:
        """Refits the tests from the lowest up, until none changes or so many sweeps are done."""
        nodes, tests = self._draft.nodes, self._movable()[::-1].copy()
        self._refitted = tests
        for _ in range(sweeps):
            self._examine(tests, self._tally)
            if not nodes["is_stale"][tests].any():
                break

    def shrink(self, most: int) -> None:
        """Makes up to so many of the cheapest moves that `refit` has priced, until as many leaves are gone."""
        nodes, tests = self._draft.nodes, self._refitted
        cheapest = tests[np.argsort(nodes["price"][tests], kind="stable")[:most]]
        moves.shrink(self.problem, self._draft, cheapest, self.leaves - most)
        self._list()

    def _split(self, leaves: np.ndarray) -> bool:
        self._make_room(2 * len(leaves))
        moves.grow(self.problem, self._draft, leaves, self._n_nodes)
        self._n_nodes += 2 * len(leaves)
        self._list()
        return bool(len(leaves))

    def _movable(self) -> np.ndarray:
        leaves = self._draft.nodes["leaves"][self._live]
        return self._live[(leaves > 1) & (leaves <= _MOST_BELOW)]

    def _examine(self, queue: np.ndarray, tally: Tally) -> None:
        while len(queue):
            queue = queue[moves.examine(self.problem, self._draft, tally, self._trying, queue) :]
            self._check_in()

    def _list(self) -> None:
        listing = self._draft.listing
        self._live = listing[: list_nodes(self._draft.nodes, listing)].copy()

    def _make_room(self, more: int) -> None:
        draft, used = self._draft, self._n_nodes
        if used + more < len(draft.nodes):
            return
        size = (used + more) * 3 // 2 + 64
        what = "The tree is too large. Nodes × classes"
        limits.refuse_past(
            limits.MAX_COUNTS, size * max(draft.sums.shape[1], draft.sides.shape[1] // 8), what, "Set max_leaves."
        )
        nodes, sides, sums, values = (resized(each, size, used) for each in draft[:4])
        listing = np.empty(size, np.uint32)
        self._draft = draft._replace(nodes=nodes, sides=sides, sums=sums, values=values, listing=listing)
        self._trying = self._trying._replace(sums=np.empty_like(sums))
