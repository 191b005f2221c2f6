"""What a scorecard's fit does in one way for classes, and in another for a number."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from Orange.data import ContinuousVariable

from ...core.card_search.decoding import Decoder
from ...core.card_search.solving import Solution
from ...core.cases import Sample
from ...core.runtime.threads import Team
from ...core.trees.card import DOUBLING, Card, probabilities_of
from ...data.empty_classes import narrowed
from ...nodes.number_trees import NumberTarget
from ...tuning import numbers
from ...tuning.curves import Curves, curves_of
from ...tuning.trials import TestedScores
from ..searches.numbers import Standardised
from ..searches.preparing import Prepared
from .options import ScorecardOptions

#: A number's points are rounded to the greatest power of ten within this share of its error.
_ROUNDING = 0.2


class ForClasses:
    def __init__(self, declared: Sample, options: ScorecardOptions, team: Team) -> None:
        sample, options, _ = narrowed(declared, options)
        self.prepared = Prepared.of(sample, options, team)
        #: The problem on which the points are settled.
        self.exact = self.prepared.problem
        self.kept: dict[str, Any] = {"sizes": declared.class_weights(), "stakes": self.prepared.stakes}

    def tested(self, solution: Solution, signs: np.ndarray, testing: Sample) -> TestedScores:
        def answers() -> tuple[np.ndarray, np.ndarray]:
            probabilities = probabilities_of(scores_of(solution, signs), testing.n_classes)
            return self.prepared.stakes.best_labels(probabilities), probabilities

        return TestedScores(answers, testing)

    def curves(self, candidates: Sequence[Sequence[TestedScores]]) -> Curves:
        return curves_of(candidates, self.prepared.judge, strength=1)

    def card(self, solution: Solution, decoder: Decoder) -> Card:
        base, blocks = decoder.blocks(solution.tests, solution.values * DOUBLING / math.log(2), np.rint)
        return Card(np.rint(base) + 0.0, blocks, len(solution.tests))

    def training_measure(self, solution: Solution) -> dict[str, float]:
        return {"training_log_loss": solution.point.misfit}


class ForNumbers(Standardised):
    def __init__(self, given: Sample, options: ScorecardOptions, team: Team, variable: ContinuousVariable) -> None:
        super().__init__(Prepared.of(given, options, team))
        problem = self.prepared.problem
        self.exact = problem._replace(objective=problem.objective._replace(targets=self._standard(slice(None))))
        self.kept: dict[str, Any] = {"sizes": np.array([given.weight()]), "range": self.range}
        self._told_in = NumberTarget(variable, self.range).unit_of_points[1]

    def _standard(self, rows: Any) -> np.ndarray:
        return (self.shares[rows] - self.centre) / self.unit

    def tested(self, solution: Solution, signs: np.ndarray, testing: Sample) -> numbers.TestedNumbers:
        gaps = scores_of(solution, signs)[:, 0] - self._standard(testing.rows)
        return numbers.TestedNumbers(gaps * self.unit, testing)

    def curves(self, candidates: Sequence[Sequence[numbers.TestedNumbers]]) -> Curves:
        return numbers.curves_of(candidates, self.prepared.judge.evidence_in(candidates[0]).cases, self.range.span)

    def card(self, solution: Solution, decoder: Decoder) -> Card:
        low, span = self.range.low, self.range.span
        error = max(self.training_measure(solution)["training_rmse"], span * self.unit / 100)
        exponent = math.floor(math.log10(_ROUNDING * error / self._told_in) + 1e-9) if error > 1e-300 else 0

        def rounded(points: np.ndarray) -> np.ndarray:
            steps = np.rint(points / self._told_in / 10.0**exponent)
            return np.reshape([float(f"{step:z.0f}e{exponent}") for step in steps.flat], steps.shape) * self._told_in

        base, blocks = decoder.blocks(solution.tests, solution.values * (self.unit * span), rounded)
        return Card(rounded(base + low + span * self.centre), blocks, len(solution.tests), exponent)

    def training_measure(self, solution: Solution) -> dict[str, float]:
        return {"training_rmse": self.range.span * self.unit * math.sqrt(2 * solution.point.misfit)}


def scores_of(solution: Solution, signs: np.ndarray) -> np.ndarray:
    """[case, column of points]. A matrix product would start threads of its own."""
    return np.einsum("fc,kf->ck", signs, solution.values)
