"""All that the search for a tree knows of the target. The unit of loss is about one error.

A node's sums are the weights of its classes, and a leaf's value is what one case of each class loses there.
"""

from typing import Any, NamedTuple

import numpy as np

from ..runtime.jit import inlined

#: With several classes, categories are ordered by their share of each of so many, the heaviest first.
_ORDERS = 4


class Objective(NamedTuple):
    #: By class: the real cases that a weight of 1 stands for, once the class weights have multiplied it.
    cases_per_weight: np.ndarray

    @classmethod
    def of_classes(cls, n_classes: int, factors: np.ndarray | None = None) -> "Objective":
        return cls(np.ones(n_classes) if factors is None else 1 / factors)

    @property
    def n_sums(self) -> int:
        return len(self.cases_per_weight)

    def errors(self, sums: np.ndarray) -> float:
        """The weight that some leaves get wrong."""
        return float((sums.sum(axis=1) - sums.max(axis=1)).sum())


class Slots(NamedTuple):
    """The sums that a histogram keeps while a leaf's test is sought: one for each class that the leaf has."""

    labels: np.ndarray
    of_label: np.ndarray
    totals: np.ndarray
    left: np.ndarray  # of the bins so far


def new_slots(objective: Objective) -> Slots:
    return Slots(*np.empty((2, objective.n_sums), np.uint32), *np.empty((2, objective.n_sums)))


@inlined
def add_case(objective: Objective, sums: np.ndarray, case: Any, sign: float) -> None:
    sums[case.label] += sign * case.weight


@inlined
def _loss(weight: float, squares: float, heaviest: float) -> float:
    """The errors, and half the squared error of the probabilities."""
    return (weight - squares / weight) / 2 + weight - heaviest if weight > 0 else 0.0


@inlined
def weigh(objective: Objective, sums: np.ndarray) -> tuple[float, float]:
    """A node's weight, and its loss as a leaf."""
    weight, squares, heaviest = 0.0, 0.0, 0.0
    for count in sums:
        weight, squares, heaviest = weight + count, squares + count * count, max(heaviest, count)
    return weight, max(_loss(weight, squares, heaviest), 0.0)


@inlined
def fill_value(objective: Objective, sums: np.ndarray, weight: float, value: np.ndarray) -> None:
    squares, label = 0.0, 0
    for each in range(len(sums)):
        squares += (sums[each] / weight) ** 2
        label = each if sums[each] > sums[label] else label
    for each in range(len(sums)):
        value[each] = (1 - 2 * sums[each] / weight + squares) / 2 + (each != label)


@inlined
def case_loss(objective: Objective, value: np.ndarray, case: Any) -> float:
    """For each unit of its weight, as long as the leaf's value stays. A leaf's own cases add up to its loss."""
    return value[case.label]


@inlined
def real_cases_in(objective: Objective, sums: np.ndarray) -> float:
    real = 0.0
    for label in range(len(sums)):
        real += sums[label] * objective.cases_per_weight[label]
    return real


@inlined
def case_weight_of(objective: Objective, sums: np.ndarray) -> float:
    """What a real case weighs under the class weights, on average over a node's weight. Luck grows with it."""
    weight, squares = 0.0, 0.0
    for label in range(len(sums)):
        weight, squares = weight + sums[label], squares + sums[label] / objective.cases_per_weight[label]
    return squares / weight if weight > 0 else 1.0


@inlined
def list_entries(
    objective: Objective, cases: np.ndarray, sums: np.ndarray, slots: Slots, entries: np.ndarray
) -> tuple[int, int]:
    """What a leaf's cases add to which slot. Counts the entries, of which a pure leaf has none, and the slots."""
    width = 0
    for label in range(len(sums)):
        if sums[label] > 0:
            place = width
            while place and sums[slots.labels[place - 1]] < sums[label]:
                slots.labels[place] = slots.labels[place - 1]
                place -= 1
            slots.labels[place], width = label, width + 1
    for slot in range(width):
        slots.of_label[slots.labels[slot]] = slot
    n_entries = len(cases) if width > 1 else 0
    for position in range(n_entries):
        case, entry = cases[position], entries[position]
        entry.row, entry.label, entry.weight = case.row, slots.of_label[case.label], case.weight
    return n_entries, width


@inlined
def count_orders(width: int) -> int:
    return min(width, _ORDERS) if width > 2 else 1


@inlined
def order_key(objective: Objective, sums: np.ndarray, turn: int) -> float:
    """By which a category is placed among the others, from its sums by slot."""
    return sums[turn] / weigh(objective, sums)[0]


@inlined
def move_left(objective: Objective, slots: Slots, sums: np.ndarray, width: int, weight: float) -> tuple[float, float]:
    """Moves one more bin's sums to the left. Gives the loss of the two leaves, and the real cases of the smaller."""
    left_weight = left_squares = right_squares = left_most = right_most = left_cases = right_cases = 0.0
    for slot in range(width):
        slots.left[slot] = left = slots.left[slot] + sums[slot]
        right = slots.totals[slot] - left
        left_weight, left_squares, right_squares = left_weight + left, left_squares + left**2, right_squares + right**2
        left_most, right_most = max(left_most, left), max(right_most, right)
        real = objective.cases_per_weight[slots.labels[slot]]
        left_cases, right_cases = left_cases + left * real, right_cases + right * real
    loss = _loss(left_weight, left_squares, left_most) + _loss(weight - left_weight, right_squares, right_most)
    return loss, min(left_cases, right_cases)
