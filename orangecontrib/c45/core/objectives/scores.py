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
    slopes: np.ndarray  # [column of points, feature]
    #: These two are left out if they are empty. The curvatures between two columns of points are always left out.
    curvatures: np.ndarray  # [column of points, feature, feature], the lower triangle
    gradients: np.ndarray  # [case, sum], as `Objective` has them
    room: np.ndarray  # [features + 2 × columns + 1, BLOCK]


@kernel
def add_up(wanted: Wanted, signs: np.ndarray, values: np.ndarray, first: int, stop: int, sums: Sums) -> float:
    """The loss of a range of cases, whose scores are `values @ signs`."""
    (n_columns, n_features), room, loss = values.shape, sums.room, 0.0
    slopes, curvatures = room[n_features : n_features + n_columns], room[n_features + n_columns : -1]
    for start in range(first, stop, BLOCK):
        size = min(BLOCK, stop - start)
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
            loss += _differentiate(wanted, start + at, slopes, curvatures, at)
        for column in range(n_columns):
            for at in range(size if len(sums.gradients) else 0):
                own = sums.gradients[start + at]
                own[0], own[2 * column + 1] = wanted.weights[start + at], slopes[column, at]
                own[2 * column + 2] = curvatures[column, at]
            for feature in range(n_features):
                sums.slopes[column, feature] += _dot(slopes[column], room[feature], size)
                if len(sums.curvatures):
                    line, curved, own = room[feature], room[-1], curvatures[column]
                    for at in range(size):
                        curved[at] = own[at] * line[at]
                    for other in range(feature + 1):
                        sums.curvatures[column, feature, other] += _dot(curved, room[other], size)
    return loss


@inlined
def _differentiate(wanted: Wanted, case: int, slopes: np.ndarray, curvatures: np.ndarray, at: int) -> float:
    """Turns a case's scores into its slopes, and gives its loss."""
    weight, label, score = wanted.weights[case], wanted.labels[case], slopes[0, at]
    if len(wanted.numbers):
        gap = score - wanted.numbers[case]
        slopes[0, at], curvatures[0, at] = weight * gap, weight
        return weight * gap * gap / 2
    if len(slopes) == 1:
        odds = math.exp(-abs(score))
        share = (1 if score > 0 else odds) / (1 + odds)
        slopes[0, at], curvatures[0, at] = weight * (share - label), weight * share * (1 - share)
        return weight * (math.log(1 + odds) + max(score, 0.0) - label * score)
    total, own = 0.0, slopes[label, at]
    for column in range(len(slopes)):
        score = max(score, slopes[column, at])
    for column in range(len(slopes)):
        slopes[column, at] = math.exp(slopes[column, at] - score)
        total += slopes[column, at]
    for column in range(len(slopes)):
        share = slopes[column, at] / total
        slopes[column, at], curvatures[column, at] = weight * (share - (column == label)), weight * share * (1 - share)
    return weight * (math.log(total) + score - own)


def _dot_in_any_order(one: np.ndarray, other: np.ndarray, size: int) -> float:
    total = 0.0
    for at in range(size):
        total += one[at] * other[at]
    return total


#: Several products at a time are much quicker. The last bits then depend on the processor.
_dot = helper(_dot_in_any_order, fastmath={"reassoc", "contract"})
