"""A whole fit over the core's arrays: search the table and its folds, and choose a size and a strength of smoothing."""

from bisect import bisect_right
from typing import Any

import numpy as np

from ...common import limits
from ...common.option_table import AUTO
from ...core.cases import Sample, as_values
from ...core.runtime.progress import Progress, part_of
from ...core.runtime.threads import Team
from ...core.tree_search.frontier import SMALL
from ...core.tree_search.local_search import Snapshot
from ...core.tree_search.search import Task
from ...core.trees.tree import Tree
from ...data.class_weights import weighted
from ...precompile import background, parts
from ...tuning import rule
from ...tuning.curves import shown
from ...tuning.folds import inner_folds, parted
from ..searches.cuts import NamedSample
from ..searches.preparing import refuse_large_search
from .fit import CompactFit, leaves_of
from .for_classes import ForClasses
from .for_numbers import ForNumbers
from .options import CompactOptions
from .starting import Start

#: The whole table's search takes about as long as so many of a fold's.
_THOROUGH = 3


def refuse_large(sample: Sample, options: CompactOptions) -> None:
    refuse_large_search(sample, "a compact tree", limits.MAX_TREE_SEARCH_CELLS, limits.TREE_SEARCH_COLUMNS)
    if options.monotonic and not isinstance(options.max_leaves, str):
        limits.refuse_past(limits.MAX_MONOTONIC_LEAVES, options.max_leaves, "max_leaves is too large for monotonic")
    # How far "auto" goes is not known yet, but it must be free to give each class a leaf.
    asked = sample.classes_present() if isinstance(options.max_leaves, str) else options.max_leaves
    leaves, room = int(min(asked, len(sample), sample.weight() // options.min_cases)), _room_for(sample)
    what, advice = "Too many leaves × classes for a compact tree", f"Set max_leaves to at most {room:,}, or use C4.5."
    limits.refuse_past(limits.MAX_LEAF_COUNTS, leaves * sample.n_classes, what, advice)


def _room_for(sample: Sample) -> int:
    """The most leaves that there is memory for."""
    return limits.MAX_LEAF_COUNTS // sample.n_classes


def train(sample: NamedSample, options: CompactOptions, threads: int, progress: Progress) -> CompactFit:
    background.prepare(parts.FOR_COMPACT_TREES, sample.values.shape, progress)
    start, room = Start(options.start, sample, options.max_leaves), _room_for(sample)
    room = min(room, limits.MAX_MONOTONIC_LEAVES) if options.monotonic else room
    with Team(threads, progress) as team:
        target: Any = (ForClasses if sample.targets is None else ForNumbers)(sample, options, team)
        searches = _Searches(target, options, start, room, team)
        team.run(searches.run, range(len(searches.shares)))
    trees, losses, folds = searches.trees, searches.losses, [fold for _, fold in sorted(searches.folds.items())]
    sizes, place, validated = np.array([leaves_of(tree) for tree in trees]), len(trees) - 1, {}
    candidates = [[_standing_for(size, sizes[-1], fold) for fold in folds] for size in sizes]
    if not isinstance(options.max_leaves, str):
        place = int(np.count_nonzero(sizes <= options.max_leaves)) - 1
        trees, candidates, losses = trees[: place + 1], candidates[: place + 1], losses[: place + 1]
    if options.is_tuned and folds:
        curves = target.curves(candidates)
        place = rule.chosen(curves, sizes, target.prepared.judge.evidence_in(candidates[0]))
        validated = shown(curves, bool(options.costs))
    given = options.smoothing
    strengths = tuple(map(target.best_strength, trees, candidates)) if isinstance(given, str) else (given,) * len(trees)
    found: dict[str, Any] = {"measures": {"loss": losses} | validated, "chosen": place if options.is_tuned else None}
    return CompactFit(
        options, place=place, strengths=strengths, **found, **target.finished(trees, strengths, lambda _: progress(1))
    )


def _standing_for(size: int, largest: int, fold: list[Any]) -> Any:
    """The fold's tree that stands for the whole table's tree of that size.

    A fold has fewer cases, and so its largest tree is smaller. The large sizes are scaled down in that proportion.
    """
    reach = min(leaves_of(fold[-1].tree), largest)
    leaves = size if size <= SMALL else SMALL + (size - SMALL) * max(reach - SMALL, 0) // (largest - SMALL)
    return fold[max(bisect_right(fold, leaves, key=lambda tested: leaves_of(tested.tree)) - 1, 0)]


class _Searches:
    """Job 0 searches the whole table, and each other job a fold. None waits for another."""

    def __init__(
        self, target: ForClasses | ForNumbers, options: CompactOptions, start: Start, room: int, team: Team
    ) -> None:
        self._target, self._start, self._team = target, start, team
        prepared = target.prepared
        self._sample, self._stakes, self._cuts = prepared.sample, prepared.stakes, prepared.cuts
        prepared.refuse_many_bins(prepared.problem.objective.n_sums)
        self._tests = (
            inner_folds(self._sample, prepared.seed) if AUTO in (options.max_leaves, options.smoothing) else []
        )
        budget = None if isinstance(options.max_leaves, str) else options.max_leaves
        self._task = Task(prepared.problem, budget, room, True, prepared.seed, target.greedy_tree)
        self.shares = [0.0] * (1 + len(self._tests))
        self.trees: list[Tree] = []
        self.losses: list[float] = []
        self.folds: dict[int, list[Any]] = {}

    def run(self, job: int, _: int) -> None:
        def report(share: float) -> None:
            shares = self.shares
            shares[job] = share
            self._team.done = (_THOROUGH * shares[0] + sum(shares[1:])) / (_THOROUGH + len(self._tests))
            self._team.check_in()

        learning, testing = parted(self._sample, self._tests[job - 1]) if job else (self._sample, None)
        cases = weighted(learning, self._stakes.factors)
        # A fold has the trees that it would have under "auto", so that a size gets the same smoothing either way.
        limit = None if job and (self._task.max_leaves or 0) > SMALL else self._task.max_leaves
        task, cuts = self._task._replace(max_leaves=limit, is_thorough=not job), self._cuts

        def decoded(snapshot: Snapshot, own: Sample) -> Tree:
            tree = self._target.tree_of(snapshot)
            return cuts.with_subsets(tree if job else cuts.rounded_tree(tree, own.rows))

        tested = self.folds.setdefault(job, []) if job else []
        values = as_values(cuts.values[testing.rows]) if testing else None
        for tree, loss in self._start.frontier(cases, task, decoded, part_of(report, 0, 0.9)):
            if testing is None:
                self.trees.append(tree)
                self.losses.append(loss / cases.weight())
            else:
                tested.append(self._target.tested(tree, testing, values))
            report(0.9)
        report(1)
