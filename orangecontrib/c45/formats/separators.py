"""Settling what separates the values of a file: the first separator with which all of its rows can be read."""

from collections.abc import Callable, Iterable
from itertools import islice

from Orange.data import Table

from .source import FileError, Line

SEPARATORS = (";", ",", "\t")
_TOP_LINES = 20


class WrongSeparator(Exception):
    """A row is not at fault, but suggests that the file has another separator."""


def separator_counts(lines: Iterable[Line]) -> dict[str, float]:
    """How often each separator stands between two values in the first lines."""
    top = [text.strip(",; \t") for _, text in islice(lines, _TOP_LINES)]
    return {separator: sum(text.count(separator) for text in top) for separator in SEPARATORS}


def read_with_one_separator(read: Callable[[str], Table], likelihoods: dict[str, float]) -> Table:
    """Try the separators in order. If all fail, the error is of the one that got furthest, and then the likeliest."""
    failures: list[tuple[int, float, FileError]] = []
    for separator, likelihood in likelihoods.items():
        try:
            return read(separator)
        except WrongSeparator:
            continue
        except FileError as error:
            if error.line is None:
                raise
            error.__context__ = None  # tracebacks would keep the abandoned table in memory
            failures.append((error.line, likelihood, error.with_traceback(None)))
    raise max(failures, key=lambda failure: failure[:2])[2]


def without_padding(cells: list[str], count: int, empty: tuple[str, ...] = ("",)) -> list[str]:
    """A row without the empty cells that a spreadsheet saves after the last column."""
    return cells[:count] if all(cell in empty for cell in cells[count:]) else cells
