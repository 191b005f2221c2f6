"""The loss of a scorecard's scores, with its slopes and curvatures: the log loss, or half the squared error.

A test is a feature that is -1 on its first side, +1 on its second, and 0 outside its node.
"""

import math
from typing import NamedTuple

import numpy as np

from ..runtime.jit import helper, inlined, kernel

#: So many cases are worked on together, which keeps their features in the processor's cache.
BLOCK = 256


class Wanted(NamedTuple):
    """By case. Classes have no `numbers`."""

    labels: np.ndarray
    numbers: np.ndarray
    weights: np.ndarray


class Sums(NamedTuple):
    #: The values that are free to change, ordered by their columns of points.
    columns: np.ndarray
    features: np.ndarray
    slopes: np.ndarray
    #: These two are left out if they are empty.
    curvatures: np.ndarray
    gradients: np.ndarray  # [case, sum], as `Objective` has them. The first sum is left as it is.
    room: np.ndarray  # [features + 2 × columns + 1, BLOCK]


@kernel
def add_up(wanted: Wanted, signs: np.ndarray, values: np.ndarray, first: int, stop: int, sums: Sums) -> float:
    """The loss of a range of cases, whose scores are `values @ signs`."""
    (n_columns, n_features), room, loss = values.shape, sums.room, 0.0
    slopes, shares = room[n_features : n_features + n_columns], room[n_features + n_columns : -1]
    for start in range(first, stop, BLOCK):
        size, weights = min(BLOCK, stop - start), wanted.weights[start:]
        slopes[:] = 0
        for feature in range(n_features):
            line, given = room[feature], signs[feature, start : start + size]
            for at in range(size):
                line[at] = given[at]
            for column in range(n_columns):
                value, scores = values[column, feature], slopes[column]
                for at in range(size if value else 0):
                    scores[at] += value * line[at]
        for at in range(size):
            loss += _differentiate(wanted, start + at, slopes, shares, at)
        for column in range(n_columns if len(sums.gradients) else 0):
            for at in range(size):
                own, share = sums.gradients[start + at], shares[column, at]
                own[2 * column + 1] = slopes[column, at]
                own[2 * column + 2] = weights[at] * (1 if len(wanted.numbers) else share * (1 - share))
        for one in range(len(sums.slopes)):
            sums.slopes[one] += _dot(slopes[sums.columns[one]], room[sums.features[one]], size)
        for one in range(len(sums.curvatures)):
            _add_curvatures(sums, one, shares, weights, size, len(wanted.numbers) > 0)
    return loss


@inlined
def _add_curvatures(sums: Sums, one: int, shares: np.ndarray, weights: np.ndarray, size: int, is_number: bool) -> None:
    """Between one value and those up to it."""
    line, curved, own = sums.room[sums.features[one]], sums.room[-1], shares[sums.columns[one]]
    for other in range(one + 1):
        column = sums.columns[other]
        if not other or column != sums.columns[other - 1]:
            theirs, same = shares[column], 1.0 * (column == sums.columns[one])
            for at in range(size):
                curved[at] = weights[at] * line[at] * (1 if is_number else own[at] * (same - theirs[at]))
        total = sums.curvatures[one, other] + _dot(curved, sums.room[sums.features[other]], size)
        sums.curvatures[one, other] = sums.curvatures[other, one] = total


@inlined
def _differentiate(wanted: Wanted, case: int, slopes: np.ndarray, shares: np.ndarray, at: int) -> float:
    """Turns a case's scores into its slopes and probabilities, and gives its loss."""
    weight, label, score = wanted.weights[case], wanted.labels[case], slopes[0, at]
    if len(wanted.numbers):
        gap = score - wanted.numbers[case]
        slopes[0, at] = weight * gap
        return weight * gap * gap / 2
    if len(slopes) == 1:
        odds = math.exp(-abs(score))
        shares[0, at] = (1 if score > 0 else odds) / (1 + odds)
        slopes[0, at] = weight * (shares[0, at] - label)
        return weight * (math.log(1 + odds) + max(score, 0.0) - label * score)
    total, own = 0.0, slopes[label, at]
    for column in range(len(slopes)):
        score = max(score, slopes[column, at])
    for column in range(len(slopes)):
        shares[column, at] = math.exp(slopes[column, at] - score)
        total += shares[column, at]
    for column in range(len(slopes)):
        shares[column, at] /= total
        slopes[column, at] = weight * (shares[column, at] - (column == label))
    return weight * (math.log(total) + score - own)


def _dot_in_any_order(one: np.ndarray, other: np.ndarray, size: int) -> float:
    total = 0.0
    for at in range(size):
        total += one[at] * other[at]
    return total


#: Several products at a time are much quicker. The last bits then depend on the processor.
_dot = helper(_dot_in_any_order, fastmath={"reassoc", "contract"})
