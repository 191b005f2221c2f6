"""How the trees of each size do on cases that they have not seen, and which size and smoothing that speaks for."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..common import measures
from ..core.answers import Answers, answers_of
from ..core.cases import Sample, as_values
from ..core.predict import Predictor
from ..core.searching.walker import SMALL
from ..core.tree import Tree
from ..fitting.costs import cost_matrix
from ..fitting.evidence import Yardstick, ranks_well
from ..fitting.smoothing import USUAL_STRENGTH, strength_losses
from ..fitting.trials import fold_means
from .fit import leaves_of
from .options import CompactOptions

#: An e-fold larger tree must be better by so many standard errors.
_PRICE_OF_SIZE = 2
#: For each column, the best trees must make the held-out classes so many times as likely as a single leaf does.
_ODDS = 10
#: The share of the cases that a fold learns from.
_LEARNED_FROM = 0.8

Curves = dict[str, np.ndarray]


class Fold:
    """One inner fold: its frontier, and the cases that it left out."""

    def __init__(self, trees: list[Tree], testing: Sample) -> None:
        self._trees, self._testing, self.weight = trees, testing, testing.weight()
        self._values = as_values(testing.values[testing.rows])
        self.curves: Curves = {}

    def places(self, sizes: Sequence[int]) -> list[int]:
        """Of the trees that stand for the whole table's trees. A large tree's size goes with the number of cases."""
        own = [leaves_of(tree) for tree in self._trees]
        return [bisect_right(own, min(size, SMALL + _LEARNED_FROM * (size - SMALL))) - 1 for size in sizes]

    def measure(self, options: CompactOptions, factors: np.ndarray | None, check_in: Callable[[], None]) -> None:
        """Fills `curves`. `smoothing` must not change which tree is chosen, so it has no say here."""
        costs = cost_matrix(options.costs, self._testing.classes) if options.costs else None
        factors, rows = np.ones(self._testing.n_classes) if factors is None else factors, []
        for tree in self._trees:
            trial = self._trial(tree, answers_of(tree, smoothing=USUAL_STRENGTH))._replace(costs=costs)
            shares = trial.probabilities * factors
            shares /= shares.sum(axis=1, keepdims=True)
            weighted = trial._replace(probabilities=shares, weights=trial.weights * factors[trial.actual])
            rows.append(
                {name: measure(trial) for name, measure in measures.MEASURES.items()}
                | {"weighted_error": measures.error(weighted), "squared_error": measures.squared_error(weighted)}
            )
            check_in()
        self.curves = {name: np.array([row[name] for row in rows]) for name in rows[0]}

    def strength_losses(self, size: int, by_auc: bool) -> np.ndarray:
        tree = self._trees[self.places([size])[0]]
        return strength_losses(tree, partial(self._trial, tree), by_auc)

    def _trial(self, tree: Tree, answers: Answers) -> measures.Trial:
        """The cases of one class at one leaf make one row, which is far quicker to measure."""
        testing = self._testing
        cells = Predictor(tree, answers).leaves(self._values) * testing.n_classes + testing.labels
        weights = np.bincount(cells, testing.weights)
        filled = np.flatnonzero(weights)
        leaves, actual = np.divmod(filled, testing.n_classes)
        labels, probabilities = answers.labels[leaves].astype(np.intp), answers.probabilities[leaves]
        return measures.Trial(actual, labels, probabilities, weights[filled])


def mean_curves(folds: list[Fold], sizes: Sequence[int]) -> Curves:
    weights, places = np.array([[fold.weight] for fold in folds]), [fold.places(sizes) for fold in folds]
    return {
        name: fold_means(np.array([fold.curves[name][own] for fold, own in zip(folds, places, strict=True)]), weights)
        for name in folds[0].curves
    }


def best_size(
    curves: Curves, sizes: Sequence[int], sample: Sample, options: CompactOptions, factors: np.ndarray | None
) -> int:
    """Its place among the sizes."""
    if _may_be_noise(curves, sample):
        return 0
    scoring, leaves = options.scoring, np.array(sizes)
    yardstick = Yardstick.of(sample, scoring, options.costs, factors)
    if scoring == "error":
        # The error moves in steps, and the probabilities' squared error steadies it.
        rates, scores = curves["weighted_error"], (curves["weighted_error"] + curves["squared_error"]) / 2
    elif scoring == "auc":
        rates = scores = 1 - np.nan_to_num(curves["auc"], nan=0.5)
    else:
        rates = scores = curves[scoring] / yardstick.scale
    scores = (scores + _PRICE_OF_SIZE * yardstick.standard_error(rates.min()) * np.log(leaves)).round(12)
    if scoring in ("error", "auc") and (eligible := ranks_well(curves["auc"], 2 * leaves - 1, sample)).any():
        scores[~eligible] = np.inf
    return int(scores.argmin())


def _may_be_noise(curves: Curves, sample: Sample) -> bool:
    """Among many columns, one fits the class by chance, and in every fold. So more columns ask for more odds."""
    log_odds = sample.weight() * (curves["log_loss"][0] - curves["log_loss"].min())
    # On a handful of cases, even trees that are nearly always right have low odds.
    is_plain = curves["weighted_error"].min() < curves["weighted_error"][0] / 4
    return not is_plain and log_odds < np.log(_ODDS * max(len(sample.n_values), 1))
