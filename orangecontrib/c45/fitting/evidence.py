"""Whether a difference that an inner cross-validation shows is more than luck."""

from typing import NamedTuple

import numpy as np

from ..common import measures
from ..core.cases import Sample
from .class_weights import BALANCED, class_factors
from .costs import Costs, cost_matrix

#: By so many standard errors the trees must beat a single leaf, or the data is taken for noise.
_EVIDENCE = 2
#: If trees rank cases better than chance, the choice keeps this share of the best AUC's lead over a half.
_RANKING_KEPT = 0.8
#: For each column, the best models must make the held-out classes so many times as likely as a single leaf does.
_ODDS = 10

#: By the name of a measure, a number for each of several models. The first model is a single leaf.
Curves = dict[str, np.ndarray]


class Yardstick(NamedTuple):
    """What it takes to treat any `scoring` like an error rate."""

    #: What to divide the measure by.
    scale: float
    #: The rate of a single leaf.
    base: float
    #: The number of cases behind a rate.
    size: float

    @classmethod
    def of(cls, sample: Sample, scoring: str, costs: Costs | None, factors: np.ndarray | None) -> "Yardstick":
        """`factors` are the class weights that an error is counted with."""
        sizes = sample.class_weights()
        present, shares = sizes > 0, sizes / sizes.sum()
        if scoring == "log_loss":
            entropy = -shares[present] @ np.log(shares[present])
            base = max(1 - shares.max(), 0)
            return cls((entropy / base if base else 1), base, sizes.sum())
        if scoring == "cost":
            matrix = cost_matrix(costs, sample.classes)
            factors = matrix.max(axis=1) if matrix.any() else np.ones(len(sizes))
            scale = float(factors @ shares) or 1
            return cls(scale, (shares @ matrix).min() / scale, _effective_size(sizes, factors))
        factors = factors if scoring == "error" else class_factors(BALANCED, None, (), sizes)
        factors = np.ones(len(sizes)) if factors is None else factors
        base = 0.5 if scoring == "auc" else max(1 - (factors * shares).max(), 0)
        return cls(1, base, _effective_size(sizes, factors))

    def standard_error(self, rate: float) -> float:
        return np.sqrt(max(rate * (1 - rate), 0) / self.size)

    def may_be_luck(self, least: float) -> bool:
        """Whether the least of several rates may owe its lead over a single leaf to luck alone."""
        return least > 0 and self.base - least < _EVIDENCE * self.standard_error(self.base)


def _effective_size(sizes: np.ndarray, factors: np.ndarray) -> float:
    """So many cases of equal weight would give a rate as surely (Kish's formula)."""
    return float((factors @ sizes) ** 2 / (factors**2 @ sizes)) if factors @ sizes else float(sizes.sum())


def validated(trial: measures.Trial, factors: np.ndarray | None) -> dict[str, float]:
    """One model's entries in the curves. `factors` are the class weights that it was searched with."""
    factors = np.ones(trial.probabilities.shape[1]) if factors is None else factors
    shares = trial.probabilities * factors
    shares /= shares.sum(axis=1, keepdims=True)
    weighted = trial._replace(probabilities=shares, weights=trial.weights * factors[trial.actual])
    own = {"weighted_error": measures.error(weighted), "squared_error": measures.squared_error(weighted)}
    return {name: measure(trial) for name, measure in measures.MEASURES.items()} | own


def scores_of(curves: Curves, scoring: str, yardstick: Yardstick) -> tuple[np.ndarray, float]:
    """What `scoring` would have low, on the scale of an error rate, and the standard error of the least."""
    if scoring == "error":
        # The error moves in steps, and the probabilities' squared error steadies it.
        rates, scores = curves["weighted_error"], (curves["weighted_error"] + curves["squared_error"]) / 2
    elif scoring == "auc":
        rates = scores = 1 - np.nan_to_num(curves["auc"], nan=0.5)
    else:
        rates = scores = curves[scoring] / yardstick.scale
    return scores, yardstick.standard_error(rates.min())


def may_be_noise(curves: Curves, sample: Sample) -> bool:
    """Among many columns, one fits the class by chance, and in every fold. So more columns ask for more odds."""
    log_odds = sample.weight() * (curves["log_loss"][0] - curves["log_loss"].min())
    # On a handful of cases, even models that are nearly always right have low odds.
    is_plain = curves["weighted_error"].min() < curves["weighted_error"][0] / 4
    return not is_plain and log_odds < np.log(_ODDS * max(len(sample.n_values), 1))


def ranks_well(areas: np.ndarray, nodes: np.ndarray, sample: Sample) -> np.ndarray:
    """Which trees, by their AUC and size, rank cases nearly as well as the best do. None does if that may be luck."""
    sizes, leads = sample.class_weights(), np.nan_to_num(areas - 0.5)
    most, rest = sizes.max(), sizes.sum() - sizes.max()
    # The standard error of the AUC of a ranking by chance, as in the test of Mann and Whitney.
    by_chance = np.sqrt((most + rest + 1) / (12 * most * rest)) if rest > 0 else np.inf
    # The larger a tree, the worse it is to keep it for a lead that was luck, so the more evidence it needs.
    is_real = leads >= by_chance * np.sqrt(2 * np.log(nodes + 2))
    return is_real & (leads >= _RANKING_KEPT * leads.max(where=is_real, initial=0))


def best_place(scores: np.ndarray, curves: Curves, sizes: np.ndarray, scoring: str, sample: Sample) -> int:
    """Of the lowest score. Errors and AUC choose among those that rank well, if any does."""
    if scoring in ("error", "auc") and (good := ranks_well(curves["auc"], sizes, sample)).any():
        scores = np.where(good, scores, np.inf)
    return int(scores.argmin())
