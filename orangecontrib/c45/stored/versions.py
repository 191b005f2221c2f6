"""The version that every stored model carries, and the checks of what it holds."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

#: The latest, of pickles and JSON files alike. Version 2 added `class_weight`, `smoothing` and `scoring`, and the kinds
#: of model besides C4.5's tree. Version 3 added the `profile`, and holds no rows and no untested column's categories.
VERSION = 3


class UnreadableModel(ValueError, pickle.UnpicklingError):
    """Orange's Load Model shows a message for the second kind only."""


def check_version(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise UnreadableModel(f"The stored model is damaged: its format version is {version!r}.")
    if version > VERSION:
        raise UnreadableModel(f"The model has format version {version}, from a later Orange3-C45. Update the add-on.")


@contextmanager
def reading_stored() -> Iterator[None]:
    """Turns whatever goes wrong with a stored state into one error that says so."""
    try:
        with np.errstate(invalid="raise"):  # as when NaN stands for a whole number
            yield
    except ValueError as error:
        raise UnreadableModel(f"The stored model is damaged: {error}") from error
    except (KeyError, TypeError, AttributeError, IndexError, ArithmeticError) as error:
        raise UnreadableModel(f"The stored model is damaged: a part is missing or malformed ({error}).") from error


def stored_smoothing(options: Any, strength: Any) -> float | None:
    """The strength in force, checked as the option is."""
    return None if options.smoothing is None else options.changed(smoothing=float(strength)).smoothing


def positions(stored: Any, size: int, fault: str) -> np.ndarray:
    """Whole numbers from 0 to below the size. The kernels that read them check no bounds."""
    numbers = np.array(stored, np.float64)
    if not ((numbers >= 0) & (numbers < size) & (numbers % 1 == 0)).all():
        raise ValueError(f"{fault}.")
    return numbers.astype(np.int64)
