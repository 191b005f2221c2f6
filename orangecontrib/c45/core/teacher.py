"""A small table is too little to place a test by, so a forest lends the search more cases (Breiman and Shang 1996).

Cases are invented near the real ones, and labelled by extremely randomised trees (Geurts et al. 2006), whose mean is
far steadier than any one tree. The invented cases only guide the search. A finished tree counts real cases alone.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .binning.problem import LITTLE_LUCK, UNKNOWN, Problem
from .cases import Sample
from .runtime.jit import ZERO, helper, inlined, kernel, wide
from .sparse import cells_of, dense, matrix_of

#: So many cases are invented. Together they count for so many real ones, so they fade as a table grows.
_INVENTED, _WORTH = 1_600, 1_000
#: An invented case is a real one in which this share of the values comes from other cases.
_SWAPPED = 0.3
#: A number's mean suffers more from cases that could not exist. So its case is mixed with one other, the nearest of
#: so many, in this share of the values (after Buciluǎ et al. 2006).
_DRAWN, _MIXED = 8, 0.5
#: For a number that is all noise, the invented cases count as much as the real at so many of those. They fade faster
#: than for classes, and with the noise, since a forest then has less to smooth away.
_EQUAL_AT = 630
_TREES = 50
#: For a number, no node of at most so many rows is split.
_SMALLEST_NODE = 3
#: The forest's votes are raised to this power, because it is less sure than it has reason to be.
_SHARPNESS = 3
#: A class with a smaller share of the sharpened votes is left out, to save time.
_LEAST_SHARE = 0.15
#: Below the first of these sizes a forest knows no more than a tree, and past the second it would change little.
_FEWEST_ROWS, _MOST_CASES = 30, 3 * _WORTH
#: On a wider table, the invented cases would make the search too slow.
_MOST_COLUMNS = 256
#: With fewer cases for each leaf, a tree without errors may have memorised them.
_CLEAN_LEAF = 10


class _Forest(NamedTuple):
    codes: np.ndarray  # of the real rows, and then of the invented ones
    is_subset: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    amounts: np.ndarray  # what each row adds to its label: its weight or, to the one label of a number, weight × number
    is_number: bool
    real: np.ndarray  # rows, in the order of the tree being grown
    invented: np.ndarray
    votes: np.ndarray  # [row, class]
    waiting: np.ndarray  # for each node to be grown: where its real and its invented rows start and stop
    columns: np.ndarray
    counts: np.ndarray  # the node's classes, and those on one side of a test
    luck: np.ndarray  # the state of the random numbers


def is_worth_teaching(sample: Sample, problem: Problem) -> bool:
    is_small = len(sample) >= _FEWEST_ROWS and sample.weight() <= _MOST_CASES
    is_lookup = (problem.luck <= LITTLE_LUCK).any()  # A forest could only blur it.
    return is_small and not is_lookup and 0 < len(problem.sizes) <= _MOST_COLUMNS and len(np.unique(sample.labels)) > 1


def is_clean(n_errors: float, n_leaves: int, sample: Sample) -> bool:
    """Whether a tree has found a rule without exceptions, which a forest could only blur."""
    return n_errors < 1e-9 and n_leaves * _CLEAN_LEAF <= sample.weight()


def taught(
    sample: Sample, problem: Problem, seed: int, check_in: Callable[[], None], n_invented: int = _INVENTED
) -> tuple[Sample, Problem]:
    """The real and the invented cases together, with the total weight of the real."""
    random, known, weight = np.random.RandomState(seed), dense(matrix_of(problem.codes)[sample.rows]), sample.weight()
    n_real, width = known.shape
    sources = np.searchsorted(np.cumsum(sample.weights), (np.arange(n_invented) + 0.5) * weight / n_invented)
    codes = np.vstack([known, known[sources]])
    is_number = len(problem.objective.targets) > 0
    rows, columns = np.nonzero(random.random_sample((n_invented, width)) < (_MIXED if is_number else _SWAPPED))
    if is_number:
        donors = _neighbours(codes[n_real:], sources, problem.is_subset, random)[rows]
    else:
        donors = random.randint(n_invented, size=len(rows))
    codes[n_real + rows, columns] = known[sources[donors], columns]

    targets = problem.objective.targets[sample.rows] if is_number else 1
    n_labels = 1 if is_number else sample.n_classes
    forest = _Forest(
        _ranked(codes, problem.is_subset, sample.weights, targets) if is_number else codes,
        problem.is_subset & (not is_number),
        sample.labels.astype(np.int64) * (not is_number),
        np.array(sample.weights),
        sample.weights * targets,
        is_number,
        np.arange(n_real, dtype=np.uint32),
        np.arange(n_real, len(codes), dtype=np.uint32),
        np.zeros((len(codes), n_labels)),
        np.empty((n_real + 1, 4), np.int64),
        np.arange(width),
        np.empty((2, n_labels)),
        random.randint(1, 2**31 - 1, 1).astype(np.int64),
    )
    for _ in range(_TREES):
        _vote(forest, max(round(width**0.5), width * is_number // 3, 1))
        check_in()
    problem, votes = problem._replace(codes=cells_of(codes)), forest.votes[n_real:]
    if not is_number:
        return _with_classes(sample, votes, _WORTH / (weight + _WORTH)), problem
    noise = 0.5 / np.sqrt(np.average(targets**2, weights=sample.weights) + 1e-9)  # as a share of the deviation
    share = noise / (noise + (weight / _EQUAL_AT) ** 2)
    weights = np.append(sample.weights * (1 - share), np.full(n_invented, share * weight / n_invented))
    rows, labels = np.arange(len(codes), dtype=np.uint32), np.zeros(len(codes), np.uint16)
    objective = problem.objective._replace(targets=np.append(targets, votes[:, 0] / _TREES))
    return replace(sample, rows=rows, labels=labels, weights=weights), problem._replace(objective=objective)


def _neighbours(codes: np.ndarray, sources: np.ndarray, is_subset: np.ndarray, random: Any) -> np.ndarray:
    """For each row, a near one that stems from another real row."""
    standard, drawn = codes / (codes.std(axis=0) + 1e-9), random.randint(len(codes), size=(_DRAWN, len(codes)))
    gaps = (np.where(is_subset, codes != codes[others], abs(standard - standard[others])) for others in drawn)
    distances = np.where(sources[drawn] == sources, np.inf, [each.sum(axis=1) for each in gaps])
    return drawn[distances.argmin(axis=0), np.arange(len(codes))]


def _ranked(codes: np.ndarray, is_subset: np.ndarray, weights: np.ndarray, targets: Any) -> np.ndarray:
    """Categories are numbered by the mean of their real rows, so that the forest can cut them like a number."""
    ranked = codes.copy()
    for column in np.flatnonzero(is_subset):
        own = codes[: len(weights), column]
        means = np.bincount(own, weights * targets) / np.bincount(own, weights).clip(1e-300)
        means[UNKNOWN] = -np.inf
        ranked[:, column] = means.round(9).argsort(kind="stable").argsort()[codes[:, column]]
    return ranked


def _with_classes(sample: Sample, votes: np.ndarray, share: float) -> Sample:
    """An invented row is a case of each likely class. Each class keeps its total weight."""
    shares, n_real = votes**_SHARPNESS, len(sample)
    shares /= shares.sum(axis=1, keepdims=True)
    rows, labels = np.nonzero(shares >= np.minimum(_LEAST_SHARE, shares.max(axis=1, keepdims=True)))
    lent = shares[rows, labels]
    lent_totals = np.bincount(labels, lent, sample.n_classes)
    lent *= share * sample.class_weights()[labels] / lent_totals[labels]
    own = sample.weights * np.where(lent_totals > 0, 1 - share, 1)[sample.labels]
    return replace(
        sample,
        rows=np.append(np.arange(n_real), n_real + rows).astype(np.uint32),
        labels=np.append(sample.labels, labels).astype(np.uint16),
        weights=np.append(own, lent),
    )


@kernel
def _vote(forest: _Forest, n_columns: int) -> None:
    """Grows one tree until its leaves are pure. The invented rows go down with the real ones, so it is not kept."""
    waiting, counts, size = forest.waiting, forest.counts[0], 1
    waiting[0, 0], waiting[0, 1], waiting[0, 2], waiting[0, 3] = 0, len(forest.real), 0, len(forest.invented)
    while size:
        size -= 1
        span = waiting[size]
        real, invented = forest.real[span[0] : span[1]], forest.invented[span[2] : span[3]]
        weight, heaviest = 0.0, 0.0
        counts[:] = 0
        for row in real:
            counts[forest.labels[row]] += forest.amounts[row]
            weight, heaviest = weight + forest.weights[row], max(heaviest, counts[forest.labels[row]])
        is_mixed = len(real) > _SMALLEST_NODE if forest.is_number else heaviest < weight * (1 - 1e-9)
        is_open = is_mixed and len(invented) > 0
        column, cut, unknown_side = _random_test(forest, real, weight, n_columns if is_open else ZERO)
        if column < 0:
            for row in invented:
                for label in range(len(counts)):
                    forest.votes[row, label] += counts[label] / weight
            continue
        middle = span[0] + _order_by_side(forest, real, column, cut, unknown_side)
        invented_middle = span[2] + _order_by_side(forest, invented, column, cut, unknown_side)
        other = waiting[size + 1]
        other[0], other[1], other[2], other[3] = middle, span[1], invented_middle, span[3]
        span[1], span[3] = middle, invented_middle
        size += 2


@inlined
def _random_test(forest: _Forest, real: np.ndarray, weight: float, n_columns: int) -> tuple[int, int, int]:
    """The best of two random cuts in each of so many random columns. Columns that cut nothing off do not count."""
    columns, counts, left = forest.columns, forest.counts[0], forest.counts[1]
    best, most = (-1, 0, 0), -1.0
    for position in range(len(columns)):
        if n_columns <= 0:
            break
        drawn = position + _below(forest, len(columns) - position)
        columns[position], columns[drawn] = columns[drawn], columns[position]
        column, has_cut = columns[position], False
        codes, is_subset = forest.codes[:, column], forest.is_subset[column]
        for _ in range(2):
            one, other = wide(codes[real[_below(forest, len(real))]]), wide(codes[real[_below(forest, len(real))]])
            cut, unknown_side, left_weight = one if is_subset else (one + other) // 2, _below(forest, wide(2)), 0.0
            left[:] = 0
            for row in real:
                side = _side(wide(codes[row]), is_subset, cut, unknown_side)
                left[forest.labels[row]] += forest.amounts[row] * side
                left_weight += forest.weights[row] * side
            if 0 < left_weight < weight * (1 - 1e-9):
                purity, has_cut = 0.0, True
                for label in range(len(counts)):
                    purity += left[label] ** 2 / left_weight + (counts[label] - left[label]) ** 2 / (
                        weight - left_weight
                    )
                if purity > most * (1 + 1e-9 * forest.is_number):  # Rounding must not break a tie.
                    best, most = (column, cut, unknown_side), purity
        n_columns -= has_cut
    return best


@inlined
def _side(code: int, is_subset: bool, cut: int, unknown_side: int) -> int:
    return wide(code == cut) if is_subset else wide(code > cut) | wide(code == UNKNOWN) & unknown_side


@helper
def _order_by_side(forest: _Forest, rows: np.ndarray, column: int, cut: int, unknown_side: int) -> int:
    codes, is_subset, n_first = forest.codes[:, column], forest.is_subset[column], 0
    for position in range(len(rows)):
        row = rows[position]
        rows[position], rows[np.uint64(n_first)] = rows[np.uint64(n_first)], row
        n_first += _side(wide(codes[row]), is_subset, cut, unknown_side)
    return n_first


@inlined
def _below(forest: _Forest, limit: int) -> int:
    """A random whole number, by Park and Miller's generator."""
    forest.luck[0] = forest.luck[0] * 48_271 % (2**31 - 1)
    return forest.luck[0] * limit >> 31
