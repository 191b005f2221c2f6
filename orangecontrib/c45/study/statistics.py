"""Paired t-tests over folds, Friedman's test over tables, and the Pareto front."""

import math
from typing import NamedTuple

import numpy as np
import scipy.stats
from numpy.typing import ArrayLike

from ..common import checks


class TTest(NamedTuple):
    runs: int
    difference: float
    t: float
    p: float

    def mark(self, alpha: float, more_is_better: bool = False) -> str:
        """Ruggieri's mark: "+" if the second is significantly better, "-" if worse."""
        return ("+" if (self.difference > 0) != more_is_better else "-") if self.p < alpha else ""


def deviation_of(values: ArrayLike) -> float:
    """The sample standard deviation, also of numbers whose squares are too large or too small for a float."""
    unit = np.abs(values).max() or 1
    return float(unit * np.divide(values, unit).std(ddof=1)) if np.size(values) > 1 else math.nan


def paired_test(first: ArrayLike, second: ArrayLike, one_sided: bool = False, test_to_train: float = 0) -> TTest:
    """Whether `first` differs from `second`, or exceeds it if one-sided. A pair with a NaN is left out.

    `test_to_train`, the ratio of test rows to training rows, gives the corrected resampled test of Nadeau and Bengio
    (2003): folds share training rows, so the variance of their mean falls as 1/n + that ratio, not as 1/n.
    """
    first, second = np.asarray(first, float), np.asarray(second, float)
    # Equal depths can differ in their last bit, and a test cannot tell that from a small but steady difference.
    differences = np.where(np.isclose(first, second, rtol=1e-12, atol=0), 0, first - second)
    differences = differences[~np.isnan(differences)]
    runs = len(differences)
    mean = float(differences.mean()) if runs else math.nan
    if runs < 2:
        return TTest(runs, mean, math.nan, math.nan)
    if not differences.any():
        return TTest(runs, 0.0, 0.0, 1.0)
    standard_error = deviation_of(differences) * math.sqrt(1 / runs + test_to_train)
    t = mean / standard_error if standard_error else math.copysign(math.inf, mean)
    p = scipy.stats.t.sf(t, runs - 1) if one_sided else 2 * scipy.stats.t.sf(abs(t), runs - 1)
    return TTest(runs, mean, t, float(p))


def friedman_test(values: ArrayLike) -> tuple[np.ndarray, float, float]:
    """For values[table, method]: each method's mean rank, where the least is 1; and Friedman's chi-square and p.

    Tied methods share their ranks, and the statistic is corrected for that.
    """
    values = np.asarray(values, float)
    tables, methods = values.shape
    if not values.size:
        return np.full(methods, math.nan), math.nan, math.nan
    ranks = scipy.stats.rankdata(values.round(12), axis=1)  # Equal means can differ in their last bit.
    means, centred = ranks.mean(axis=0), ranks - (methods + 1) / 2
    if tables < 2 or methods < 2:
        return means, math.nan, math.nan
    if not centred.any():
        return means, 0.0, 1.0
    statistic = float((methods - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum())
    return means, statistic, float(scipy.stats.chi2.sf(statistic, methods - 1))


def checked_alpha(alpha: float) -> float:
    return checks.number("alpha", alpha, lambda value: 0 < value < 1, "above 0 and below 1", share=True)


def pareto_front(errors: ArrayLike, sizes: ArrayLike) -> np.ndarray:
    """Which points have no other that is as good in both ways and better in one. A point with a NaN is not on it."""
    points = np.column_stack([errors, sizes]).astype(float).round(12)
    as_good, better = np.all(points <= points[:, None], axis=2), np.any(points < points[:, None], axis=2)
    beaten = np.any(as_good & better, axis=1)
    return ~beaten & ~np.isnan(points).any(axis=1)
