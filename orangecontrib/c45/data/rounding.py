"""Values that have been through single precision, where 5.3 becomes 5.3000002 and so passes a threshold of 5.3."""

from typing import NamedTuple

import numpy as np

from ..core.cases import as_values
from ..core.sparse import Matrix

#: A column counts as rounded if single precision holds the values in so many rows, spread over the table.
_ROWS_PROBED = 64
#: A column of mostly whole numbers passes that. So many more rows are tried before all of it is read.
_ROWS_PROBED_AGAIN = 4096
#: From here on single precision no longer holds every whole number.
_LARGEST_WHOLE = 2.0**24
_MANY_LARGE = 32


class _Doubtful(NamedTuple):
    """A column's thresholds that rounding can put a value on the wrong side of."""

    thresholds: np.ndarray  # in order
    rounded: np.ndarray
    is_plain: np.ndarray


def in_single(values: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def are_plain(thresholds: np.ndarray) -> np.ndarray:
    """Whether each has few enough digits to be the only likely value behind its rounded form."""
    rounded = in_single(thresholds)
    is_short = (rounded.astype(str).astype(float) == thresholds) | (rounded == thresholds)
    return is_short & (np.abs(thresholds) < _LARGEST_WHOLE)


def _are_rounded(values: np.ndarray) -> np.ndarray:
    """For each column, whether single precision holds all its values."""
    return ((values == in_single(values)) | np.isnan(values)).all(axis=0)


def _shows_rounding(cells: np.ndarray) -> bool:
    """Whether a column that single precision holds has too many large values for that to be chance."""
    return len(np.unique(cells[np.abs(cells) >= _LARGEST_WHOLE])) >= _MANY_LARGE


class Rounding:
    """Takes a value for a threshold where the two differ only because one of them was rounded."""

    def __init__(self, columns: np.ndarray, thresholds: np.ndarray) -> None:
        fractional = thresholds != np.rint(thresholds)
        # Short binary fractions such as 0.25, and small whole numbers, are the same in any precision.
        doubtful = (thresholds != in_single(thresholds)) | (fractional & (thresholds % 2**-10 != 0))
        self._columns, self._thresholds = columns[doubtful], thresholds[doubtful]
        self._probed = np.unique(self._columns)
        exact = thresholds == in_single(thresholds)
        self._was_trained_rounded = ~np.isin(self._probed, columns[~exact])

    def undo(self, values: Matrix, is_single: bool) -> tuple[Matrix, list[int]]:
        """The values, copied if any changes, and the columns in which a value's side stays uncertain.

        `is_single` says that they came as an array of single precision.
        """
        if not len(self._probed) or not len(values):
            return values, []
        probe = values[:: 1 + len(values) // _ROWS_PROBED, self._probed]
        is_rounded = _are_rounded(probe)
        differs, given, uncertain = is_rounded != self._was_trained_rounded, values, []
        for column, is_now_rounded in zip(self._probed[differs], is_rounded[differs], strict=True):
            cells = values[:, column]
            if is_now_rounded and not (
                _are_rounded(cells[:: 1 + len(cells) // _ROWS_PROBED_AGAIN]) and _are_rounded(cells)
            ):
                continue
            single, near = in_single(cells), self._doubtful(column)
            places = np.searchsorted(near.rounded, single).clip(max=len(near.rounded) - 1)
            rows = np.flatnonzero((near.rounded[places] == single) & (cells != near.thresholds[places]))
            # A whole number or a short binary fraction is more likely itself than a rounded threshold.
            is_plain, is_itself = near.is_plain[places[rows]], cells[rows] % 2**-10 == 0
            if (~is_plain & ~is_itself).any() or (not is_plain.all() and (is_single or _shows_rounding(cells))):
                uncertain.append(int(column))
            rows = rows[is_plain | ~is_itself]
            if len(rows):
                values = values.copy() if values is given else values
                values[rows, column] = near.thresholds[places[rows]]
        return as_values(values), uncertain

    def _doubtful(self, column: int) -> _Doubtful:
        thresholds = np.unique(self._thresholds[self._columns == column])
        return _Doubtful(thresholds, in_single(thresholds), are_plain(thresholds))
