"""Scores an attribute's best test from its sorted entries, by the rules of C4.5 Release 8."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..runtime.jit import ZERO, helper, inlined, wide
from ..tolerances import ABSOLUTE, at_most
from ..trees.tree import BINARY, MULTIWAY, THRESHOLD, depth_limit
from .information import log_table, n_log_n

#: The classes' terms are summed afresh after so many entries for each two classes, so that rounding cannot add up.
_STRIDE = 32
#: C4.5's allowance, both below the average gain and as the least split information.
SLACK = 0.001

SCORE = np.dtype(
    (
        np.record,
        [
            ("gain", "f8"),
            ("split_information", "f8"),
            ("kind", "i4"),  # LEAF if no test is admissible
            ("n_children", "i4"),
            ("low", "i4"),  # the code below the cut, or the value that a binary test singles out
            ("high", "i4"),  # the code above the cut
            ("spent_at", "i4"),  # the depth on the current path from which the attribute can have no test
            ("varies", "i4"),  # whether it has more than one known value
        ],
    )
)


class Criteria(NamedTuple):
    min_cases: float
    max_depth: int
    by_ratio: bool
    discrete_kind: int
    n_classes: int
    #: The more classes, the less weight a cut must leave on each side. Release 8 counts those without cases too.
    n_counted: int
    logs: np.ndarray  # n log n for whole n

    @classmethod
    def of(
        cls, min_cases: int, max_depth: int | None, by_ratio: bool, discrete_kind: int, n_classes: int
    ) -> "Criteria":
        return cls(float(min_cases), depth_limit(max_depth), by_ratio, discrete_kind, n_classes, n_classes, log_table())


class Known(NamedTuple):
    """The cases at a node whose value for one attribute is known."""

    entries: np.ndarray
    hidden_cuts: int  # allowed cuts that cannot win, and that the entries do not show
    counts: np.ndarray
    weight: float
    information: float
    node_weight: float
    left: np.ndarray  # a number for each class, to work in
    terms: np.ndarray  # likewise


@inlined
def set_score(
    score: Any, kind: int, n_children: int, gained: float, terms: float, known: float, weight: float, criteria: Criteria
) -> None:
    """`gained` is information, and `terms` is Σ n log n over the branches' weights, which add up to `known`."""
    score.kind, score.n_children, score.gain = kind, n_children, gained / weight
    terms += n_log_n(weight - known, criteria.logs)
    score.split_information = (n_log_n(weight, criteria.logs) - terms) / weight


@inlined
def set_score_of(
    known: Known, score: Any, kind: int, n_children: int, information: float, terms: float, criteria: Criteria
) -> None:
    """The same from the information that the branches hold."""
    set_score(
        score, kind, n_children, known.information - information, terms, known.weight, known.node_weight, criteria
    )


@inlined
def worth(gain: float, split_information: float, criteria: Criteria) -> float:
    if not criteria.by_ratio:
        return gain
    return gain / split_information if split_information > SLACK else -1.0


@inlined
def score_threshold(known: Known, criteria: Criteria, score: Any) -> None:
    """A cut at a position parts the entries up to and including it from the rest."""
    entries, counts, left, terms, logs = known.entries, known.counts, known.left, known.terms, criteria.logs
    first, last = _allowed_cuts(known, criteria)
    n_cuts, cuts = known.hidden_cuts, entries[first : last + 2]
    for position in range(len(cuts) - 1):
        n_cuts += int(cuts[position].code != cuts[position + 1].code)
    if not n_cuts or known.information <= 0:
        return

    # To be admissible, a cut must gain more than it costs to say which one it is.
    price, tie = math.log2(n_cuts), ABSOLUTE * known.weight
    best, best_below, best_position = known.information - price, 0.0, -1
    left[:] = 0
    start, below = ZERO, 0.0
    while start <= last:
        all_terms = 0.0
        for label in range(len(counts)):
            terms[label] = n_log_n(left[label], logs) + n_log_n(counts[label] - left[label], logs)
            all_terms += terms[label]
        run = entries[start : min(start + _STRIDE * (len(counts) // 2), last + 1) + 1]
        for step in range(len(run) - 1):
            label, weight = run[step].label, run[step].weight
            moved = left[label] + weight
            term = n_log_n(moved, logs) + n_log_n(counts[label] - moved, logs)
            all_terms += term - terms[label]
            left[label], terms[label] = moved, term
            below += weight
            if run[step + 1].code != run[step].code and start + step >= first:
                information = n_log_n(below, logs) + n_log_n(known.weight - below, logs) - all_terms
                if information < best - tie:
                    best, best_below, best_position = information, below, start + step
        start += len(run) - 1

    if best_position >= 0:
        sides = n_log_n(best_below, logs) + n_log_n(known.weight - best_below, logs)
        set_score_of(known, score, wide(THRESHOLD), wide(2), best + price, sides, criteria)
        score.low, score.high = entries[best_position].code, entries[best_position + 1].code


@inlined
def least_side(known_weight: float, criteria: Criteria) -> float:
    """The weight that a cut must leave on each side."""
    least = 0.1 * known_weight / criteria.n_counted
    return criteria.min_cases if at_most(least, criteria.min_cases) else min(least, 25.0)


@inlined
def _allowed_cuts(known: Known, criteria: Criteria) -> tuple[int, int]:
    """The first and the last position that leave enough weight on both sides."""
    entries, least = known.entries, least_side(known.weight, criteria)
    first, below = 0, entries[0].weight
    while first + 1 < len(entries) and not at_most(least, below):
        first += 1
        below += entries[first].weight
    last, above = len(entries) - 1, 0.0
    while last >= 0 and not at_most(least, above):
        above += entries[last].weight
        last -= 1
    return first, last


@inlined
def add_up_value(entries: np.ndarray, start: int, counts: np.ndarray) -> tuple[int, float]:
    """Adds the entries of the value at `start` to the class counts. Returns where they stop, and their weight."""
    stop, weight = start, 0.0
    while stop < len(entries) and entries[stop].code == entries[start].code:
        counts[entries[stop].label] += entries[stop].weight
        weight += entries[stop].weight
        stop += 1
    return stop, weight


@inlined
def score_multiway(known: Known, n_values: int, criteria: Criteria, score: Any) -> None:
    entries, left = known.entries, known.left
    left[:] = 0
    start, sizable, branch_terms, class_terms = ZERO, 0, 0.0, 0.0
    while start < len(entries):
        stop, weight = add_up_value(entries, start, left)
        sizable += int(at_most(criteria.min_cases, weight))
        branch_terms += n_log_n(weight, criteria.logs)
        for entry in entries[start:stop]:
            class_terms += n_log_n(left[entry.label], criteria.logs)
            left[entry.label] = 0
        start = stop
    if sizable >= 2:
        set_score_of(known, score, wide(MULTIWAY), wide(n_values), branch_terms - class_terms, branch_terms, criteria)


@helper
def score_binary(known: Known, criteria: Criteria, score: Any) -> None:
    """J48's -B: the best one value against the rest, the first on a tie."""
    entries, counts, left, logs = known.entries, known.counts, known.left, criteria.logs
    left[:] = 0
    start, best, best_information, best_sides = ZERO, -np.inf, 0.0, 0.0
    while start < len(entries):
        stop, weight = add_up_value(entries, start, left)
        class_terms = n_log_n(known.weight, logs) - known.information
        for entry in entries[start:stop]:
            moved, whole = left[entry.label], counts[entry.label]
            class_terms += n_log_n(moved, logs) + n_log_n(whole - moved, logs) - n_log_n(whole, logs)
            left[entry.label] = 0
        if at_most(criteria.min_cases, weight) and at_most(criteria.min_cases + weight, known.weight):
            sides = n_log_n(weight, logs) + n_log_n(known.weight - weight, logs)
            set_score_of(known, score, wide(BINARY), wide(2), sides - class_terms, sides, criteria)
            value = worth(score.gain, score.split_information, criteria)
            if value > best + ABSOLUTE:
                best, best_information, best_sides, score.low = value, sides - class_terms, sides, entries[start].code
        start = stop
    if best > -np.inf:
        set_score_of(known, score, wide(BINARY), wide(2), best_information, best_sides, criteria)
