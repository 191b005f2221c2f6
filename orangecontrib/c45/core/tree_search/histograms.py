"""Sums a node's cases in the bins of each column."""

from typing import NamedTuple

import numpy as np

from ..binning.problem import BINS, UNKNOWN, Problem
from ..cells import cell, is_sparse, prefetch_cell, stored_in
from ..objectives.objective import Slots, is_gradient, new_slots
from ..runtime.jit import ZERO, inlined, wide
from ..runtime.prefetch import prefetch
from .draft import LOW, Draft

#: A closer look divides each of the two bins beside the cut into 2 to this power.
_ZOOM = 4
#: What the stored cells leave of a sum is an error of rounding if it is below this share of all the amounts.
_RESIDUE = 1e-12


class Tally(NamedTuple):
    entries: np.ndarray  # cases, whose `label` is the sum that they add their `weight` to
    #: The range of the columns that may be tested.
    first: int
    stop: int
    #: Those of them that have been tallied. Of a sparse table, these are the ones in which the cases store a cell.
    listed: np.ndarray
    is_stored: np.ndarray  # all False between tallies
    #: By column. A code's bin is (code + offset) >> shift, and bin 0 holds the unknown.
    offsets: np.ndarray
    shifts: np.ndarray
    histogram: np.ndarray  # [bin, sum], flat
    slots: Slots
    order: np.ndarray  # room for a column's bins
    keys: np.ndarray
    #: Usually empty. Otherwise no test is chosen, and each column's least cost is noted here.
    costs: np.ndarray


def new_tally(problem: Problem, entries: np.ndarray) -> Tally:
    n_columns = len(problem.sizes)
    most_bins = max(problem.sizes[problem.is_subset].max(initial=0), BINS) + 1
    return Tally(
        entries=entries,
        first=0,
        stop=n_columns,
        listed=np.empty(n_columns, np.uint32),
        is_stored=np.zeros(n_columns, bool),
        offsets=np.empty(n_columns, np.int64),
        shifts=np.empty(n_columns, np.int64),
        histogram=np.empty(max(problem.bin_starts[-1], BINS) * problem.objective.n_sums),
        slots=new_slots(problem.objective),
        order=np.empty(most_bins, np.int64),
        keys=np.empty(most_bins),
        costs=np.empty(0),
    )


@inlined
def tally_columns(problem: Problem, draft: Draft, tally: Tally, index: int, entries: np.ndarray, width: int) -> int:
    """Returns how many columns it has listed."""
    codes, n_listed = problem.codes, 0
    if is_sparse(codes):
        for entry in entries:
            for at in stored_in(codes, entry.row):
                tally.is_stored[codes.columns[at]] = tally.first <= codes.columns[at] < tally.stop
    for column in range(np.uint64(tally.first), np.uint64(tally.stop)):
        tally.listed[np.uint64(n_listed)] = column
        n_listed += tally.is_stored[column] | (not is_sparse(codes))
    _frame_columns(problem, draft, tally, index, tally.listed[:n_listed])
    if is_sparse(codes):
        _tally_stored(problem, tally, entries, width, tally.listed[:n_listed])
    else:
        _tally_all(problem, tally, entries, width)
    return n_listed


@inlined
def _frame_columns(problem: Problem, draft: Draft, tally: Tally, index: int, listed: np.ndarray) -> None:
    """Spreads each numeric column's bins over the codes that the tests above let through. Few codes are the bins."""
    lows, highs, nodes = tally.offsets, tally.shifts, draft.nodes
    for column in listed:
        lows[column], highs[column] = 1, problem.sizes[column]
    while index:
        parent = wide(nodes[index].parent)
        test = nodes[parent]
        if test.cut and draft.sides[parent, LOW] == index - test.first_child:
            highs[test.column] = min(highs[test.column], test.cut)
        elif test.cut:
            lows[test.column] = max(lows[test.column], test.cut + 1)
        index = parent
    for column in listed:
        shift = 0
        while (highs[column] - lows[column]) >> shift >= BINS and not problem.is_subset[column]:
            shift += 1
        tally.offsets[column], tally.shifts[column] = (
            ((1 << shift) - lows[column]) * (problem.sizes[column] > BINS),
            shift,
        )


@inlined
def _bin_of(tally: Tally, column: int, code: int) -> int:
    return max((wide(code) + tally.offsets[column]) >> (tally.shifts[column] & 63), 0)


@inlined
def _tally_all(problem: Problem, tally: Tally, entries: np.ndarray, width: int) -> None:
    codes, starts = problem.codes.dense, problem.bin_starts
    histogram, totals, first, stop = tally.histogram, tally.slots.totals, np.uint64(tally.first), np.uint64(tally.stop)
    histogram[starts[first] * width : starts[stop] * width], totals[:width] = 0, 0
    if is_gradient(problem.objective):
        for position in range(len(entries)):
            prefetch(codes[entries[min(position + 8, len(entries) - 1)].row], 0)
            line, sums = codes[entries[position].row], problem.objective.gradients[entries[position].label]
            _add_sums(totals, ZERO, sums)
            for column in range(first, stop):
                _add_sums(histogram, (starts[column] + _bin_of(tally, column, line[column])) * width, sums)
        return
    # This takes half of a search's time. Four cases at once share the reading of a column's frame.
    for position in range(0, len(entries), 4):
        a, b = _entry(codes, entries, position, totals), _entry(codes, entries, position + 1, totals)
        c, d = _entry(codes, entries, position + 2, totals), _entry(codes, entries, position + 3, totals)
        for column in range(first, stop):
            start, at_a, at_b = starts[column], wide(codes[a[0], column]), wide(codes[b[0], column])
            at_c, at_d = wide(codes[c[0], column]), wide(codes[d[0], column])
            if problem.sizes[column] > BINS:
                at_a, at_b = _bin_of(tally, column, at_a), _bin_of(tally, column, at_b)
                at_c, at_d = _bin_of(tally, column, at_c), _bin_of(tally, column, at_d)
            histogram[np.uint64((start + at_a) * width + a[1])] += a[2]
            histogram[np.uint64((start + at_b) * width + b[1])] += b[2]
            histogram[np.uint64((start + at_c) * width + c[1])] += c[2]
            histogram[np.uint64((start + at_d) * width + d[1])] += d[2]


@inlined
def _entry(codes: np.ndarray, entries: np.ndarray, position: int, totals: np.ndarray) -> tuple[int, int, float]:
    """Its row, its slot and its amount, which is added to the totals. Past the end, the last comes again with none."""
    prefetch(codes[entries[np.uint64(min(position + 8, len(entries) - 1))].row], 0)
    entry = entries[np.uint64(min(position, len(entries) - 1))]
    amount = entry.weight if position < len(entries) else 0.0
    totals[entry.label] += amount
    return entry.row, entry.label, amount


@inlined
def _add_sums(bins: np.ndarray, start: int, sums: np.ndarray) -> None:
    """There are at least three, and usually no more."""
    bins[np.uint64(start)] += sums[0]
    bins[np.uint64(start + 1)] += sums[1]
    bins[np.uint64(start + 2)] += sums[2]
    for slot in range(3, len(sums)):
        bins[np.uint64(start + slot)] += sums[np.uint64(slot)]


@inlined
def _add_entry(problem: Problem, bins: np.ndarray, start: int, label: int, amount: float) -> None:
    if is_gradient(problem.objective):
        _add_sums(bins, start, problem.objective.gradients[label])
    else:
        bins[np.uint64(start + label)] += amount


@inlined
def _tally_stored(problem: Problem, tally: Tally, entries: np.ndarray, width: int, listed: np.ndarray) -> None:
    """A column's zeros get what its stored cells leave of each sum."""
    codes, starts, histogram, totals, amounts = (
        problem.codes,
        problem.bin_starts,
        tally.histogram,
        tally.slots.totals,
        0.0,
    )
    for column in listed:
        histogram[starts[column] * width : starts[column + 1] * width] = 0
    totals[:width] = 0
    for entry in entries:
        slot, amount = entry.label, entry.weight
        _add_entry(problem, totals, ZERO, slot, amount)
        amounts += abs(amount)
        for at in stored_in(codes, entry.row):
            column = codes.columns[at]
            if tally.is_stored[column]:
                start = (starts[column] + _bin_of(tally, column, codes.stored[at])) * width
                _add_entry(problem, histogram, start, slot, amount)
    for column in listed:
        bins, tally.is_stored[column] = histogram[starts[column] * width : starts[column + 1] * width], False
        zeros = min(_bin_of(tally, column, codes.blanks[column]), starts[column + 1] - starts[column] - 1)
        for slot in range(width):
            rest = totals[slot]
            for each in range(starts[column + 1] - starts[column]):
                rest -= bins[np.uint64(each * width + slot)]
            bins[np.uint64(zeros * width + slot)] += rest if abs(rest) > _RESIDUE * amounts else 0.0


@inlined
def tally_closer(
    problem: Problem, tally: Tally, entries: np.ndarray, width: int, column: int, cut: int, bins: np.ndarray
) -> None:
    """Tallies one column in finer bins around a cut. The first and the last bin take all that lies outside."""
    shift = max(tally.shifts[column] - _ZOOM, 0)
    offset = (2 << shift) - (cut + 1 - (1 << tally.shifts[column]))
    tally.offsets[column], tally.shifts[column] = offset, shift
    bins[:] = 0
    for position in range(len(entries)):
        prefetch_cell(problem.codes, entries[min(position + 16, len(entries) - 1)].row, column)
        code = wide(cell(problem.codes, entries[position].row, column))
        found = min(max((code + offset) >> shift, 1), BINS - 1) * (code != UNKNOWN)
        _add_entry(problem, bins, found * width, entries[position].label, entries[position].weight)
