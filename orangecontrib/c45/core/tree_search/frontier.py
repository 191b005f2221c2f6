"""Takes a tree up by growing and down by shrinking, refits it at each step, and keeps the best of each size."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from ..binning.problem import Problem
from ..cases import Sample
from ..runtime.progress import Progress, ignore
from .local_search import LocalSearch, Snapshot

Item = TypeVar("Item")

#: Up to this size the search is at its most careful. Larger trees come mainly from C4.5's.
SMALL = 32
#: So many times at most, a small tree's tests are all refitted after a step.
SWEEPS = 4
#: Sending a row down a tree takes as long as reading so many columns.
_ROUTING = 25
#: A walk goes so many leaves past its aim, because the way down often finds a better tree than the way up.
_BEYOND = 2
#: A tree of more levels is a chain. Each move there changes the price of all others, so the way down is too slow.
_CHAIN = 48
_DOWN = 0


class FrontierSearch:
    def __init__(self, problem: Problem, sample: Sample, room: int, sweeps: int = SWEEPS) -> None:
        """It keeps no tree of many more leaves than there is `room` for."""
        self._room, self._sweeps = room, sweeps
        #: The work of a step, in cells of the table.
        self.cells = len(sample) * (len(problem.sizes) + _ROUTING)
        self._progress: Progress = ignore
        self._done = 0.0
        self._current = LocalSearch(problem, sample, lambda: self._progress(self._done))
        #: By the number of leaves.
        self.best = {1: self._current.snapshot()}
        self._passed: set[tuple[int, int]] = set()

    def recounted(self, snapshot: Snapshot) -> Snapshot:
        """The same tree on this frontier's cases, less any test that leaves too few of them on a side."""
        self._current.load(snapshot)
        return self._current.snapshot()

    def visit(self, snapshots: Sequence[Snapshot], progress: Progress) -> None:
        for snapshot in self._in_turn(snapshots, progress):
            self._load(snapshot)

    def explore(self, starts: Sequence[Snapshot], low: int, high: int, progress: Progress) -> list[Snapshot]:
        """Goes up past the one size, and down to just above the other. Returns the trees at which it turned."""
        peaks = []
        for start in self._in_turn(starts, progress):
            self._load(start)
            self._up(high + _BEYOND)
            peaks.append(self._current.snapshot())
            if peaks[-1].nodes["depth"].max() <= _CHAIN:
                self._down(low + 1)
        return peaks

    def descend(self, starts: Sequence[Snapshot], progress: Progress, bottom: int = 1) -> None:
        for start in self._in_turn(starts, progress):
            self._load(start)
            self._down(bottom)

    def rise(self, low: int, high: int, progress: Progress) -> None:
        """From the best tree of at most the one size, up to the other."""
        for start in self._in_turn([self.best_within(low)], progress):
            self._load(start)
            self._up(high)

    def shake(self, top: int, times: int, seed: int, progress: Progress) -> None:
        """Cuts a random subtree off a best tree, and grows it again from a random column. No move could get there."""
        random, current = np.random.RandomState(seed), self._current
        for _ in self._in_turn(range(times), progress):
            snapshot = self.best_within(top)
            nodes = snapshot.nodes.copy()
            if len(tests := np.flatnonzero(nodes["leaves"] > 2)):
                nodes["first_child"][place := int(random.choice(tests))] = 0
                current.load(snapshot._replace(nodes=nodes))
                if current.grow_on(place, int(random.randint(len(current.problem.sizes)))):
                    current.grow_below(place)
                    self._settle()
                    self._up(snapshot.leaves + 1)
                    self._down(snapshot.leaves - 1)

    def polish(self, low: int, top: int, progress: Progress) -> None:
        """Goes up and down from each best tree that no walk has left in that direction."""
        sizes = [(size, top) for size in range(max(low, 1), top)] + [
            (size, _DOWN) for size in range(top + _BEYOND, low + 1, -1)
        ]
        for size, heading in self._in_turn(sizes, progress):
            if size in self.best and (self.best[size].checksum, heading) not in self._passed:
                self._load(self.best[size])
                if heading == _DOWN:
                    self._down(low + 1, gives_up=True)
                else:
                    self._up(top, gives_up=True)

    def _in_turn(self, items: Sequence[Item], progress: Progress) -> Iterator[Item]:
        self._progress = progress
        for number, item in enumerate(items):
            self._done = number / len(items)
            yield item

    def best_within(self, leaves: int) -> Snapshot:
        return min((each for each in self.best.values() if each.leaves <= leaves), key=lambda each: each.loss)

    def _goes_on(self, heading: int) -> bool:
        """From a tree that it has left in the same direction before, a walk would only repeat itself."""
        step = self._current.checksum, heading
        is_new = step not in self._passed
        self._passed.add(step)
        return is_new

    def _load(self, snapshot: Snapshot) -> None:
        self._current.load(snapshot)
        self._settle()

    def _up(self, top: int, gives_up: bool = False) -> None:
        """With `gives_up`, it stops at a size for which a better tree is known."""
        current = self._current
        while current.leaves < top and self._goes_on(top):
            goal = min(current.leaves + _stride(current.leaves), top)
            if not current.grow(goal - current.leaves):
                return
            # Where a single leaf is mixed, as in a lookup of many classes, a large tree is not refitted for each split.
            while SMALL < current.leaves < goal and current.grow(goal - current.leaves):
                pass
            if not self._settle() and gives_up:
                return

    def _down(self, bottom: int, gives_up: bool = False) -> None:
        current = self._current
        while current.leaves > bottom and self._goes_on(_DOWN):
            current.shrink(min(_stride(current.leaves), current.leaves - bottom))
            if not self._settle() and gives_up:
                return

    def _settle(self) -> bool:
        """Refits the tree, and keeps it if it is the best of its size. Says whether it is."""
        current = self._current
        current.refit(self._sweeps if current.leaves <= SMALL else 1)
        is_best = current.leaves not in self.best or current.loss < self.best[current.leaves].loss - 1e-9
        if is_best and current.leaves <= self._room + _BEYOND:
            self.best[current.leaves] = current.snapshot()
        return is_best


def _stride(leaves: int) -> int:
    return max(leaves // 8, 1)
