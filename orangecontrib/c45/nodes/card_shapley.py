"""Exact Shapley values of a scorecard's points. A column that is left out divides a row by the training shares."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial.legendre import leggauss

from ..core.sparse import Matrix
from .scorecards import Line, NamedCard

_ROWS_AT_ONCE = 20_000


def card_shapley(card: NamedCard, values: Matrix, progress: Callable[..., Any]) -> tuple[np.ndarray, np.ndarray]:
    """As (base[column of points], values[row, attribute, column of points])."""
    found = np.zeros((len(values), len(card.domain.attributes), len(card.base)))
    for start in range(0, len(values), _ROWS_AT_ONCE):
        progress(start / len(values))
        part = slice(start, start + _ROWS_AT_ONCE)
        rows = values[part]
        for end, points in (pair for block in card.blocks for pair in zip(block.ends, block.points, strict=True)):
            for column, shares in _shares_of(end, rows).items():
                found[part, column] += np.outer(shares, points)
    progress(1.0)
    return card.average(), found


def _shares_of(end: Line, values: Matrix) -> dict[int, np.ndarray]:
    """By column, its Shapley value for each row's part at one line.

    That part is a product, with a factor for each column: whether the row passes its questions or, if it is left out,
    the share of the cases that do. The value is the factor's change, times the mean of the other factors' product
    while all move evenly from left out to given. That product is a polynomial, so a few points give its mean exactly.
    """
    given: dict[int, Any] = {}
    left_out: dict[int, float] = {}
    for line in end.path:
        question, column = line.question, line.question.column
        given[column] = given.get(column, 1.0) * (question.answered(values[:, column]) == line.branch)
        left_out[column] = left_out.get(column, 1.0) * line.weight / sum(each.weight for each in question.answers)
    places, weights = leggauss((len(given) + 1) // 2)
    changes = {column: given[column] - share for column, share in left_out.items()}
    factors = {column: share + np.outer(changes[column], (places + 1) / 2) for column, share in left_out.items()}
    return {
        column: change * (math.prod(factors[other] for other in factors if other != column) * weights / 2).sum(axis=-1)
        for column, change in changes.items()
    }
