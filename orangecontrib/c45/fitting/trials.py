"""The inner cross-validation by which every "auto" judges, and what a tree answers for the cases of one fold."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from ..common.measures import Trial
from ..core.answers import Answers
from ..core.cases import Sample
from ..core.predict import Predictor
from ..core.runtime.progress import Progress
from ..core.runtime.threads import Team
from ..core.sparse import Matrix
from ..core.tree import Tree
from .holdout import fold_weights, held_weights, parted

Result = TypeVar("Result")

_FOLDS = 5
#: From so many cases on, one hold-out judges as well as folds do.
_LARGE_SAMPLE = 50_000
#: Below so many cases the luck of the folds matters, and repeating them costs little.
_SMALL_SAMPLE, _REPEATS = 2_000, 3


def trial_of(tree: Tree, answers: Answers, testing: Sample, values: Matrix) -> Trial:
    """`values` are those of the testing cases alone."""
    labels, probabilities = Predictor(tree, answers).predict(values)
    return Trial(testing.labels, labels.astype(np.intp), probabilities, testing.weights)


def cross_validate(
    sample: Sample,
    judge: Callable[[Sample, Sample, int, Progress], Result],
    seed: int | None,
    threads: int,
    progress: Progress,
) -> list[Result]:
    """`judge(growing, testing, threads, progress)` for each fold that has cases on both sides."""
    tests = inner_folds(sample, seed, _REPEATS)
    results: dict[int, Result] = {}
    shares = np.zeros(len(tests))

    with Team(threads if len(sample) >= _SMALL_SAMPLE else 1, progress) as team:

        def run_fold(fold: int, _: int) -> None:
            def report(share: float) -> None:
                shares[fold] = share
                team.done = float(shares.mean())
                team.check_in()

            results[fold] = judge(*parted(sample, tests[fold]), threads if len(tests) == 1 else 1, report)

        team.run(run_fold, range(len(tests)))
    return [results[fold] for fold in range(len(tests))]


def fold_means(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Along the first axis, over the folds that have the measure."""
    total = (weights * ~np.isnan(values)).sum(axis=0)
    return np.nansum(values * weights, axis=0) / np.where(total > 0, total, np.nan)


def inner_folds(sample: Sample, seed: int | None, repeats: int = 1) -> list[np.ndarray]:
    """The weights to test in each fold that has cases on both sides. Only a small sample is repeated."""
    return [held for held in _test_weights(sample, seed, repeats) if held.any() and (held < sample.weights).any()]


def _test_weights(sample: Sample, seed: int | None, repeats: int) -> list[np.ndarray]:
    size = sample.case_count()
    if not 1 < size < _LARGE_SAMPLE:
        return [held_weights(sample, 1 / _FOLDS, seed)]
    folds, repeats = min(_FOLDS, size), repeats if size < _SMALL_SAMPLE else 1
    seeds = np.random.RandomState(seed).randint(2**31, size=repeats).tolist()
    return [fold_weights(sample, folds, fold, each) for each in seeds for fold in range(folds)]


def tallied(places: np.ndarray, testing: Sample) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Places, classes and weights. The cases of one class at one leaf or rule make one row, which is far quicker."""
    weights = np.bincount(places * testing.n_classes + testing.labels, testing.weights)
    filled = np.flatnonzero(weights)
    return *np.divmod(filled, testing.n_classes), weights[filled]
