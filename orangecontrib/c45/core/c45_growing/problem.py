"""What a tree is grown from: the ranked table, and the criteria."""

from typing import NamedTuple

import numpy as np

from ...common import limits
from ..binning import rank_code
from ..binning.codes import Codes
from ..cases import Sample
from ..runtime.threads import Team
from ..trees.tree import SUBSETS
from .splits import Criteria


class Problem(NamedTuple):
    codes: Codes
    criteria: Criteria
    n_values: np.ndarray
    averaged: np.ndarray  # whether an attribute's gain counts towards the average
    map_starts: np.ndarray  # where each attribute's candidate for a subset test is kept
    #: Sums of whole weights are exact, so that one can be had from two others by subtraction.
    has_whole_weights: bool


def growing_problem(sample: Sample, criteria: Criteria, team: Team) -> Problem:
    _refuse_wide_tests(sample)
    n_values, by_subsets = sample.n_values, criteria.discrete_kind == SUBSETS
    # A test on an attribute with nearly a value per case gains much and means little.
    many_valued = 10.0 * n_values >= 3 * sample.weight() * (1 - 1e-12)
    averaged = ~many_valued | (by_subsets or many_valued.all())
    map_starts = np.concatenate([[0], np.cumsum(np.maximum(n_values, 0) * by_subsets, dtype=np.int64)])
    return Problem(rank_code(sample, team), criteria, n_values, averaged, map_starts, sample.has_whole_weights)


def _refuse_wide_tests(sample: Sample) -> None:
    """A test is scored and stored with each class's weight in each category."""
    if len(sample.n_values):
        widest = int(sample.n_values.argmax())
        what = f"Too many categories × classes in '{sample.names[widest]}'"
        size = int(sample.n_values[widest]) * sample.n_classes
        limits.refuse_past(limits.MAX_COUNTS, size, what, "Merge categories, or leave the column out.")
