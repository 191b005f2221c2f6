"""The best test for a node, on any column. Growing and refitting differ only in what they tally.

To grow, the objective says what a case adds. To refit, there is one sum, and a case adds what it costs more on the
left than on the right.
"""

from typing import Any

import numpy as np

from ..binning.problem import BINS, UNKNOWN, Problem
from ..constraints import allows_cases, direction_of
from ..objectives.objective import (
    case_weight_of,
    count_orders,
    fewest_cases,
    move_left,
    order_key,
    rise_to_right,
    weigh,
)
from ..runtime.jit import ZERO, helper, inlined, wide
from .charges import charge
from .draft import HIGH, LOW, Draft
from .histograms import Tally, tally_closer, tally_columns


@helper
def choose_test(problem: Problem, draft: Draft, tally: Tally, index: int, n_entries: int, width: int) -> float:
    """Puts the best test in the draft's last node. Returns its cost with its charge, or infinity if there is none."""
    entries, starts, histogram = tally.entries[:n_entries], problem.bin_starts, tally.histogram
    n_listed = tally_columns(problem, draft, tally, index, entries, width)
    weight, as_leaf = weigh(problem.objective, draft.sums[index])
    case_weight = case_weight_of(problem.objective, draft.sums[index])
    least, position, test = np.inf, 0, draft.nodes[-1]
    while True:
        if position < n_listed:
            column = wide(tally.listed[position])
            bins = histogram[starts[column] * width : starts[column + 1] * width]
        elif least < np.inf and tally.shifts[test.column]:
            column, bins = wide(test.column), histogram[: BINS * width]
            tally_closer(problem, tally, entries, width, column, wide(test.cut), bins)
        else:
            return least
        least = _try_column(problem, draft, tally, column, bins, width, weight, as_leaf, case_weight, least)
        if len(tally.costs):
            tally.costs[column], least = least, np.inf
        position += 1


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
    case_weight: float,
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
    n_orders = count_orders(problem.objective, width) if is_subset else 1 + has_unknown
    fixed = 0.0 if is_subset else charge(problem, column, ZERO, weight, as_leaf, case_weight)
    direction = direction_of(problem.constraints, column) * (width > 1)  # A refit is judged once it has been found.
    for turn in range(n_orders):
        if is_subset:
            for each in order[:size]:
                sums = bins[each * width : (each + 1) * width]
                keys[each] = order_key(problem.objective, tally.slots, sums, turn) if width > 1 else sums[0]
            _sort(order[:size], keys)
        elif turn:  # The unknown move from the front to the back.
            for position in range(size):
                order[position] = order[position + 1] if position + 1 < size else UNKNOWN
        tally.slots.left[:width] = 0
        n_left, is_swapped, n_known, running = 0, False, 0, 0.0
        for position in range(size - 1):
            n_known += order[position] != UNKNOWN
            if width == 1:
                running += bins[np.uint64(order[position])]
                cost, swaps = min(running, tally.slots.totals[0] - running), 2 * running > tally.slots.totals[0]
            else:
                cost = move_left(problem.objective, tally.slots, bins[order[position] * width :], width, weight)
                swaps = False
            if cost + fixed < least - 1e-9 and (is_subset or n_known):
                if width > 1 and not allows_cases(
                    problem.constraints, fewest_cases(problem.objective, tally.slots, width)
                ):
                    continue
                if direction and direction * rise_to_right(problem.objective, tally.slots) < 0:
                    continue
                n_listed = min(n_known, size - has_unknown - n_known)
                cost += charge(problem, column, n_listed, weight, as_leaf, case_weight) if is_subset else fixed
                if cost < least - 1e-9:
                    least, n_left, is_swapped, draft.nodes[-1].n_listed = cost, position + 1, swaps, n_listed
        if n_left:
            _write_test(problem, draft, tally, column, order[:size], wide(n_left), np.bool_(is_swapped))
    return least


@inlined
def _write_test(
    problem: Problem, draft: Draft, tally: Tally, column: int, order: np.ndarray, n_left: int, is_swapped: Any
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
