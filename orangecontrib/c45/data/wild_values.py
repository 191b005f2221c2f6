"""Values of a numeric target that lie so far from all the others that a squared error would see nothing else."""

import numpy as np

#: At each end, so many cases can be wild, or this share of them if that is more.
_MOST_CASES, _MOST_SHARE = 2, 0.001
#: Fewer cases than this do not show what is usual.
_FEWEST_CASES = 20


def tame_range(values: np.ndarray, weights: np.ndarray, reach: float) -> tuple[float, float]:
    """The least and the greatest value that lie within `reach` times the range of the rest, from that range."""
    order = np.argsort(values)
    ordered, below = values[order], weights[order].cumsum()
    spared = max(_MOST_CASES, _MOST_SHARE * below[-1]) + 1e-6
    if below[-1] >= _FEWEST_CASES:
        low, high = ordered[below.searchsorted([spared, below[-1] - spared])]
        margin = reach * (1 + 1e-6) * (high - low) or np.inf
        ordered = ordered[(ordered >= low - margin) & (ordered <= high + margin)]
    return float(ordered[0]), float(ordered[-1])
