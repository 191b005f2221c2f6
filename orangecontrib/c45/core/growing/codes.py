"""Replaces each value by its rank in its column, once, so that growing counts and sorts small integers.

A column of few distinct values is hashed, and only those are sorted. Any other column is sorted whole.
"""

from typing import NamedTuple

import numpy as np

from ...common import limits
from ..cases import CONTINUOUS, Sample, category_of
from ..cells import Cells
from ..runtime.jit import ZERO, inlined, kernel
from ..runtime.prefetch import prefetch
from ..runtime.threads import Team
from ..sparse import Sparse, cells_of
from .sorting import ENTRY, FEW, bit_length, new_buckets, sort_by_digits, sort_by_insertion

#: This length, like the odd ones below, keeps the columns' tables from competing for the same lines of the cache.
_MOST_HASHED = 16_016
_CELLS_PER_JOB = 2**16
#: Adding this rounds a number, and leaves it in the last bits.
_WHOLE = 1.5 * 2**52


class Codes(NamedTuple):
    matrix: Cells
    sizes: np.ndarray  # of each attribute: how many codes are known values. The next code means unknown.
    examples: np.ndarray  # a row that holds each continuous value, at example_starts[attribute] + code
    example_starts: np.ndarray
    has_repeats: np.ndarray  # whether two rows may share a known value of the attribute
    #: Only for a sparse table: a cell's key is key_starts[attribute] + code, and each key has its attribute.
    key_starts: np.ndarray
    key_columns: np.ndarray


class _Distinct(NamedTuple):
    """For each column, the values that one part of the rows holds, numbered as they come."""

    found: np.ndarray
    slots: np.ndarray  # the numbers, from 1: a hash table, and then a slot for each small whole value
    bits: np.ndarray
    first_rows: np.ndarray


def rank_code(sample: Sample, team: Team) -> Codes:
    values, rows, n_values = sample.values, sample.rows, sample.n_values
    if isinstance(values, Sparse):
        return _rank_stored(sample, values)
    width, matrix = len(n_values), np.empty(values.shape, np.uint32)
    n_parts = min(team.size, 1 + len(rows) * width // (4 * _CELLS_PER_JOB), len(rows))
    parts = [rows[len(rows) * part // n_parts : len(rows) * (part + 1) // n_parts] for part in range(n_parts)]
    room = min(max(len(rows) // 8, 16), _MOST_HASHED)
    found, first_rows = np.zeros((n_parts, width), np.int64), np.empty((n_parts, width, room), np.uint32)
    discrete, continuous = np.flatnonzero(n_values != CONTINUOUS), np.flatnonzero(n_values == CONTINUOUS)

    def number_values(part: int, _: int) -> None:
        slots = np.zeros((width, (4 << room.bit_length()) + 32), np.uint16)
        distinct = _Distinct(found[part], slots, np.empty((width, room + 9), np.uint64), first_rows[part])
        with np.errstate(over="ignore"):
            _number_values(values, parts[part], n_values, discrete, continuous.copy(), distinct, matrix)

    team.run(number_values, range(n_parts))
    most_found = found.max(axis=0)
    hashed, unhashed = continuous[most_found[continuous] <= room], np.flatnonzero(most_found > room)
    lengths = np.where(most_found > room, len(rows), found.sum(axis=0))
    what = "Too many cells (rows × columns), counting 4/3 in columns of many distinct numbers"
    size = values.size + len(unhashed) * len(rows) // 3
    limits.refuse_past(limits.MAX_RANKED_CELLS, size, what, "Round the numbers, or use fewer rows.")
    starts = np.cumsum(lengths) - lengths
    sizes, examples, no_keys = n_values.astype(np.int64), np.empty(lengths.sum(), np.uint32), np.empty(0, np.uint32)
    codes = Codes(cells_of(matrix), sizes, examples, starts, most_found <= room, no_keys, no_keys)

    def rank(columns: np.ndarray, chosen_rows: np.ndarray, bounds: np.ndarray, buffers: np.ndarray) -> None:
        entries, spare = buffers
        infinite = _rank(values, columns, chosen_rows, bounds, entries, spare, new_buckets(len(entries)), codes)
        if infinite >= 0:
            _refuse_infinity(sample.names[infinite])

    if len(hashed):
        # Ranking a value's first row leaves the rank in the matrix, from where it is handed to the other rows.
        longest = int(most_found[hashed].max())
        listed = np.arange(longest) < found.T[hashed, :, None]
        firsts = first_rows.transpose(1, 0, 2)[hashed, :, :longest][listed]
        ends = np.cumsum(lengths[hashed])
        bounds, n_jobs = np.column_stack([ends - lengths[hashed], ends]), min(team.size, 1 + len(firsts) // 2**13)
        shares = [(hashed[own], firsts, bounds[own]) for own in np.array_split(np.arange(len(hashed)), n_jobs)]
        team.run(lambda share, _: rank(*share, np.empty((2, n_parts * longest), ENTRY)), shares)
        team.run(lambda part, _: _renumber(parts[part], hashed, found[part], first_rows[part], matrix), range(n_parts))

    step = max(1, _CELLS_PER_JOB // len(rows))
    jobs = [unhashed[start : start + step] for start in range(0, len(unhashed), step)]
    # Each thread keeps its buffers, because touching fresh memory can cost as much as sorting in it.
    buffers = [np.empty((2, len(rows)), ENTRY) for _ in range(min(team.size, lean_team(width), len(jobs)))]
    team.run(lambda job, own: rank(job, rows, np.full((len(job), 2), (0, len(rows))), buffers[own]), jobs, len(buffers))
    return codes


def _rank_stored(sample: Sample, values: Sparse) -> Codes:
    """Ranks all the columns in one sort. A column's blank counts as a value only if one of the rows has it."""
    cells, width, is_discrete = values.cells, values.shape[1], sample.n_values != CONTINUOUS
    at = values.positions(sample.rows)
    blank = np.flatnonzero(np.bincount(cells.columns[at], minlength=width) < len(sample))
    columns, found = np.append(cells.columns[at], blank), np.append(cells.stored[at], cells.blanks[blank])
    if len(infinite := columns[np.isinf(found) & ~is_discrete[columns]]):
        _refuse_infinity(sample.names[infinite.min()])
    order = np.lexsort((found, columns))
    columns, found = columns[order], found[order]
    is_known, is_new = ~np.isnan(found), np.ones(len(found), bool)
    is_new[1:] = (columns[1:] != columns[:-1]) | (found[1:] != found[:-1])
    is_new &= is_known
    sizes = np.bincount(columns[is_new], minlength=width)
    starts = np.cumsum(sizes) - sizes
    examples = np.append(values.owners[at], np.full(len(blank), len(values), np.uint32))[order[is_new]]

    ranks, n_values = np.empty(len(found), np.uint32), sample.n_values[columns]
    categories = np.where((found >= 0) & (found < n_values), found, n_values)
    ranks[order] = np.where(n_values == CONTINUOUS, np.cumsum(is_new) - is_known - starts[columns], categories)
    stored, blanks = np.zeros(len(cells.stored), np.uint32), np.zeros(width, np.uint32)
    stored[at], blanks[blank] = ranks[: len(at)], ranks[len(at) :]
    sizes = np.where(is_discrete, sample.n_values, sizes).astype(np.int64)
    limits.refuse_past(limits.MAX_COUNTS, sizes.sum(), "Too many categories and distinct numbers in all the columns")
    key_starts = (np.cumsum(sizes + 1) - sizes - 1).astype(np.uint32)
    keys = key_starts, np.repeat(np.arange(width, dtype=np.uint32), sizes + 1)
    return Codes(values.holding(stored, blanks).cells, sizes, examples, starts, np.ones(width, bool), *keys)


def _refuse_infinity(name: str) -> None:
    raise ValueError(f"The column '{name}' holds an infinite value. Replace or remove it.")


def lean_team(n_attributes: int) -> int:
    """How many threads may each hold buffers for all the rows, and still take less memory than the table."""
    return max(2, n_attributes // 4)


@kernel
def _number_values(
    values: np.ndarray,
    rows: np.ndarray,
    n_values: np.ndarray,
    discrete: np.ndarray,
    continuous: np.ndarray,
    distinct: _Distinct,
    matrix: np.ndarray,
) -> None:
    """Codes the categories, and numbers each continuous column's values until it runs out of room."""
    found, slots, bits, first_rows = distinct
    size = (slots.shape[1] - 32) // 2
    mask, one, small = np.uint64(size - 1), np.uint64(1), size / 2
    for row in rows:
        for column in discrete:
            matrix[row, np.uint64(column)] = category_of(values[row, np.uint64(column)], n_values[np.uint64(column)])
        position = len(continuous)
        while position:
            position -= 1
            column = np.uint64(continuous[np.uint64(position)])
            value = values[row, column]
            key, shifted = np.float64(value).view(np.uint64), np.float64(value + _WHOLE)
            if (shifted - _WHOLE == value) & (abs(value) < small):
                slot = (shifted.view(np.uint64) & mask) + mask + one
                number = slots[column, slot]
            else:
                slot = ((key ^ (key >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(44)) & mask
                number = slots[column, slot]
                while number and bits[column, number] != key:
                    slot = (slot + one) & mask
                    number = slots[column, slot]
            if not number:
                found[column] += 1
                if found[column] > first_rows.shape[1]:
                    continuous[position] = continuous[-1]
                    continuous = continuous[:-1]
                    continue
                number = np.uint16(found[column])
                slots[column, slot], bits[column, number], first_rows[column, number - 1] = number, key, row
            matrix[row, column] = number - 1


@kernel
def _rank(
    values: np.ndarray,
    columns: np.ndarray,
    rows: np.ndarray,
    bounds: np.ndarray,
    entries: np.ndarray,
    spare: np.ndarray,
    buckets: np.ndarray,
    codes: Codes,
) -> int:
    """Ranks each column's values in the rows within its bounds. Returns a column that holds infinity, or -1."""
    for line in range(len(columns)):
        column, chosen, size, n_known = columns[line], rows[bounds[line, 0] : bounds[line, 1]], 0, 0
        for row in chosen:
            value = values[row, column]
            if abs(value) == np.inf:
                return column
            # Unknown sorts last, and adding 0 turns -0 into 0.
            entries[size].label, entries[size].weight = row, value + 0.0 if value == value else np.inf
            size += 1
            n_known += int(value == value)
        _sort_by_value(entries[:size], spare, buckets)
        examples, rank, last = codes.examples[codes.example_starts[column] :], -1, -np.inf
        ranks = codes.matrix.dense[:, column]
        for position in range(size):
            prefetch(ranks, entries[min(position + 32, size - 1)].label)
            entry = entries[position]
            rank += int(entry.weight != last)
            ranks[entry.label], examples[np.uint64(rank)], last = rank, entry.label, entry.weight
        codes.sizes[column] = rank + int(last < np.inf)
        codes.has_repeats[column] |= codes.sizes[column] < n_known
    return -1


@inlined
def _sort_by_value(entries: np.ndarray, spare: np.ndarray, buckets: np.ndarray) -> None:
    """Sorts by the leading 32 bits in which the values differ, and then each run that ties in those by the rest."""
    start, stop, coarse = 0, len(entries), True
    while start < len(entries):
        run = entries[start:stop]
        lowest, highest = 2**63 - 1, -(2**63)
        for entry in run:
            lowest, highest = min(lowest, _ordinal(entry.weight)), max(highest, _ordinal(entry.weight))
        shift = 0 if not coarse else bit_length((highest >> 32) - (lowest >> 32))
        if highest > lowest:
            for entry in run:
                entry.code = (_ordinal(entry.weight) >> shift) - (lowest >> shift)
            if len(run) > FEW:
                sort_by_digits(run, spare, buckets, ZERO, bit_length((highest >> shift) - (lowest >> shift)))
            else:
                sort_by_insertion(run)
        if coarse and not shift:
            return
        start, coarse = 0 if coarse else stop, False
        while start + 1 < len(entries) and entries[start].code != entries[start + 1].code:
            start += 1
        stop = start + 1
        while stop < len(entries) and entries[stop].code == entries[start].code:
            stop += 1


@inlined
def _ordinal(value: float) -> int:
    """An integer that is ordered as the floats are."""
    bits = int(np.float64(value).view(np.int64))
    return bits ^ (bits >> 63) & (2**63 - 1)


@kernel
def _renumber(
    rows: np.ndarray, columns: np.ndarray, found: np.ndarray, first_rows: np.ndarray, matrix: np.ndarray
) -> None:
    ranks = first_rows
    for column in columns:
        for number in range(found[column]):
            row = first_rows[column, number]
            ranks[column, number], matrix[row, column] = matrix[row, column], number
    for row in rows:
        for column in columns:
            matrix[row, np.uint64(column)] = ranks[np.uint64(column), matrix[row, np.uint64(column)]]
