"""How the trees of each size do on cases that they have not seen, and which size and smoothing that speaks for."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..common import measures
from ..core.answers import answers_of
from ..core.cases import Sample, as_values
from ..core.predict import Predictor
from ..core.runtime.progress import Progress
from ..core.searching.search import SMALL
from ..core.tree import Tree
from ..fitting.costs import cost_matrix
from ..fitting.smoothing import STRENGTHS, USUAL_STRENGTH
from .fit import leaves_of
from .options import CompactOptions

DUMP = []


class Fold:
    def __init__(self, trees: list[Tree], testing: Sample, sizes: Sequence[int]) -> None:
        self.trees, self.testing = trees, testing
        own = [leaves_of(tree) for tree in trees]
        # A fold has four fifths of the cases, and a large tree's size goes with those.
        self.by_size = [bisect_right(own, min(size, SMALL + 0.8 * (size - SMALL))) - 1 for size in sizes]
        self._values = as_values(testing.values[testing.rows])
        self._tested: dict[int, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}

    def trial(self, number: int, smoothing: float | None) -> measures.Trial:
        """One tree's answers. The cases of one class at one leaf make one row."""
        tree, testing = self.trees[number], self.testing
        answers = answers_of(tree, smoothing=smoothing)
        if number not in self._tested:
            cells = Predictor(tree, answers).leaves(self._values) * testing.n_classes + testing.labels
            weights = np.bincount(cells, testing.weights)
            filled = np.flatnonzero(weights)
            self._tested[number] = (*np.divmod(filled, testing.n_classes), weights[filled])
        leaves, actual, weights = self._tested[number]
        return measures.Trial(actual, answers.labels[leaves].astype(np.intp), answers.probabilities[leaves], weights)


class Validation:
    def __init__(
        self, folds: list[Fold], sample: Sample, options: CompactOptions, stakes: Any, progress: Progress
    ) -> None:
        self._folds, self._sample, self._options, self._stakes, self._progress = (
            folds,
            sample,
            options,
            stakes,
            progress,
        )
        self._costs = cost_matrix(options.costs, sample.classes) if options.costs else None

    def best_size(self, sizes: Sequence[int]) -> int:
        """Its place among the sizes."""
        if not self._folds:
            return len(sizes) - 1

        def both(trial):
            p = trial.probabilities
            return [
                measures.error(trial),
                np.average(1 - 2 * p[np.arange(len(p)), trial.actual] + (p * p).sum(axis=1), weights=trial.weights),
            ]

        curve = self._means(both, USUAL_STRENGTH, 0)
        DUMP.append(curve)
        return int(np.argmin(curve.sum(axis=1)))

    def best_strength(self, place: int) -> float:
        by_auc, totals = self._options.scoring == "auc", np.zeros((len(STRENGTHS), 2))
        for fold in self._folds:
            trials = (fold.trial(fold.by_size[place], strength) for strength in STRENGTHS)
            losses = [(measures.log_loss(each), measures.auc(each) if by_auc else 0) for each in trials]
            totals += fold.testing.weight() * np.nan_to_num(losses)
        if not self._folds or not place:
            return USUAL_STRENGTH
        return float(STRENGTHS[np.lexsort((totals[:, 0], -totals[:, 1].round(9)))[0]])

    def table(self, smoothing: float | None) -> dict[str, list[float]]:
        """By name, each measure at each size."""
        names = [name for name in measures.MEASURES if name != "cost" or self._costs is not None]
        if not self._folds:
            return {}
        means = self._means(
            lambda trial: [measures.MEASURES[name](trial._replace(costs=self._costs)) for name in names], smoothing, 0.3
        )
        return dict(zip(names, means.T.tolist(), strict=True))

    def _means(
        self, judge: Callable[[measures.Trial], list[float]], smoothing: float | None, done: float
    ) -> np.ndarray:
        """[size, measure], over the folds that have the measure."""
        results = []
        for fold in self._folds:
            judged = {}
            for number in set(fold.by_size):
                self._progress(done)
                judged[number] = judge(fold.trial(number, smoothing))
            results.append([judged[number] for number in fold.by_size])
        values = np.array(results)
        weights = np.array([fold.testing.weight() for fold in self._folds])[:, None, None] * ~np.isnan(values)
        return np.nansum(values * weights, axis=0) / np.where(weights.any(axis=0), weights.sum(axis=0), np.nan)
