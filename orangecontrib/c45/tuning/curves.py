"""The measures of several candidates, each over its folds, with their standard errors."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..common import measures
from ..core.cases import Sample
from ..data.costs import cost_matrix
from .trials import STRENGTHS, USUAL_STRENGTH, Tested

#: By name, a number for each candidate: each measure, its standard error (`_se`), and two more.
#: `aim` is what `scoring` would have low, and `least_log_loss` is that at the best of the strengths.
Curves = dict[str, np.ndarray]


class Evidence(NamedTuple):
    #: Those that have been tested, or their groups. Testing one again adds nothing.
    cases: float
    #: Those cases times the columns. The largest class counts for no more than the rest, since luck is in the rare.
    cells: float


class Judge(NamedTuple):
    """What the candidates are judged by."""

    scoring: str
    #: The cases that the folds deal out, or the pruning cases.
    sample: Sample
    #: [actual, predicted], for the measure `cost`.
    costs: np.ndarray | None
    #: What an error counts under `scoring="error"`: by its actual class, and then as [actual, predicted].
    factors: np.ndarray | None = None
    stakes: np.ndarray | None = None

    @classmethod
    def of(cls, options: Any, sample: Sample, factors: np.ndarray | None, stakes: np.ndarray | None = None) -> "Judge":
        costs = cost_matrix(options.costs, sample.classes) if options.costs else None
        return cls(options.scoring, sample, costs, factors, stakes)

    def evidence_in(self, folds: Sequence[Any]) -> Evidence:
        count = self.sample.weight() if self.sample.groups is None else self.sample.unit_count()
        share = min(sum(fold.weight for fold in folds) / self.sample.weight(), 1)
        balance = min(2 * (1 - self.sample.class_weights().max() / self.sample.weight()), 1)
        return Evidence(count * share, count * share * balance * len(self.sample.n_values))


def best_strength(folds: Sequence[Tested], scoring: str) -> float:
    """Of the least log loss or, if that is the aim, of the greatest AUC."""
    if not folds:
        return USUAL_STRENGTH
    log_losses, areas = sum(fold.log_losses for fold in folds), np.zeros(len(STRENGTHS))
    for fold in folds if scoring == "auc" else ():
        areas += fold.weight * np.nan_to_num([measures.auc(fold.trial(each)) for each in STRENGTHS])
    return float(STRENGTHS[np.lexsort((np.round(log_losses, 9), -areas.round(9)))[0]])


def curves_of(candidates: Sequence[Sequence[Tested]], judge: Judge, strength: float | None = None) -> Curves:
    """A candidate has a model in each fold. Unless a strength is given, each is measured at its best."""
    rows, known, units = [], {}, judge.evidence_in(candidates[0]).cases
    for folds in candidates:
        own = strength or best_strength(folds, judge.scoring)
        for fold in folds:  # A fold's model may stand for several candidates.
            if (fold, own) not in known:
                known[fold, own] = _moments(fold.trial(own), judge)
        means, variances = fold_means(np.array([known[fold, own] for fold in folds]), [each.weight for each in folds])
        least = np.sum([fold.log_losses for fold in folds], axis=0).min() / sum(fold.weight for fold in folds)
        rows.append([*means, *np.sqrt(variances / units), least])
    names = [*measures.MEASURES, "aim"]
    return dict(zip([*names, *(f"{name}_se" for name in names), "least_log_loss"], np.transpose(rows), strict=True))


def shown(curves: Curves, has_costs: bool) -> dict[str, list[float]]:
    """The measures that a frontier shows, each with its standard error."""
    names = measures.NUMBER_TITLES if "rmse" in curves else [n for n in measures.MEASURES if n != "cost" or has_costs]
    return {name + end: curves[name + end].tolist() for name in names for end in ("", "_se")}


def fold_means(values: np.ndarray, weights: Sequence[float]) -> np.ndarray:
    """Along the first axis, over the folds that have the measure."""
    total = np.tensordot(weights, ~np.isnan(values), 1)
    return np.tensordot(weights, np.nan_to_num(values), 1) / np.where(total > 0, total, np.nan)


def _moments(trial: measures.Trial, judge: Judge) -> np.ndarray:
    """Each measure and the aim, and then their variances for one case. All but the AUC are means over the cases."""
    actual, shares = trial.actual, trial.weights / trial.weights.sum()
    wrong, sizes = trial.predicted != actual, np.bincount(actual, shares)
    at_stake = wrong if judge.stakes is None else judge.stakes[actual, trial.predicted]
    losses = {
        "error": wrong,
        "balanced_error": wrong / (sizes[actual] * np.count_nonzero(sizes)),
        "log_loss": measures.case_log_losses(trial),
        "cost": wrong if judge.costs is None else judge.costs[actual, trial.predicted],
        "aim": at_stake if judge.factors is None else at_stake * judge.factors[actual],
    }
    table = np.array(list(losses.values()), float)
    means = table @ shares
    moments = dict(zip(losses, zip(means, np.square(table - means[:, None]) @ shares, strict=True), strict=True))
    # Hanley and McNeil's variance, for the largest class against the rest.
    area, most = measures.auc(trial), min(sizes.max(), 1 - 1e-12)
    moments["auc"] = area, (area / (2 - area) - area**2) / most + (2 * area**2 / (1 + area) - area**2) / (1 - most)
    if judge.scoring == "auc":
        moments["aim"] = (0.5, 0) if np.isnan(area) else (1 - area, moments["auc"][1])
    elif judge.scoring != "error":
        moments["aim"] = moments[judge.scoring]
    return np.transpose([moments[name] for name in (*measures.MEASURES, "aim")]).clip(0)
