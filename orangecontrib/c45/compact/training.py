"""A whole fit over the core's arrays: search the table and its folds, and choose a size and a strength of smoothing."""

from typing import NamedTuple

import numpy as np

from ..common import limits
from ..common.option_table import AUTO
from ..core.cases import Sample
from ..core.runtime.progress import Progress, part_of
from ..core.runtime.threads import Team
from ..core.searching import search
from ..core.searching.climber import Sketch
from ..core.searching.finishing import as_tree
from ..core.searching.problem import merged, pose
from ..core.searching.starts import as_binary
from ..core.tree import Tree
from ..fitting.class_weights import BY_COSTS, class_factors, weighted
from ..fitting.costs import cost_matrix
from ..fitting.holdout import parted
from ..fitting.options import Options
from ..fitting.stages import grow_tree, simplify_tree
from ..fitting.trials import inner_folds
from .fit import Fit, leaves_of
from .options import CompactOptions
from .sizing import Fold, Validation


class Stakes(NamedTuple):
    """How much each class and each error counts. None stands for equally."""

    #: The class weights of the search.
    factors: np.ndarray | None
    #: [actual, predicted], for cases that have those weights.
    costs: np.ndarray | None

    @classmethod
    def of(cls, options: CompactOptions, sample: Sample) -> "Stakes":
        classes, sizes = sample.classes, sample.class_weights()
        given = class_factors(None if options.class_weight == BY_COSTS else options.class_weight, None, classes, sizes)
        if not options.costs:
            return cls(given, None)
        given = np.ones(len(sizes)) if given is None else given
        factors = given * class_factors(BY_COSTS, options.costs, classes, sizes * given)
        return cls(factors, cost_matrix(options.costs, classes) * (given / factors)[:, None])


def train(sample: Sample, options: CompactOptions, threads: int, progress: Progress) -> Fit:
    seed = int(np.random.RandomState(options.random_state).randint(2**31 - 1))
    stakes = Stakes.of(options, sample)
    with Team(threads, progress) as team:
        problem, coding = pose(sample, options.min_cases, options.max_depth, team)
        sample = merged(sample, problem)
        tests = inner_folds(sample, seed) if AUTO in (options.max_leaves, options.smoothing) else []
        c45 = Options(min_cases=options.min_cases, max_depth=options.max_depth)

        def greedy_tree(cases: Sample, progress: Progress) -> Sketch:
            grown = grow_tree(cases, c45, 1, part_of(progress, 0, 0.7))
            return as_binary(simplify_tree(grown, cases, None, c45, part_of(progress, 0.7, 1))[0], problem, coding)

        budget = None if isinstance(options.max_leaves, str) else options.max_leaves
        task = search.Task(problem, budget, search.FULL, seed, greedy_tree)
        # The whole table's search is the longest, so it goes first.
        parts = [(sample, sample), *(parted(sample, held) for held in tests)]
        efforts, shares = np.array([2.0] + [1.0] * len(tests)), np.zeros(len(parts))
        frontiers: dict[int, tuple[list[Tree], list[float]]] = {}

        def run(job: int, _: int) -> None:
            def report(share: float) -> None:
                shares[job] = share
                team.done = 0.95 * float(np.average(shares, weights=efforts))
                team.check_in()

            cases = weighted(parts[job][0], stakes.factors)
            found = search.search(cases, task._replace(effort=search.LIGHT) if job else task, report)
            _refuse_large(found, coding.n_values)
            trees = [as_tree(each.sketch, coding, *stakes) for each in found]
            frontiers[job] = trees, [each.loss / cases.weight() for each in found]
            report(1)

        team.run(run, range(len(parts)))

    trees, losses = frontiers[0]
    sizes = [leaves_of(tree) for tree in trees]
    folds = [Fold(frontiers[job][0], parts[job][1], sizes) for job in range(1, len(parts))]
    validation = Validation(folds, sample, options, stakes, part_of(progress, 0.95, 1))
    chosen = validation.best_size(sizes) if options.is_tuned else len(trees) - 1
    smoothing = validation.best_strength(chosen) if isinstance(options.smoothing, str) else options.smoothing
    validated = validation.table(smoothing) if options.is_tuned else {}
    return Fit(
        options, tuple(trees), chosen, smoothing, {"loss": losses} | validated, chosen if options.is_tuned else None
    )


def _refuse_large(found: list[search.Found], n_values: np.ndarray) -> None:
    size = 0
    for (nodes, _, counts), _ in found:
        size += counts.size + n_values[nodes["column"][nodes["first_child"] > 0]].clip(0).sum()
    what = "The trees of all sizes are too large together. Nodes × classes, and categories in tests"
    limits.refuse_past(limits.MAX_COUNTS, size, what, "Set a lower max_leaves.")
