"""Growing and simplifying with settled options: from their names to the core's arguments."""

from collections.abc import Sequence

import numpy as np

from ..common import limits
from ..core.answers import Answers, answers_of
from ..core.cases import Sample
from ..core.growing.grow import grow
from ..core.growing.splits import Rules
from ..core.runtime.progress import Progress, part_of
from ..core.simplifying.decisions import Record
from ..core.simplifying.replaying import tree_after
from ..core.simplifying.simplify import Plan, simplify
from ..core.tree import BINARY, MULTIWAY, SUBSETS, Tree
from ..precompile import background, parts
from .class_weights import BY_COSTS, class_factors, unweighted, weighted
from .costs import cost_matrix
from .options import Options

_KINDS = {"multiway": MULTIWAY, "subsets": SUBSETS, "binary": BINARY}


def grow_tree(sample: Sample, options: Options, threads: int, progress: Progress) -> Tree:
    if options.splits == "subsets":
        _refuse_long_subset_searches(sample)
    background.prepare(parts.FOR_C45, threads, progress)
    factors = factors_for(options, sample)
    return unweighted(grow(weighted(sample, factors), growing_rules(options, sample), threads, progress), factors)


def growing_rules(options: Options, sample: Sample) -> Rules:
    by_ratio = options.criterion == "gain_ratio"
    return Rules.of(options.min_cases, options.max_depth, by_ratio, _KINDS[options.splits], sample.n_classes)


def factors_for(options: Options, sample: Sample) -> np.ndarray | None:
    if options.class_weight is None:
        return None
    return class_factors(options.class_weight, options.costs, sample.classes, sample.class_weights())


def _simplifying_factors(options: Options, classes: Sequence[str], sizes: np.ndarray) -> np.ndarray | None:
    """Pruning by cost has the costs already, and weights made from them would count them twice."""
    if options.class_weight == BY_COSTS and options.pruning == "cost":
        return None
    return class_factors(options.class_weight, options.costs, classes, sizes)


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


def answers_for(tree: Tree, options: Options, classes: Sequence[str], smoothing: float | None) -> Answers:
    classes = classes[: tree.counts.shape[1]]
    costs, factors = deciding_costs(options, classes), _simplifying_factors(options, classes, tree.counts[0])
    return answers_of(tree, options.laplace or costs is not None, costs, factors, smoothing)


def simplify_tree(
    grown: Tree, growing: Sample, pruning: Sample | None, options: Options, progress: Progress, threads: int = 1
) -> tuple[Tree, Record | None]:
    method, costs = options.method, deciding_costs(options, growing.classes)
    if method.estimate is None:
        return grown, None
    background.prepare([parts.SIMPLIFIER], 1, progress)
    factors = None
    if options.class_weight is not None:
        factors = _simplifying_factors(options, growing.classes, growing.class_weights())
    growing = weighted(growing, factors)
    pruning = weighted(pruning, factors) if pruning is not None and method.on_pruning_cases else None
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
    tree, record = simplify(grown, growing, pruning, plan, progress, threads)
    if record and factors is not None:
        record = record._replace(counts=record.counts / factors)
    return unweighted(tree, factors), record


def pruned_tree(cases: Sample, options: Options, threads: int, progress: Progress) -> Tree:
    """Grown and simplified on the same cases."""
    grown = grow_tree(cases, options, threads, part_of(progress, 0, 0.7))
    return simplify_tree(grown, cases, None, options, part_of(progress, 0.7, 1))[0]


def replayed(grown: Tree, decisions: np.ndarray, growing: Sample, options: Options) -> Tree:
    """The tree after the first decisions of a record."""
    factors = _simplifying_factors(options, growing.classes, growing.class_weights())
    tree = tree_after(grown, decisions, weighted(growing, factors), deciding_costs(options, growing.classes))
    return unweighted(tree, factors)
