"""Ranks a column's values by NumPy's sort of plain integers, which is several times as fast as sorting pairs.

A key holds the leading bits of a value, and then its row. Only rows that tie in those bits need their values again.
"""

from typing import NamedTuple

import numpy as np

from ..runtime.jit import helper, inlined, tiered, wide
from ..runtime.prefetch import prefetch
from .codes import Codes
from .sorting import bit_length

_AHEAD = 32


class Columns(NamedTuple):
    """Some columns of a dense matrix, each with the rows to rank."""

    values: np.ndarray
    columns: np.ndarray
    rows: np.ndarray
    bounds: np.ndarray  # [column]: where its rows start and stop in `rows`


def rank_columns(chosen: Columns, keys: np.ndarray, codes: Codes) -> int:
    """`keys` has a line for each column, with room for its rows. Returns a column that holds infinity, or -1."""
    infinite = _make_keys(chosen, keys)
    if infinite < 0:
        keys.sort()
        _hand_out(chosen, keys, codes)
    return infinite


@tiered
def _make_keys(chosen: Columns, keys: np.ndarray) -> int:
    values, columns, rows, bounds = chosen
    row_bits = bit_length(len(values))
    for line in range(len(columns)):
        cells, own, own_rows = values[:, columns[line]], keys[line], rows[bounds[line, 0] : bounds[line, 1]]
        for position in range(len(own_rows)):
            value = cells[own_rows[position]]
            if abs(value) == np.inf:
                return columns[line]
            own[position] = _ordinal(value) >> row_bits << row_bits | wide(own_rows[position])
        own[len(own_rows) :] = 2**63 - 1
    return -1


@tiered
def _hand_out(chosen: Columns, keys: np.ndarray, codes: Codes) -> None:
    values, columns, _, bounds = chosen
    row_bits = bit_length(len(values))
    row_mask, unknown = (1 << row_bits) - 1, _ordinal(np.nan) >> row_bits
    for line in range(len(columns)):
        column, own = columns[line], keys[line, : bounds[line, 1] - bounds[line, 0]]
        cells, ranks = values[:, column], codes.matrix.dense[:, column]
        examples = codes.examples[codes.example_starts[column] :]
        rank, n_known, run_stop, head, tail = -1, len(own), 0, unknown, 0
        for position in range(len(own)):
            coming = np.uint64(min(position + _AHEAD, len(own) - 1))
            prefetch(ranks, own[coming] & row_mask)
            if position >= run_stop:
                head, run_stop, rank = own[position] >> row_bits, position + 1, rank + 1
                while run_stop < len(own) and own[np.uint64(run_stop)] >> row_bits == head:
                    run_stop += 1
                if head == unknown:
                    n_known = position
                elif run_stop > position + 1:
                    _sort_by_last_bits(own[position:], run_stop - position, cells, row_bits)
            else:
                rank += int(own[position] >> row_bits != tail)
            tail, row = own[position] >> row_bits, np.uint64(own[position] & row_mask)
            ranks[row], examples[np.uint64(rank)] = rank, row
        codes.sizes[column] = rank + int(head != unknown)
        codes.has_repeats[column] |= codes.sizes[column] < n_known


@helper
def _sort_by_last_bits(keys: np.ndarray, size: int, cells: np.ndarray, row_bits: int) -> None:
    """Puts the bits that the first keys lack in place of those that they share, and sorts them by Shell's method."""
    row_mask, is_sorted = (1 << row_bits) - 1, True
    for position in range(size):
        prefetch(cells, keys[min(position + _AHEAD // 2, len(keys) - 1)] & row_mask)
        row = keys[position] & row_mask
        keys[position] = (_ordinal(cells[np.uint64(row)]) & row_mask) << row_bits | row
        is_sorted &= keys[max(position - 1, 0)] <= keys[position]
    gap = 1 if is_sorted else size
    while gap > 1:
        gap = max(gap * 5 // 11, 1)
        for end in range(gap, size):
            key, at = keys[end], end
            while at >= gap and keys[at - gap] > key:
                keys[at] = keys[at - gap]
                at -= gap
            keys[at] = key


@inlined
def _ordinal(value: float) -> int:
    """An integer that is ordered as the floats are, with -0 as 0 and unknown last."""
    bits = int(np.float64(value + 0.0 if value == value else np.inf).view(np.int64))
    return bits ^ (bits >> 63) & (2**63 - 1)
