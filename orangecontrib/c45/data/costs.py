"""Misclassification costs, from the forms in which users write them to a matrix in class order."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..common import checks, spelling
from ..common.data_warnings import callers

#: costs[actual][predicted] by class name, or the rows of a square matrix in class order.
Costs = dict[str, dict[str, float]] | list[list[float]]

_FORMS = "costs must be {actual class: {predicted class: cost}}, a DataFrame or a square matrix"
#: Nothing in the labels shows that they were renumbered, but the caller does.
_RENUMBERING = ("sklearn.ensemble", "sklearn.multiclass", "sklearn.calibration")
_RENUMBERED = (
    "Ensembles such as Bagging and Voting renumber the classes from 0, "
    "so give costs there as a matrix, in the sorted order of the classes, and key class_weight by those numbers."
)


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
    index = class_positions("costs", named_classes(costs or {}), classes)
    for actual, row in (costs or {}).items():
        for predicted, cost in row.items():
            matrix[index[actual], index[predicted]] = cost
    return matrix


def named_classes(by_class: Mapping[str, Any]) -> list[str]:
    inner = (name for row in by_class.values() if isinstance(row, Mapping) for name in row)
    return list(dict.fromkeys([*by_class, *inner]))


def class_positions(option: str, names: Sequence[str], classes: Sequence[str]) -> dict[str, int]:
    """1 names the class 1.0, and so on."""
    found = {}
    for name, position in zip(names, spelling.positions(names, classes), strict=True):
        if position is None:
            known = ", ".join(map(repr, classes[:10])) + (", …" if len(classes) > 10 else "")
            hint = f" {_RENUMBERED}" if _are_numbered(classes) else ""
            raise ValueError(f"{option} names the class {name!r}, but the classes are {known}.{hint}")
        found[name] = position
    return found


def renumbering_doubt(option: str, by_class: Any, classes: Any) -> str | None:
    """Once the classes have become 0, 1, 2 and so on, a key is sure to mean its class only if every class is named."""
    names = named_classes(by_class) if isinstance(by_class, Mapping) else []
    if len(names) in (0, len(classes)) or not _are_numbered(classes):
        return None
    if not any(module.startswith(_RENUMBERING) for module in callers()):
        return None
    class_positions(option, names, list(map(str, classes)))
    return f"A key of {option} may mean another class than you think. {_RENUMBERED} Or name every class."


def _are_numbered(classes: Sequence[Any]) -> bool:
    return all(spelling.meaning(str(name)) == number for number, name in enumerate(classes))
