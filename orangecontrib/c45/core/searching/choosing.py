"""The best test for a node, on any column. Growing and refitting differ only in what they tally.

To grow, a case adds its weight to its class. To refit, there is one sum, and a case adds what it costs more on the
left than on the right.
"""

from typing import NamedTuple

import numpy as np

from ..runtime.jit import helper, inlined, wide
from ..runtime.prefetch import prefetch
from .draft import HIGH, LOW, Draft, is_enough
from .loss import charge, leaf_cost, weigh
from .problem import BINS, UNKNOWN, Problem

#: With several classes, categories are ordered by their share of each of so many, the heaviest first.
_ORDERS = 4
#: A closer look divides each of the two bins beside the cut into 2 to this power.
_ZOOM = 4


class Tally(NamedTuple):
    entries: np.ndarray  # cases, whose `label` is the sum that they add their `weight` to
    #: The range of the columns that may be tested.
    first: int
    stop: int
    #: By column. A code's bin is (code + offset) >> shift, and bin 0 holds the unknown.
    offsets: np.ndarray
    shifts: np.ndarray
    histogram: np.ndarray  # [bin, sum], flat
    totals: np.ndarray  # of each sum
    left: np.ndarray  # the same, for the bins so far
    order: np.ndarray  # room for a column's bins
    keys: np.ndarray


@helper
def choose_test(problem: Problem, draft: Draft, tally: Tally, index: int, n_entries: int, width: int) -> float:
    """Puts the best test in the draft's last node. Returns its cost with its charge, or infinity if there is none."""
    entries, starts, histogram = tally.entries[:n_entries], problem.bin_starts, tally.histogram
    _frame_columns(problem, draft, tally, index)
    _tally_all(problem, tally, entries, width)
    weight, as_leaf = weigh(draft.counts[index])
    least, position, test = np.inf, tally.first, draft.nodes[-1]
    while True:
        if position < tally.stop:
            column = position
            bins = histogram[starts[column] * width : starts[column + 1] * width]
        elif least < np.inf and tally.shifts[test.column]:
            column, bins = wide(test.column), histogram[: BINS * width]
            _tally_closer(problem, tally, entries, width, column, wide(test.cut), bins)
        else:
            return least
        least = _try_column(problem, draft, tally, column, bins, width, weight, as_leaf, least)
        position += 1


@inlined
def _frame_columns(problem: Problem, draft: Draft, tally: Tally, index: int) -> None:
    """Spreads each numeric column's bins over the codes that the tests above let through."""
    lows, highs, nodes = tally.offsets, tally.shifts, draft.nodes
    for column in range(tally.first, tally.stop):
        lows[column], highs[column] = 1, problem.sizes[column]
    while index:
        parent = wide(nodes[index].parent)
        test = nodes[parent]
        if test.cut and draft.sides[parent, LOW] == index - test.first_child:
            highs[test.column] = min(highs[test.column], test.cut)
        elif test.cut:
            lows[test.column] = max(lows[test.column], test.cut + 1)
        index = parent
    for column in range(tally.first, tally.stop):
        shift = 0
        while (highs[column] - lows[column]) >> shift >= BINS and not problem.is_subset[column]:
            shift += 1
        tally.offsets[column], tally.shifts[column] = (1 << shift) - lows[column], shift


@inlined
def _tally_all(problem: Problem, tally: Tally, entries: np.ndarray, width: int) -> None:
    codes, starts, offsets, shifts = problem.codes, problem.bin_starts, tally.offsets, tally.shifts
    histogram, totals, first, stop = tally.histogram, tally.totals, np.uint64(tally.first), np.uint64(tally.stop)
    histogram[starts[first] * width : starts[stop] * width], totals[:width] = 0, 0
    for position in range(len(entries)):
        prefetch(codes[entries[min(position + 8, len(entries) - 1)].row], 0)
        line, slot, amount = codes[entries[position].row], entries[position].label, entries[position].weight
        totals[slot] += amount
        for column in range(first, stop):
            found = max((wide(line[column]) + offsets[column]) >> (shifts[column] & 63), 0)
            histogram[np.uint64((starts[column] + found) * width + slot)] += amount


@inlined
def _tally_closer(
    problem: Problem, tally: Tally, entries: np.ndarray, width: int, column: int, cut: int, bins: np.ndarray
) -> None:
    """Tallies one column in finer bins around a cut. The first and the last bin take all that lies outside."""
    shift = max(tally.shifts[column] - _ZOOM, 0)
    offset = (2 << shift) - (cut + 1 - (1 << tally.shifts[column]))
    tally.offsets[column], tally.shifts[column], codes = offset, shift, problem.codes[:, column]
    bins[:] = 0
    for position in range(len(entries)):
        prefetch(codes, entries[min(position + 16, len(entries) - 1)].row)
        code = wide(codes[entries[position].row])
        found = min(max((code + offset) >> shift, 1), BINS - 1) * (code != UNKNOWN)
        bins[np.uint64(found * width + entries[position].label)] += entries[position].weight


@inlined
def _try_column(
    problem: Problem,
    draft: Draft,
    tally: Tally,
    column: int,
    bins: np.ndarray,
    width: int,
    weight: float,
    as_leaf: float,
    least: float,
) -> float:
    """Puts the bins in a few orders. In each, a test sends the first so many to one side."""
    order, keys, is_subset, size = tally.order, tally.keys, problem.is_subset[column], 0
    for each in range(len(bins) // width):
        is_used = False
        for slot in range(width):
            is_used |= bins[np.uint64(each * width + slot)] != 0
        order[np.uint64(size)] = each
        size += is_used
    if size < 2:
        return least
    has_unknown = order[0] == UNKNOWN
    n_orders = (min(width, _ORDERS) if width > 2 else 1) if is_subset else 1 + has_unknown
    fixed = 0.0 if is_subset else charge(problem, column, 0, weight, as_leaf)
    for turn in range(n_orders):
        if is_subset:
            for each in order[:size]:
                sums = bins[each * width : (each + 1) * width]
                keys[each] = sums[turn] / (weigh(sums)[0] if width > 1 else 1)
            _sort(order[:size], keys)
        elif turn:  # The unknown move from the front to the back.
            for position in range(size):
                order[position] = order[position + 1] if position + 1 < size else UNKNOWN
        tally.left[:width] = 0
        n_left, is_swapped, n_known, running = 0, False, 0, 0.0
        for position in range(size - 1):
            n_known += order[position] != UNKNOWN
            if width == 1:
                running += bins[np.uint64(order[position])]
                cost, swaps = min(running, tally.totals[0] - running), 2 * running > tally.totals[0]
            else:
                cost, swaps = _split_cost(problem, tally, bins[order[position] * width :], width, weight), False
            if cost + fixed < least - 1e-9 and (is_subset or n_known):
                n_listed = min(n_known, size - has_unknown - n_known)
                cost += charge(problem, column, n_listed, weight, as_leaf) if is_subset else fixed
                if cost < least - 1e-9:
                    least, n_left, is_swapped, draft.nodes[-1].n_listed = cost, position + 1, swaps, n_listed
        if n_left:
            _write_test(problem, draft, tally, column, order[:size], n_left, is_swapped)
    return least


@inlined
def _split_cost(problem: Problem, tally: Tally, sums: np.ndarray, width: int, weight: float) -> float:
    """Moves one more bin to the left, and gives the cost of the two leaves."""
    left_weight = left_squares = right_squares = left_most = right_most = 0.0
    for slot in range(width):
        tally.left[slot] = left = tally.left[slot] + sums[slot]
        right = tally.totals[slot] - left
        left_weight, left_squares, right_squares = left_weight + left, left_squares + left**2, right_squares + right**2
        left_most, right_most = max(left_most, left), max(right_most, right)
    if not is_enough(problem, min(left_weight, weight - left_weight)):
        return np.inf
    return leaf_cost(left_weight, left_squares, left_most) + leaf_cost(weight - left_weight, right_squares, right_most)


@inlined
def _write_test(
    problem: Problem, draft: Draft, tally: Tally, column: int, order: np.ndarray, n_left: int, is_swapped: bool
) -> None:
    test, sides = draft.nodes[-1], draft.sides[-1]
    test.column, test.cut = column, 0
    if problem.is_subset[column]:
        sides[: problem.sizes[column] + 1] = (2 * n_left < len(order)) != is_swapped
        for position in range(len(order)):
            sides[order[position]] = (position >= n_left) != is_swapped
    else:
        last = ((order[n_left - 1] + 1) << tally.shifts[column]) - 1 - tally.offsets[column]
        test.cut = min(last, problem.sizes[column])
        sides[UNKNOWN], sides[LOW], sides[HIGH] = (order[0] != UNKNOWN) != is_swapped, is_swapped, not is_swapped


@inlined
def _sort(order: np.ndarray, keys: np.ndarray) -> None:
    """Shell's sort, which is quick on the usual few categories and bearable on thousands."""
    gap = 1
    while 9 * gap < len(order):
        gap = 3 * gap + 1
    while gap:
        for position in range(gap, len(order)):
            moved, place = order[position], position
            while place >= gap and keys[order[place - gap]] > keys[moved]:
                order[place] = order[place - gap]
                place -= gap
            order[place] = moved
        gap //= 3
