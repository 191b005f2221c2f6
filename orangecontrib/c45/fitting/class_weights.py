"""Class weights. They act while a tree is grown and simplified, and are then taken out of its counts again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from ..common import checks
from ..core.cases import Sample, copied
from ..core.tree import Tree, frozen_tree
from .costs import Costs, class_positions, cost_matrix

BALANCED, BY_COSTS = "balanced", "costs"
LACKING_COSTS = 'class_weight="costs" has no effect, because no costs are given.'
ClassWeight = str | dict[str, float]

#: A class that costs nothing to miss still weighs this share of the dearest, so that its cases can be counted.
_LEAST_SHARE = 1e-6


def checked_class_weight(name: str, value: Any) -> ClassWeight | None:
    if isinstance(value, Mapping | pd.Series):
        allowed = "a number from 1e-9 to 1e9"
        return {
            str(label): checks.number("A class's weight", weight, lambda each: 1e-9 <= each <= 1e9, allowed)
            for label, weight in value.items()
        }
    return None if value is None else checks.choice(name, value, (BALANCED, BY_COSTS), ", {class: weight} or None")


def class_factors(
    class_weight: ClassWeight | None, costs: Costs | None, classes: Sequence[str], sizes: np.ndarray
) -> np.ndarray | None:
    """What each class's cases are multiplied by. The total weight stays, since pruning reads it as the evidence."""
    if class_weight is None:
        return None
    factors = np.ones(len(sizes))
    if isinstance(class_weight, dict):
        for name, position in class_positions("class_weight", list(class_weight), classes).items():
            factors[position] = class_weight[name]
    elif class_weight == BALANCED:
        factors = 1 / np.where(sizes > 0, sizes, sizes.max())
    else:
        matrix = cost_matrix(costs, classes)
        regrets = (matrix - matrix.diagonal()[:, None]).sum(axis=1)
        factors = regrets.clip(_LEAST_SHARE * regrets.max()) if regrets.max() > 0 else factors
    return factors * (sizes.sum() / (factors @ sizes))


class Stakes(NamedTuple):
    """How much each class and each error counts in a search, which knows only weights. None stands for equally."""

    #: What each class's cases are multiplied by: its class weight, times what it costs to miss.
    factors: np.ndarray | None
    #: [actual, predicted], for cases that have been so multiplied. A leaf or a rule takes its cheapest class.
    costs: np.ndarray | None

    @classmethod
    def of(cls, class_weight: ClassWeight | None, costs: Costs | None, sample: Sample) -> "Stakes":
        classes, sizes = sample.classes, sample.class_weights()
        given = class_factors(None if class_weight == BY_COSTS else class_weight, None, classes, sizes)
        if not costs:
            return cls(given, None)
        given = np.ones(len(sizes)) if given is None else given
        by_costs = cast(np.ndarray, class_factors(BY_COSTS, costs, classes, sizes * given))
        return cls(given * by_costs, cost_matrix(costs, classes) / by_costs[:, None])


def weighted(sample: Sample, factors: np.ndarray | None) -> Sample:
    return sample if factors is None else replace(sample, weights=sample.weights * factors[sample.labels])


def unweighted(tree: Tree, factors: np.ndarray | None) -> Tree:
    """The tree with the labels that the weights gave it, and the counts of the real cases."""
    if factors is None:
        return tree
    nodes, counts = copied(tree.nodes), tree.counts / factors
    nodes["weight"] = counts.cumsum(axis=1)[:, -1]  # in the order of a stored tree, so to the same last bit
    return frozen_tree(nodes, counts, tree.branch_maps)
