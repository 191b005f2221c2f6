"""A whole fit over the core's arrays: search the table and its folds, settle the points, and choose a size."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from Orange.data import Variable

from ...common import limits
from ...core.card_search.decoding import Decoder
from ...core.card_search.finding import Census, Signs
from ...core.card_search.search import CardSearch
from ...core.card_search.solving import Solution, Solver, shrunk
from ...core.cases import Sample
from ...core.runtime.progress import Progress
from ...core.runtime.threads import Team
from ...core.teacher import is_worth_teaching, taught
from ...core.trees.card import Card
from ...nodes.number_trees import NumberTarget
from ...precompile import background, parts
from ...tuning import rule
from ...tuning.curves import shown
from ...tuning.folds import inner_folds, parted, thinned
from ..searches.preparing import refuse_large_search
from .banding import bands_of
from .fit import ScorecardFit
from .options import ScorecardOptions
from .targets import ForClasses, ForNumbers

#: "auto" looks at cards of up to so many tests, which is about a page.
MOST_TESTS = 32
#: The tests are sought on so many rows, or on this share of them if that is more. The points are settled on all.
_SEARCHED_ROWS, _SEARCHED_SHARE = 10_000, 0.05
#: Each further class makes a row dearer. Past so many, fewer rows are searched.
_CHEAP_CLASSES = 4
#: No further fold is searched once so many rows have been tested.
_ENOUGH_TESTED = 4_000
#: A fold settles its points on at most so many rows, and tests at most so many.
_MOST_SETTLED, _MOST_TESTED = 200_000, 50_000
#: A card of so many tests that leaves less than this share of the loss has found a rule, which a teacher would blur.
_CLEAN_TESTS, _CLEAN_SHARE = 8, 0.05


def refuse_large(sample: Sample) -> None:
    n_classes = sample.classes_present() * (sample.targets is None)
    advice = "Each would have a column of points. Use Compact Tree or C4.5."
    limits.refuse_past(limits.MAX_CARD_CLASSES, n_classes, "Too many classes for a scorecard", advice)
    refuse_large_search(sample, "a scorecard", limits.MAX_TREE_SEARCH_CELLS, limits.TREE_SEARCH_COLUMNS)


def train(
    sample: Sample, variable: Variable, options: ScorecardOptions, threads: int, progress: Progress
) -> ScorecardFit:
    background.prepare(parts.FOR_SCORECARDS, sample.values.shape, progress)
    with Team(threads, progress) as team:
        is_number = sample.targets is not None
        target: Any = ForNumbers(sample, options, team, variable) if is_number else ForClasses(sample, options, team)
        searches = _Searches(target, options, team)
        team.run(searches.run, range(len(searches.shares)))
        number = NumberTarget(variable, target.range) if is_number else None
        bands = bands_of(searches.cards, sample, number, target.prepared.stakes, team.check_in)
    cards, folds = searches.cards, [fold for _, fold in sorted(searches.folds.items())]
    place, measures = len(cards) - 1, searches.measures
    if folds:
        candidates = [[fold[min(card.n_tests, len(fold) - 1)] for fold in folds] for card in cards]
        curves, sizes = target.curves(candidates), np.array([card.n_tests + 1 for card in cards])
        place = rule.chosen_card(curves, sizes, target.prepared.judge.evidence_in(candidates[0]))
        measures |= shown(curves, bool(options.costs))
    chosen = place if options.is_tuned else None
    return ScorecardFit(options, tuple(cards), bands, place, chosen, measures, **target.kept)


class _Searches:
    """Job 0 searches the whole table, and each other job a fold."""

    def __init__(self, target: ForClasses | ForNumbers, options: ScorecardOptions, team: Team) -> None:
        self._target, self._team = target, team
        prepared = target.prepared
        self._sample, self._problem, self._seed = prepared.sample, prepared.problem, prepared.seed
        prepared.refuse_many_bins(1 + 2 * (1 if isinstance(target, ForNumbers) else self._sample.n_classes))
        self._most = MOST_TESTS if isinstance(options.max_tests, str) else options.max_tests
        tests = inner_folds(self._sample, self._seed) if options.is_tuned else []
        tested = np.cumsum([0, *map(np.count_nonzero, tests)])
        self._tests = tests[: np.count_nonzero(tested < _ENOUGH_TESTED)]
        self._is_taught = is_worth_teaching(self._sample, self._problem) and not self._has_clean_rule()
        self.shares = [0.0] * (1 + len(self._tests))
        self.cards: list[Card] = []
        self.measures: dict[str, list[float]] = {}
        self.folds: dict[int, list[Any]] = {}

    def _has_clean_rule(self) -> bool:
        cards = list(CardSearch(self._problem, self._sample, self._team.check_in).cards(_CLEAN_TESTS, False))
        return cards[-1].point.misfit < _CLEAN_SHARE * cards[0].point.misfit

    def run(self, job: int, _: int) -> None:
        if job:
            self._test(job, *parted(self._sample, self._tests[job - 1]))
        else:
            self._settle()
        self.shares[job] = 1

    def _settle(self) -> None:
        sample, prepared = _by_row(self._sample), self._target.prepared
        solver = Solver(self._target.exact, sample, self._team.check_in)
        decoder = Decoder(prepared.coding, self._problem.sizes, solver.signs, sample.weights)
        for solution in map(solver.measured, self._solutions(0, self._sample, solver)):
            self.cards.append(prepared.cuts.card(self._target.card(solution, decoder)))
            for name, measure in self._target.training_measure(solution).items():
                self.measures.setdefault(name, []).append(measure)

    def _test(self, job: int, learning: Sample, testing: Sample) -> None:
        testing = _by_row(testing, _MOST_TESTED)
        signs = Signs(self._problem, testing.rows)
        solver = Solver(self._problem, _by_row(learning, _MOST_SETTLED), self._team.check_in)
        solutions = self._solutions(job, learning, solver)
        self.folds[job] = [self._target.tested(each, signs.table(each.tests), testing) for each in solutions]

    def _solutions(self, job: int, sample: Sample, solver: Solver) -> Iterator[Solution]:
        """The tests are found on the searched cases, and the solver then fits their values to its own."""
        rows = max(_SEARCHED_ROWS, _SEARCHED_SHARE * len(self._sample))
        searched = thinned(sample, int(rows * min(_CHEAP_CLASSES / len(solver.base), 1) ** 0.6), self._seed)
        problem, census, shift = self._problem, None, None
        if searched is not sample:
            searched = _by_row(searched)
            factors = sample.class_weights() / searched.class_weights().clip(1e-300)
            census = Census(searched.weights * factors[searched.labels], solver.fewest)
        elif self._is_taught:
            searched, problem = taught(sample, problem, self._seed, self._team.check_in)
            census = Census(np.append(sample.weights, np.zeros(len(searched) - len(sample))))
        for found in CardSearch(problem, searched, self._team.check_in, census).cards(self._most, not job):
            self.shares[job] = len(found.tests) / (self._most + 1)
            self._team.done = float(np.mean(self.shares))
            if job and searched is sample:
                yield shrunk(found)
                continue
            shift = solver.base - found.values[:, 0] if shift is None else shift  # Thinning changes the classes' odds.
            yield shrunk(solver.solved(found.tests, np.column_stack([found.values[:, 0] + shift, found.values[:, 1:]])))


def _by_row(sample: Sample, most: int | None = None) -> Sample:
    """The first so many of the shuffled cases, in the order in which the table lies in memory. That is far quicker."""
    return sample.where(np.argsort(sample.rows[:most])) if len(sample) > _SEARCHED_ROWS else sample
