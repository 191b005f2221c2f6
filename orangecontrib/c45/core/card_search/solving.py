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
#: Past two classes, a test has points for at most so many, and for each further one only if that gains this much.
_MOST_CLASSES, _LEAST_GAIN = 6, 1.0
#: A number's variance counts as at least this share of the whole, so that an exact rule ends the search.
_LEAST_VARIANCE = 1e-6
#: Newton's steps end when one promises less than this.
_MOST_STEPS, _TOLERANCE = 20, 0.1
#: The kernel returns after about so many products.
_PRODUCTS = 100_000_000


class Point(NamedTuple):
    """The loss at some values, with the prior. Slopes and curvatures are for the free values, in `nonzero`'s order."""

    #: [column of points, feature]. The first feature is the base. A value of 0 is left out, and stays so.
    values: np.ndarray
    loss: float
    slopes: np.ndarray
    curvatures: np.ndarray
    #: The mean log loss of the cases, or half their mean squared error.
    misfit: float


class Solution(NamedTuple):
    tests: tuple[Test, ...]
    point: Point

    @property
    def values(self) -> np.ndarray:
        return self.point.values

    @property
    def cost(self) -> float:
        return self.point.loss + sum(test.charge for test in self.tests)


class Solver:
    def __init__(self, problem: Problem, sample: Sample, check_in: Callable[[], None]) -> None:
        numbers = problem.objective.targets[sample.rows] if len(problem.objective.targets) else np.empty(0)
        self._wanted = Wanted(np.array(sample.labels), numbers, np.array(sample.weights))
        self.signs, self._check_in, self._weight = Signs(problem, sample.rows), check_in, sample.weight()
        self._scale = _SCALE_FOR_NUMBERS if len(numbers) else _SCALE_FOR_CLASSES
        logs = np.log(sample.class_weights() + 0.5)
        #: That of the empty card, nearly.
        self.base = np.zeros(1) if len(numbers) else logs[1:] - logs[0] if len(logs) == 2 else logs - logs.mean()

    def solved(self, tests: tuple[Test, ...], values: np.ndarray, start: Point | None = None) -> Solution:
        """A value that goes against its test's direction is set to 0, and the others are fitted without it."""
        solution = self._by_newton(tests, values, start)
        while (allowed := _within_directions(tests, solution.values)) is not solution.values:
            solution = self._by_newton(tests, allowed, None)
        return solution

    def _by_newton(self, tests: tuple[Test, ...], values: np.ndarray, start: Point | None) -> Solution:
        """The curvatures are worked out again only after a long step."""
        table, free = self.signs.table(tests), _free(values)
        point = start or self._at(table, values, curves=True)
        for _ in range(_MOST_STEPS):
            step = np.zeros(values.shape)
            step[free] = -np.linalg.solve(point.curvatures, point.slopes)
            promised, longest = -step[free] @ point.slopes / 2, np.abs(step).max()
            if promised < _TOLERANCE and longest < 0.25:
                moved = point._replace(values=point.values + step, loss=point.loss - promised, slopes=0 * point.slopes)
                return Solution(tests, moved)
            for length in min(1, 2 / longest) / 2 ** np.arange(8):  # A whole step can overshoot on separable classes.
                after = self._at(table, point.values + length * step, curves=length * longest > 0.75)
                if after.loss < point.loss:
                    break
            else:
                break
            point = after if len(after.curvatures) else after._replace(curvatures=point.curvatures)
        return Solution(tests, point)

    def measured(self, solution: Solution) -> Solution:
        return solution._replace(point=self._at(self.signs.table(solution.tests), solution.values))

    def fill_gradients(self, tests: tuple[Test, ...], values: np.ndarray, gradients: np.ndarray) -> None:
        self._at(self.signs.table(tests), values, gradients=gradients)

    def best_offer(
        self, tests: tuple[Test, ...], values: np.ndarray, offers: list[Test], gradients: np.ndarray
    ) -> tuple[Test, Point]:
        """The one that gains most beyond its charge once the others have made room, and where its solving starts."""
        table, n_old = self.signs.table((*tests, *offers)), values.shape[1]
        opened = np.full((len(values), len(offers)), 1e-12)
        if len(values) > _MOST_CLASSES:
            slopes = np.einsum("fc,ck->kf", table[n_old:], gradients[:, 1::2])
            merits = slopes**2 / (np.einsum("fc,ck->kf", table[n_old:] ** 2, gradients[:, 2::2]) + 1)
            opened *= np.argsort(np.argsort(-merits.round(6), axis=0, kind="stable"), axis=0) < _MOST_CLASSES
        point = self._at(table, np.hstack([values, opened]), curves=True)
        columns, features = _free(point.values)
        old, new = np.flatnonzero(features < n_old), np.flatnonzero(features >= n_old)
        shared = point.curvatures[old[:, None], new]
        answers = np.linalg.solve(point.curvatures[old[:, None], old], shared)
        slopes = point.slopes[new] - point.slopes[old] @ answers
        curvatures = point.curvatures[new[:, None], new] - shared.T @ answers
        picks = [_picked(slopes, curvatures, features[new] == n_old + at) for at in range(len(offers))]
        gains = [
            gain * (test.direction * slopes[own[0]] <= 0) - test.charge
            for (gain, own), test in zip(picks, offers, strict=True)
        ]
        best = int(np.round(gains, 6).argmax())
        own, kept = new[picks[best][1]], np.sort(np.append(old, new[picks[best][1]]))
        values = np.hstack([values, np.zeros((len(values), 1))])
        values[columns[own], -1] = 1e-12
        start = Point(values, point.loss, point.slopes[kept], point.curvatures[kept[:, None], kept], point.misfit)
        return offers[best], start

    def _at(
        self, table: np.ndarray, values: np.ndarray, curves: bool = False, gradients: np.ndarray | None = None
    ) -> Point:
        (columns, features), values = map(np.ascontiguousarray, _free(values)), np.ascontiguousarray(values)
        size, n_cases, room = len(columns), table.shape[1], np.empty((len(table) + 2 * len(values) + 1, BLOCK))
        by_case = np.empty((0, 0)) if gradients is None else gradients
        sums = Sums(columns, features, np.zeros(size), np.zeros((size * curves, size)), by_case, room)
        loss, step = 0.0, _PRODUCTS // (size * (size + 100)) + 1
        for first in range(0, n_cases, step):
            loss += add_up(self._wanted, table, values, first, min(first + step, n_cases), sums)
            self._check_in()
        variance, misfit = 1.0, loss / self._weight
        if len(self._wanted.numbers):  # The log loss of a normal error, with the variance that fits best.
            variance = 2 * misfit + _LEAST_VARIANCE
            loss = self._weight * math.log(variance) / 2
            by_case[:, 1:2] /= math.sqrt(variance)
        own, spreads = values[columns, features], _FREEDOM * np.where(features, self._scale, _SCALE_OF_BASE) ** 2
        ridges, curvatures = (_FREEDOM + 1) / (spreads + own**2), sums.curvatures / variance
        if curves:  # Two tests may be the same but for rounding, which then must not outweigh the prior.
            curvatures.flat[:: size + 1] += ridges + 1e-11 * curvatures.diagonal()
        loss += (_FREEDOM + 1) / 2 * np.log1p(own**2 / spreads).sum()
        return Point(values, loss, sums.slopes / variance + ridges * own, curvatures, misfit)


def shrunk(solution: Solution) -> Solution:
    """A test that won by luck has too large values. On its own, it would keep gain / (gain + charge) of them."""
    point, free = solution.point, _free(solution.values)
    charges = np.array([0, *(2 * test.charge for test in solution.tests)])
    ridges = (charges / np.square(point.values).sum(axis=0).clip(1e-12))[free[1]]
    values = point.values.copy()
    values[free] -= np.linalg.solve(point.curvatures + np.diag(ridges), ridges * values[free])
    return solution._replace(point=point._replace(values=_within_directions(solution.tests, values)))


def _within_directions(tests: tuple[Test, ...], values: np.ndarray) -> np.ndarray:
    is_wrong = values * np.array([0, *(test.direction for test in tests)]) < 0
    return np.where(is_wrong, 0.0, values) if is_wrong.any() else values


def _picked(slopes: np.ndarray, curvatures: np.ndarray, is_own: np.ndarray) -> tuple[float, list[int]]:
    """What one test gains, and its values that earn their place, taken one by one."""
    total, picked = 0.0, list[int]()
    while True:
        gains = np.where(is_own, slopes**2 / (2 * curvatures.diagonal().clip(1e-300)), -1)
        best = int(gains.round(6).argmax())
        if picked and gains[best] < _LEAST_GAIN:
            return total, picked
        total, picked = total + gains[best] - _LEAST_GAIN * bool(picked), [*picked, best]
        is_own[best] = False
        if not is_own.any():
            return total, picked
        shift = curvatures[best] / curvatures[best, best]
        slopes, curvatures = slopes - shift * slopes[best], curvatures - np.outer(shift, curvatures[best])


class Removals:
    """What would become of a card without one of its tests, by the curvatures alone."""

    def __init__(self, point: Point) -> None:
        self._values, self._free, self._inverse = point.values, _free(point.values), np.linalg.inv(point.curvatures)

    def _pull(self, place: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        own = np.flatnonzero(self._free[1] == place + 1)
        values, spread = self._values[self._free[0][own], place + 1], self._inverse[own[:, None], own]
        return own, values, values / spread[0] if len(own) == 1 else np.linalg.solve(spread, values)

    def rise(self, place: int) -> float:
        """Of the loss."""
        _, values, pull = self._pull(place)
        return float(values @ pull / 2)

    def values(self, place: int) -> np.ndarray:
        (own, _, pull), values = self._pull(place), self._values.copy()
        shift = self._inverse[:, own] @ pull
        values[self._free] -= shift
        return np.delete(values, place + 1, axis=1)


def _free(values: np.ndarray) -> tuple[np.ndarray, ...]:
    is_free = values != 0
    is_free[:, 0] = True
    return is_free.nonzero()
