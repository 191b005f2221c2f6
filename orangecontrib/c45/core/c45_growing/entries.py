"""Lists a node's cases for one attribute as entries (code, class, weight) in the order of the codes.

Where values are few, a histogram merges equal entries. Where they are many, the codes are gathered as keys and sorted.
One pass over the rows serves a batch of attributes.
"""

from typing import NamedTuple

import numpy as np

from ..binning.sorting import (
    ENTRY,
    FEW,
    bit_length,
    counts_to_starts,
    digit_bits,
    new_buckets,
    sort_by_digits,
    sort_by_insertion,
)
from ..runtime.jit import helper, inlined
from ..runtime.prefetch import prefetch

#: The attributes whose keys are gathered in one pass, since fetching a scattered row costs more than reading it.
KEY_LINES = 32


class Batch(NamedTuple):
    counted: np.ndarray  # the attributes in the histogram
    firsts: np.ndarray  # where each one's cells start in a class's line
    keyed: np.ndarray
    keys: np.ndarray  # a line for each keyed attribute, as long as the node has cases


class Sorter(NamedTuple):
    entries: np.ndarray
    spare: np.ndarray
    buckets: np.ndarray
    inner_buckets: np.ndarray


def new_batch(n_cases: int, n_attributes: int) -> Batch:
    # A node that holds most of a large table reads its rows in sequence, and so needs few lines.
    keys = np.empty(max(3 * n_cases, min(KEY_LINES * n_cases, 2**20)), np.uint32)
    counted, firsts, keyed = np.empty((3, n_attributes), np.uint32)
    return Batch(counted, firsts, keyed, keys)


def new_sorter(n_entries: int) -> Sorter:
    entries, spare = np.empty((2, n_entries + 1), ENTRY)
    return Sorter(entries, spare, new_buckets(n_entries), new_buckets(n_entries))


@helper
def read_rows(
    cases: np.ndarray, sign: float, matrix: np.ndarray, batch: Batch, histogram: np.ndarray, lines: np.ndarray
) -> None:
    """Adds the cases to the histogram, or with a sign of -1 takes them out, and gathers the keys."""
    counted, firsts, keyed, keys = batch
    first, last = matrix.shape[1], 0
    for attributes in (counted, keyed):
        if len(attributes):
            first, last = min(first, int(attributes[0])), max(last, int(attributes[-1]))
    if first > last:
        return
    ahead, end = 4 + 256 // (last - first + 8), len(cases) - 1
    for index in range(0, len(cases), 2):  # Two cases at a time share the reading of the batch.
        for later in range(index + ahead, min(index + ahead + 2, len(cases))):
            coming = matrix[cases[np.uint64(later)].row]
            prefetch(coming, first)
            prefetch(coming, last)
            column = first + 16
            while column < last:
                prefetch(coming, column)
                column += 16
        other_index = min(index + 1, end)
        case, other = cases[np.uint64(index)], cases[np.uint64(other_index)]
        row, line, weight = matrix[case.row], histogram[lines[case.label] :], sign * case.weight
        other_row, other_line = matrix[other.row], histogram[lines[other.label] :]
        other_weight = sign * other.weight * (other_index - index)
        for position in range(len(counted)):
            attribute, start = counted[position], firsts[position]
            cell, other_cell = start + row[attribute], start + other_row[attribute]
            line[cell] += weight
            other_line[other_cell] += other_weight
        for position in range(len(keyed)):
            attribute, start = keyed[position], position * len(cases)
            keys[np.uint64(start + index)], keys[np.uint64(start + other_index)] = row[attribute], other_row[attribute]


@inlined
def list_histogram(cells: np.ndarray, n_codes: int, lines: np.ndarray, entries: np.ndarray) -> int:
    """Lists the entries of the attribute with which `cells` starts, and returns their number."""
    size = 0
    for code in range(n_codes):
        for label in range(len(lines)):
            entry, weight = entries[np.uint64(size)], cells[np.uint64(lines[label] + code)]
            entry.code, entry.label, entry.weight = code, label, weight
            size += int(weight > 0)
    return size


@inlined
def range_of(keys: np.ndarray, unknown: int) -> tuple[int, int]:
    """The lowest key, and the highest of a known value, or the lowest again if none is known."""
    lowest, highest = np.int32(unknown), np.int32(0)
    for position in range(len(keys)):
        key = np.int32(keys[position])
        lowest, highest = min(lowest, key), max(highest, np.int32(key & (np.int32(key - unknown) >> 31)))
    return int(lowest), int(max(lowest, highest))


@helper
def list_sorted(
    cases: np.ndarray, keys: np.ndarray, places: np.ndarray, sorter: Sorter, lowest: int, highest: int
) -> int:
    """Lists an entry for each case: into buckets by the leading bits of its key, and then each bucket sorted."""
    entries = sorter.entries[: len(cases)]
    shift = max(0, bit_length(highest - lowest) - digit_bits(len(cases)))
    last = ((highest - lowest) >> shift) + 1  # the bucket of unknown values

    ends = sorter.buckets[: last + 1]
    ends[:] = 0
    for key in keys:
        ends[np.uint64(last if key > highest else (key - lowest) >> shift)] += 1
    fullest = counts_to_starts(ends[:last])
    ends[last] = len(cases) - ends[last]
    for position in range(len(cases)):
        key, label, weight = keys[position], places[cases[position].label], cases[position].weight
        bucket = np.uint64(last if key > highest else (key - lowest) >> shift)
        place = ends[bucket]
        ends[bucket] = place + 1
        entries[place].code, entries[place].label, entries[place].weight = key, label, weight
        prefetch(entries, place + 8)
    if shift and fullest > FEW:
        start = 0
        for end in ends[:last]:
            if end - start > FEW:
                sort_by_digits(entries[start:end], sorter.spare, sorter.inner_buckets, lowest, shift)
            start = int(end)
    if shift:
        sort_by_insertion(entries[: ends[last - 1]])
    return len(entries)
