"""From a sample and a searching learner's options to what its search and its folds start from."""

from typing import Any, NamedTuple

import numpy as np

from ...common import limits
from ...core.binning.problem import BINS, Coding, Problem, binned_problem, merged
from ...core.cases import Sample
from ...core.constraints import Constraints
from ...core.objectives.objective import Objective
from ...core.runtime.threads import Team
from ...core.sparse import Sparse
from ...core.trees.monotone import Direction
from ...data.class_weights import Stakes
from ...tuning.curves import Judge
from .cuts import Cuts, NamedSample
from .steering import directions_of

_ADVICE = "Use a sample of the rows, or C4.5."


def refuse_large_search(sample: Sample, noun: str, most_cells: int, least_columns: int) -> None:
    rows, width = len(sample.values), sample.values.shape[1]
    if isinstance(sample.values, Sparse):
        what, width = f"Too many cells that are not zero for {noun}", 0
        limits.refuse_past(limits.MAX_SEARCHED_STORED_CELLS, len(sample.values.cells.stored), what, _ADVICE)
    what = f"Too many rows × columns for {noun}, counting at least {least_columns} columns"
    limits.refuse_past(most_cells, rows * max(width, least_columns), what, _ADVICE)
    what = f"Too many rows × classes for {noun}"
    limits.refuse_past(limits.MAX_SEARCHED_COUNTS, len(sample) * sample.classes_present(), what, _ADVICE)


class Prepared(NamedTuple):
    #: As the search sees it, with equal rows merged.
    sample: Sample
    problem: Problem
    coding: Coding
    stakes: Stakes
    judge: Judge
    seed: int
    cuts: Cuts
    directions: dict[int, Direction]

    def refuse_many_bins(self, n_sums: int) -> None:
        what = f"Too many values × classes, counting up to {BINS} values of a numeric column"
        tallied = self.problem.bin_starts[-1] * n_sums
        limits.refuse_past(limits.MAX_BINNED_COUNTS, tallied, what, "Use fewer columns, or C4.5.")

    @classmethod
    def of(cls, given: Sample, options: Any, team: Team, pools_rare: bool = False) -> "Prepared":
        assert isinstance(given, NamedSample)
        cuts = Cuts(given, options.digits, keeps_digits=bool(options.start))
        stakes = Stakes.of(options.class_weight, options.costs, given)
        objective = Objective.of_classes(given.n_classes, stakes.factors)
        present = [given.domain.class_var.to_val(name) for name in given.classes]
        directions = directions_of(options, given.domain, present)
        signs = np.zeros(len(given.names) * bool(directions), np.int8)
        signs[list(directions)] = [each.sign * (given.n_classes > 1) for each in directions.values()]
        constraints = Constraints.of(options.min_cases, options.max_depth)._replace(directions=signs)
        problem, coding = binned_problem(cuts.seen, objective, constraints, team, pools_rare)
        sample, seed = merged(cuts.seen, problem), int(np.random.RandomState(options.random_state).randint(2**31 - 1))
        return cls(sample, problem, coding, stakes, Judge.of(options, sample, *stakes), seed, cuts, directions)
