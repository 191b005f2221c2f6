"""Fits the values of all a card's tests together, and says what adding or removing a test would change."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..binning.problem import Problem
from ..cases import Sample
from ..objectives.scores import BLOCK, Sums, Wanted, add_up
from .finding import Signs, Test

#: A value's prior is Student's, with so many degrees of freedom. It shrinks weak tests, and lets a strong one be.
_FREEDOM = 3.0
#: Its scale: in logarithms of the odds, or in standard deviations of a number.
_SCALE_FOR_CLASSES, _SCALE_FOR_NUMBERS = 0.5, 0.15
#: The base has a far wider one, which only keeps a class without cases finite.
_SCALE_OF_BASE = 10.0
#: Past two classes, a test has points for a class only if they gain this much.
_LEAST_GAIN = 0.5
#: A number's variance counts as at least this share of the whole, so that an exact rule ends the search.
_LEAST_VARIANCE = 1e-6
_MOST_STEPS, _TOLERANCE = 12, 0.02
#: The kernel returns after about so many products.
_PRODUCTS = 50_000_000


class Solution(NamedTuple):
    tests: tuple[Test, ...]
    #: [column of points, feature]. The first feature is the base. A value of 0 is left out, and stays so.
    values: np.ndarray
    #: With the prior, and without the charges.
    loss: float
    #: [column of points, feature, feature], with the prior.
    curvatures: np.ndarray
    #: The mean log loss of the cases, or half their mean squared error.
    misfit: float

    @property
    def cost(self) -> float:
        return self.loss + sum(test.charge for test in self.tests)


class Solver:
    def __init__(self, problem: Problem, sample: Sample, check_in: Callable[[], None], evidence: float = 1) -> None:
        numbers = problem.objective.targets[sample.rows] if len(problem.objective.targets) else np.empty(0)
        self._wanted = Wanted(np.array(sample.labels), numbers, sample.weights * evidence)
        self.signs, self._check_in, self._weight = Signs(problem, sample.rows), check_in, sample.weight() * evidence
        self.n_columns = 1 if len(numbers) or sample.n_classes == 2 else sample.n_classes
        self._scale = _SCALE_FOR_NUMBERS if len(numbers) else _SCALE_FOR_CLASSES
        logs = np.log(sample.class_weights() + 0.5)
        self._base = np.zeros(1) if len(numbers) else logs[1:] - logs[0] if len(logs) == 2 else logs - logs.mean()

    def empty(self) -> Solution:
        return self.solved((), self._base[:, None])

    def continued(self, found: Solution, last: Solution | None) -> Solution:
        """The tests that were found on other cases, with the values that suit these."""
        if last is None:
            last = self.empty()
            self._shift = last.values[:, 0] - found.values[:, 0]
            return last
        values = found.values.copy()
        values[:, 0] += self._shift
        solution = self.solved(found.tests, values)
        self._shift = solution.values[:, 0] - found.values[:, 0]
        return solution

    def solved(self, tests: tuple[Test, ...], values: np.ndarray, curvatures: np.ndarray | None = None) -> Solution:
        """By L-BFGS from the given values, with the curvatures there as its first guess."""
        table, is_free = self.signs.table(tests), _is_free(values)
        loss, slopes, found = self._at(table, values, curves=curvatures is None)
        curvatures = found if curvatures is None else curvatures
        inverse, history = _inverse(curvatures, is_free), list[tuple[np.ndarray, np.ndarray]]()
        for _ in range(_MOST_STEPS):
            step = -_direction(slopes * is_free, inverse, history)
            while (promised := -np.vdot(step, slopes) / 2) > _TOLERANCE:
                new_loss, new_slopes, _ = self._at(table, values + step)
                if new_loss < loss:
                    break
                step /= 2  # A whole step can overshoot on separable classes.
            if promised <= _TOLERANCE:
                values, loss = values + step, loss - promised
                break
            if np.vdot(step, new_slopes - slopes) > 0:
                history.append((step, (new_slopes - slopes) * is_free))
            values, loss, slopes = values + step, new_loss, new_slopes
        return Solution(tests, values, loss, curvatures, self._misfit)

    def fill_gradients(self, tests: tuple[Test, ...], values: np.ndarray, gradients: np.ndarray) -> None:
        self._at(self.signs.table(tests), values, gradients=gradients)

    def with_best_of(self, tests: tuple[Test, ...], values: np.ndarray, offers: list[Test]) -> Solution:
        """With the offer that gains most beyond its charge, once the other tests have made room for it."""
        old, values = len(tests) + 1, np.pad(values, ((0, 0), (0, len(offers))))
        _, slopes, curvatures = self._at(self.signs.table((*tests, *offers)), values, curves=True)
        shared = curvatures[:, :old, old:]
        answers = _inverse(curvatures[:, :old, :old], _is_free(values[:, :old])) @ shared
        own = curvatures.diagonal(axis1=1, axis2=2)[:, old:] - (shared * answers).sum(axis=1)
        left = slopes[:, old:] - (slopes[:, :old, None] * answers).sum(axis=1)
        gains = left**2 / (2 * own)
        is_kept = gains >= np.minimum(_LEAST_GAIN, gains.max(axis=0))
        best = int(((gains * is_kept).sum(axis=0) - [test.charge for test in offers]).round(6).argmax())
        kept = np.append(np.arange(old), old + best)
        values[:, old + best] = 1e-12 * is_kept[:, best]
        return self.solved((*tests, offers[best]), values[:, kept], curvatures[:, kept[:, None], kept])

    def _at(
        self, table: np.ndarray, values: np.ndarray, curves: bool = False, gradients: np.ndarray | None = None
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """The loss, its slopes and its curvatures."""
        (n_columns, n_features), n_cases = values.shape, table.shape[1]
        sums = Sums(
            np.zeros(values.shape),
            np.zeros((n_columns * curves, n_features, n_features)),
            np.empty((0, 0)) if gradients is None else gradients,
            np.empty((n_features + 2 * n_columns + 1, BLOCK)),
        )
        loss, step, values = 0.0, _PRODUCTS // (values.size * (n_features + 30)) + 1, np.ascontiguousarray(values)
        for first in range(0, n_cases, step):
            loss += add_up(self._wanted, table, values, first, min(first + step, n_cases), sums)
            self._check_in()
        variance, self._misfit = 1.0, loss / self._weight
        if len(self._wanted.numbers):  # The log loss of a normal error, with the variance that fits best.
            variance = 2 * self._misfit + _LEAST_VARIANCE
            loss = self._weight * math.log(variance) / 2
            sums.gradients[:, 1:2] /= math.sqrt(variance)
        spreads = _FREEDOM * np.append(_SCALE_OF_BASE, np.full(n_features - 1, self._scale)) ** 2
        ridges = (_FREEDOM + 1) / (spreads + values**2)
        loss += (_FREEDOM + 1) / 2 * np.log1p(values**2 / spreads).sum()
        curvatures = (sums.curvatures + np.triu(sums.curvatures.transpose(0, 2, 1), 1)) / variance
        diagonal = np.arange(n_features)
        # Two tests may be the same but for rounding, which then must not outweigh the prior.
        curvatures[:, diagonal, diagonal] += ridges[: len(curvatures)] + 1e-11 * curvatures[:, diagonal, diagonal]
        return loss, sums.slopes / variance + ridges * values, curvatures


def removals(solution: Solution) -> tuple[np.ndarray, np.ndarray]:
    """For each test, by how much the loss would rise without it, and [test, column, feature] the values then."""
    values = solution.values
    inverse = _inverse(solution.curvatures, _is_free(values))
    shifts = values / np.where(values != 0, inverse.diagonal(axis1=1, axis2=2), 1)
    without = values - shifts.T[:, :, None] * inverse.transpose(1, 0, 2)
    return (values * shifts).sum(axis=0)[1:] / 2, without[1:]


def _is_free(values: np.ndarray) -> np.ndarray:
    return (values != 0) | (np.arange(values.shape[1]) == 0)


def _inverse(curvatures: np.ndarray, is_free: np.ndarray) -> np.ndarray:
    both = is_free[:, :, None] & is_free[:, None, :]
    return np.linalg.inv(np.where(both, curvatures, np.eye(is_free.shape[1]))) * both


def _direction(slopes: np.ndarray, inverse: np.ndarray, history: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Newton's, corrected by how the slopes changed along the steps so far."""
    if not history:
        return (inverse @ slopes[:, :, None])[:, :, 0]
    step, change = history[-1]
    scale = np.vdot(step, change)
    part = np.vdot(step, slopes) / scale
    direction = _direction(slopes - part * change, inverse, history[:-1])
    return direction + step * (part - np.vdot(change, direction) / scale)
