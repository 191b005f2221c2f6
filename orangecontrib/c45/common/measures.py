"""The measures of a model's quality, each one function. The studies report them, and "auto" aims at one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

#: A probability below this counts as this, as in scikit-learn, so that one sure mistake does not cost infinity.
LEAST_PROBABILITY = np.finfo(np.float64).eps
#: The AUC ranks about so many probabilities at once.
_CELLS = 100_000


class Trial(NamedTuple):
    """What a model answered for some cases. Classes go by their positions."""

    actual: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray  # [case, class]
    weights: np.ndarray
    #: [actual, predicted]. Without them, every error costs 1.
    costs: np.ndarray | None = None


def error(trial: Trial) -> float:
    return float(np.average(trial.predicted != trial.actual, weights=trial.weights))


def recalls(trial: Trial) -> np.ndarray:
    """For each class, the share of its cases that are given it, or NaN if it has none."""
    n_classes = trial.probabilities.shape[1]
    found = np.bincount(trial.actual, trial.weights * (trial.predicted == trial.actual), n_classes)
    sizes = np.bincount(trial.actual, trial.weights, n_classes)
    return found / np.where(sizes > 0, sizes, np.nan)


def balanced_error(trial: Trial) -> float:
    """The mean of the classes' own error rates."""
    return 1 - float(np.nanmean(recalls(trial)))


def mean_cost(trial: Trial) -> float:
    if trial.costs is None:
        return error(trial)
    return float(np.average(trial.costs[trial.actual, trial.predicted], weights=trial.weights))


def case_log_losses(trial: Trial) -> np.ndarray:
    """Minus the natural logarithm of the actual class's probability."""
    return -np.log(trial.probabilities[np.arange(len(trial.actual)), trial.actual].clip(LEAST_PROBABILITY))


def log_loss(trial: Trial) -> float:
    return float(np.average(case_log_losses(trial), weights=trial.weights))


def auc(trial: Trial) -> float:
    """The chance that a case of a class gets a higher probability of that class than another case does.

    A tie counts half. The classes are averaged by their weight. With fewer than two classes present it is NaN.
    """
    sizes = np.bincount(trial.actual, trial.weights)
    present = np.flatnonzero(sizes)
    if len(present) < 2:
        return np.nan
    judged = present[-1:] if trial.probabilities.shape[1] == 2 else present  # Two classes have the same area.
    step = max(_CELLS // len(trial.actual), 1)
    areas = [_areas(trial, judged[start : start + step]) for start in range(0, len(judged), step)]
    return float(np.average(np.concatenate(areas), weights=sizes[judged]))


def _areas(trial: Trial, labels: np.ndarray) -> np.ndarray:
    """Each class against the rest, in a row of its own. `own` and `others` are the weights at each rank."""
    given = trial.probabilities.T[labels].round(12)  # Rounding keeps a mathematical tie a tie.
    order = given.argsort(axis=1)
    ranks = (np.diff(np.take_along_axis(given, order, 1), prepend=np.inf) > 0).cumsum(axis=1)
    cells = (ranks + given.shape[1] * np.arange(len(labels))[:, None]).ravel()
    is_own, weights = (trial.actual[order] == labels[:, None]).ravel(), trial.weights[order].ravel()
    own, others = (np.bincount(cells, weights * each, given.size).reshape(given.shape) for each in (is_own, ~is_own))
    return (own * (others.cumsum(axis=1) - others / 2)).sum(axis=1) / (own.sum(axis=1) * others.sum(axis=1))


def rmse(errors: np.ndarray, weights: np.ndarray) -> float:
    # Unlike a sum of squares, this neither overflows nor underflows.
    return float(np.hypot.reduce(errors * np.sqrt(weights / weights.sum()), initial=0))


def number_measures(actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """RMSE, MAE and R². If the actual values are all the same there is nothing to explain, and R² is NaN."""
    errors, shifted = predicted - actual, actual - actual[0]  # The shift makes a constant's spread exactly zero.
    loss, spread = rmse(errors, weights), rmse(shifted - np.average(shifted, weights=weights), weights)
    mae = float(np.average(np.abs(errors), weights=weights))
    return {"rmse": loss, "mae": mae, "r2": float(1 - np.square(loss / spread)) if spread else np.nan}


#: The measures that are one number, by the names that `scoring` and the studies use. Only for `auc` is more better.
MEASURES: dict[str, Callable[[Trial], float]] = {
    "error": error,
    "balanced_error": balanced_error,
    "auc": auc,
    "log_loss": log_loss,
    "cost": mean_cost,
}
TITLES = {"error": "Error", "balanced_error": "Balanced error", "auc": "AUC", "log_loss": "Log loss", "cost": "Cost"}
NUMBER_TITLES = {"rmse": "RMSE", "r2": "R²"}
