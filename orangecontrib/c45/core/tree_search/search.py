"""The search itself: which trees it starts from, on which cases, and which of the trees that it passes are kept.

It settles the sizes tier by tier, from the small up. So a limit on the leaves only ends it early, and changes no tree.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..binning.problem import Problem
from ..cases import Sample
from ..runtime.progress import Progress, part_of
from ..teacher import is_clean, is_worth_teaching, taught
from .frontier import SMALL, SWEEPS, FrontierSearch
from .local_search import Snapshot
from .starts import two_levels

#: The largest size of each tier. A last one has all the larger trees.
_TIERS = (4, 8, 16, SMALL)
#: The search starts from the best tests of so many columns, and from C4.5's tree.
_ROOTS = 6
#: Each start is taken up to this size. Only the best trees go on from there.
_EXPLORED_LEAVES = 16
#: The starts see at most so many rows. What they find is then refitted on all.
_EXPLORED_ROWS = 10_000
#: Past so many, that refit is a single sweep, and the small trees are searched no further.
_POLISHED_ROWS = 100_000
#: A wide or long table gets fewer starts, so that they read about so many cells at each step.
_CELLS_FOR_STARTS = 4_000_000
#: Past so many cells, a fold goes up once and down once.
_CELLS_OF_QUICK_FOLD = 200_000
#: Up to so many, every root that was tried is a start, which comes near an exhaustive search.
_CELLS_OF_TINY_TABLE = 1_000
#: A small table's root is tried at more cuts.
_CELLS_FOR_CUTS, _MOST_CUTS = 20_000, 15
#: So many times in each tier a part of a best tree is grown anew. With invented cases, that gained nothing.
_SHAKES = 5


class Task(NamedTuple):
    problem: Problem
    #: None goes up to the size of C4.5's tree, and at least to SMALL.
    max_leaves: int | None
    #: The trees of all sizes up to this one fit in memory together.
    room: int
    #: A fold only has to tell good sizes from bad ones, so its search is not thorough.
    is_thorough: bool
    seed: int
    #: C4.5's tree for a sample or, for a number, one that is grown without refitting.
    greedy_tree: Callable[[Sample, Progress], Snapshot]


class Found(NamedTuple):
    snapshot: Snapshot
    #: As the search saw it, so with any invented cases.
    loss: float


def search(sample: Sample, task: Task, progress: Progress) -> list[Found]:
    """Trees of ever more leaves, each with less loss and no more errors than the one before.

    They go to the end of the tier that has the task's limit.
    """
    limit, found = min(task.max_leaves or np.inf, task.room), []
    steps = sum(low < limit for low in (1, *_TIERS)) or 1
    for high, trees in _Tiers(sample, task, progress, steps):
        found += trees
        if high >= limit:
            break
    return _gaining([each for each in found if each.snapshot.leaves <= task.room])


class _Tiers:
    """Gives each tier's largest size and its trees."""

    def __init__(self, sample: Sample, task: Task, progress: Progress, steps: int) -> None:
        self._sample, self._task, problem = sample, task, task.problem
        self._progress, self._steps, self._step = progress, steps, 0
        explored = sample.where(np.arange(len(sample)) < _EXPLORED_ROWS)
        self._greedy = task.greedy_tree(explored, part_of(progress, 0, 0.1))
        #: The one takes the starts up and down, the other refits what it finds, and the last has the real cases.
        self._explorer = self._refitter = self._real = FrontierSearch(problem, explored, task.room)
        cells, self._is_huge = self._real.cells, len(sample) > _POLISHED_ROWS
        self._is_quick = not task.is_thorough and cells > _CELLS_OF_QUICK_FOLD
        cuts = min(max(_CELLS_FOR_CUTS // cells, 1), _MOST_CUTS) if task.is_thorough else 1
        self._starts = two_levels(problem, explored, cuts, lambda: progress(0.1))
        if not task.is_thorough or cells > _CELLS_OF_TINY_TABLE:
            n_roots = min(_ROOTS, max(_CELLS_FOR_STARTS // cells, 2)) if task.is_thorough else 1
            self._starts = _one_for_each_column(self._starts)[:n_roots]
        if self._is_quick or len(explored) < len(sample):
            sweeps = 2 if self._is_quick else 1 if self._is_huge else SWEEPS
            self._refitter = self._real = FrontierSearch(problem, sample, task.room, sweeps)
        elif is_worth_teaching(sample, problem) and not _has_clean_rule(
            self._real, self._starts[:1], self._greedy, sample, progress
        ):
            together, lent = taught(sample, problem, task.seed, lambda: progress(0.1))
            self._explorer = self._refitter = FrontierSearch(lent, together, task.room)
        self._is_taught = self._refitter is not self._real

    def __iter__(self) -> Iterator[tuple[int, list[Found]]]:
        for low, high in pairwise((0, *_TIERS)):
            (self._skim if self._is_quick else self._search_small)(low, high)
            yield high, self._found(low, high)
            self._step += 1
        greedy, task, refitter = self._greedy, self._task, self._refitter
        if len(self._sample) > _EXPLORED_ROWS:
            greedy = task.greedy_tree(self._sample, self._part(0, 0.2))
        top = min(max(greedy.leaves, SMALL), task.room)
        if top > SMALL:
            refitter.descend([greedy], self._part(0.2, 0.6), SMALL + 1)
        if top > SMALL and not self._is_quick and refitter.cells * top**0.5 < _CELLS_FOR_STARTS:
            refitter.explore([refitter.best_within(SMALL)], SMALL, top, self._part(0.6, 0.9))
        elif top > SMALL and not self._is_quick:
            refitter.rise(SMALL, min(top, 3 * SMALL), self._part(0.6, 0.9))
        yield top, self._found(SMALL, top)
        if task.max_leaves:
            refitter.rise(top, min(task.max_leaves, task.room), self._part(0.9, 1))
            yield task.max_leaves, self._found(top, task.max_leaves)

    def _skim(self, low: int, high: int) -> None:
        """The least that gives a good tree of each size."""
        if not low:  # The starts come from a part of the rows, which may have allowed no test at all.
            small = [self._greedy] * (self._greedy.leaves <= SMALL)
            self._refitter.descend([*self._starts, *small], self._part(0, 0.5))
        self._refitter.rise(max(low, _TIERS[0]), high, self._part(0.5, 1))

    def _search_small(self, low: int, high: int) -> None:
        explorer, refitter, task = self._explorer, self._refitter, self._task
        if not low:
            explorer.descend([self._greedy], self._part(0, 0.3))
        if high <= _EXPLORED_LEAVES:
            self._starts = explorer.explore(self._starts, low, high, self._part(0.3, 0.6))
            if task.is_thorough and not self._is_taught:
                explorer.shake(high, _SHAKES, task.seed + high, self._part(0.6, 0.7))
        if refitter is not explorer and high <= _EXPLORED_LEAVES:
            refitter.visit([each for size, each in explorer.best.items() if low < size <= high], self._part(0.7, 0.8))
        if high > _EXPLORED_LEAVES:
            refitter.explore([refitter.best_within(low)], low, high, self._part(0.3, 0.8))
        if task.is_thorough and not self._is_huge:
            refitter.polish(low, high, self._part(0.8, 1))
        if task.is_thorough and refitter.best_within(high).leaves < high:
            refitter.rise(high, high, self._part(1, 1))

    def _found(self, low: int, high: int) -> list[Found]:
        refitter, real = self._refitter, self._real
        snapshots = [each for size, each in refitter.best.items() if low < size <= high]
        found = [Found(each if refitter is real else real.recounted(each), each.loss) for each in snapshots]
        return [each for each in found if each.snapshot.leaves > low]

    def _part(self, start: float, stop: float) -> Progress:
        start, stop = (min(0.1 + 0.9 * (self._step + each) / self._steps, 1) for each in (start, stop))
        return part_of(self._progress, start, stop)


def _one_for_each_column(starts: list[Snapshot]) -> list[Snapshot]:
    firsts: dict[int, Snapshot] = {}
    for start in starts:
        firsts.setdefault(int(start.nodes["column"][0]), start)
    return list(firsts.values())


def _has_clean_rule(
    refitter: FrontierSearch, starts: list[Snapshot], greedy: Snapshot, sample: Sample, progress: Progress
) -> bool:
    if is_clean(refitter.recounted(greedy).errors, greedy.leaves, sample):
        return True
    refitter.explore(starts, 0, _EXPLORED_LEAVES // 2, lambda _: progress(0.1))
    return any(is_clean(each.errors, each.leaves, sample) for each in refitter.best.values())


def _gaining(found: list[Found]) -> list[Found]:
    kept: list[Found] = []
    least_errors, slack = np.inf, 1 - 1e-9
    for each in sorted(found, key=lambda each: (each.snapshot.leaves, each.loss)):
        gains = not kept or (each.loss < kept[-1].loss * slack and each.snapshot.leaves > kept[-1].snapshot.leaves)
        if gains and each.snapshot.errors * slack <= least_errors:
            kept.append(each)
            least_errors = each.snapshot.errors
    return kept
