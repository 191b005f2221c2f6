"""One model on cases that it has not seen, at any strength of smoothing."""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol

import numpy as np
import scipy.sparse

from ..common.measures import LEAST_PROBABILITY, Trial, log_loss
from ..core.cases import Sample, as_values
from ..core.sparse import Matrix
from ..core.trees.answers import Answers, answers_of
from ..core.trees.predict import Predictor
from ..core.trees.rule_list import RuleList, smoothed_shares
from ..core.trees.tracing import visits_of
from ..core.trees.tree import Tree

STRENGTHS = np.array([0.1, 0.3, 1, 2, 4, 8, 16, 32, 64, 128, 256, 1024])
#: For where there is nothing to choose by.
USUAL_STRENGTH = 10.0


class Tested(Protocol):
    #: Of the cases.
    weight: float

    @property
    def log_losses(self) -> np.ndarray:
        """Their sum over the cases, at each of the `STRENGTHS`."""

    def trial(self, strength: float) -> Trial: ...


class TestedTree:
    def __init__(
        self, tree: Tree, testing: Sample, values: Matrix, answers_at: Callable[[Tree, float], Answers]
    ) -> None:
        """`values` are those of the testing cases alone."""
        self.tree, self.weight, self._answers_at = tree, testing.weight(), answers_at
        leaves = Predictor(tree, answers_of(tree)).leaves(values)
        # A row that is divided between leaves is like no other.
        rows, self._weights = _alike(np.where(leaves < 0, len(tree.nodes) + np.arange(len(leaves)), leaves), testing)
        self._values, self._actual = as_values(values[rows]), testing.labels[rows].astype(np.intp)

    @cached_property
    def log_losses(self) -> np.ndarray:
        """A smoothed probability is a sum of steps down the row's paths, each trusted as far as the strength allows."""
        nodes, counts, _ = self.tree
        weights, parents = nodes["weight"], nodes["parent"].clip(0)
        trusts = weights[parents, None] / (weights[parents, None] + STRENGTHS)
        given = np.tile(counts[0, self._actual, None] / weights[0], len(STRENGTHS))
        for visits in visits_of(self.tree, self._values, np.arange(len(self._actual))):
            visits = visits[weights[visits["node"]] > 0]
            rows, below = visits["row"], visits["node"]
            actual, above = self._actual[rows], parents[below]
            steps = visits["part"] * (counts[below, actual] / weights[below] - counts[above, actual] / weights[above])
            given += scipy.sparse.coo_array((steps, (rows, below)), (len(given), len(nodes))) @ trusts
        return self._weights @ -np.log(given.clip(LEAST_PROBABILITY))

    def trial(self, strength: float) -> Trial:
        labels, probabilities = Predictor(self.tree, self._answers_at(self.tree, strength)).predict(self._values)
        return Trial(self._actual, labels.astype(np.intp), probabilities, self._weights)


class TestedList:
    def __init__(
        self, rules: RuleList, counts: np.ndarray, testing: Sample, labels_of: Callable[[np.ndarray], np.ndarray]
    ) -> None:
        """`labels_of` gives the rules' classes from their probabilities."""
        self.rules, self.weight, self._counts, self._labels_of = rules, testing.weight(), counts, labels_of
        deciders = rules.deciders(testing.values, testing.rows)
        rows, self._weights = _alike(deciders, testing)
        self._deciders, self._actual = deciders[rows], testing.labels[rows].astype(np.intp)

    @cached_property
    def log_losses(self) -> np.ndarray:
        counts, shares = self._counts, self._counts.sum(axis=0) / self._counts.sum()
        lent = counts[self._deciders, self._actual, None] + STRENGTHS * shares[self._actual, None]
        given = lent / (counts.sum(axis=1)[self._deciders, None] + STRENGTHS)
        return self._weights @ -np.log(given.clip(LEAST_PROBABILITY))

    def trial(self, strength: float) -> Trial:
        shares = smoothed_shares(self._counts, strength)
        return Trial(self._actual, self._labels_of(shares)[self._deciders], shares[self._deciders], self._weights)


class TestedScores:
    """A scorecard has no smoothing. Its probabilities are worked out when they are needed, to save memory."""

    def __init__(self, answers: Callable[[], tuple[np.ndarray, np.ndarray]], testing: Sample) -> None:
        self.weight, self._answers, self._testing = testing.weight(), answers, testing
        self.log_losses = np.array([log_loss(self.trial(1)) * self.weight])

    def trial(self, strength: float) -> Trial:
        return Trial(self._testing.labels.astype(np.intp), *self._answers(), self._testing.weights)


def _alike(ends: np.ndarray, testing: Sample) -> tuple[np.ndarray, np.ndarray]:
    """One of the cases of each class at each leaf or rule, with the weight of them all. That is far quicker."""
    _, rows, owners = np.unique(ends * testing.n_classes + testing.labels, return_index=True, return_inverse=True)
    return rows, np.bincount(owners, testing.weights)
