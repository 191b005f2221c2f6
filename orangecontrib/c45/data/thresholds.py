"""The arithmetic of thresholds that people can read."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import lru_cache

import numpy as np
from Orange.data import Variable

from .rounding import are_plain, in_single

_LARGEST = float(np.finfo(float).max)
#: A day, an hour, a minute and a second.
_UNITS = 86_400, 3_600, 60, 1
_LEAST_POWER, _EXACT_POWERS = -323, 22
_POWERS = np.array([float(f"1e{power}") for power in range(_LEAST_POWER, 309)])


def roundest(low: float, high: float, variable: Variable | None = None) -> float:
    """The roundest threshold that `low` does not pass and `high` does. One of the two may be infinite.

    It has the fewest digits, and of those it is nearest to the middle. For a date or time it is a whole day, hour,
    minute or second.
    """
    low, high = float(low), float(high)
    if variable is None or not variable.is_time:
        return _roundest_number(low, high)
    offset = variable.timezone.utcoffset(None)
    shift, middle = offset.total_seconds() if offset else 0.0, _middle(low, high)
    for unit in _UNITS:
        below = (middle + shift) // unit * unit - shift
        if inside := [each for each in (below - unit, below, below + unit) if low <= each < high]:
            return min(inside, key=lambda each: abs(each - middle))
    return low if math.isfinite(low) else math.nextafter(high, low)


def _middle(low: float, high: float) -> float:
    return low if math.isinf(high) else high if math.isinf(low) else low / 2 + high / 2


@lru_cache(4096)
def _roundest_number(low: float, high: float) -> float:
    if low <= 0 < high:
        return 0.0
    top, (low_single, high_single) = math.nextafter(high, low), in_single(np.array([low, high]))
    # A value that single precision cannot tell from a threshold may be taken for it, and so would change sides.
    if low_single < high_single < np.inf:
        top = max(low, float(np.nextafter(high_single, low_single)))
    middle = min(max(_middle(low, high), low), top)
    for digits in range(1, 17):
        near = (_rounded(middle, digits, way) for way in (ROUND_FLOOR, ROUND_CEILING))
        if inside := [each for each in near if max(low, -_LARGEST) <= each <= top]:
            # The last bit must not settle a tie, which goes to the lower.
            return inside[-1] if inside[-1] - middle < (middle - inside[0]) * (1 - 1e-9) else inside[0]
    return middle


def _rounded(value: float, digits: int, way: str) -> float:
    return float(Context(digits, way).create_decimal(repr(value)))


def rounded_up(values: np.ndarray, digits: int, are_single: np.ndarray | bool = False) -> np.ndarray:
    """For each value, the least threshold of so many significant digits that it does not pass.

    Where values `are_single`, one such as 5.3000002 counts as 5.3, as it does when a model predicts.
    """
    found, chosen = values.copy(), np.isfinite(values) & (values != 0)
    own = values[chosen]
    powers = _POWERS.searchsorted(np.abs(own), "right") + _LEAST_POWER - digits
    # Only with a power of ten that a float holds exactly is the result the float that its digits are read as.
    times, over = (_POWERS[each.clip(0, _EXACT_POWERS) - _LEAST_POWER] for each in (powers, -powers))
    steps = np.rint(own * over / times)
    nearest = steps * times / over
    ups = np.where(nearest < own, (steps + 1) * times / over, nearest)
    if (is_far := np.abs(powers) > _EXACT_POWERS).any():
        far, places = np.unique(own[is_far], return_inverse=True)
        for rounded, way in ((nearest, ROUND_FLOOR), (ups, ROUND_CEILING)):
            rounded[is_far] = np.array([_rounded(each, digits, way) for each in far.tolist()])[places]
    near = np.flatnonzero(np.broadcast_to(are_single, len(values))[chosen] & (nearest < own))
    near = near[in_single(nearest[near]) == own[near]]
    thresholds, places = np.unique(nearest[near], return_inverse=True)
    near = near[are_plain(thresholds)[places]]
    ups[near] = nearest[near]
    found[chosen] = ups.clip(max=_LARGEST)
    return found
