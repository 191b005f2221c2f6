"""Lists a node's cases for one attribute as entries (code, class, weight) in the order of the codes.

Where values are few, a histogram merges equal entries. Where they are many, the codes are gathered as keys and sorted.
One pass over the rows serves many attributes. Classes go by their place among those present at the node.
"""

from typing import NamedTuple

import numpy as np

from ..runtime.jit import helper, inlined
from ..runtime.prefetch import prefetch
from .sorting import (
    ENTRY,
    FEW,
    bit_length,
    counts_to_starts,
    digit_bits,
    new_buckets,
    sort_by_digits,
    sort_by_insertion,
)

HISTOGRAM_CELLS = 2**17
#: The attributes whose keys are gathered in one pass, since fetching a scattered row costs more than reading it.
KEY_LINES = 8


class Tally(NamedTuple):
    entries: np.ndarray
    spare: np.ndarray
    keys: np.ndarray  # a line for each attribute, as long as the node has cases
    keyed: np.ndarray  # the attribute of each line
    seen: np.ndarray  # a bit for each code
    buckets: np.ndarray
    inner_buckets: np.ndarray
    histogram: np.ndarray
    batch: np.ndarray  # the attributes in the histogram
    offsets: np.ndarray  # where each one's cells start in a class's line of the histogram
    places: np.ndarray  # of each class


def new_tally(n_cases: int, n_attributes: int, n_classes: int, n_codes: int) -> Tally:
    return Tally(
        entries=np.empty(n_cases + 1, ENTRY),
        spare=np.empty(n_cases, ENTRY),
        # A node that holds most of a large table reads its rows in sequence, and so needs few lines.
        keys=np.empty(max(2 * n_cases, min(KEY_LINES * n_cases, 2**20)), np.uint32),
        keyed=np.empty(KEY_LINES, np.uint32),
        seen=np.empty(n_codes // 32 + 1, np.uint32),
        buckets=new_buckets(n_cases),
        inner_buckets=new_buckets(n_cases),
        histogram=np.empty(min(HISTOGRAM_CELLS, most_cells(n_cases) * n_attributes)),
        batch=np.empty(n_attributes, np.uint32),
        offsets=np.empty(n_attributes + 1, np.uint32),
        places=np.empty(n_classes, np.uint32),
    )


def most_cells(n_cases: int) -> int:
    """The size up to which an attribute's histogram is quicker than sorting."""
    return min(6 * n_cases + 16, HISTOGRAM_CELLS)


compiled_most_cells = inlined(most_cells)


@inlined
def read_rows(cases: np.ndarray, matrix: np.ndarray, tally: Tally, n_batch: int, n_keyed: int, n_present: int) -> None:
    """Fills the histogram and gathers the keys."""
    batch, keyed, offsets = tally.batch[:n_batch], tally.keyed[:n_keyed], tally.offsets
    width, first, last = np.int64(offsets[n_batch]), matrix.shape[1], 0
    for cell in range(width * n_present):
        tally.histogram[cell] = 0
    for attributes in (batch, keyed):
        if len(attributes):
            first, last = min(first, int(attributes[0])), max(last, int(attributes[-1]))
    ahead = 4 + 160 // (last - first + 1)
    for index in range(len(cases)):
        case, coming = cases[index], matrix[cases[min(index + ahead, len(cases) - 1)].row]
        for column in range(first, last, 16):
            prefetch(coming, column)
        prefetch(coming, last)
        row, line, weight = matrix[case.row], tally.histogram[tally.places[case.label] * width :], case.weight
        for position in range(len(batch)):
            line[offsets[position] + row[batch[position]]] += weight
        for position in range(len(keyed)):
            tally.keys[np.uint64(position * len(cases) + index)] = row[keyed[position]]


@inlined
def list_histogram(tally: Tally, position: int, n_batch: int, n_present: int) -> int:
    """Lists the entries of the batch's attribute at `position`, and returns their number."""
    start, width = tally.offsets[position], np.uint64(tally.offsets[n_batch])
    size = 0
    for code in range(tally.offsets[position + 1] - start):
        cell = np.uint64(start + code)
        for label in range(n_present):
            entry, weight = tally.entries[np.uint64(size)], tally.histogram[cell]
            entry.code, entry.label, entry.weight = code, label, weight
            size += int(weight > 0)
            cell += width
    return size


@inlined
def range_of(keys: np.ndarray) -> tuple[int, int]:
    lowest, highest = 2**32, 0
    for position in range(len(keys)):
        lowest, highest = min(lowest, int(keys[position])), max(highest, int(keys[position]))
    return lowest, highest


@helper
def list_sorted(cases: np.ndarray, keys: np.ndarray, tally: Tally, lowest: int, highest: int) -> int:
    """Lists an entry for each case: into buckets by the leading bits of its key, and then each bucket sorted."""
    entries = tally.entries[: len(cases)]
    shift = max(0, bit_length(highest - lowest) - digit_bits(len(cases)))

    ends = tally.buckets[: ((highest - lowest) >> shift) + 1]
    ends[:] = 0
    for key in keys:
        ends[np.uint64((key - lowest) >> shift)] += 1
    fullest = counts_to_starts(ends)
    for position in range(len(cases)):
        key, label, weight = keys[position], tally.places[cases[position].label], cases[position].weight
        bucket = np.uint64((key - lowest) >> shift)
        place = ends[bucket]
        ends[bucket] = place + 1
        entries[place].code, entries[place].label, entries[place].weight = key, label, weight
        prefetch(entries, place + 8)
    if shift and fullest > FEW:
        start = 0
        for end in ends:
            if end - start > FEW:
                sort_by_digits(entries[start:end], tally.spare, tally.inner_buckets, lowest, shift)
            start = int(end)
    if shift:
        sort_by_insertion(entries)
    return len(entries)
