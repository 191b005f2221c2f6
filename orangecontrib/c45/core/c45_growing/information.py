"""Information is kept in bits × weight. A group with class weights n_i, N in all, holds N log N - Σ n_i log n_i."""

import math
from functools import cache

import numpy as np

from ..runtime.jit import fused, inlined

_ROOT_OF_HALF, _TWO_TO_52 = (np.float64(number).view(np.int64) for number in (0.5**0.5, 2.0**52))
#: The series of log2((1 + s) / (1 - s)) / s in s², in pairs from its end. For |s| < 0.172 it errs by less than 1e-15.
_SERIES = tuple((2 / math.log(2) / power, 2 / math.log(2) / (power - 2)) for power in range(19, 0, -4))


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
        past_root = np.float64(weight).view(np.int64) - _ROOT_OF_HALF
        near_one = np.int64((past_root & 2**52 - 1) + _ROOT_OF_HALF).view(np.float64)
        s = (near_one - 1) / (near_one + 1)
        square, series = s * s, _SERIES[0][0] * (s * s) + _SERIES[0][1]
        for high, low in _SERIES[1:]:  # Two terms a step halve the wait for the step before.
            series = series * (square * square) + (high * square + low)
        # The exponent becomes a float through its bits, because most processors convert integers one at a time too.
        biased = np.uint64(past_root + (1024 << 52)) >> np.uint64(52)
        exponent = np.int64(_TWO_TO_52 + np.int64(biased)).view(np.float64) - (2.0**52 + 1024)
        weights[position] = weight * (exponent + s * series)
