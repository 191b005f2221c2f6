"""A whole fit over the core's arrays: folds choose a price for the list's length, and the table is searched at it."""

import numpy as np

from ...common import limits
from ...core.cases import Sample
from ...core.rule_search.candidates import MAX_DEPTH
from ...core.rule_search.decoding import Finished, finish
from ...core.rule_search.local_search import Snapshot
from ...core.rule_search.search import MAX_RULES, PricePath, Task, price_path, prices_for
from ...core.rule_search.verdicts import verdict_costs
from ...core.runtime.progress import Progress
from ...core.runtime.threads import Team
from ...core.teacher import is_clean, is_worth_teaching
from ...core.trees.rule_list import smoothed_shares
from ...core.trees.tree import Tree
from ...data.empty_classes import narrowed, widened
from ...precompile import background, parts
from ...tuning import rule
from ...tuning.curves import best_strength, curves_of
from ...tuning.folds import inner_folds, parted
from ...tuning.trials import TestedList
from ..c45.options import C45Options
from ..c45.stages import guiding_tree
from ..searches.preparing import Prepared, refuse_large_search
from .fit import RulesFit
from .options import RulesOptions

#: So many cases are enough to judge a price by, if so many are not of the largest class. More need fewer folds.
_CASES_TESTED, _RARER_TESTED = 3_000, 150
#: A fold stops once its list has grown so many times, and by so many conditions, since its least log loss.
_GROWTH, _MORE_CONDITIONS = 1.5, 12


def refuse_large(sample: Sample) -> None:
    refuse_large_search(sample, "a rule list", limits.MAX_LIST_SEARCH_CELLS, limits.LIST_SEARCH_COLUMNS)


def train(sample: Sample, options: RulesOptions, threads: int, progress: Progress) -> RulesFit:
    cases, among_present, present = narrowed(sample, options)
    background.prepare(parts.FOR_RULE_LISTS, sample.values.shape, progress)
    with Team(threads, progress) as team:
        (rules, labels, counts), smoothing = _Training(cases, among_present, team).run()
    return RulesFit(options, rules, present[labels], widened(counts, present, sample.n_classes), smoothing)


def _needed_folds(sample: Sample, seed: int) -> list[np.ndarray]:
    tests, sizes = inner_folds(sample, seed), sample.class_weights()
    needed = max(_CASES_TESTED, _RARER_TESTED * sizes.sum() / max(sizes.sum() - sizes.max(), 1))
    return tests[: int(np.ceil(needed * len(tests) / sample.unit_count()))]


class _Training:
    def __init__(self, sample: Sample, options: RulesOptions, team: Team) -> None:
        self._options, self._team = options, team
        prepared = Prepared.of(sample, options, team, True)
        self._sample, self._coding, self._stakes = prepared.sample, prepared.coding, prepared.stakes
        self._judge, self._cuts, problem, seed = prepared.judge, prepared.cuts, prepared.problem, prepared.seed
        sizes = self._sample.class_weights()
        costs, most = self._stakes.costs_of_cases(sizes), min(options.max_rules or MAX_RULES, MAX_RULES)
        self._task = Task(problem, costs, most, seed, self._pruned_tree)
        is_small = is_worth_teaching(self._sample, problem)
        # Where rules have no exceptions, there is no risk to tell, and a forest could only blur them.
        if not (is_small and self._has_clean_rules()):
            self._task = self._task._replace(costs=verdict_costs(sizes, costs), is_taught=is_small)
        self._prices, self._tests = prices_for(self._sample, self._task.costs), _needed_folds(self._sample, seed)
        #: By fold, the list of each price from the highest down. Past its last, that one stands in.
        self._folds: dict[int, list[TestedList]] = {}
        self._path: PricePath | None = None
        #: How far each fold's path has come. That of the whole table has no number.
        self._shares: dict[int | None, float] = {}

    def run(self) -> tuple[Finished, float | None]:
        options, numbers, step = self._options, range(len(self._tests)), 0
        # An odd fold leaves a thread free, which can start on the whole table.
        self._team.run(self._run_job, [*numbers, None])
        candidates = [[self._folds[fold][: at + 1][-1] for fold in numbers] for at in range(len(self._prices))]
        if self._tests:
            # A list is as large as a tree with a test for each of its conditions.
            sizes = np.array([np.mean([len(each.rules.tests) + 1 for each in lists]) for lists in candidates])
            step = rule.chosen(curves_of(candidates, self._judge), sizes, self._judge.evidence_in(candidates[0]))
        while not self._path or len(self._path.snapshots) <= step:
            self._step_whole()
        found, smoothing = (
            self._finished(self._path.perfected(step, self._prices[step]), self._sample),
            options.smoothing,
        )
        smoothing = best_strength(candidates[step], options.scoring) if isinstance(smoothing, str) else smoothing
        labels = self._stakes.best_labels(smoothed_shares(found.counts, smoothing))
        return Finished(self._cuts.rules(found.rules), labels, found.counts), smoothing

    def _has_clean_rules(self) -> bool:
        path = price_path(self._sample, self._task, self._team.check_in)
        for snapshot in map(path.step, prices_for(self._sample, self._task.costs)):
            rules, _, counts = self._finished(snapshot, self._sample)
            if is_clean(counts.sum() - counts.max(axis=1).sum(), len(rules.tests), self._sample):
                return True
            if not is_clean(0, len(rules.tests), self._sample):  # It is too long already.
                break
        return False

    def _run_job(self, fold: int | None, _: int) -> None:
        if fold is not None:
            self._run_fold(fold)
            return
        while len(self._folds) < len(self._tests) and self._step_whole() < len(self._prices):
            pass

    def _run_fold(self, number: int) -> None:
        cases, testing = parted(self._sample, self._tests[number])
        path = price_path(cases, self._task._replace(is_thorough=False), self._team.check_in)
        lists, before = list[TestedList](), None
        for step, snapshot in enumerate(map(path.step, self._prices), 1):
            if before == (snapshot.loss, snapshot.length):
                lists.append(lists[-1])
            else:
                rules, _, counts = self._finished(snapshot, cases)
                lists.append(TestedList(rules, counts, testing, self._stakes.best_labels))
            before, best = (snapshot.loss, snapshot.length), min(lists, key=lambda each: each.log_losses.min())
            self._report(number, step / len(self._prices))
            if len(lists[-1].rules.tests) > _GROWTH * len(best.rules.tests) + _MORE_CONDITIONS:
                break
        self._folds[number] = lists
        self._report(number, 1)

    def _step_whole(self) -> int:
        """Takes the whole table's path to its next price, and counts its steps."""
        self._path = path = self._path or price_path(self._sample, self._task, self._team.check_in)
        path.step(self._prices[len(path.snapshots)])
        self._report(None, len(path.snapshots) / len(self._prices))
        return len(path.snapshots)

    def _report(self, fold: int | None, share: float) -> None:
        self._shares[fold] = share**2  # The last steps take longest.
        self._team.done = sum(self._shares.copy().values()) / (len(self._tests) + 1)

    def _finished(self, snapshot: Snapshot, cases: Sample) -> Finished:
        return finish(snapshot, cases, self._task.problem, self._coding, self._task.costs, self._team.check_in)

    def _pruned_tree(self, cases: Sample, by_ratio: bool, progress: Progress) -> Tree:
        options = C45Options(
            criterion="gain_ratio" if by_ratio else "gain",
            splits="binary",
            min_cases=self._options.min_cases,
            max_depth=MAX_DEPTH,
            confidence=self._options.confidence,
        )
        return guiding_tree(cases, options, progress)
