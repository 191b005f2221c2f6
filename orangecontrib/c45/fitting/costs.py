"""Misclassification costs, from the forms in which users write them to a matrix in class order."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..common import checks

#: costs[actual][predicted] by class name, or the rows of a square matrix in class order.
Costs = dict[str, dict[str, float]] | list[list[float]]

_FORMS = "costs must be {actual class: {predicted class: cost}}, a DataFrame or a square matrix"


def plain_costs(costs: Any) -> Costs:
    """A checked copy that holds only literals."""
    if isinstance(costs, pd.DataFrame):
        costs = {actual: row.to_dict() for actual, row in costs.iterrows()}
    if isinstance(costs, Mapping):
        nested: dict[str, dict[str, float]] = {}
        for key, entry in costs.items():
            actual, row = (key[0], {key[1]: entry}) if isinstance(key, tuple) and len(key) == 2 else (key, entry)
            if not isinstance(row, Mapping):
                raise ValueError(f"{_FORMS}, but {key!r} maps to {entry!r}.")
            nested.setdefault(str(actual), {}).update({str(name): _cost(cost) for name, cost in row.items()})
        return nested
    matrix = np.array(costs, object)
    if matrix.ndim != 2 or len(matrix) != matrix.shape[1]:
        raise ValueError(f"{_FORMS}, not {costs!r}.")
    return [[_cost(cost) for cost in row] for row in matrix]


def _cost(cost: Any) -> float:
    return checks.number("A cost", cost, lambda value: 0 <= value <= 1e100, "a number of 0 or more")


def cost_matrix(costs: Costs | None, classes: Sequence[str]) -> np.ndarray:
    """matrix[actual, predicted]. What is not given costs 1 if it is wrong, and 0 if it is right."""
    if isinstance(costs, list):
        if len(costs) != len(classes):
            raise ValueError(f"costs has {len(costs)} rows, but there are {len(classes)} classes.")
        return np.array(costs, np.float64)
    matrix = 1 - np.eye(len(classes))
    index = {name: position for position, name in enumerate(classes)}
    for actual, row in (costs or {}).items():
        for name in (actual, *row):
            if name not in index:
                known = ", ".join(map(repr, classes[:10])) + (", …" if len(classes) > 10 else "")
                raise ValueError(f"costs names the class {name!r}, but the classes are {known}.")
        for predicted, cost in row.items():
            matrix[index[actual], index[predicted]] = cost
    return matrix
