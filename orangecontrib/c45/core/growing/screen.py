"""Spares a large node most of the sorting of a continuous attribute, without changing the cut that it finds.

The codes are counted in bins. Information is concave in the class weights left of a cut, so no cut in a bin holds
less than the corners do, at which each class of the bin lies wholly on one side. A bin that cannot hold the best cut
is listed as one value, and only the cases of the few others are sorted.
"""

import math

import numpy as np

from ..guards import ABSOLUTE
from ..runtime.jit import ZERO, helper, inlined
from .sorting import bit_length, sort_by_digits
from .splits import Rules, n_log_n
from .tally import Tally

#: Screening pays where the cases outgrow the processor's cache, and the corners, 2 ** classes, are few.
FEWEST_CASES, MOST_CLASSES = 2**15, 4


@helper
def list_screened(
    cases: np.ndarray,
    keys: np.ndarray,
    tally: Tally,
    lowest: int,
    highest: int,
    unknown: int,
    has_repeats: bool,
    by_class: np.ndarray,
    rules: Rules,
) -> tuple[int, int]:
    """Lists entries for the cases' keys. Returns their number, and the number of cuts that they hide."""
    entries, n_present = tally.entries, by_class.shape[1]
    shift = max(0, bit_length(highest - lowest) - min(bit_length(len(cases)) // 2 + 2, 13))
    # The lowest value, often a zero that most cases share, has the first bin to itself, and unknown has the last.
    origin, width = lowest - (1 << shift) + 1, n_present + 1
    last = ((highest - origin) >> shift) + 1
    bins, seen = tally.histogram[: (last + 1) * width], tally.seen[: (((highest - lowest) >> 5) + 1) * has_repeats]
    bins[:], seen[:] = 0, 0
    for position in range(len(cases)):
        key, case = int(keys[position]), cases[position]
        line = np.uint64(width * (last if key == unknown else (key - origin) >> shift))
        bins[line + tally.places[case.label]] += case.weight
        is_new = 1
        if has_repeats:
            word, bit = np.uint64((key - lowest) >> 5), (key - lowest) & 31
            is_new -= int(seen[word]) >> bit & 1
            seen[word] |= 1 << bit
        bins[line + np.uint64(n_present)] += is_new  # the bin's distinct values

    is_open = tally.buckets[: last + 1]
    _open_promising(bins, is_open, by_class, rules)
    size, hidden = 0, 0
    for index in range(last + 1):
        if bins[index * width + n_present] and not is_open[index]:
            hidden += int(bins[index * width + n_present]) - 1
            for label in range(n_present):
                entry = entries[size]
                entry.code = unknown if index == last else max(origin + (index << shift), lowest)
                entry.label, entry.weight = label, bins[index * width + label]
                size += int(entry.weight > 0)
    for position in range(len(cases)):
        key = int(keys[position])
        if is_open[np.uint64((key - origin) >> shift)] and key != unknown:
            entry, case = entries[size], cases[position]
            entry.code, entry.label, entry.weight = key, tally.places[case.label], case.weight
            size += 1
    sort_by_digits(entries[:size], tally.spare, tally.inner_buckets, lowest, bit_length(highest - lowest))
    return size, hidden


@inlined
def _open_promising(bins: np.ndarray, is_open: np.ndarray, by_class: np.ndarray, rules: Rules) -> None:
    """Opens the bins that may hold the best cut, and those near the ends, where not every cut is allowed."""
    totals, left, n_present = by_class[1], by_class[2], by_class.shape[1]
    width, n_bins, weight = n_present + 1, len(is_open) - 1, 0.0
    for label in range(n_present):
        totals[label] = 0
        for index in range(n_bins):
            totals[label] += bins[index * width + label]
        weight += totals[label]
    margin, target, n_cuts = max(rules.min_cases, 25.0), np.inf, 0.0

    # The first turn finds what a cut must beat: the best border, and the price of being admissible.
    for turn in range(2):
        left[:] = 0
        below = 0.0
        for index in range(n_bins):
            line, own = bins[index * width :], 0.0
            for label in range(n_present):
                own += line[label]
            is_inner, least = below >= margin and weight - below - own >= margin, np.inf
            for corner in range(1 << n_present if turn else 1):
                least = min(least, _information(left, line, corner, totals, rules.logs))
            if turn:
                is_open[index] = index > 0 and (not is_inner or least <= target + 10 * ABSOLUTE * weight)
            elif is_inner:
                target, n_cuts = min(target, least), n_cuts + line[n_present]
            for label in range(n_present):
                left[label] += line[label]
            below += own
        target = min(target, _information(left, bins, ZERO, totals, rules.logs) - math.log2(max(n_cuts, 1.0)))
    is_open[n_bins] = False


@helper
def _information(left: np.ndarray, line: np.ndarray, corner: int, totals: np.ndarray, logs: np.ndarray) -> float:
    """Of both sides, once the bin's classes that the corner's bits name have joined the left."""
    below, above, terms = 0.0, 0.0, 0.0
    for label in range(len(left)):
        moved = left[label] + line[label] * (corner >> label & 1)
        below += moved
        above += totals[label] - moved
        terms += n_log_n(moved, logs) + n_log_n(totals[label] - moved, logs)
    return n_log_n(below, logs) + n_log_n(above, logs) - terms
