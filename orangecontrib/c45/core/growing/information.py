"""Information is kept in bits × weight. A group with class weights n_i, N in all, holds N log N - Σ n_i log n_i."""

import math
from functools import cache

import numpy as np

from ..runtime.jit import fused, inlined

_ROOT_OF_HALF, _TWO_TO_52 = (np.float64(number).view(np.int64) for number in (0.5**0.5, 2.0**52))
#: The series of log2((1 + s) / (1 - s)) / s in s², from its last term. For |s| < 0.172 it errs by less than 1e-15.
_SERIES = tuple(2 / math.log(2) / power for power in range(17, 0, -2))


@cache
def log_table() -> np.ndarray:
    whole = np.arange(2**16, dtype=np.float64)
    return whole * np.log2(np.maximum(whole, 1))


@inlined
def n_log_n(weight: float, logs: np.ndarray) -> float:
    whole = np.uint64(max(int(weight), 0))
    if whole < np.uint64(len(logs)) and np.int64(whole) == weight:
        return logs[whole]
    return weight * math.log2(weight) if weight > 0 else 0.0


@fused
def all_n_log_n(weights: np.ndarray) -> None:
    """In place, and by arithmetic alone, since a call to the library's logarithm would take them one at a time."""
    for position in range(len(weights)):
        weight = max(weights[position], 1e-100)
        bits = np.float64(weight).view(np.int64)
        exponent = (bits - _ROOT_OF_HALF) >> 52
        near_one = np.int64(bits - (exponent << 52)).view(np.float64)
        s, series = (near_one - 1) / (near_one + 1), 0.0
        for coefficient in _SERIES:
            series = series * (s * s) + coefficient
        # The exponent becomes a float through its bits, because most processors convert integers one at a time too.
        as_float = np.int64(_TWO_TO_52 + 1024 + exponent).view(np.float64) - (2.0**52 + 1024)
        weights[position] = weight * (as_float + s * series)
