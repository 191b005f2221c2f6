"""A matrix as the kernels read it. One type serves dense and sparse tables, so that nothing is compiled twice."""

from typing import Any, NamedTuple

import numpy as np

from .runtime.jit import helper, inlined
from .runtime.prefetch import prefetch

_AHEAD = 32


class Cells(NamedTuple):
    dense: np.ndarray  # [row, column]. It has no rows if the matrix is sparse.
    starts: np.ndarray  # of each row's stored cells, and where the last row's end. Empty if the matrix is dense.
    columns: np.ndarray  # of the stored cells, in order within each row
    stored: np.ndarray
    blanks: np.ndarray  # what each column holds where nothing is stored


@inlined
def is_sparse(cells: Cells) -> bool:
    return len(cells.starts) > 0


@inlined
def cell(cells: Cells, row: int, column: Any) -> Any:
    if not is_sparse(cells):
        return cells.dense[np.uint64(row), np.uint64(column)]
    first, size = cells.starts[row], cells.starts[row + 1] - cells.starts[row]
    while size > 1:
        half = size >> 1
        first += half * int(cells.columns[np.uint64(first + half)] <= column)
        size -= half
    return cells.stored[first] if size and cells.columns[first] == column else cells.blanks[column]


@inlined
def stored_in(cells: Cells, row: int) -> Any:
    """The positions of a sparse row's stored cells."""
    return range(np.uint64(cells.starts[row]), np.uint64(cells.starts[row + 1]))


@inlined
def prefetch_cell(cells: Cells, row: int, column: Any) -> None:
    if not is_sparse(cells):
        prefetch(cells.dense[np.uint64(row)], column)


@helper
def read_column(cells: Cells, column: int, cases: np.ndarray, found: np.ndarray) -> None:
    """The cases' cells. Reading in a loop of its own lets the processor fetch many rows at once."""
    if is_sparse(cells):
        for position in range(len(cases)):
            found[position] = cell(cells, cases[position].row, column)
        return
    line, n_early = cells.dense[:, np.uint64(column)], max(len(cases) - _AHEAD, 0)
    for position in range(n_early):
        prefetch(line, cases[position + _AHEAD].row)
        found[position] = line[cases[position].row]
    for position in range(np.uint64(n_early), np.uint64(len(cases))):
        found[position] = line[cases[position].row]
