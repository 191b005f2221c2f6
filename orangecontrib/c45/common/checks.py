"""Checks of single arguments. Each returns the value in its plain form, or says what is allowed."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from numbers import Real
from typing import Any

import joblib
import numpy as np

_count_cores = cache(joblib.cpu_count)


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and abs(value) < 1e300  # type: ignore[operator]


def choice(name: str, value: Any, allowed: Iterable[str], otherwise: str = "") -> str:
    """One of the allowed names. Letter case and outer spaces are forgiven."""
    if isinstance(value, str) and value.strip().lower() in allowed:
        return value.strip().lower()
    raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}{otherwise}, not {value!r}.")


def whole_number(name: str, value: Any, least: int, most: float = math.inf, otherwise: str = "") -> int:
    if is_number(value) and value == int(value) and least <= value <= most:
        return int(value)
    allowed = f"of {least} or more" if most == math.inf else f"from {least} to {most:,}"
    raise ValueError(f"{name} must be a whole number {allowed}{otherwise}, not {value!r}.")


def seed(value: Any, most: int = 2**32 - 1) -> int | None:
    return None if value is None else whole_number("random_state", value, 0, most, ", or None")


def number(name: str, value: Any, holds: Callable[[float], bool], allowed: str, share: bool = False) -> float:
    """A number for which `holds` is true. A share that looks like a percentage gets a hint."""
    if is_number(value) and holds(value):
        return float(value)
    in_percent = share and is_number(value) and value > 1 and holds(value / 100)
    hint = f" For {value:g}%, write {value / 100:g}." if in_percent else ""
    raise ValueError(f"{name} must be {allowed}, not {value!r}.{hint}")


def class_name(name: str, value: Any) -> str | None:
    if isinstance(value, str | int | float | np.generic) or value is None:
        return None if value is None else str(value)
    raise ValueError(f"{name} must be the name of a class, or None, not {value!r}.")


def column_name(name: str, value: Any) -> str | None:
    """A column may also be given as its variable."""
    text = value.name if type(value).__module__.startswith("Orange.") and hasattr(value, "name") else value
    if text is not None and not (isinstance(text, str) and text):
        raise ValueError(f"{name} must be the name of a column, or None, not {value!r:.60}.")
    return text


def flag(name: str, value: Any) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise ValueError(f"{name} must be True or False, not {value!r}.")


def thread_count(n_jobs: Any) -> int:
    """None and -1 mean all cores, and -2 all but one, as in joblib."""
    if n_jobs is None:
        return _count_cores()
    if not is_number(n_jobs) or n_jobs != int(n_jobs) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a whole number other than 0, or None for all cores, not {n_jobs!r}.")
    return int(n_jobs) if n_jobs > 0 else max(1, _count_cores() + 1 + int(n_jobs))
