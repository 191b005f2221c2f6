"""A whole fit over the core's arrays: folds choose a price for the list's length, and the table is searched at it."""

from collections.abc import Callable, Iterator

import numpy as np

from ..common import limits
from ..core.cases import Sample
from ..core.listing.editor import Sketch
from ..core.listing.finishing import Finished, finish
from ..core.listing.search import MAX_RULES, Search, Task, prices_for
from ..core.runtime.progress import Progress
from ..core.runtime.threads import Team
from ..core.searching.problem import merged, pose
from ..core.searching.teaching import is_worth_teaching
from ..core.tree import Tree
from ..fitting.class_weights import Stakes, weighted
from ..fitting.holdout import parted
from ..fitting.options import Options
from ..fitting.smoothing import best_strength, strength_losses
from ..fitting.stages import grow_tree, simplify_tree
from ..fitting.trials import inner_folds
from .fit import Fit
from .options import RulesOptions
from .pricing import Fold, best_step, mean_curves

#: The search keeps two copies of the table's codes, and ten orders of its rows.
_MAX_CELLS = 60_000_000
#: So many cases are enough to judge a price by, so that a larger table needs fewer folds.
_CASES_TESTED = 3_000


def train(sample: Sample, options: RulesOptions, threads: int, progress: Progress) -> Fit:
    what, cells = "Too many rows × columns for a rule list", len(sample) * max(len(sample.n_values), 30)
    limits.refuse_past(_MAX_CELLS, cells, f"{what}, counting at least 30 columns", "Use a sample of the rows.")
    with Team(threads, progress) as team:
        return _Training(sample, options, team).run()


class _Training:
    def __init__(self, sample: Sample, options: RulesOptions, team: Team) -> None:
        seed = int(np.random.RandomState(options.random_state).randint(2**31 - 1))
        self._options, self._team = options, team
        self._factors, costs = Stakes.of(options.class_weight, options.costs, sample)
        problem, self._coding = pose(sample, options.min_cases, options.max_depth, team)
        self._sample = merged(sample, problem)
        self._task = Task(problem, costs, min(options.max_rules or MAX_RULES, MAX_RULES), seed, self._pruned_tree)
        self._prices = prices_for(weighted(self._sample, self._factors), costs)
        tests = inner_folds(self._sample, seed)
        self._tests = tests[: int(np.ceil(_CASES_TESTED * len(tests) / sample.case_count()))]
        self._ways = [True, False] if is_worth_teaching(self._sample, problem) else [False]
        self._folds: dict[tuple[bool, int], Fold] = {}
        #: How far each search has come. That of the whole table has no key.
        self._shares: dict[tuple[bool, int] | None, float] = {}

    def run(self) -> Fit:
        options, n_steps, way, step = self._options, len(self._prices), 0, 0
        numbers, folds = range(len(self._tests)), []
        self._team.run(self._run_fold, [(is_taught, fold) for is_taught in self._ways for fold in numbers])
        if self._tests:
            ways = [[self._folds[is_taught, fold] for fold in numbers] for is_taught in self._ways]
            best = best_step(mean_curves(ways, n_steps), n_steps, self._sample, options, self._factors)
            way, step = divmod(best, n_steps)
            folds = ways[way]
        found = self._whole_list(self._ways[way] and step > 0, self._prices[: step + 1])
        smoothing = options.smoothing
        if isinstance(smoothing, str):
            by_auc = options.scoring == "auc"
            smoothing = best_strength([strength_losses(fold.at(step).trial, by_auc) for fold in folds])
        return Fit(options, *found, smoothing)

    def _run_fold(self, job: tuple[bool, int], _: int) -> None:
        learning, testing = parted(self._sample, self._tests[job[1]])
        cases, fold = weighted(learning, self._factors), Fold(testing, self._options, self._factors)
        search = Search(cases, self._task, job[0], self._team.check_in)
        for sketch in self._reporting(job, search.walk, self._prices):
            fold.add(self._finished(sketch, cases))
            if fold.is_overfitting():
                break
        self._folds[job], self._shares[job] = fold, 1

    def _whole_list(self, is_taught: bool, prices: list[float]) -> Finished:
        cases = weighted(self._sample, self._factors)
        search = Search(cases, self._task, is_taught, self._team.check_in)
        *_, sketch = self._reporting(None, search.walk, prices)
        return self._finished(search.exchange(sketch, prices[-1]), cases)

    def _reporting(
        self, job: tuple[bool, int] | None, walk: Callable[[list[float]], Iterator[Sketch]], prices: list[float]
    ) -> Iterator[Sketch]:
        for step, sketch in enumerate(walk(prices), 1):
            self._shares[job] = (step / len(prices)) ** 2  # The last steps take longest.
            self._team.done = sum(self._shares.copy().values()) / (len(self._ways) * len(self._tests) + 1)
            yield sketch

    def _finished(self, sketch: Sketch, cases: Sample) -> Finished:
        found = finish(sketch, cases, self._task.problem, self._coding, self._task.costs, self._team.check_in)
        return found if self._factors is None else found._replace(counts=found.counts / self._factors)

    def _pruned_tree(self, cases: Sample, by_ratio: bool, progress: Progress) -> Tree:
        options = Options(
            criterion="gain_ratio" if by_ratio else "gain",
            splits="binary",
            min_cases=self._options.min_cases,
            confidence=self._options.confidence,
        )
        return simplify_tree(grow_tree(cases, options, 1, progress), cases, None, options, progress)[0]
