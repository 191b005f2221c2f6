"""Scores the two commonest tests straight from a histogram, class by class. The rules are those of `splits`."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..runtime.jit import ZERO, inlined, wide
from ..tolerances import ABSOLUTE, at_most
from ..trees.tree import MULTIWAY, THRESHOLD
from .information import all_n_log_n, n_log_n
from .splits import Criteria, least_side, set_score


class Histogram(NamedTuple):
    """One attribute's weights at a node, which has at least two classes."""

    cells: np.ndarray  # at lines[class] + code
    lines: np.ndarray
    rest_line: int  # the sum of all the lines but the first
    n_codes: int  # of known values
    present: np.ndarray  # each class's weight, known or not
    node_weight: float
    is_in_table: bool  # whether every sum of the weights is a whole number that `Criteria.logs` has


class Sums(NamedTuple):
    """Room for the codes that occur, and a number for each."""

    codes: np.ndarray
    below: np.ndarray  # the weight up to and including the code
    held: np.ndarray
    terms: np.ndarray  # two for each cell, and two for each code
    positions: np.ndarray  # of each cell's code


def new_sums(n_cells: int) -> Sums:
    (codes, positions), (below, held) = np.empty((2, n_cells + 1), np.uint32), np.empty((2, n_cells + 1))
    return Sums(codes, below, held, np.empty(3 * n_cells + 3), positions)


@inlined
def add_up(cells: np.ndarray, lines: np.ndarray, total_line: int, width: int) -> None:
    """Adds up two or more lines for many attributes at once, because one attribute's part of a line is short."""
    total, first, second = cells[total_line:], cells[lines[0] :], cells[lines[1] :]
    for position in range(width):
        total[position] = first[position] + second[position]
    for line in lines[2:]:
        own = cells[line:]
        for position in range(width):
            total[position] += own[position]


@inlined
def _known_weight(histogram: Histogram, place: int) -> float:
    return histogram.present[place] - histogram.cells[histogram.lines[place] + np.uint64(histogram.n_codes)]


@inlined
def _term(histogram: Histogram, weight: float, logs: np.ndarray) -> float:
    return logs[np.uint32(weight)] if histogram.is_in_table else n_log_n(weight, logs)


@inlined
def score_multiway(histogram: Histogram, criteria: Criteria, score: Any) -> None:
    first, rest = histogram.cells[histogram.lines[0] :], histogram.cells[histogram.rest_line :]
    n_seen, sizable = 0, 0
    for code in range(histogram.n_codes):
        own = first[code] + rest[code]
        n_seen, sizable = n_seen + int(own > 0), sizable + int(at_most(criteria.min_cases, own))
    score.varies = n_seen > 1
    if sizable >= 2:
        weight, branch_terms, gained = 0.0, 0.0, 0.0
        for code in range(np.uint64(histogram.n_codes)):
            own, class_terms = first[code] + rest[code], 0.0
            for line in histogram.lines:
                class_terms += _term(histogram, histogram.cells[line + code], criteria.logs)
            weight, gained = weight + own, gained + class_terms
            branch_terms += _term(histogram, own, criteria.logs)
        gained += _term(histogram, weight, criteria.logs) - branch_terms
        for place in range(len(histogram.lines)):
            gained -= _term(histogram, _known_weight(histogram, place), criteria.logs)
        set_score(
            score, wide(MULTIWAY), histogram.n_codes, gained, branch_terms, weight, histogram.node_weight, criteria
        )


@inlined
def score_threshold(histogram: Histogram, sums: Sums, criteria: Criteria, score: Any) -> None:
    size = _list_codes(histogram, sums)
    score.varies = size > 1
    if size < 2:
        return
    codes, below, held, weight = sums.codes[:size], sums.below[:size], sums.held[:size], sums.below[size - 1]
    first, stop, least = 0, size, least_side(weight, criteria)
    while first < size and not at_most(least, below[np.uint64(first)]):
        first += 1
    while stop > first and not at_most(least + below[np.uint64(stop - 1)], weight):
        stop -= 1
    if first == stop:
        return
    if histogram.is_in_table:
        _look_up_information(histogram, codes, below, held, criteria.logs)
    else:
        _work_out_information(histogram, codes[:first], codes[first:stop], below[first:], held[first:], sums)

    # After the last code, one side holds all the information there is.
    price, tie = math.log2(stop - first), ABSOLUTE * weight
    best, cut = held[-1] - price, -1
    for position in range(np.uint64(first), np.uint64(stop)):
        if held[position] < best - tie:
            best, cut = held[position], wide(position)
    if cut >= 0:
        sides = n_log_n(below[cut], criteria.logs) + n_log_n(weight - below[cut], criteria.logs)
        set_score(
            score, wide(THRESHOLD), wide(2), held[-1] - best - price, sides, weight, histogram.node_weight, criteria
        )
        score.low, score.high = codes[cut], codes[cut + 1]


@inlined
def _list_codes(histogram: Histogram, sums: Sums) -> int:
    """Lists the known codes that occur, and returns their number."""
    first, rest = histogram.cells[histogram.lines[0] :], histogram.cells[histogram.rest_line :]
    size, total = np.uint64(0), 0.0
    for code in range(np.uint64(histogram.n_codes)):
        weight = first[code] + rest[code]
        total += weight
        sums.codes[size], sums.below[size] = code, total
        size += np.uint64(weight > 0)
    return wide(size)


@inlined
def _look_up_information(
    histogram: Histogram, codes: np.ndarray, below: np.ndarray, held: np.ndarray, logs: np.ndarray
) -> None:
    """What both sides hold of a cut after each code."""
    cells, weight = histogram.cells[histogram.lines[0] :], np.uint64(wide(below[-1]))
    left, total = np.uint64(0), np.uint64(wide(_known_weight(histogram, ZERO)))
    for position in range(len(codes)):
        left += np.uint64(wide(cells[codes[position]]))
        all_left = np.uint64(wide(below[position]))
        held[position] = logs[all_left] + logs[weight - all_left] - (logs[left] + logs[total - left])
    for place in range(1, len(histogram.lines)):
        cells = histogram.cells[histogram.lines[place] :]
        left, total = np.uint64(0), np.uint64(wide(_known_weight(histogram, place)))
        for position in range(len(codes)):
            left += np.uint64(wide(cells[codes[position]]))
            held[position] -= logs[left] + logs[total - left]


@inlined
def _work_out_information(
    histogram: Histogram, skipped: np.ndarray, codes: np.ndarray, below: np.ndarray, held: np.ndarray, sums: Sums
) -> None:
    """The same for any weights, but for a constant, and only for the cuts after `codes` and after the last of all.

    A class's terms change only at the codes that it has. The weights left and right of each such cut are listed first,
    so that one loop takes several logarithms at a time.
    """
    size, one, two, weight = np.uint64(len(codes)), np.uint64(1), np.uint64(2), below[-1]
    sides, terms, positions, end = sums.terms, sums.terms[two * size + one :], sums.positions, np.uint64(0)
    rights = sides[size:]
    for position in range(size):
        sides[position], rights[position], held[position] = below[position], weight - below[position], 0
    sides[two * size] = weight
    for place in range(len(histogram.lines)):
        cells, left, total = histogram.cells[histogram.lines[place] :], 0.0, _known_weight(histogram, place)
        for code in skipped:
            left += cells[code]
        terms[two * end], terms[two * end + one], positions[end] = 0.0, total, size  # The step here is not used.
        end, listed = end + one, 0.0
        for position in range(size):
            left += cells[codes[position]]
            terms[two * end], terms[two * end + one], positions[end] = left, total - left, position
            end, listed = end + np.uint64(left > listed), left
        end -= np.uint64(left == 0)
    all_n_log_n(sums.terms[: two * (size + end) + one])
    held[size] = before = 0.0
    for step in range(end):
        after = terms[two * np.uint64(step)] + terms[two * np.uint64(step) + one]
        held[positions[step]] += after - before
        before = after
    class_terms = 0.0
    for position in range(size):
        class_terms += held[position]
        held[position] = sides[position] + rights[position] - class_terms
    held[-1] = sides[two * size]
