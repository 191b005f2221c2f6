"""What a search works on: each value as a small whole number, and each distinct row once, in an order of its own."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..cases import CONTINUOUS, Sample
from ..cells import Cells, cell, is_sparse, stored_in
from ..constraints import Constraints
from ..objectives.objective import Objective
from ..runtime.jit import inlined, kernel, wide
from ..runtime.threads import Team
from ..sparse import Matrix, matrix_of
from . import rank_code

#: The code of an unknown value. The known ones count from 1.
UNKNOWN = 0
#: A node's range of a numeric column is first tallied in so many bins. Only the best column is then looked at closer.
BINS = 64
#: A column keeps so many of its heaviest categories. The others count as rare.
MAX_CATEGORIES = 4_000
#: In a column of more categories than this, those of a single case count as rare. They could only be memorised.
_FEW_CATEGORIES = 16
#: That is, unless luck has so small a share in the column that one case tells its category's class.
LITTLE_LUCK = 0.25
#: A column's luck is reckoned as if so many more pairs of its cases had differed, as they would by chance.
_PAIRS_ASSUMED = 5
#: So many columns go into a fingerprint one after another. The others are summed, which lets a sparse row skip zeros.
_CHAINED = 256


class Problem(NamedTuple):
    codes: Cells
    sizes: np.ndarray  # each column's greatest code
    is_subset: np.ndarray  # whether a column holds categories
    bin_starts: np.ndarray  # where each column's bins start in a histogram, and where the last one's end
    log_factorials: np.ndarray
    #: By column, the share of a subset's gain that luck can explain: 1 unless the categories all but fix the class.
    luck: np.ndarray
    objective: Objective
    constraints: Constraints


class Coding(NamedTuple):
    """The way back from codes to values."""

    values: Matrix
    n_values: np.ndarray
    examples: np.ndarray
    example_starts: np.ndarray
    #: The code of each category, at category_starts[column] + category.
    category_codes: np.ndarray
    category_starts: np.ndarray
    #: Whether any of a column's training values is unknown, or counts as such.
    has_unknown: np.ndarray

    def numbers(self, columns: np.ndarray, codes: np.ndarray) -> np.ndarray:
        return self.values[self.examples[self.example_starts[columns] + codes - 1], columns] + 0.0


def binned_problem(
    sample: Sample, objective: Objective, constraints: Constraints, team: Team, pools_rare: bool = False
) -> tuple[Problem, Coding]:
    """Rare categories count as unknown or, with `pools_rare`, share their column's last code."""
    cells, sizes, examples, example_starts, *_ = rank_code(sample, team)
    matrix = matrix_of(cells)
    is_subset, category_starts = sample.n_values != CONTINUOUS, np.append(0, np.cumsum(sample.n_values.clip(0)))
    category_codes = np.empty(category_starts[-1], np.uint32)
    has_unknown, luck = np.zeros(len(sizes), bool), np.ones(len(sizes))
    _count_from_one(cells, sample.rows, sizes, has_unknown)
    for column in np.flatnonzero(is_subset).tolist():
        found = matrix[sample.rows, column]
        weights = np.bincount(found, sample.weights, sizes[column] + 1)
        luck[column] = _share_of_luck(found, weights, sample) if sizes[column] > 2 else 1
        renumbered, greatest = _kept_categories(weights, luck[column], pools_rare)
        matrix[sample.rows, column], sizes[column] = renumbered[found], greatest
        cells.blanks[column : column + 1] = renumbered[cells.blanks[column : column + 1]]
        category_codes[category_starts[column] : category_starts[column + 1]] = renumbered[1:]
        has_unknown[column] = not renumbered[found].all()
    bin_starts = np.append(0, np.cumsum(1 + np.where(is_subset, sizes, np.minimum(sizes, BINS))))
    log_factorials = np.array([math.lgamma(count + 1) for count in range(sizes[is_subset].max(initial=0) + 2)])
    problem = Problem(cells, sizes, is_subset, bin_starts, log_factorials, luck, objective, constraints)
    numbers = sample.values, sample.n_values, examples, example_starts
    return problem, Coding(*numbers, category_codes, category_starts, has_unknown)


def _share_of_luck(codes: np.ndarray, weights: np.ndarray, sample: Sample) -> float:
    """How often two cases of one category differ in class, against how often any two do."""
    known = codes != UNKNOWN
    labels, own = sample.labels[known], sample.weights[known]
    _, cells = np.unique(codes[known].astype(np.int64) * sample.n_classes + labels, return_inverse=True)
    together, total = np.square(weights[1:]).sum(), own.sum()
    differing = together - np.square(np.bincount(cells, own)).sum()
    any_two = (total**2 - np.square(np.bincount(labels, own)).sum()) / max(total * (total - 1), 1)
    by_chance = max(together - total, 0) * any_two
    return min(round((differing + _PAIRS_ASSUMED) / (by_chance + _PAIRS_ASSUMED), 6), 1)


def _kept_categories(weights: np.ndarray, luck: float, pools_rare: bool) -> tuple[np.ndarray, int]:
    """A new code for each old one, and the greatest. That of the rare is there even if no category is rare."""
    weights[UNKNOWN] = 0
    is_kept = weights > (np.count_nonzero(weights) > _FEW_CATEGORIES and luck > LITTLE_LUCK)
    is_kept[np.argsort(-weights, kind="stable")[MAX_CATEGORIES:]] = False
    rare = is_kept.sum() + 1 if pools_rare and is_kept.any() else UNKNOWN
    codes = np.where(is_kept, np.cumsum(is_kept), rare).astype(np.uint32)
    codes[UNKNOWN] = UNKNOWN
    return codes, max(rare, is_kept.sum())


def merged(sample: Sample, problem: Problem) -> Sample:
    """Equal rows of a group as one, shuffled by their content, so that no order of the rows changes a fit."""
    prints = np.empty(len(sample), np.uint64)
    with np.errstate(over="ignore"):
        _fingerprint(problem.codes, sample.rows, np.array(sample.labels), prints)
    if sample.groups is not None:
        prints += sample.groups[sample.rows].astype(np.uint64) * np.uint64(0xD6E8FEB86659FD93)
    # Fractions add up to the same last bit only in one order.
    keys = [prints] if sample.targets is None else [sample.targets[sample.rows], prints]
    order = np.argsort(prints) if sample.has_whole_weights and len(keys) == 1 else np.lexsort((sample.weights, *keys))
    firsts = np.flatnonzero(np.append(True, np.any([np.diff(key[order]) != 0 for key in keys], axis=0)))
    weights = np.add.reduceat(sample.weights[order], firsts)
    return replace(sample, rows=sample.rows[order[firsts]], labels=sample.labels[order[firsts]], weights=weights)


@kernel
def _count_from_one(codes: Cells, rows: np.ndarray, sizes: np.ndarray, has_unknown: np.ndarray) -> None:
    for column in range(len(codes.blanks)):
        _move_up(codes.blanks, column, sizes[column])
    for row in rows:
        if is_sparse(codes):
            for at in stored_in(codes, row):
                has_unknown[codes.columns[at]] |= _move_up(codes.stored, at, sizes[codes.columns[at]])
        else:
            for column in range(len(sizes)):
                has_unknown[column] |= _move_up(codes.dense[row], column, sizes[column])


@inlined
def _move_up(line: np.ndarray, at: int, size: int) -> bool:
    """Says whether the code is that of an unknown value."""
    line[at] = line[at] + 1 if line[at] < size else UNKNOWN
    return line[at] == UNKNOWN


@kernel
def _fingerprint(codes: Cells, rows: np.ndarray, labels: np.ndarray, prints: np.ndarray) -> None:
    """Of 20 million different rows, two share a fingerprint in one table of 100,000."""
    width, of_blanks = codes.dense.shape[1], np.uint64(0)
    for column in range(_CHAINED, len(codes.blanks)):
        of_blanks += _print_of(column, codes.blanks[column])
    for position in range(len(rows)):
        row, mixed = rows[position], np.uint64(labels[position]) + np.uint64(1)
        for column in range(min(width, _CHAINED)):
            mixed = _stirred(mixed) + np.uint64(cell(codes, row, column))
        if is_sparse(codes):
            for at in stored_in(codes, row):
                column = wide(codes.columns[at])
                if column >= _CHAINED:
                    mixed += _print_of(column, codes.stored[at]) - _print_of(column, codes.blanks[column])
        else:
            for column in range(_CHAINED, width):
                mixed += _print_of(column, codes.dense[row, column])
        prints[position] = (mixed + of_blanks) * np.uint64(0x9E3779B97F4A7C15)


@inlined
def _print_of(column: int, code: int) -> Any:
    return _stirred(_stirred(np.uint64(column)) + np.uint64(code))


@inlined
def _stirred(bits: Any) -> Any:
    bits *= np.uint64(0x9E3779B97F4A7C15)
    return (bits ^ (bits >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
