"""All that the search for a tree knows of the target. The unit of loss is about one error.

For classes, a node's sums are their weights, and a leaf's value is what one case of each class loses there.
For a number y, the sums are Σw, Σwy and Σwy², a leaf's value is its mean, and its loss is the squared error.
A scorecard's next test is sought on gradients. The sums are the cases, and Σg and Σh for each column of points.
"""

from typing import Any, NamedTuple

import numpy as np

from ..runtime.jit import inlined

#: With several classes, categories are ordered by their share of each of so many, the heaviest first.
_ORDERS = 4
#: A squared error below this share of Σwy² is one of rounding.
_ROUNDING = 1e-11
#: Added to a side's Σh, so that a few cases with a steep gradient do not look like a great gain.
_DAMPING = 1.0


class Objective(NamedTuple):
    #: By class: the real cases that a weight of 1 stands for, once the class weights have multiplied it.
    cases_per_weight: np.ndarray

    #: By row, its number in the unit of loss. Empty for classes.
    targets: np.ndarray
    #: [case, sum], only for a scorecard. An entry's `label` is then its case.
    gradients: np.ndarray = np.empty((0, 0))

    @classmethod
    def of_classes(cls, n_classes: int, factors: np.ndarray | None = None) -> "Objective":
        return cls(np.ones(n_classes) if factors is None else 1 / factors, np.empty(0))

    @property
    def n_sums(self) -> int:
        return self.gradients.shape[1] or (3 if len(self.targets) else len(self.cases_per_weight))

    @property
    def entries_per_case(self) -> int:
        return 2 if len(self.targets) else 1

    def errors(self, sums: np.ndarray) -> float:
        """The weight that some leaves get wrong, or their squared error."""
        if not len(self.targets):
            return float((sums.sum(axis=1) - sums.max(axis=1)).sum())
        errors = sums[:, 2] - sums[:, 1] ** 2 / sums[:, 0]
        return float(errors[errors > _ROUNDING * sums[:, 2]].sum())


class Slots(NamedTuple):
    """The sums that a histogram keeps while a leaf's test is sought: one for each of its classes, or Σw and Σwy."""

    labels: np.ndarray
    of_label: np.ndarray
    totals: np.ndarray
    left: np.ndarray  # of the bins so far


def new_slots(objective: Objective) -> Slots:
    return Slots(*np.empty((2, objective.n_sums), np.uint32), *np.empty((2, objective.n_sums)))


@inlined
def is_number(objective: Objective) -> bool:
    return len(objective.targets) > 0


@inlined
def is_gradient(objective: Objective) -> bool:
    return len(objective.gradients) > 0


@inlined
def worth(slope: float, curvature: float) -> float:
    """What one Newton step saves. In this unit luck gains a quarter of a χ², as it does for a tree."""
    return slope * slope / (4 * (curvature + _DAMPING))


@inlined
def add_case(objective: Objective, sums: np.ndarray, case: Any, sign: float) -> None:
    weight = sign * case.weight
    if is_number(objective):
        target = objective.targets[case.row]
        sums[0], sums[1], sums[2] = sums[0] + weight, sums[1] + weight * target, sums[2] + weight * target * target
    else:
        sums[case.label] += weight


@inlined
def _loss(weight: float, squares: float, heaviest: float) -> float:
    """The errors, and half the squared error of the probabilities."""
    return (weight - squares / weight) / 2 + weight - heaviest if weight > 0 else 0.0


@inlined
def weigh(objective: Objective, sums: np.ndarray) -> tuple[float, float]:
    """A node's weight, and its loss as a leaf."""
    if is_gradient(objective):  # Only differences of its loss mean anything.
        return sums[0], 0.0
    if is_number(objective):
        error = sums[2] - sums[1] ** 2 / sums[0] if sums[0] > 0 else 0.0
        return sums[0], error if error > _ROUNDING * sums[2] else 0.0
    weight, squares, heaviest = 0.0, 0.0, 0.0
    for count in sums:
        weight, squares, heaviest = weight + count, squares + count * count, max(heaviest, count)
    return weight, max(_loss(weight, squares, heaviest), 0.0)


@inlined
def fill_value(objective: Objective, sums: np.ndarray, weight: float, value: np.ndarray) -> None:
    if is_number(objective):
        value[0] = sums[1] / weight
        return
    squares, label = 0.0, 0
    for each in range(len(sums)):
        squares += (sums[each] / weight) ** 2
        label = each if sums[each] > sums[label] else label
    for each in range(len(sums)):
        value[each] = (1 - 2 * sums[each] / weight + squares) / 2 + (each != label)


@inlined
def case_loss(objective: Objective, value: np.ndarray, case: Any) -> float:
    """For each unit of its weight, as long as the leaf's value stays. A leaf's own cases add up to its loss."""
    return (objective.targets[case.row] - value[0]) ** 2 if is_number(objective) else value[case.label]


@inlined
def real_cases_in(objective: Objective, sums: np.ndarray) -> float:
    if is_number(objective):
        return sums[0]
    real = 0.0
    for label in range(len(sums)):
        real += sums[label] * objective.cases_per_weight[label]
    return real


@inlined
def case_weight_of(objective: Objective, sums: np.ndarray) -> float:
    """What a real case weighs under the class weights, on average over a node's weight. Luck grows with it."""
    if is_number(objective) or is_gradient(objective):
        return 1.0
    weight, squares = 0.0, 0.0
    for label in range(len(sums)):
        weight, squares = weight + sums[label], squares + sums[label] / objective.cases_per_weight[label]
    return squares / weight if weight > 0 else 1.0


@inlined
def list_entries(
    objective: Objective, cases: np.ndarray, sums: np.ndarray, slots: Slots, entries: np.ndarray
) -> tuple[int, int]:
    """What a leaf's cases add to which slot. Counts the entries, of which a pure leaf has none, and the slots."""
    if is_number(objective):
        n_cases, slots.totals[2] = len(cases) if weigh(objective, sums)[1] > 0 else 0, sums[2]
        for position in range(n_cases):
            case, first, second = cases[position], entries[2 * position], entries[2 * position + 1]
            first.row, first.label, first.weight = case.row, 0, case.weight
            second.row, second.label, second.weight = case.row, 1, case.weight * objective.targets[case.row]
        return 2 * n_cases, 2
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
def count_orders(objective: Objective, width: int) -> int:
    if is_gradient(objective):
        return min(width // 2, _ORDERS)
    return min(width, _ORDERS) if width > 2 else 1


@inlined
def order_key(objective: Objective, slots: Slots, sums: np.ndarray, turn: int) -> float:
    """By which a category is placed among the others, from its sums by slot."""
    if is_gradient(objective):
        return sums[2 * slots.labels[turn] + 1] / (sums[2 * slots.labels[turn] + 2] + _DAMPING)
    return sums[1] / sums[0] if is_number(objective) else sums[turn] / weigh(objective, sums)[0]


@inlined
def level_of(objective: Objective, sums: np.ndarray) -> float:
    """What a direction is about: a node's mean, or the share of the second of two classes."""
    return sums[1] / (sums[0] if is_number(objective) else sums[0] + sums[1])


@inlined
def rise_to_right(objective: Objective, slots: Slots) -> float:
    """It has the sign of the step in that level, from the bins that have been moved left to the others."""
    left, totals = slots.left, slots.totals
    if is_gradient(objective):
        return left[1] / (left[2] + _DAMPING) - (totals[1] - left[1]) / (totals[2] - left[2] + _DAMPING)
    cross = totals[1] * left[0] - left[1] * totals[0]
    return cross if is_number(objective) or slots.labels[1] == 1 else -cross


@inlined
def move_left(objective: Objective, slots: Slots, sums: np.ndarray, width: int, weight: float) -> float:
    """Moves one more bin's sums to the left, and gives the loss of the two leaves."""
    if is_gradient(objective):
        below, totals, saved = slots.left, slots.totals, 0.0
        below[0] += sums[0]
        for at in range(1, width, 2):
            below[at], below[at + 1] = below[at] + sums[at], below[at + 1] + sums[at + 1]
            saved += worth(below[at], below[at + 1]) + worth(totals[at] - below[at], totals[at + 1] - below[at + 1])
        return -saved
    if is_number(objective):
        slots.left[0], slots.left[1] = slots.left[0] + sums[0], slots.left[1] + sums[1]
        rest, rest_sum = slots.totals[0] - slots.left[0], slots.totals[1] - slots.left[1]
        return slots.totals[2] - slots.left[1] ** 2 / slots.left[0] - rest_sum**2 / rest
    left_weight = left_squares = right_squares = left_most = right_most = 0.0
    for slot in range(width):
        slots.left[slot] = left = slots.left[slot] + sums[slot]
        right = slots.totals[slot] - left
        left_weight, left_squares, right_squares = left_weight + left, left_squares + left**2, right_squares + right**2
        left_most, right_most = max(left_most, left), max(right_most, right)
    return _loss(left_weight, left_squares, left_most) + _loss(weight - left_weight, right_squares, right_most)


@inlined
def fewest_cases(objective: Objective, slots: Slots, width: int) -> float:
    """The real cases of the smaller of the two leaves."""
    if is_gradient(objective) or is_number(objective):
        return min(slots.left[0], slots.totals[0] - slots.left[0])
    left = right = 0.0
    for slot in range(width):
        real = objective.cases_per_weight[slots.labels[slot]]
        left, right = left + slots.left[slot] * real, right + (slots.totals[slot] - slots.left[slot]) * real
    return min(left, right)
