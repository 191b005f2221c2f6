"""The cases that C4.5 holds out of growing, and how a stored model finds them again."""

import itertools
import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.cases import Sample
from ...core.sparse import Matrix, Sparse, dense
from ...tuning.folds import held_out, held_weights, parted

#: The limit of release 0.1.0, whose stored models must still know their tables.
_MOST_CELLS_EVER_DENSE = 10**9
_CELLS_AT_ONCE = 2**18


class HoldOut(NamedTuple):
    """How a sample was divided before growing. It holds no rows, but knows the sample when it meets it again."""

    share: float
    seed: int
    checksum: int
    #: Those that the checksum covers, since a stored model reads only the columns that it tests. None is all of them.
    columns: list[int] | None = None
    #: Whether groups stayed whole. In versions 1 and 2 none did.
    keeps_groups: bool = False

    @classmethod
    def of(cls, sample: Sample, share: float, seed: int | None) -> "HoldOut":
        seed = int(np.random.RandomState().randint(2**31)) if seed is None else seed
        return cls(share, seed, 0, keeps_groups=sample.groups is not None).covering(sample, [])

    def covering(self, sample: Sample, columns: list[int]) -> "HoldOut":
        return self._replace(checksum=_checksum(sample, columns, sample.has_counts()), columns=columns)

    def belongs_to(self, sample: Sample) -> bool:
        return self.checksum == _checksum(sample, self.columns, False) or self._deals_counts(sample)

    def divide(self, sample: Sample) -> tuple[Sample, Sample]:
        if self.keeps_groups or self._deals_counts(sample):
            dealing = sample if self.keeps_groups else replace(sample, groups=None)
            return parted(sample, held_weights(dealing, self.share, self.seed))
        held = held_out(sample, self.share, self.seed)
        return sample.where(~held), sample.where(held)

    def _deals_counts(self, sample: Sample) -> bool:
        """The checksum also says how the sample was divided: models of 0.1.0 held whole rows out."""
        return sample.has_counts() and self.checksum == _checksum(sample, self.columns, True)


def _checksum(sample: Sample, columns: list[int] | None, deals_counts: bool) -> int:
    checksum = int(deals_counts)
    for array in itertools.chain(_parts_of(sample.values, columns), (sample.rows, sample.labels, sample.weights)):
        checksum = zlib.crc32(array.ravel().data, checksum)
    return checksum


def _parts_of(values: Matrix, columns: list[int] | None) -> Iterable[np.ndarray]:
    """A sparse table has the checksum of its dense form, unless it is too large ever to have had one."""
    if columns == []:
        return ()
    if isinstance(values, Sparse) and columns is not None:
        values, columns = values.narrowed(np.array(columns, np.intp)), None
    if isinstance(values, Sparse) and values.size > _MOST_CELLS_EVER_DENSE:
        return values.cells
    step = max(_CELLS_AT_ONCE // (values.shape[1] or 1), 1)
    parts = (dense(values[start : start + step]) for start in range(0, len(values), step))
    return parts if columns is None else (np.ascontiguousarray(part[:, columns]) for part in parts)
