"""The one cost matrix by which a study judges every method on a table."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from Orange.base import Learner

from ..common import spelling
from ..data.costs import Costs, class_positions, cost_matrix, named_classes, plain_costs
from ..models.learner import BaseLearner
from .folds import Dataset

#: By the table's name. None is a cost of 1 for each error.
Matrices = dict[str, np.ndarray | None]


def judging_costs(
    costs: Any, datasets: Sequence[Dataset], learners: Mapping[str, Learner]
) -> tuple[Matrices, list[str]]:
    """The study's own costs, or else those on which the learners agree. With them come any warnings."""
    if costs is not None:
        return _given(plain_costs(costs), datasets), []
    matrices: Matrices = {}
    warnings = []
    for data in datasets:
        own = list(_learners_own(learners.values(), data.classes)) if data.classes else []
        agree = all(np.array_equal(own[0], other) for other in own[1:])
        matrices[data.name] = own[0] if own and agree else None
        if not agree:
            warnings.append(
                f"{data.name}: the learners have different costs, so the mean cost counts 1 for each error. "
                "Give the study costs of its own."
            )
    return matrices, warnings


def _learners_own(learners: Iterable[Learner], classes: Sequence[str]) -> Iterable[np.ndarray]:
    for learner in learners:
        if isinstance(learner, BaseLearner) and (costs := learner.options.costs):
            with suppress(ValueError):  # Costs that do not fit are the learner's failure, and not the study's.
                yield cost_matrix(costs, classes)


def _given(costs: Costs, datasets: Sequence[Dataset]) -> Matrices:
    if isinstance(costs, dict):
        names = named_classes(costs)
        known = {data.name: _known(names, data.classes) for data in datasets}
        # A name that no table has is a slip, which this refuses.
        strays = [name for name in names if not any(name in each for each in known.values())]
        class_positions("costs", strays, list(dict.fromkeys(name for data in datasets for name in data.classes)))
        return {data.name: _within(costs, known[data.name], data.classes) for data in datasets}
    matrices: Matrices = {}
    for data in datasets:
        try:
            matrices[data.name] = cost_matrix(costs, data.classes)
        except ValueError as error:
            raise ValueError(f"{data.name}: {error} Costs by class name can serve different tables.") from None
    return matrices


def _known(names: list[str], classes: Sequence[str]) -> set[str]:
    return {name for name, at in zip(names, spelling.positions(names, classes), strict=True) if at is not None}


def _within(costs: dict[str, dict[str, float]], known: set[str], classes: Sequence[str]) -> np.ndarray | None:
    kept = {
        actual: {predicted: cost for predicted, cost in row.items() if predicted in known}
        for actual, row in costs.items()
        if actual in known
    }
    return cost_matrix(kept, classes) if any(kept.values()) else None
