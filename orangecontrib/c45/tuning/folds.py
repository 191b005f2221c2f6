"""Stratified, seeded divisions of a sample. A group stays whole, and a whole-number weight is so many cases."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..core.cases import Sample
from ..core.runtime.progress import Progress
from ..core.runtime.threads import Team

Result = TypeVar("Result")

FOLDS = 5
#: From so many cases on, one hold-out judges as well as folds do.
_LARGE_SAMPLE = 50_000
#: Below so many cases the luck of the folds matters, and threads gain nothing.
_SMALL_SAMPLE = 2_000
#: Cases are shuffled one by one up to either of these. Past both, each row's cases are shared out in proportion.
_MOST_DEALT, _MOST_PER_ROW = 1_000_000, 3


def is_small(sample: Sample) -> bool:
    return sample.unit_count() < _SMALL_SAMPLE


def inner_folds(sample: Sample, seed: int | None, repeats: int = 1) -> list[np.ndarray]:
    """The weights to test in each fold that has cases on both sides. Only a small sample is repeated."""
    size = sample.unit_count()
    if 1 < size < _LARGE_SAMPLE:
        seeds = np.random.RandomState(seed).randint(2**31, size=repeats if is_small(sample) else 1).tolist()
        tests = [fold_weights(sample, min(FOLDS, size), at, each) for each in seeds for at in range(min(FOLDS, size))]
    else:
        tests = [held_weights(sample, 1 / FOLDS, seed)]
    return [held for held in tests if held.any() and (held < sample.weights).any()]


def cross_validate(
    sample: Sample,
    judge: Callable[[Sample, Sample, int, Progress], Result],
    seed: int | None,
    threads: int,
    progress: Progress,
) -> list[Result]:
    """`judge(growing, testing, threads, progress)` in each fold, for a learner that is quick enough to repeat them."""
    tests = inner_folds(sample, seed, repeats=3)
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


def parted(sample: Sample, held: np.ndarray) -> tuple[Sample, Sample]:
    """The rest, and the cases of which so much weight is held."""
    return sample.reweighted(sample.weights - held), sample.reweighted(held)


def thinned(sample: Sample, n_cases: int, seed: int | None) -> Sample:
    """About so many of the cases, if there are more rows. The large classes give up theirs first."""
    if len(sample) <= n_cases:
        return sample
    sizes = sample.class_weights()
    ordered = np.sort(sizes)
    most = np.max((n_cases - (ordered.cumsum() - ordered)) / np.arange(len(sizes), 0, -1))
    shares = np.minimum(most / sizes.clip(1e-300), 1)[sample.labels]
    return sample.reweighted(np.floor(sample.weights * shares + np.random.RandomState(seed).random_sample(len(sample))))


def held_weights(sample: Sample, share: float, seed: int | None) -> np.ndarray:
    """How much of each row's weight is among that share of the cases."""
    return dealt(sample, lambda cases: held_out(cases, share, seed), (0, share), seed)


def fold_weights(sample: Sample, folds: int, fold: int, seed: int | None) -> np.ndarray:
    """How much of each row's weight is in one fold."""
    part = fold / folds, (fold + 1) / folds
    return dealt(sample, lambda cases: fold_numbers(cases, folds, seed) == fold, part, seed)


def dealt(
    sample: Sample, choose: Callable[[Sample], np.ndarray], part: tuple[float, float], seed: int | None
) -> np.ndarray:
    """The weight of each row's cases in the mask that `choose` makes, which is that `part` of them all."""
    if sample.groups is not None:
        groups, owners = _groups_as_cases(sample)
        return sample.weights * choose(groups)[owners]
    if not sample.has_counts():
        return sample.weights * choose(sample)
    if sample.weight() > max(_MOST_DEALT, _MOST_PER_ROW * len(sample)):
        luck = np.random.RandomState(seed).random_sample(len(sample))
        return np.floor(sample.weights * part[1] + luck) - np.floor(sample.weights * part[0] + luck)
    owners = np.repeat(np.arange(len(sample)), sample.weights.astype(np.int64))
    cases = replace(sample, rows=sample.rows[owners], labels=sample.labels[owners], weights=np.ones(len(owners)))
    return np.bincount(owners[choose(cases)], minlength=len(sample)).astype(np.float64)


def _groups_as_cases(sample: Sample) -> tuple[Sample, np.ndarray]:
    """A case for each group, of the class that has most of its rows, and each row's group among them."""
    assert sample.groups is not None
    _, owners = np.unique(sample.groups[sample.rows], return_inverse=True)
    pairs, sizes = np.unique(owners * sample.n_classes + sample.labels, return_counts=True)
    groups, labels = np.divmod(pairs[np.lexsort((-sizes, pairs // sample.n_classes))], sample.n_classes)
    labels = labels[np.diff(groups, prepend=-1) > 0].astype(np.uint16)
    rows = np.arange(len(labels), dtype=np.uint32)
    return replace(sample, rows=rows, labels=labels, weights=np.ones(len(labels)), groups=None), owners


def _shuffled_by_class(sample: Sample, seed: int | None) -> np.ndarray:
    # RandomState's stream is frozen, so a stored model finds its division again in any later NumPy.
    shuffled = np.random.RandomState(seed).permutation(len(sample))
    return shuffled[np.argsort(sample.labels[shuffled], kind="stable")]


def held_out(sample: Sample, share: float, seed: int | None) -> np.ndarray:
    """A mask with that share of each class. Every class keeps a case to grow on, so a class of one gives none."""
    sizes = np.bincount(sample.labels)
    quotas = np.diff(np.floor(np.cumsum(sizes) * share + 0.5), prepend=0)
    quotas = np.minimum(quotas, sizes - 1)
    places = np.arange(len(sample)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    held = np.empty(len(sample), bool)
    held[_shuffled_by_class(sample, seed)] = places < np.repeat(quotas, sizes)
    return held


def fold_numbers(sample: Sample, folds: int, seed: int | None) -> np.ndarray:
    """Deals each class's cases out to the folds in turn."""
    numbers = np.empty(len(sample), np.int64)
    numbers[_shuffled_by_class(sample, seed)] = np.arange(len(sample)) % folds
    return numbers
