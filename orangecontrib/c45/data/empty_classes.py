"""A class that is declared but has no cases has no say in a model, and is never predicted."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.cases import Sample
from .costs import class_positions, cost_matrix, named_classes


def narrowed(sample: Sample, options: Any) -> tuple[Sample, Any, np.ndarray]:
    """The sample and the options of a search with the other classes only, and the positions of those classes."""
    present = np.flatnonzero(np.bincount(sample.labels))
    if len(present) == sample.n_classes:
        return sample, options, present
    classes = tuple(sample.classes[label] for label in present)

    def kept(option: str, by_class: dict[str, Any]) -> dict[str, Any]:
        places = class_positions(option, named_classes(by_class), sample.classes)
        return {name: entry for name, entry in by_class.items() if places[name] in present}

    costs, weights = options.costs, options.class_weight
    if isinstance(costs, list):
        costs = cost_matrix(costs, sample.classes)[np.ix_(present, present)]
    elif costs:
        costs = {actual: kept("costs", row) for actual, row in kept("costs", costs).items()}
    weights = kept("class_weight", weights) if isinstance(weights, dict) else weights
    labels = np.searchsorted(present, sample.labels).astype(np.uint16)
    sample = replace(sample, n_classes=len(present), labels=labels, classes=classes)
    return sample, options.changed(costs=costs, class_weight=weights), present


def widened(counts: np.ndarray, present: np.ndarray, n_classes: int) -> np.ndarray:
    """With a column for each declared class again."""
    if len(present) == n_classes:
        return counts
    wide = np.zeros((len(counts), n_classes))
    wide[:, present] = counts
    return wide


def costs_among(matrix: np.ndarray, is_present: np.ndarray) -> np.ndarray:
    """The other classes cost nothing to miss, and more to predict than any error does."""
    return np.where(is_present, matrix, 2 * matrix.max() + 1) * is_present[:, None]
