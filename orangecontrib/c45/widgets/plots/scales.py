"""The range of an axis, and the round values to mark on it."""

import math
from collections.abc import Iterable


def round_values(low: float, high: float, room: int, least: float = 0) -> list[float]:
    least_step = (high - low) / room
    unit = 10.0 ** math.floor(math.log10(least_step))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= least_step)
    return [index * step for index in range(math.ceil(max(low, least) / step), math.floor(high / step) + 1)]


def round_powers(low: float, high: float, room: int) -> list[float]:
    decades = range(math.floor(low), math.ceil(high) + 1)
    for multiples in ((1, 2, 5), (1, 3), (1,)):
        values = [multiple * 10.0**decade for decade in decades for multiple in multiples]
        values = [value for value in values if low <= math.log10(value) <= high]
        if len(values) <= room:
            break
    return values[:: math.ceil(len(values) / room)]


def padded(positions: Iterable[float], margin: float, least_span: float) -> tuple[float, float]:
    """The range of an axis that shows all the positions."""
    known = [position for position in positions if math.isfinite(position)] or [0.0]
    low, high = min(known), max(known)
    extra = max(margin * (high - low), (least_span - (high - low)) / 2)
    return low - extra, high + extra
