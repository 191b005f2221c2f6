"""Labelled, weighted cases over a matrix of attribute values."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .runtime.jit import inlined
from .sparse import Matrix, Sparse

#: Stands for a continuous attribute where a discrete one has its number of values.
CONTINUOUS = -1

#: A case as the kernels move it about. Its weight shrinks where it is divided between branches.
CASE = np.dtype((np.record, [("row", "u4"), ("label", "u4"), ("weight", "f8")]))


@inlined
def category_of(value: float, n_values: int) -> int:
    """The category that a value stands for, or `n_values` if it stands for none."""
    return int(value) if 0 <= value < n_values else n_values


def as_values(matrix: Matrix) -> Any:
    """The one type, layout and writability that the kernels are compiled for. Copies only if it must."""
    if isinstance(matrix, Sparse):
        return (
            matrix.holding(matrix.cells.stored, matrix.cells.blanks) if matrix.cells.stored.flags.writeable else matrix
        )
    values = np.require(matrix, np.float64, ["C", "A", "E"]).view()
    values.flags.writeable = False
    return values


def resized(records: np.ndarray, size: int, used: int) -> np.ndarray:
    """A writable array that starts with the first `used` records."""
    copy = np.empty((size, *records.shape[1:]), records.dtype)
    # NumPy copies records field by field, and plain bytes several times faster.
    copy[:used].view(np.uint8)[:] = records[:used].view(np.uint8)
    return copy


def copied(records: np.ndarray) -> np.ndarray:
    return resized(records, len(records), len(records))


class Layout(NamedTuple):
    """How growing a tree left the cases: ordered by its tests, with a span for each of its nodes."""

    nodes: np.ndarray
    cases: np.ndarray
    spans: np.ndarray


@dataclass(frozen=True)
class Sample:
    """Some rows of `values`, where NaN is unknown and a category is its index."""

    values: Matrix
    n_values: np.ndarray
    n_classes: int
    names: tuple[str, ...]
    rows: np.ndarray  # uint32
    labels: np.ndarray  # uint16
    weights: np.ndarray
    #: The classes' names, by which costs and class weights are given.
    classes: tuple[str, ...] = ()
    #: For each row of `values`, its group, which must stay in one fold. None if each case is on its own.
    groups: np.ndarray | None = None
    #: For each row of `values`, its number, if the target is one. The labels are then only strata for the folds.
    targets: np.ndarray | None = None
    #: At most one, from the last tree grown. It spares that tree's first simplification most of its work.
    layouts: list[Layout] = field(default_factory=list, init=False, repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, chosen: np.ndarray) -> "Sample":
        """The cases that a mask chooses, over the same matrix."""
        return replace(self, rows=self.rows[chosen], labels=self.labels[chosen], weights=self.weights[chosen])

    def reweighted(self, weights: np.ndarray) -> "Sample":
        """The cases with other weights, less those that then have none."""
        return replace(self, weights=weights).where(weights > 0)

    @cached_property
    def has_whole_weights(self) -> bool:
        weights = self.weights[:1] if self.weights.strides == (0,) else self.weights  # A table without any has one.
        return bool((np.rint(weights) == weights).all())

    def has_counts(self) -> bool:
        """Whether the weights are whole numbers, not all 1, so that a row stands for that many cases."""
        return bool(len(self)) and self.weights.max() > 1 and self.has_whole_weights

    def case_count(self) -> int:
        return int(self.weight()) if self.has_counts() else len(self)

    def unit_count(self) -> int:
        """Of the cases, or of their groups: what is dealt to folds, and what counts as evidence."""
        return self.case_count() if self.groups is None else len(np.unique(self.groups[self.rows]))

    def cases(self) -> np.ndarray:
        cases = np.empty(len(self), CASE)
        cases["row"], cases["label"], cases["weight"] = self.rows, self.labels, self.weights
        return cases

    def take_layout(self, nodes: np.ndarray) -> Layout | None:
        with suppress(IndexError):
            layout = self.layouts.pop()
            return layout if layout.nodes is nodes else None
        return None

    def weight(self) -> float:
        return float(self.weights.sum())

    def class_weights(self) -> np.ndarray:
        return np.bincount(self.labels, self.weights, self.n_classes)

    def classes_present(self) -> int:
        return int(np.count_nonzero(np.bincount(self.labels)))
