"""A sparse matrix for the code around the kernels. It answers the few forms of indexing that a dense one is asked."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .cells import Cells


class ByColumn(NamedTuple):
    """The stored cells, column after column."""

    starts: np.ndarray
    rows: np.ndarray
    positions: np.ndarray  # among the stored cells


@dataclass(frozen=True, eq=False)
class Sparse:
    """One more row follows the last. It stores nothing, and so is an example of every column's blank."""

    cells: Cells

    @classmethod
    def of(cls, lengths: np.ndarray, columns: np.ndarray, stored: np.ndarray, blanks: np.ndarray) -> "Sparse":
        """From the number of cells that each row stores, and those cells in order."""
        starts = np.zeros(len(lengths) + 2, np.int64)
        np.cumsum(np.append(lengths, 0), out=starts[1:])
        # Values are read-only and codes are not, as in a dense matrix, so that the kernels meet no third type.
        stored.flags.writeable = blanks.flags.writeable = stored.dtype.kind != "f"
        columns = np.require(columns, np.uint32, "W")
        return cls(Cells(stored[:0].reshape(0, len(blanks)), starts, columns, stored, blanks))

    def __len__(self) -> int:
        return len(self.cells.starts) - 2

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.cells.blanks)

    @property
    def size(self) -> int:
        return len(self) * len(self.cells.blanks)

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.cells.starts[:-1])

    @property
    def owners(self) -> np.ndarray:
        """The row of each stored cell."""
        return np.repeat(np.arange(len(self), dtype=np.uint32), self.lengths)

    @cached_property
    def by_column(self) -> ByColumn:
        positions, counts = (
            np.argsort(self.cells.columns, kind="stable"),
            np.bincount(self.cells.columns, minlength=self.shape[1]),
        )
        return ByColumn(np.append(0, np.cumsum(counts)), self.owners[positions], positions)

    def positions(self, rows: np.ndarray) -> np.ndarray:
        """Of those rows' stored cells."""
        firsts = self.cells.starts[rows]
        lengths = self.cells.starts[rows + 1] - firsts
        return np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())

    def holding(self, stored: np.ndarray, blanks: np.ndarray) -> "Sparse":
        """Other contents in the same cells."""
        return Sparse.of(self.lengths, self.cells.columns, stored, blanks)

    def narrowed(self, columns: np.ndarray) -> "Sparse":
        """Those columns alone, which must be in order."""
        places = np.full(self.shape[1], -1)
        places[columns] = np.arange(len(columns))
        found = places[self.cells.columns]
        kept = found >= 0
        lengths = np.bincount(self.owners[kept], minlength=len(self))
        return Sparse.of(lengths, found[kept], self.cells.stored[kept], self.cells.blanks[columns])

    def copy(self) -> "Sparse":
        """Its stored cells can be set."""
        return Sparse(self.cells._replace(stored=self.cells.stored.copy()))

    def __getitem__(self, key: Any) -> Any:
        """Several whole rows stay sparse. One row, a part of a column, and chosen cells come as an array."""
        rows, columns = key if isinstance(key, tuple) else (key, None)
        if isinstance(rows, int | np.integer) and columns is None:
            return dense(self[[rows]])[0]
        is_slice, cells = isinstance(rows, slice), self.cells
        rows = np.arange(*rows.indices(len(self))) if is_slice else np.asarray(rows, np.int64)
        if columns is None:
            at = self.positions(rows)
            return Sparse.of(
                cells.starts[rows + 1] - cells.starts[rows], cells.columns[at], cells.stored[at], cells.blanks
            )
        if isinstance(columns, int | np.integer):
            return self._column(int(columns))[0][rows]
        return self._cells_at(rows[:, None] if is_slice else rows, columns)

    def __setitem__(self, key: tuple[np.ndarray, int], contents: np.ndarray) -> None:
        """Sets a part of a column, as far as it is stored."""
        line, rows, positions = self._column(key[1])
        line[key[0]] = contents
        self.cells.stored[positions] = line[rows]

    def _column(self, column: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        starts, rows, positions = self.by_column
        own, line = slice(starts[column], starts[column + 1]), np.full(len(self) + 1, self.cells.blanks[column])
        line[rows[own]] = self.cells.stored[positions[own]]
        return line, rows[own], positions[own]

    def _cells_at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """By bisection in all the rows at once."""
        (rows, columns), cells = np.broadcast_arrays(rows, columns), self.cells
        low, high, found = cells.starts[rows], cells.starts[rows + 1], cells.blanks[columns]
        while (is_open := low < high).any():
            middle = (low + high) // 2 * is_open
            is_found = is_open & (cells.columns[middle] == columns)
            found[is_found] = cells.stored[middle[is_found]]
            is_before = is_open & (cells.columns[middle] < columns)
            low, high = np.where(is_before, middle + 1, low), np.where(is_before, high, middle)
        return found


Matrix = np.ndarray | Sparse


def cells_of(matrix: Matrix) -> Cells:
    if isinstance(matrix, Sparse):
        return matrix.cells
    nothing = matrix.reshape(-1)[:0]
    return Cells(matrix, np.empty(0, np.int64), np.empty(0, np.uint32), nothing, nothing)


def matrix_of(cells: Cells) -> Matrix:
    return Sparse(cells) if len(cells.starts) else cells.dense


def dense(matrix: Matrix) -> np.ndarray:
    if not isinstance(matrix, Sparse):
        return matrix
    filled = np.tile(matrix.cells.blanks, (len(matrix), 1))
    filled[matrix.owners, matrix.cells.columns] = matrix.cells.stored
    return filled


def cells_per_row(matrix: Matrix) -> int:
    """On average, of those that take memory."""
    return len(matrix.cells.stored) // max(len(matrix), 1) if isinstance(matrix, Sparse) else matrix.shape[1]


def stacked(upper: Matrix, lower: Matrix) -> Matrix:
    """Two matrices of values as one, which is sparse if either is."""
    if isinstance(upper, np.ndarray) and isinstance(lower, np.ndarray):
        return np.concatenate([upper, lower])
    parts = [each if isinstance(each, Sparse) else _without_zeros(each) for each in (upper, lower)]
    arrays = zip(*((each.lengths, each.cells.columns, each.cells.stored) for each in parts), strict=True)
    lengths, columns, stored = map(np.concatenate, arrays)
    return Sparse.of(lengths, columns, stored, parts[0].cells.blanks)


def _without_zeros(values: np.ndarray) -> Sparse:
    rows, columns = np.nonzero(values)
    return Sparse.of(
        np.bincount(rows, minlength=len(values)), columns, values[rows, columns], np.zeros(values.shape[1])
    )
