"""The search below a tree whose tests stay. Each leaf is searched apart, and further leaves are then shared out."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...common import limits
from ...core.cases import Sample
from ...core.runtime.progress import Progress, part_of
from ...core.tree_search.frontier import SMALL
from ...core.tree_search.local_search import Snapshot
from ...core.tree_search.search import Found, Task, search
from ...core.trees.moments import leaves_reached
from ...core.trees.splicing import spliced
from ...core.trees.tree import Tree
from ...nodes.outlines import Outline, counted, tree_of
from ..searches.cuts import NamedSample
from .fit import leaves_of

#: Makes a tree of a snapshot, given the cases that it was searched on.
Decoder = Callable[[Snapshot, Sample], Tree]


class Searched(NamedTuple):
    tree: Tree
    loss: float


class Start:
    """Without an outline it is a single leaf."""

    def __init__(self, outline: Outline | None, given: NamedSample, max_leaves: int | str) -> None:
        self._tree, self._ends = tree_of(outline or [None], given.domain), np.empty(0, np.intp)
        self._n_values, self.leaves = given.n_values, leaves_of(self._tree)
        limits.refuse_past(limits.MAX_START_LEAVES, self.leaves, "Too many leaves in start", "Prune it first.")
        if not isinstance(max_leaves, str) and max_leaves < self.leaves:
            raise ValueError(f"max_leaves is {max_leaves:,}, but start has {self.leaves:,} leaves, which all stay.")
        if self.leaves > 1:
            self._ends = leaves_reached(self._tree, given.values)
            self._tree = counted(self._tree, given, self._ends[given.rows])

    def frontier(self, cases: Sample, task: Task, decoded: Decoder, progress: Progress) -> Iterator[Searched]:
        """Trees of ever more leaves, from the start's own up."""
        if self.leaves == 1:
            found = self._those_that_fit(search(cases, task, progress))
            yield from (Searched(decoded(each.snapshot, cases), each.loss) for each in found)
            return
        ends, constraints = self._ends[cases.rows], task.problem.constraints
        parts = {leaf: cases.where(ends == leaf) for leaf in np.unique(ends).tolist()}
        frontiers, limit = {}, task.max_leaves and task.max_leaves - self.leaves + 1
        for at, (leaf, own) in enumerate(parts.items()):
            below = constraints._replace(max_depth=max(constraints.max_depth - int(self._tree.nodes["depth"][leaf]), 0))
            own_task = task._replace(problem=task.problem._replace(constraints=below), max_leaves=limit)
            own_progress = part_of(progress, at / len(parts), (at + 1) / len(parts))
            frontiers[leaf] = self._those_that_fit(search(own, own_task, own_progress))
        trees: dict[tuple[int, int], Tree] = {}
        for places, loss in _shared_out(list(frontiers.values()), task.room - self.leaves):
            for leaf, place in zip(parts, places, strict=True):
                if (leaf, place) not in trees:
                    trees[leaf, place] = decoded(frontiers[leaf][place].snapshot, parts[leaf])
            chosen = {leaf: trees[leaf, place] for leaf, place in zip(parts, places, strict=True)}
            yield Searched(spliced(self._tree, chosen), loss)

    def _those_that_fit(self, found: list[Found]) -> list[Found]:
        """A finished test has a branch for each declared category, of which the search has seen only the heaviest."""
        tested = (nodes["column"][nodes["first_child"] > 0] for (nodes, *_), _ in found)
        sizes = np.cumsum([self._n_values[columns].clip(0).sum() for columns in tested])
        return found[: np.count_nonzero(sizes * self.leaves <= limits.MAX_COUNTS)]


def _shared_out(frontiers: list[list[Found]], room: int) -> Iterator[tuple[list[int], float]]:
    """For ever more further leaves: a place in each frontier, such that the loss is least, and that loss."""
    losses, choices = np.zeros(1), []
    for found in frontiers:
        more = [each.snapshot.leaves - 1 for each in found]
        table = np.full((len(found), len(losses) + more[-1]), np.inf)
        for place, each in enumerate(found):
            table[place, more[place] :][: len(losses)] = losses + each.loss
        losses = table.min(axis=0)[: max(room, 0) + 1]
        choices.append((table.round(9).argmin(axis=0), more))
    least, next_size = np.inf, 0
    for size, loss in enumerate(losses.tolist()):
        if size >= next_size and loss < least * (1 - 1e-9):
            least, next_size, places = loss, size + (size // 8 if size >= SMALL else 1), list[int]()
            for best, more in reversed(choices):
                places.insert(0, int(best[size]))
                size -= more[places[0]]
            yield places, loss
