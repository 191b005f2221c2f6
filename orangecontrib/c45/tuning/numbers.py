"""Models of a number on cases that they have not seen. All errors are in shares of the target's range."""

from collections.abc import Sequence

import numpy as np

from ..core.cases import Sample
from ..core.sparse import Matrix
from ..core.trees.moments import leaves_reached, shrunk
from ..core.trees.tree import Tree
from .curves import Curves
from .trials import STRENGTHS, USUAL_STRENGTH

#: A clean rule needs no shrinking at all.
_STRENGTHS = np.append(0, STRENGTHS)
#: The folds cannot tell strengths apart whose errors differ by at most so many standard errors.
_NEAR = 0.25


class TestedMeans:
    def __init__(self, tree: Tree, means: np.ndarray, testing: Sample, values: Matrix, actual: np.ndarray) -> None:
        """`values` and `actual` are those of the testing cases alone."""
        self.tree, self.weight = tree, testing.weight()
        leaves = leaves_reached(tree, values)
        gaps, shifts = actual - means[leaves], means[:, None] - shrunk(tree.nodes, means, _STRENGTHS)
        terms = np.cumprod([testing.weights, gaps, gaps, gaps, gaps], axis=0)
        s0, s1, s2, s3, s4 = (np.bincount(leaves, each, len(means))[:, None] for each in terms)
        #: At each strength, the sums of the errors' squares and of their fourth powers, by the binomial theorem.
        self.squares = (s2 + shifts * (2 * s1 + shifts * s0)).sum(axis=0).clip(0)
        self.fourths = (s4 + shifts * (4 * s3 + shifts * (6 * s2 + shifts * (4 * s1 + shifts * s0)))).sum(axis=0)


class TestedNumbers:
    """For a model that has no smoothing."""

    def __init__(self, gaps: np.ndarray, testing: Sample) -> None:
        self.weight = testing.weight()
        self.squares, self.fourths = (np.array([np.sum(testing.weights * gaps**power)]) for power in (2, 4))


def _totals(folds: Sequence[TestedMeans | TestedNumbers]) -> np.ndarray:
    """[squares or fourth powers, strength]"""
    return np.sum([(fold.squares, fold.fourths) for fold in folds], axis=0)


def best_strength(folds: Sequence[TestedMeans]) -> float:
    """Of those that the folds can hardly tell from the best, the nearest to the usual one."""
    if not folds:
        return USUAL_STRENGTH
    squares, fourths = _totals(folds)
    best = squares.argmin()
    error = max(fourths[best] - squares[best] ** 2 / sum(fold.weight for fold in folds), 0) ** 0.5
    near = _STRENGTHS[squares <= squares[best] + _NEAR * error]
    return float(np.clip(USUAL_STRENGTH, near.min(), near.max()))


def curves_of(candidates: Sequence[Sequence[TestedMeans | TestedNumbers]], n_cases: float, span: float) -> Curves:
    """The rule aims at the squared error. Under a normal error, the log loss is half its logarithm."""
    weight = sum(fold.weight for fold in candidates[0])
    sums = [totals[:, totals[0].argmin()] for totals in map(_totals, candidates)]
    squares, fourths = np.transpose(sums) / weight
    errors, whole = np.sqrt((fourths - squares**2).clip(0) / n_cases), squares[0] or 1
    roots = np.sqrt(squares)
    return {
        "aim": squares / whole,
        "aim_se": errors / whole,
        "log_loss": squares / whole,
        "least_log_loss": np.log((squares / whole).clip(1e-12)) / 2,
        "rmse": span * roots,
        "rmse_se": span * errors / (2 * np.where(roots > 0, roots, 1)),
        "r2": 1 - squares / whole,
        "r2_se": errors / whole,
    }
