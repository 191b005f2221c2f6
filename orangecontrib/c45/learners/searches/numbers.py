"""A numeric target as a search sees it, which no shift, scale or wild value changes."""

from dataclasses import replace

import numpy as np

from ...common.data_warnings import warn
from ...common.wording import counted
from ...core.cases import Sample
from ...core.trees.moments import Range
from ...data.wild_values import tame_range
from .preparing import Prepared

#: A value that lies so many ranges from the rest is drawn in: for the search, and for the predictions too.
_REACH_IN_SEARCH, _REACH_IN_MEANS = 1, 10
#: The search sees whole multiples of this part of a standard deviation, so that no shift or scale changes a tie.
_GRID = 2**-10


class Standardised:
    """The objective's targets are `(shares - centre) / unit`."""

    def __init__(self, prepared: Prepared) -> None:
        sample = prepared.sample
        assert sample.targets is not None
        values = sample.targets[sample.rows]
        self.range = predicted_range(sample)
        #: By row, its value as a share of the range.
        self.shares = np.zeros(len(sample.values))
        self.shares[sample.rows] = shares = self.range.shares(values.clip(*self.range))
        tame = shares.clip(*tame_range(shares, sample.weights, _REACH_IN_SEARCH))
        self.centre = np.average(tame, weights=sample.weights)
        self.unit = np.average((tame - self.centre) ** 2, weights=sample.weights) ** 0.5 or 1
        targets = np.zeros(len(sample.values))
        targets[sample.rows] = np.rint((tame - self.centre) / self.unit / _GRID) * _GRID
        problem = prepared.problem._replace(objective=prepared.problem.objective._replace(targets=targets))
        self.prepared = prepared._replace(problem=problem, sample=replace(sample, targets=None))


def predicted_range(sample: Sample) -> Range:
    """That of the numbers, less any wild ones, of which it warns."""
    assert sample.targets is not None
    values = sample.targets[sample.rows]
    tame = Range(*tame_range(values, sample.weights, _REACH_IN_MEANS))
    if weight := sample.weights[values != values.clip(*tame)].sum():
        warn(
            f"The target of {counted(weight, 'case')} lies far outside the others, which are from {tame.low:.10g} to "
            f"{tame.high:.10g}. It counts as the nearest of those. Check it for a slip or a code for unknown."
        )
    return tame
