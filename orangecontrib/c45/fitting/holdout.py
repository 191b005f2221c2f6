"""Stratified, seeded divisions of a sample."""

import zlib
from typing import NamedTuple

import numpy as np

from ..core.cases import Sample


class HoldOut(NamedTuple):
    """How a sample was divided before growing. It holds no rows, but knows the sample when it meets it again."""

    share: float
    seed: int
    checksum: int

    @classmethod
    def of(cls, sample: Sample, share: float, seed: int | None) -> "HoldOut":
        return cls(share, int(np.random.RandomState().randint(2**31)) if seed is None else seed, _checksum(sample))

    def belongs_to(self, sample: Sample) -> bool:
        return self.checksum == _checksum(sample)

    def divide(self, sample: Sample) -> tuple[Sample, Sample]:
        held = held_out(sample, self.share, self.seed)
        return sample.where(~held), sample.where(held)


def _checksum(sample: Sample) -> int:
    checksum = 0
    for array in (sample.values, sample.rows, sample.labels, sample.weights):
        checksum = zlib.crc32(array.ravel().data, checksum)
    return checksum


def _shuffled_by_class(sample: Sample, seed: int | None) -> np.ndarray:
    # RandomState's stream is frozen, so a stored model finds its division again in any later NumPy.
    shuffled = np.random.RandomState(seed).permutation(len(sample))
    return shuffled[np.argsort(sample.labels[shuffled], kind="stable")]


def held_out(sample: Sample, share: float, seed: int | None) -> np.ndarray:
    """A mask with that share of each class. Every class keeps a case to grow on, so a class of one gives none."""
    sizes = np.bincount(sample.labels)
    quotas = np.diff(np.floor(np.cumsum(sizes) * share + 0.5), prepend=0)
    quotas = np.minimum(quotas, sizes - 1)
    places = np.arange(len(sample)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    held = np.empty(len(sample), bool)
    held[_shuffled_by_class(sample, seed)] = places < np.repeat(quotas, sizes)
    return held


def fold_numbers(sample: Sample, folds: int, seed: int | None) -> np.ndarray:
    """Deals each class's cases out to the folds in turn."""
    numbers = np.empty(len(sample), np.int64)
    numbers[_shuffled_by_class(sample, seed)] = np.arange(len(sample)) % folds
    return numbers
