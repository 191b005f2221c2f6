"""Growing and simplifying with settled options: from their names to the core's arguments."""

from collections.abc import Sequence

import numpy as np

from ...common import limits
from ...core.c45_growing.grow import grow
from ...core.c45_growing.splits import Criteria
from ...core.c45_pruning.decisions import Record
from ...core.c45_pruning.replaying import tree_after
from ...core.c45_pruning.simplify import Plan, simplify
from ...core.cases import Sample
from ...core.runtime.progress import Progress, part_of
from ...core.trees.answers import Answers, answers_of
from ...core.trees.tree import BINARY, MULTIWAY, SUBSETS, Tree
from ...data.class_weights import BY_COSTS, class_factors, real_counts, unweighted, weighted
from ...data.costs import cost_matrix
from ...data.empty_classes import costs_among
from ...precompile import background, parts
from .options import C45Options

_KINDS = {"multiway": MULTIWAY, "subsets": SUBSETS, "binary": BINARY}
#: Nodes × classes of a tree that guides a search. Each thread holds several, and a few copies of one.
_GUIDING_COUNTS = 10_000_000


def grow_tree(sample: Sample, options: C45Options, threads: int, progress: Progress) -> Tree:
    if options.splits == "subsets":
        _refuse_long_subset_searches(sample)
    background.prepare(parts.FOR_C45, (len(sample), len(sample.n_values)), progress)
    factors = factors_for(options, sample)
    rules = growing_criteria(options, sample, options.counts_empty_classes)
    return unweighted(grow(weighted(sample, factors), rules, threads, progress), factors)


def growing_criteria(options: C45Options, sample: Sample, counts_empty_classes: bool) -> Criteria:
    by_ratio = options.criterion == "gain_ratio"
    rules = Criteria.of(options.min_cases, options.max_depth, by_ratio, _KINDS[options.splits], sample.n_classes)
    return rules if counts_empty_classes else rules._replace(n_counted=sample.classes_present())


def factors_for(options: C45Options, sample: Sample) -> np.ndarray | None:
    if options.class_weight is None:
        return None
    return class_factors(options.class_weight, options.costs, sample.classes, sample.class_weights())


def simplifying_factors(
    options: C45Options, classes: Sequence[str], sizes: np.ndarray, present: np.ndarray | None = None
) -> np.ndarray | None:
    """Pruning by cost has the costs already, and weights made from them would count them twice."""
    if options.class_weight == BY_COSTS and options.pruning == "cost":
        return None
    return class_factors(options.class_weight, options.costs, classes, sizes, present)


def _refuse_long_subset_searches(sample: Sample) -> None:
    for attribute in np.flatnonzero(sample.n_values > limits.MAX_SUBSET_CATEGORIES):
        column = sample.values[sample.rows, attribute]
        known = ~np.isnan(column)
        pairs = np.unique(column[known] * sample.n_classes + sample.labels[known])
        _, classes_held = np.unique(pairs // sample.n_classes, return_counts=True)
        what = f"Too many categories of '{sample.names[attribute]}' hold more than one class to search for subsets"
        limits.refuse_past(limits.MAX_SUBSET_CATEGORIES, (classes_held > 1).sum(), what, "Use other splits.")


def costs_of_classes(options: C45Options, classes: Sequence[str], present: np.ndarray) -> np.ndarray | None:
    """costs[actual, predicted], if the cheapest class is predicted instead of the most probable."""
    return costs_among(cost_matrix(options.costs, classes), present) if options.pruning == "cost" else None


def _costs_of(options: C45Options, growing: Sample) -> np.ndarray | None:
    return (
        costs_of_classes(options, growing.classes, growing.class_weights() > 0) if options.pruning == "cost" else None
    )


def answers_for(
    tree: Tree, options: C45Options, classes: Sequence[str], smoothing: float | None, prices_empty_classes: bool = False
) -> Answers:
    classes, sizes = classes[: tree.counts.shape[1]], tree.counts[0]
    present = (sizes > 0) | prices_empty_classes
    costs, factors = costs_of_classes(options, classes, present), simplifying_factors(options, classes, sizes, present)
    return answers_of(tree, options.laplace or (costs is not None and present), costs, factors, smoothing)


def simplify_tree(
    grown: Tree,
    growing: Sample,
    pruning: Sample | None,
    options: C45Options,
    progress: Progress,
    prunes_all: bool = False,
) -> tuple[Tree, Record | None]:
    method, costs = options.method, _costs_of(options, growing)
    if method.estimate is None:
        return grown, None
    background.prepare([parts.SIMPLIFIER], (len(growing), 0), progress)
    factors = None
    if options.class_weight is not None:
        factors = simplifying_factors(options, growing.classes, growing.class_weights())
    growing = weighted(growing, factors)
    pruning = weighted(pruning, factors) if pruning is not None and method.on_pruning_cases else None
    setting = options.setting if costs is None else costs
    plan = Plan(
        estimate=method.estimate,
        parameters=None if callable(options.pruning) else method.parameters(setting, growing),
        grafting=options.grafting,
        slack=np.inf if prunes_all else method.slack,
        top_down=method.top_down,
        charges=method.charges(grown, growing) if method.charges else None,
        costs=costs,
        record=options.record,
    )
    tree, record = simplify(grown, growing, pruning, plan, progress)
    if record and factors is not None:
        record = record._replace(counts=real_counts(record.counts, factors))
    return unweighted(tree, factors), record


def pruned_tree(cases: Sample, options: C45Options, threads: int, progress: Progress) -> Tree:
    """Grown and simplified on the same cases."""
    grown = grow_tree(cases, options, threads, part_of(progress, 0, 0.7))
    return simplify_tree(grown, cases, None, options, part_of(progress, 0.7, 1))[0]


def guiding_tree(cases: Sample, options: C45Options, progress: Progress) -> Tree:
    """A pruned tree for a search to start from. Its leaves are made as large as it takes for it to fit in memory."""
    most_leaves = _GUIDING_COUNTS // (2 * cases.n_classes)
    if len(cases) > most_leaves:
        options = options.changed(min_cases=max(options.min_cases, int(cases.weight() / most_leaves)))
    return pruned_tree(cases, options, 1, progress)


def replayed(grown: Tree, decisions: np.ndarray, growing: Sample, options: C45Options) -> Tree:
    """The tree after the first decisions of a record."""
    factors = simplifying_factors(options, growing.classes, growing.class_weights())
    tree = tree_after(grown, decisions, weighted(growing, factors), _costs_of(options, growing))
    return unweighted(tree, factors)
