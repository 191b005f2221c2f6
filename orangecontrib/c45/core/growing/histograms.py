"""Scores the two commonest tests straight from a histogram, class by class. The rules are those of `splits`."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..guards import ABSOLUTE, at_most
from ..runtime.jit import inlined, wide
from ..tree import MULTIWAY, THRESHOLD
from .information import all_n_log_n, n_log_n
from .splits import Rules, least_side, set_score


class Histogram(NamedTuple):
    """One attribute's weights at a node."""

    cells: np.ndarray  # at lines[class] + code
    lines: np.ndarray
    n_codes: int  # of known values
    node_weight: float
    is_in_table: bool  # whether every sum of the weights is a whole number that `Rules.logs` has


class Sums(NamedTuple):
    """Room for the codes that occur, and a number for each."""

    codes: np.ndarray
    weights: np.ndarray
    held: np.ndarray
    terms: np.ndarray  # two for each cell, and two for each code


def new_sums(n_cells: int) -> Sums:
    return Sums(np.empty(n_cells + 1, np.uint32), np.empty(n_cells + 1), np.empty(n_cells + 1), np.empty(3 * n_cells))


@inlined
def list_codes(histogram: Histogram, sums: Sums) -> tuple[int, float]:
    """Lists the known codes that occur, with their weights. Returns their number and their total."""
    size, total = np.uint64(0), 0.0
    for code in range(np.uint64(histogram.n_codes)):
        weight = 0.0
        for line in histogram.lines:
            weight += histogram.cells[line + code]
        sums.codes[size], sums.weights[size] = code, weight
        size += np.uint64(weight > 0)
        total += weight
    return wide(size), total


@inlined
def score_multiway(histogram: Histogram, sums: Sums, size: int, weight: float, rules: Rules, score: Any) -> None:
    sizable, branch_terms = 0, 0.0
    for own in sums.weights[:size]:
        sizable += int(at_most(rules.min_cases, own))
        branch_terms += n_log_n(own, rules.logs)
    if sizable < 2:
        return
    gained = n_log_n(weight, rules.logs) - branch_terms
    for line in histogram.lines:
        total = 0.0
        for code in sums.codes[:size]:
            total += histogram.cells[line + code]
            gained += n_log_n(histogram.cells[line + code], rules.logs)
        gained -= n_log_n(total, rules.logs)
    set_score(score, wide(MULTIWAY), histogram.n_codes, gained, branch_terms, weight, histogram.node_weight, rules)


@inlined
def score_threshold(histogram: Histogram, sums: Sums, size: int, weight: float, rules: Rules, score: Any) -> None:
    below, held, least = sums.weights[:size], sums.held[:size], least_side(weight, rules)
    n_before, n_cuts, running = 0, 0, 0.0
    for position in range(size):
        running += below[position]
        below[position] = running
        n_before += int(not at_most(least, running))
        n_cuts += int(at_most(least, running) & at_most(least + running, weight))
    if not n_cuts:
        return
    if histogram.is_in_table:
        _look_up_information(histogram, sums.codes[:size], below, held, rules.logs)
    else:
        _work_out_information(histogram, sums.codes[:size], below, held, sums.terms)

    # After the last code, one side holds all the information there is.
    price, tie = math.log2(n_cuts), ABSOLUTE * weight
    best, cut = held[-1] - price, -1
    for position in range(np.uint64(n_before), np.uint64(n_before + n_cuts)):
        if held[position] < best - tie:
            best, cut = held[position], wide(position)
    if cut >= 0:
        sides = n_log_n(below[cut], rules.logs) + n_log_n(weight - below[cut], rules.logs)
        set_score(score, wide(THRESHOLD), wide(2), held[-1] - best - price, sides, weight, histogram.node_weight, rules)
        score.low, score.high = sums.codes[cut], sums.codes[cut + 1]


@inlined
def _look_up_information(
    histogram: Histogram, codes: np.ndarray, below: np.ndarray, held: np.ndarray, logs: np.ndarray
) -> None:
    """What both sides hold of a cut after each code."""
    total = np.uint32(below[-1])
    for position in range(len(codes)):
        left = np.uint32(below[position])
        held[position] = logs[left] + logs[np.uint32(total - left)]
    for line in histogram.lines:
        cells, left, total = histogram.cells[line:], np.uint32(0), np.uint32(0)
        for code in codes:
            total = np.uint32(total + np.uint32(cells[code]))
        for position in range(len(codes)):
            left = np.uint32(left + np.uint32(cells[codes[position]]))
            held[position] -= logs[left] + logs[np.uint32(total - left)]


@inlined
def _work_out_information(
    histogram: Histogram, codes: np.ndarray, below: np.ndarray, held: np.ndarray, terms: np.ndarray
) -> None:
    """The same for any weights. The logarithms are all taken in one loop, several at a time."""
    size, end = np.uint64(len(codes)), np.uint64(2 * len(codes))
    for position in range(size):
        terms[position], terms[size + position] = below[position], below[-1] - below[position]
    for line in histogram.lines:
        left = 0.0
        for position in range(size):
            left += histogram.cells[line + codes[position]]
            terms[end + position] = left
        for position in range(end, end + size):
            terms[size + position] = left - terms[position]
        end += size + size
    all_n_log_n(terms[:end])
    for position in range(size):
        information = terms[position] + terms[size + position]
        for start in range(size + size + position, end, size + size):
            information -= terms[start] + terms[start + size]
        held[position] = information
