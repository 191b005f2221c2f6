"""Many cases take turns between several copies of a few sums, since an addition would wait for the one before."""

import numpy as np

from ..runtime.jit import inlined

LANES = 4


@inlined
def clear_lanes(sums: np.ndarray, size: int, n_cases: int) -> int:
    """Returns the number of the last lane, which is also the mask that gives a case's lane from its index."""
    last = (LANES - 1) * (n_cases >= 2 * LANES * size)
    sums[: (last + 1) * size] = 0
    return last


@inlined
def merge_lanes(sums: np.ndarray, size: int, last: int) -> None:
    for lane in range(1, last + 1):
        own = sums[lane * size :]
        for position in range(size):
            sums[position] += own[position]
