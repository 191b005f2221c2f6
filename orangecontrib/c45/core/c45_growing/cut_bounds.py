"""Spares a node most of the sorting of a continuous attribute, without changing the cut that it finds.

The codes are counted in bins. Adding cases to a side never lowers its information, so no cut in a bin holds less than
the cases left and right of the bin do. Information is also concave in the class weights left of a cut, so none holds
less than the corners do, at which each class of the bin lies wholly on one side. A bin that cannot hold the best cut is
listed as one value, and only the cases of the few others are sorted. If no bin can hold an admissible cut, nothing is.
"""

import math
from typing import NamedTuple

import numpy as np

from ..binning.sorting import bit_length, sort_by_digits
from ..runtime.jit import helper, inlined
from ..tolerances import ABSOLUTE, RELATIVE
from .entries import Sorter
from .information import all_n_log_n, n_log_n
from .splits import Criteria, least_side

#: Bounding pays for so many cases of each class.
FEWEST_CASES = 64
_MOST_CLASSES, _MOST_BITS = 16, 12
#: Up to here it is quicker to add up the marks of all the codes than to go by the keys.
_MOST_MARKS_PER_KEY = 16
#: Unknown values take turns between so many bins, because each addition to one bin would wait for the one before.
_UNKNOWN_BINS = 8
#: A bin has 2 ** classes corners.
_MOST_CLASSES_FOR_CORNERS = 4


class CutBins(NamedTuple):
    bins: np.ndarray  # a line for each bin, with the weight of each class
    n_distinct: np.ndarray  # the values in each bin
    borders: np.ndarray  # [bin]: the weight left of the bin, the information there, and that of the rest
    terms: np.ndarray  # room to work out the borders' information in
    is_open: np.ndarray
    seen: np.ndarray  # a mark for each code
    by_class: np.ndarray


def new_cut_bins(n_codes: int) -> CutBins:
    n_bins = 2**_MOST_BITS + 2 + _UNKNOWN_BINS
    return CutBins(
        bins=np.empty(n_bins * _MOST_CLASSES),
        n_distinct=np.empty(n_bins, np.uint32),
        borders=np.empty((n_bins, 3)),
        terms=np.empty(2 * n_bins * (_MOST_CLASSES + 1)),
        is_open=np.empty(n_bins, np.uint8),
        seen=np.empty(n_codes + 2, np.uint8),
        by_class=np.empty((2, _MOST_CLASSES)),
    )


@inlined
def is_worth_bounding(n_cases: int, n_present: int) -> bool:
    return n_present <= _MOST_CLASSES and n_cases >= FEWEST_CASES * n_present


@helper
def list_promising(
    cases: np.ndarray,
    keys: np.ndarray,
    places: np.ndarray,
    n_present: int,
    cut_bins: CutBins,
    sorter: Sorter,
    lowest: int,
    highest: int,
    unknown: int,
    has_repeats: bool,
    criteria: Criteria,
) -> tuple[int, int]:
    """Lists entries for the keys. Returns their number, or -1 if no cut is admissible, and the cuts that they hide."""
    entries, is_open, width = sorter.entries, cut_bins.is_open, n_present
    shift = max(0, bit_length(highest - lowest) - min((bit_length(len(cases)) + 2) // 2, _MOST_BITS))
    # The lowest value, often a zero that most cases share, has the first bin to itself, and unknown has the last.
    origin = lowest - (1 << shift) + 1
    last = ((highest - origin) >> shift) + 1
    bins, past = cut_bins.bins[: (last + _UNKNOWN_BINS) * width], origin + (last << shift)
    bins[:], cut_bins.n_distinct[: last + _UNKNOWN_BINS] = 0, 0
    for position in range(len(cases)):
        case, own_past = cases[position], past + ((position & _UNKNOWN_BINS - 1) << shift)
        found = np.uint64((_or_past(int(keys[position]), highest, own_past) - origin) >> shift)
        bins[found * np.uint64(width) + places[case.label]] += case.weight
        cut_bins.n_distinct[found] = 1 if has_repeats else cut_bins.n_distinct[found] + 1
    for index in range(len(bins) - 1, (last + 1) * width - 1, -1):
        bins[index - width] += bins[index]

    weight = _add_up(bins, last, cut_bins.by_class[0, :width])
    if weight < 2 * criteria.min_cases * (1 - 10 * RELATIVE):
        return -1, 0
    _weigh_borders(cut_bins, last, cut_bins.by_class[0, :width], cut_bins.by_class[1, :width], weight)
    # A bin's values are first taken to be one. That makes a cut cheap, and if even so none pays, they need no counting.
    for is_counted in range(int(not has_repeats), 2):
        hidden = _open_promising(cut_bins, last, n_present, weight, criteria)
        if hidden < 0:
            return -1, 0
        if not is_counted:
            cut_bins.n_distinct[: last + 1] = 0
            _count_distinct(keys, cut_bins, lowest, highest, shift)
    size = 0
    for index in range(last + 1):
        if not is_open[index]:
            for label in range(n_present):
                entry = entries[size]
                entry.code = highest + 1 if index == last else max(origin + (index << shift), lowest)
                entry.label, entry.weight = label, bins[index * width + label]
                size += int(entry.weight > 0)
    for position in range(len(cases)):
        key = int(keys[position])
        if is_open[np.uint64((_or_past(key, highest, past) - origin) >> shift)]:
            entry, case = entries[size], cases[position]
            entry.code, entry.label, entry.weight = key, places[case.label], case.weight
            size += 1
    sort_by_digits(entries[:size], sorter.spare, sorter.inner_buckets, lowest, bit_length(highest + 1 - lowest))
    for entry in entries[max(size - n_present, 0) : size]:
        entry.code = unknown if entry.code > highest else entry.code
    return size, hidden


@inlined
def _or_past(key: int, highest: int, past: int) -> int:
    """The key, or `past` for an unknown value. Arithmetic spares the processor a guess."""
    return key + ((past - key) & ((highest - key) >> 63))


@inlined
def _count_distinct(keys: np.ndarray, cut_bins: CutBins, lowest: int, highest: int, shift: int) -> None:
    seen = cut_bins.seen[: highest - lowest + 2]
    if len(seen) > _MOST_MARKS_PER_KEY * len(keys):
        for key in keys:
            seen[np.uint64(_or_past(int(key), highest, highest + 1) - lowest)] = 0
        seen[-1] = 1
        for key in keys:
            offset = _or_past(int(key), highest, highest + 1) - lowest
            cut_bins.n_distinct[np.uint64((offset + (1 << shift) - 1) >> shift)] += 1 - int(seen[np.uint64(offset)])
            seen[np.uint64(offset)] = 1
        return
    seen[:] = 0
    for key in keys:
        seen[np.uint64(_or_past(int(key), highest, highest + 1) - lowest)] = 1
    cut_bins.n_distinct[0], seen[-1] = 1, 0
    for index in range(((len(seen) - 3) >> shift) + 1):
        marks, count = seen[1 + (index << shift) :][: 1 << shift], np.uint32(0)
        for position in range(len(marks)):
            count = np.uint32(count + marks[position])
        cut_bins.n_distinct[index + 1] = count


@inlined
def _open_promising(cut_bins: CutBins, n_bins: int, n_present: int, weight: float, criteria: Criteria) -> int:
    """Opens the bins that may hold the best cut, and those in which only some cuts are allowed.

    Returns the number of allowed cuts within the others, or -1 if no bin is promising.
    """
    bins, borders, n_distinct, width = cut_bins.bins, cut_bins.borders, cut_bins.n_distinct, n_present
    totals, left = cut_bins.by_class[0, :n_present], cut_bins.by_class[1, :n_present]
    least, slack = least_side(weight, criteria), 10 * RELATIVE * weight

    # A cut must beat the best border, and gain the price of being admissible.
    target, n_cuts = np.inf, 0.0
    for index in range(n_bins):
        if min(borders[index, 0], weight - borders[index + 1, 0]) >= least + slack:
            target = min(target, borders[index, 1] + borders[index, 2])
            n_cuts += n_distinct[index]
    target = min(target, borders[0, 2] - math.log2(max(n_cuts, 1.0))) + 10 * ABSOLUTE * weight

    left[:] = 0
    hidden, is_any_promising = 0, False
    for index in range(n_bins):
        line, below, above = bins[index * width :], borders[index, 0], weight - borders[index + 1, 0]
        is_inner = min(below, above) >= least + slack
        is_outer = max(below, above) > weight - least + slack
        is_promising = n_distinct[index] > 0 and not is_outer and borders[index, 1] + borders[index + 1, 2] <= target
        if is_promising and n_present <= _MOST_CLASSES_FOR_CORNERS:
            least_held = min(borders[index, 1] + borders[index, 2], borders[index + 1, 1] + borders[index + 1, 2])
            for corner in range(1, (1 << n_present) - 1):
                if least_held > target:
                    least_held = min(least_held, _information(left, line, corner, totals, criteria.logs))
            is_promising = least_held <= target
        is_any_promising |= is_promising
        cut_bins.is_open[index] = index > 0 and (is_promising or not (is_inner or is_outer))
        if is_inner and not is_promising:
            hidden += max(int(n_distinct[index]) - 1, 0)
        for label in range(n_present):
            left[label] += line[label]
    cut_bins.is_open[n_bins] = False
    return hidden if is_any_promising else -1


@inlined
def _add_up(bins: np.ndarray, n_bins: int, totals: np.ndarray) -> float:
    """Fills in each class's total. Returns the weight of all the known values."""
    weight = 0.0
    for label in range(len(totals)):
        total = 0.0
        for index in range(n_bins):
            total += bins[np.uint64(index * len(totals) + label)]
        totals[label] = total
        weight += total
    return weight


@inlined
def _weigh_borders(cut_bins: CutBins, n_bins: int, totals: np.ndarray, left: np.ndarray, weight: float) -> None:
    """Each border's weights on both sides are listed first, so that one loop takes several logarithms at a time."""
    width, one, end = len(totals), np.uint64(1), np.uint64(0)
    left[:] = 0
    for index in range(n_bins + 1):
        below, line = 0.0, cut_bins.bins[index * width :]
        for label in range(width):
            cut_bins.terms[end], cut_bins.terms[end + one] = left[label], totals[label] - left[label]
            below, end = below + left[label], end + one + one
            left[label] += line[label]
        cut_bins.borders[index, 0], cut_bins.terms[end], cut_bins.terms[end + one] = below, below, weight - below
        end += one + one
    all_n_log_n(cut_bins.terms[:end])
    for index in range(n_bins + 1):
        terms, on_left, on_right = cut_bins.terms[2 * (width + 1) * index :], 0.0, 0.0
        for label in range(width):
            on_left, on_right = on_left + terms[2 * label], on_right + terms[2 * label + 1]
        cut_bins.borders[index, 1], cut_bins.borders[index, 2] = (
            terms[2 * width] - on_left,
            terms[2 * width + 1] - on_right,
        )


@inlined
def _information(left: np.ndarray, line: np.ndarray, corner: int, totals: np.ndarray, logs: np.ndarray) -> float:
    """Of both sides, once the bin's classes that the corner's bits name have joined the left."""
    below, above, terms = 0.0, 0.0, 0.0
    for label in range(len(left)):
        moved = left[label] + line[label] * (corner >> label & 1)
        below += moved
        above += totals[label] - moved
        terms += n_log_n(moved, logs) + n_log_n(totals[label] - moved, logs)
    return n_log_n(below, logs) + n_log_n(above, logs) - terms
