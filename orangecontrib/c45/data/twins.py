"""Notices rows that were copied. With one copy among the training cases, its twin is no fair test."""

import numpy as np

from ..core.cases import Sample
from ..core.sparse import Matrix, Sparse

_FEWEST_CASES = 20
#: The share of a class's cases that may have a twin beyond those that its columns explain.
_UNEXPLAINED = 0.5

_WARNING = (
    "Rows repeat far more often than their columns explain.\n"
    "Copies of a row are then both learned from and tested on, so errors look too low and trees are pruned too little. "
    "Remove the duplicates, or give separate pruning data. A whole-number weight counts as that many copies."
)


def twins_warning(sample: Sample) -> str | None:
    _, groups = np.unique(_fingerprints(sample), return_inverse=True)
    copies = sample.weights if sample.has_counts() else np.ones(len(sample))
    has_twin = np.bincount(groups, copies)[groups] > 1
    sizes = np.bincount(sample.labels, copies)
    shares = np.bincount(sample.labels, copies * has_twin) / sizes.clip(1)
    for label in np.flatnonzero((shares > _UNEXPLAINED) & (np.bincount(sample.labels) >= _FEWEST_CASES)):
        own = sample.labels == label
        if shares[label] - _share_explained(sample.values, sample.rows[own], copies[own]) > _UNEXPLAINED:
            return _WARNING
    return None


def _fingerprints(sample: Sample) -> np.ndarray:
    """Equal for equal rows, and all but surely different for others."""
    prints, values = sample.labels.astype(np.uint64), sample.values
    if isinstance(values, Sparse):
        cells, sums = values.cells, np.zeros(len(values), np.uint64)
        np.add.at(
            sums, values.owners, _mixed(_mixed(cells.columns + np.uint64(1)) ^ _mixed(cells.stored.view(np.uint64)))
        )
        return prints + sums[sample.rows]
    for column in values.T:
        prints = _mixed(prints ^ column[sample.rows].view(np.uint64))
    return prints


def _mixed(bits: np.ndarray) -> np.ndarray:
    bits = bits.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return bits ^ bits >> np.uint64(32)


def _share_explained(values: Matrix, rows: np.ndarray, copies: np.ndarray) -> float:
    """Of the cases that would have a twin if their columns were independent."""
    chances, cases = np.ones(len(rows)), copies.sum()
    for column in np.unique(values[rows].cells.columns) if isinstance(values, Sparse) else range(values.shape[1]):
        _, codes = np.unique(values[rows, column], return_inverse=True)
        chances *= np.bincount(codes, copies)[codes] / cases
        if cases * chances.max() < 1e-6:  # More columns could only lower it.
            break
    return float(np.average(-np.expm1(-cases * chances), weights=copies))
