"""Compiles a user's `estimate(counts, label)`, and explains it when that fails."""

import inspect
import math
import re
import threading
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from ..runtime.jit import is_enabled
from .closures import Closure

SIGNATURE = numba.float64(numba.float64[::1], numba.int64, numba.float64[::1])

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")

_compiled: dict[Any, tuple[bytes, Any]] = {}
_compiling = threading.Lock()


def compile_estimate(given: Any) -> Any:
    """The function in the form of the core's own estimates. It returns NaN where the function raises."""
    function = getattr(given, "py_func", given)
    if not inspect.isfunction(function):
        raise ValueError(f"pruning must be a plain function estimate(counts, label), not {given!r}.")
    try:
        inspect.signature(function).bind("counts", "label")
    except TypeError:
        raise ValueError(f"The function '{function.__name__}' must take two arguments: counts and label.") from None
    closure = Closure(function)
    with _compiling:
        if function not in _compiled or _compiled[function][0] != closure.digest:
            _compiled[function] = closure.digest, _compile(function, closure.helpers)
        return _compiled[function][1]


def _compile(function: Callable[..., Any], helpers: list[Any]) -> Any:
    compiled = numba.njit(boundscheck=True)(function)

    def guarded(counts: np.ndarray, label: int, parameters: np.ndarray) -> float:
        try:
            return float(compiled(counts, label))
        except Exception:
            return math.nan

    try:
        for helper in helpers:  # Each keeps the values that it read when it was last compiled.
            helper.recompile()
        return numba.cfunc(SIGNATURE)(guarded) if is_enabled() else guarded
    except Exception as error:  # Numba's failures share no base class.
        lines = [line.strip() for line in _TERMINAL_COLOUR.sub("", str(error)).splitlines()]
        reason = next((line for line in lines if line and not line.startswith("Failed in")), type(error).__name__)
        raise ValueError(
            f"Numba cannot compile the function '{function.__name__}'. It must return one number, and may use "
            f"arithmetic, loops, math and most of NumPy. Numba says: {reason}"
        ) from error


def explain_failure(given: Any, counts: np.ndarray, label: int) -> ValueError:
    """Runs the function as plain Python on the leaf at which it failed."""
    function = getattr(given, "py_func", given)
    try:
        with np.errstate(divide="raise", invalid="raise"):
            outcome = f"returned {function(counts.copy(), label)}"
    except Exception as error:
        outcome = f"raised {type(error).__name__} ({error})"
    outcome = outcome.replace("returned nan", "returned NaN")
    hint = "" if counts.any() else " A leaf that no case reaches has counts of zero."
    return ValueError(
        f"The function '{function.__name__}' {outcome} for counts={counts.tolist()} and label={label}. "
        f"It must return a finite number.{hint}"
    )
