"""Comparisons that leave a mathematical tie to the stated rule, and never to rounding."""

from .runtime.jit import inlined

#: Two sums of weights, or two estimates, are equal if they differ by less than this share.
RELATIVE = 1e-10
#: Two gains, two gain ratios or two probabilities are equal if they differ by less than this.
ABSOLUTE = 1e-10


@inlined
def at_most(value: float, limit: float) -> bool:
    return value <= limit + RELATIVE * abs(limit)
