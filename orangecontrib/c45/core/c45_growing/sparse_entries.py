"""Lists a node's entries from a sparse table, in time that depends on the stored cells alone.

The node's cells are sorted once, by a key that orders the columns and, within each, the codes. What a column's zeros
weigh is then the node's weight less that of its stored cells.
"""

from typing import NamedTuple

import numpy as np

from ..binning.codes import Codes
from ..binning.sorting import bit_length, sort_by_digits
from ..cells import stored_in
from ..runtime.jit import ZERO, helper


class Stored(NamedTuple):
    entries: np.ndarray  # with keys for codes
    spare: np.ndarray
    buckets: np.ndarray
    n_cases: np.ndarray  # of each class, by its place


@helper
def sort_stored(
    cases: np.ndarray, codes: Codes, places: np.ndarray, stored: Stored, listed: np.ndarray, firsts: np.ndarray
) -> int:
    """Lists the columns in which any of the cases has a cell, with where their entries start, and counts them."""
    matrix, size = codes.matrix, 0
    stored.n_cases[:] = 0
    for case in cases:
        place, weight = places[case.label], case.weight
        stored.n_cases[place] += 1
        for at in stored_in(matrix, case.row):
            entry = stored.entries[np.uint64(size)]
            entry.code = codes.key_starts[matrix.columns[at]] + matrix.stored[at]
            entry.label, entry.weight = place, weight
            size += 1
    if size:
        sort_by_digits(stored.entries[:size], stored.spare, stored.buckets, ZERO, bit_length(len(codes.key_columns)))
    n_listed, last = 0, -1
    for position in range(size):
        column = int(codes.key_columns[stored.entries[position].code])
        firsts[np.uint64(n_listed)], listed[np.uint64(n_listed)] = position, column
        n_listed += int(column != last)
        last = column
    firsts[n_listed] = size
    return n_listed


@helper
def list_stored(
    own: np.ndarray,
    key_start: int,
    zero: int,
    n_cases: np.ndarray,
    present: np.ndarray,
    zeros: np.ndarray,
    entries: np.ndarray,
) -> int:
    """Lists a column's own entries with those of its zeros. `zeros` has two lines, to weigh and to count these in."""
    for label in range(len(present)):
        zeros[0, label], zeros[1, label] = present[label], n_cases[label]
    size, n_below = 0, 0
    for entry in own:
        zeros[0, entry.label] -= entry.weight
        zeros[1, entry.label] -= 1
        n_below += int(entry.code - key_start < zero)
    for position in range(len(own) + 1):
        if position == n_below:
            for label in range(len(present)):
                entries[size].code, entries[size].label, entries[size].weight = zero, label, zeros[0, label]
                size += int(zeros[1, label] > 0 and zeros[0, label] > 0)
        if position < len(own):
            entry, listed = own[position], entries[size]
            listed.code, listed.label, listed.weight = entry.code - key_start, entry.label, entry.weight
            size += 1
    return size
