"""Growing and simplifying with settled options: from their names to the core's arguments."""

from collections.abc import Sequence

import numpy as np

from ..common import limits
from ..core.answers import Answers, answers_of
from ..core.cases import Sample
from ..core.growing.grow import grow
from ..core.runtime.progress import Progress
from ..core.simplifying.decisions import Record
from ..core.simplifying.simplify import Plan, simplify
from ..core.tree import BINARY, MULTIWAY, SUBSETS, Tree
from . import compiling
from .costs import cost_matrix
from .options import Options

_KINDS = {"multiway": MULTIWAY, "subsets": SUBSETS, "binary": BINARY}


def grow_tree(sample: Sample, options: Options, threads: int, progress: Progress) -> Tree:
    if options.splits == "subsets":
        _refuse_long_subset_searches(sample)
    if threads > 1 and options.method.estimate and not options.method.top_down:
        compiling.start_second_process()
    by_ratio = options.criterion == "gain_ratio"
    return grow(sample, options.min_cases, options.max_depth, by_ratio, _KINDS[options.splits], threads, progress)


def _refuse_long_subset_searches(sample: Sample) -> None:
    for attribute in np.flatnonzero(sample.n_values > limits.MAX_SUBSET_CATEGORIES):
        column = sample.values[sample.rows, attribute]
        known = ~np.isnan(column)
        pairs = np.unique(column[known] * sample.n_classes + sample.labels[known])
        _, classes_held = np.unique(pairs // sample.n_classes, return_counts=True)
        what = f"Too many categories of '{sample.names[attribute]}' hold more than one class to search for subsets"
        limits.refuse_past(limits.MAX_SUBSET_CATEGORIES, (classes_held > 1).sum(), what, "Use other splits.")


def deciding_costs(options: Options, classes: Sequence[str]) -> np.ndarray | None:
    """costs[actual, predicted], if the cheapest class is predicted instead of the most probable."""
    return cost_matrix(options.costs, classes) if options.pruning == "cost" else None


def answers_for(tree: Tree, options: Options, classes: Sequence[str]) -> Answers:
    costs = deciding_costs(options, classes[: tree.counts.shape[1]])
    return answers_of(tree, options.laplace or costs is not None, costs)


def simplify_tree(
    grown: Tree,
    growing: Sample,
    pruning: Sample | None,
    options: Options,
    progress: Progress,
    classes: Sequence[str] = (),
) -> tuple[Tree, Record | None]:
    method, costs = options.method, deciding_costs(options, classes)
    if method.estimate is None:
        return grown, None
    compiling.wait_for_second_process(progress)
    setting = options.setting if costs is None else costs
    plan = Plan(
        estimate=method.estimate,
        parameters=None if callable(options.pruning) else method.parameters(setting, growing),
        grafting=options.grafting,
        slack=method.slack,
        top_down=method.top_down,
        charges=method.charges(grown, growing) if method.charges else None,
        costs=costs,
        record=options.record,
    )
    return simplify(grown, growing, pruning if method.on_pruning_cases else None, plan, progress)
