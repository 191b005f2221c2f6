"""Class weights. They act while a tree is grown and simplified, and are then taken out of its counts again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from ..common import checks
from ..core.cases import Sample, copied
from ..core.trees.tree import Tree, immutable_tree
from .costs import Costs, class_positions, cost_matrix

BALANCED, BY_COSTS = "balanced", "costs"
LACKING_COSTS = 'class_weight="costs" has no effect, because no costs are given.'
ClassWeight = str | dict[str, float]

#: A class that costs nothing to miss still weighs this share of the dearest, so that its cases can be counted.
_LEAST_SHARE = 1e-6
#: Multiplying cases by a class weight, summing them and dividing again moves a count by less than this share of it.
_ROUNDING = 1e-9


def checked_class_weight(name: str, value: Any) -> ClassWeight | None:
    if isinstance(value, Mapping | pd.Series):
        allowed = "a number from 1e-9 to 1e9"
        return {
            str(label): checks.number("A class's weight", weight, lambda each: 1e-9 <= each <= 1e9, allowed)
            for label, weight in value.items()
        }
    return None if value is None else checks.choice(name, value, (BALANCED, BY_COSTS), ", {class: weight} or None")


def refuse_weights_with_costs(class_weight: ClassWeight | None, costs: Costs | None) -> None:
    if costs and class_weight and class_weight != BY_COSTS:
        raise ValueError(
            "Class weights and costs would both shift the predictions, and so multiply. Give one of them. "
            "To make a class count more, raise the costs of missing it."
        )


def class_factors(
    class_weight: ClassWeight | None,
    costs: Costs | None,
    classes: Sequence[str],
    sizes: np.ndarray,
    present: np.ndarray | None = None,
) -> np.ndarray | None:
    """What each class's cases are multiplied by. The total weight stays, since pruning reads it as the evidence.

    Only the `present` classes can be predicted in error. They are those with cases, unless they are given.
    """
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
        regrets = (matrix - matrix.diagonal()[:, None])[:, sizes > 0 if present is None else present].sum(axis=1)
        regrets *= sizes > 0 if present is None else present
        factors = regrets.clip(_LEAST_SHARE * regrets.max()) if regrets.max() > 0 else factors
    return factors * (sizes.sum() / (factors @ sizes))


class Stakes(NamedTuple):
    """How much each class and each error counts in a search, which knows only weights. None stands for equally."""

    #: What each class's cases are multiplied by: its class weight, or what it costs to miss.
    factors: np.ndarray | None
    #: [actual, predicted], for cases that have been so multiplied. A leaf or a rule takes its cheapest class.
    costs: np.ndarray | None

    @classmethod
    def of(cls, class_weight: ClassWeight | None, costs: Costs | None, sample: Sample) -> "Stakes":
        # The order of the rows must not change even the last bit of a sum.
        order = slice(None) if sample.has_whole_weights else np.argsort(sample.weights)
        classes, sizes = sample.classes, np.bincount(sample.labels[order], sample.weights[order], sample.n_classes)
        if not costs:
            return cls(class_factors(None if class_weight == BY_COSTS else class_weight, None, classes, sizes), None)
        factors = cast(np.ndarray, class_factors(BY_COSTS, costs, classes, sizes))
        return cls(factors, cost_matrix(costs, classes) / factors[:, None])

    def costs_of_cases(self, sizes: np.ndarray) -> np.ndarray | None:
        """[actual, predicted] for a real case. Weights make no evidence, so the costs shrink as far as luck grows."""
        if self.factors is None:
            return None
        costs = 1 - np.eye(len(sizes)) if self.costs is None else self.costs
        return costs * self.factors[:, None] * (sizes @ self.factors) / (sizes @ self.factors**2)

    def best_labels(self, probabilities: np.ndarray) -> np.ndarray:
        """For each row of real probabilities, the cheapest or heaviest class. Of equals, the first."""
        merits = probabilities if self.factors is None else probabilities * self.factors
        merits = merits if self.costs is None else -(merits @ self.costs)
        best = merits.max(axis=1, keepdims=True)
        return np.argmax(merits >= best - 1e-10 * np.abs(best), axis=1)


def weighted(sample: Sample, factors: np.ndarray | None) -> Sample:
    return sample if factors is None else replace(sample, weights=sample.weights * factors[sample.labels])


def real_counts(counts: np.ndarray, factors: np.ndarray | None) -> np.ndarray:
    """With the class weights taken out again. Whole counts come back whole."""
    if factors is None:
        return counts
    real = counts / factors
    return np.where(np.abs(real - np.rint(real)) <= _ROUNDING * real, np.rint(real), real)


def unweighted(tree: Tree, factors: np.ndarray | None) -> Tree:
    """The tree with the labels that the weights gave it, and the counts of the real cases."""
    if factors is None:
        return tree
    nodes, counts = copied(tree.nodes), real_counts(tree.counts, factors)
    nodes["weight"] = counts.cumsum(axis=1)[:, -1]  # in the order of a stored tree, so to the same last bit
    return immutable_tree(nodes, counts, tree.branch_maps)
