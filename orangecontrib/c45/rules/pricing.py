"""How the lists of each price do on cases that they have not seen, and which price that speaks for."""

from typing import NamedTuple

import numpy as np

from ..common import measures
from ..core.cases import Sample
from ..core.listing.finishing import Finished
from ..core.rule_list import smoothed_shares
from ..fitting import evidence
from ..fitting.costs import cost_matrix
from ..fitting.smoothing import USUAL_STRENGTH
from ..fitting.trials import fold_means, tallied
from .options import RulesOptions

#: An e-fold longer list must be better by so many standard errors.
_PRICE_OF_LENGTH = 1
#: A list that was searched without invented cases must be better by so many, if there is one with them.
_DOUBT = 2
#: The last price but one is best on most small tables, where folds tell little. So another price must save so many
#: errors for each step away from it, for at most so many steps.
_PULL, _PULLED_STEPS = 4, 2
#: A fold stops once its list has grown so many times, and by so many rules, since its least error.
_GROWTH, _MORE_RULES = 1.5, 20


class Tested(NamedTuple):
    """One list on the cases that a fold left out. The cases of one class at one rule make one row."""

    found: Finished
    rules: np.ndarray
    actual: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, found: Finished, testing: Sample) -> "Tested":
        return cls(found, *tallied(found.rules.deciders(testing.values, testing.rows), testing))

    def trial(self, strength: float) -> measures.Trial:
        probabilities = smoothed_shares(self.found.counts, strength)[self.rules]
        return measures.Trial(self.actual, self.found.labels[self.rules], probabilities, self.weights)


class Fold:
    """One inner fold's lists, from the highest price down. Past its last price, its last list stands in."""

    def __init__(self, testing: Sample, options: RulesOptions, factors: np.ndarray | None) -> None:
        self._testing, self._factors, self.weight = testing, factors, testing.weight()
        self._costs = cost_matrix(options.costs, testing.classes) if options.costs else None
        self._lists: list[Tested] = []
        self._rows: list[dict[str, float]] = []

    def add(self, found: Finished | None) -> None:
        """None stands for the list before."""
        if found is None:
            self._lists.append(self._lists[-1])
            self._rows.append(self._rows[-1])
            return
        self._lists.append(Tested.of(found, self._testing))
        trial = self._lists[-1].trial(USUAL_STRENGTH)._replace(costs=self._costs)
        length = found.rules.n_rules + len(found.rules.tests) / 2
        self._rows.append(evidence.validated(trial, self._factors) | {"length": length})

    def is_overfitting(self) -> bool:
        best = int(np.argmin([row["weighted_error"] + row["squared_error"] for row in self._rows]))
        return self._lists[-1].found.rules.n_rules > _GROWTH * self._lists[best].found.rules.n_rules + _MORE_RULES

    def at(self, step: int) -> Tested:
        return self._lists[min(step, len(self._lists) - 1)]

    def curves(self, n_steps: int) -> evidence.Curves:
        rows = self._rows + self._rows[-1:] * (n_steps - len(self._rows))
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def mean_curves(ways: list[list[Fold]], n_steps: int) -> evidence.Curves:
    """Of each way of searching, one after the other."""
    weights, curves = np.array([[fold.weight] for fold in ways[0]]), [[f.curves(n_steps) for f in way] for way in ways]
    return {
        name: np.concatenate([fold_means(np.array([fold[name] for fold in way]), weights) for way in curves])
        for name in curves[0][0]
    }


def best_step(
    curves: evidence.Curves, n_steps: int, sample: Sample, options: RulesOptions, factors: np.ndarray | None
) -> int:
    """Its place in the curves, where the way with invented cases comes first. 0 is the default rule alone."""
    if evidence.may_be_noise(curves, sample):
        return 0
    yardstick = evidence.Yardstick.of(sample, options.scoring, options.costs, factors)
    scores, standard_error = evidence.scores_of(curves, options.scoring, yardstick)
    doubts = _PRICE_OF_LENGTH * np.log1p(curves["length"]) + _DOUBT * (np.arange(len(scores)) >= n_steps)
    steps_away = np.minimum(np.abs(np.arange(len(scores)) % n_steps - (n_steps - 2)), _PULLED_STEPS)
    scores = (scores + standard_error * doubts + _PULL * steps_away / sample.weight()).round(12)
    return evidence.best_place(scores, curves, curves["length"], options.scoring, sample)
