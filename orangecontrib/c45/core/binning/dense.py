"""Ranks a dense table. A column of few distinct values is hashed, and only those are sorted."""

from typing import NamedTuple

import numpy as np

from ...common import limits
from ..cases import CONTINUOUS, Sample, category_of
from ..runtime.jit import tiered
from ..runtime.threads import Team
from ..sparse import cells_of
from .codes import Codes, refuse_infinity
from .keys import Columns, rank_columns

#: This length, like the odd ones below, keeps the columns' tables from competing for the same lines of the cache.
_MOST_HASHED = 16_016
_CELLS_PER_JOB = 2**16
#: Adding this rounds a number, and leaves it in the last bits.
_WHOLE = 1.5 * 2**52


class _Distinct(NamedTuple):
    """For each column, the values that one part of the rows holds, numbered as they come."""

    found: np.ndarray
    slots: np.ndarray  # the numbers, from 1: a hash table, and then a slot for each small whole value
    bits: np.ndarray
    first_rows: np.ndarray


def rank_dense(sample: Sample, team: Team) -> Codes:
    values, rows, n_values = np.asarray(sample.values), sample.rows, sample.n_values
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

    def rank(columns: np.ndarray, chosen_rows: np.ndarray, bounds: np.ndarray, keys: np.ndarray) -> None:
        infinite = rank_columns(Columns(values, columns, chosen_rows, bounds), keys[: len(columns)], codes)
        if infinite >= 0:
            refuse_infinity(sample.names[infinite])

    if len(hashed):
        # Ranking a value's first row leaves the rank in the matrix, from where it is handed to the other rows.
        longest = int(most_found[hashed].max())
        listed = np.arange(longest) < found.T[hashed, :, None]
        firsts = first_rows.transpose(1, 0, 2)[hashed, :, :longest][listed]
        ends = np.cumsum(lengths[hashed])
        bounds = np.column_stack([ends - lengths[hashed], ends])
        n_jobs = min(team.size, len(hashed), 1 + 4 * len(firsts) // _CELLS_PER_JOB)
        shares = [(hashed[own], firsts, bounds[own]) for own in np.array_split(np.arange(len(hashed)), n_jobs)]
        team.run(lambda share, _: rank(*share, np.empty((len(share[0]), lengths[hashed].max()), np.int64)), shares)
        team.run(lambda part, _: _renumber(parts[part], hashed, found[part], first_rows[part], matrix), range(n_parts))

    step = max(1, _CELLS_PER_JOB // len(rows))
    jobs = [unhashed[start : start + step] for start in range(0, len(unhashed), step)]
    # Each thread keeps its buffers, because touching fresh memory can cost as much as sorting in it.
    buffers = [np.empty((step, len(rows)), np.int64) for _ in range(min(team.size, lean_team(width), len(jobs)))]
    team.run(lambda job, own: rank(job, rows, np.full((len(job), 2), (0, len(rows))), buffers[own]), jobs, len(buffers))
    return codes


def lean_team(n_attributes: int) -> int:
    """How many threads may each hold buffers for all the rows, and still take less memory than the table."""
    return max(2, n_attributes // 4)


@tiered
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


@tiered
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
