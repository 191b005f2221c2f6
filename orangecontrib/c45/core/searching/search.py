"""The search itself: up by growing, down by shrinking, from several starts, keeping the best tree of each size."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ..cases import Sample
from ..runtime.progress import Progress, part_of
from .climber import Climber, Sketch
from .problem import Problem
from .starts import stumps
from .teaching import is_worth_teaching, taught

#: Up to this size, the search starts from many roots. Larger trees come from C4.5's.
SMALL = 32
#: The many starts see at most so many rows. What they find is then refitted on all.
_MOST_EXPLORED = 10_000
#: In cells, that is rows × columns, where sending a row down a tree counts as 25 columns.
_ROUTING, _CELLS_FOR_STARTS = 25, 4_000_000
#: A tree without errors, with so many cases a leaf, has found a clean rule. A forest could only blur it.
_CLEAN_LEAF = 15


class Effort(NamedTuple):
    roots: int
    #: The columns that are tried at the root with a further level below.
    lookahead: int
    #: Whether the best trees are taken up and down once more.
    polishes: bool


FULL, LIGHT = Effort(8, 64, True), Effort(2, 32, False)


class Task(NamedTuple):
    problem: Problem
    #: None goes up to the size of C4.5's tree, and at least to SMALL.
    max_leaves: int | None
    effort: Effort
    seed: int
    #: C4.5's tree for a sample.
    greedy_tree: Callable[[Sample, Progress], Sketch]


class Found(NamedTuple):
    sketch: Sketch
    #: As the search saw it, so with any invented cases.
    loss: float


def search(sample: Sample, task: Task, progress: Progress) -> list[Found]:
    """Trees of ever more leaves, each with less loss and no more errors than the one before."""
    problem, is_small = task.problem, (task.max_leaves or np.inf) <= SMALL
    explored = sample.where(np.arange(len(sample)) < _MOST_EXPLORED)
    greedy = task.greedy_tree(explored if is_small else sample, part_of(progress, 0, 0.1))
    top = task.max_leaves or max(greedy.leaves - 1, SMALL)
    real, starts = _Walker(problem, explored), [greedy]
    if is_worth_teaching(sample, problem):
        real.explore(starts, min(top, SMALL // 2), task.effort._replace(roots=1), part_of(progress, 0.1, 0.15))
        if not any(_errors(each) < 1e-9 < sample.weight() - _CLEAN_LEAF * each.leaves for each in real.best.values()):
            together, lent = taught(sample, problem, task.seed, lambda: progress(0.15))
            walker = _Walker(lent, together)
            walker.explore([*starts, real.at(top)], min(top, SMALL), task.effort, part_of(progress, 0.15, 0.7))
            walker.finish(greedy, top, task.effort, part_of(progress, 0.7, 1))
            return _frontier((Found(real.recounted(each), each.loss) for each in walker.best.values()), top)
    real.explore(
        starts if is_small or len(explored) == len(sample) else [],
        min(top, SMALL),
        task.effort,
        part_of(progress, 0.15, 0.5),
    )
    if len(explored) < len(sample):
        sketches, real = _frontier(real.found(), top), _Walker(problem, sample)
        real.refit_each([each.sketch for each in sketches], task.effort, part_of(progress, 0.5, 0.65))
    real.finish(greedy, top, task.effort, part_of(progress, 0.65, 1))
    return _frontier(real.found(), top)


def _errors(sketch: Sketch) -> float:
    counts = sketch.counts[sketch.nodes["first_child"] == 0]
    return float(counts.sum() - counts.max(axis=1).sum())


FILTER = [True]


def _frontier(found: Iterable[Found], top: int) -> list[Found]:
    kept: list[Found] = []
    errors, slack = np.inf, 1 - 1e-9
    for each in sorted(found, key=lambda each: (each.sketch.leaves, each.loss)):
        gains = not kept or (each.loss < kept[-1].loss * slack and each.sketch.leaves > kept[-1].sketch.leaves)
        if gains and each.sketch.leaves <= top and (not FILTER[0] or _errors(each.sketch) * slack <= errors):
            kept.append(each)
            errors = _errors(each.sketch)
    return kept


class _Walker:
    """Takes one climber up and down, and keeps the best tree that it passes at each size."""

    def __init__(self, problem: Problem, sample: Sample) -> None:
        self._sample, self._cells = sample, len(sample) * (len(problem.sizes) + _ROUTING)
        self._progress: Progress = lambda _: None
        self._done = 0.0
        self._climber = Climber(problem, sample, lambda: self._progress(self._done))
        self.best = {1: self._climber.sketch()}
        self._passed: set[tuple[int, int]] = set()

    def found(self) -> list[Found]:
        return [Found(each, each.loss) for each in self.best.values()]

    def at(self, leaves: int) -> Sketch:
        return min((each for each in self.best.values() if each.leaves <= leaves), key=lambda each: each.loss)

    def recounted(self, sketch: Sketch) -> Sketch:
        self._climber.load(sketch)
        return self._climber.sketch()

    def explore(self, starts: list[Sketch], top: int, effort: Effort, progress: Progress) -> None:
        self._start(progress)
        affordable = _CELLS_FOR_STARTS // self._cells
        roots = stumps(self._climber.problem, self._sample, effort.lookahead, lambda: progress(0))
        starts = [*roots[: min(effort.roots, max(affordable, 2))], *starts]
        for number, start in enumerate(starts):
            self._done = number / len(starts)
            self._load(start)
            self._up(top + 2)
            self._down(1)

    def refit_each(self, sketches: list[Sketch], effort: Effort, progress: Progress) -> None:
        self._start(progress)
        for number, sketch in enumerate(sketches):
            self._done = number / len(sketches)
            self._load(sketch)

    def finish(self, greedy: Sketch, top: int, effort: Effort, progress: Progress) -> None:
        self._start(progress)
        small = min(top, SMALL)
        if top > SMALL:
            self._load(greedy)
            self._down(top)
            self._done = 0.2
            self._down(SMALL // 2)
            if self._cells * top**0.5 < _CELLS_FOR_STARTS:
                self._load(self.at(SMALL))
                self._up(top)
                self._down(SMALL // 2)
            self._done = 0.6
            self._load(self.at(top))
            self._up(top)
        if effort.polishes:
            for leaves in range(1, small):
                self._done = 0.6 + 0.2 * leaves / small
                if leaves in self.best and self._is_new(self.best[leaves], small):
                    self._load(self.best[leaves])
                    self._up(small, follows=True)
            for leaves in range(small + 2, 1, -1):
                self._done = 1 - 0.2 * leaves / (small + 2)
                if leaves in self.best and self._is_new(self.best[leaves], 0):
                    self._load(self.best[leaves])
                    self._down(1)

    def _start(self, progress: Progress) -> None:
        self._progress, self._done = progress, 0.0

    def _is_new(self, sketch: Sketch, heading: int) -> bool:
        return (int(sketch.nodes["checksum"][0]), heading) not in self._passed

    def _goes_on(self, heading: int) -> bool:
        """From a tree that it has left in the same direction before, the walk would only repeat itself."""
        step = self._climber.checksum, heading
        is_new = step not in self._passed
        self._passed.add(step)
        return is_new

    def _load(self, sketch: Sketch) -> None:
        self._climber.load(sketch)
        self._settle()

    def _up(self, top: int, follows: bool = False) -> None:
        climber = self._climber
        while (
            climber.leaves < top
            and self._goes_on(top)
            and climber.grow(min(_stride(climber.leaves), top - climber.leaves))
        ):
            self._settle()
            if follows and self.best[climber.leaves].loss < climber.loss - 1e-9:
                return

    def _down(self, bottom: int) -> None:
        climber = self._climber
        while climber.leaves > bottom and self._goes_on(0):
            climber.shrink(min(_stride(climber.leaves), climber.leaves - bottom))
            self._settle()

    def _settle(self) -> None:
        climber = self._climber
        climber.refit(4 if climber.leaves <= SMALL else 1)
        if climber.leaves not in self.best or climber.loss < self.best[climber.leaves].loss - 1e-9:
            self.best[climber.leaves] = climber.sketch()


def _stride(leaves: int) -> int:
    return max(leaves // 10, 1)
