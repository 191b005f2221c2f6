"""Notices rows that were copied. With one copy among the training cases, its twin is no fair test."""

import numpy as np

from ..core.cases import Sample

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
    prints = sample.labels.astype(np.uint64)
    for column in sample.values.T:
        prints ^= column[sample.rows].view(np.uint64)
        prints *= np.uint64(0x9E3779B97F4A7C15)
        prints ^= prints >> np.uint64(32)
    return prints


def _share_explained(values: np.ndarray, rows: np.ndarray, copies: np.ndarray) -> float:
    """Of the cases that would have a twin if their columns were independent."""
    chances = np.ones(len(rows))
    for column in values.T:
        _, codes = np.unique(column[rows], return_inverse=True)
        chances *= np.bincount(codes, copies)[codes] / copies.sum()
    return float(np.average(-np.expm1(-copies.sum() * chances), weights=copies))
