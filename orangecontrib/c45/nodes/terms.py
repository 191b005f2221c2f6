"""A model as a base, terms and a link. A tree or a rule list is one term, and so is each block of a scorecard."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from Orange.data import Domain
from scipy.special import entr

from ..core.sparse import Matrix
from ..core.tolerances import ABSOLUTE
from .clauses import Clause
from .targets import Outcome, RateTarget, Target

#: Labels, and [row, output].
Prediction = tuple[np.ndarray, np.ndarray]


class Tests(NamedTuple):
    """For each test: its column, the categories that it knows, and its threshold, which is NaN if it has none."""

    columns: np.ndarray
    n_values: np.ndarray
    thresholds: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Tests"]) -> "Tests":
        none = np.empty(0, np.intp)
        return cls(*map(np.concatenate, zip((none, none, np.empty(0)), *parts, strict=True)))


class Term(ABC):
    """Sends each row to a leaf or a rule, which holds a vector of outputs."""

    #: What decides a row.
    NOUN: ClassVar[str]

    def __init__(self, domain: Domain, labels: np.ndarray, outputs: np.ndarray, why_other_labels: str) -> None:
        self.domain, self.labels, self.outputs, self._why_other_labels = domain, labels, outputs, why_other_labels

    @cached_property
    def target(self) -> Target:
        return Target(self.domain.class_var, self.outputs.shape[1])

    def about(self, interest: int) -> Self:
        """The same term, told in the rate of one class."""
        term = copy.copy(self)
        term.target = RateTarget(self.domain.class_var, self.class_weights(), interest)
        return term

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.classes

    @abstractmethod
    def predict(self, values: Matrix) -> Prediction: ...

    @abstractmethod
    def deciders(self, values: Matrix) -> np.ndarray:
        """For each row, its leaf or its rule, as a row of `to_frame()`."""

    @property
    @abstractmethod
    def segments(self) -> Sequence[Outcome]:
        """The leaves in preorder, empty ones too, or the rules with the default last. They are numbered from 1."""

    @abstractmethod
    def segments_of(self, values: Matrix) -> np.ndarray:
        """For each row, the number of its segment. A divided row has the leaf that gets most of it."""

    @abstractmethod
    def as_rules(self) -> Iterator[tuple[Outcome, dict[int, Clause]]]:
        """Each leaf or rule in order, with what it asks of each column."""

    @abstractmethod
    def tests(self) -> Tests: ...

    @abstractmethod
    def gains(self) -> np.ndarray:
        """By column, what its tests gain on the training cases."""

    @abstractmethod
    def class_weights(self) -> np.ndarray:
        """Of all the training cases."""

    @abstractmethod
    def size_text(self) -> str: ...

    def root_columns(self) -> list[int]:
        """Those of the first test, rule or block."""
        return self.tests().columns[:1].tolist()

    def first_label(self) -> Any:
        return next(self.as_rules())[0].label

    def _label_reasons(self) -> list[str | None]:
        own = self.outputs[np.arange(len(self.labels)), self.labels.astype(np.intp)]
        reason = f"because {self._why_other_labels}" if self._why_other_labels else None
        return [reason if is_other else None for is_other in (own < self.outputs.max(axis=1) - ABSOLUTE).tolist()]


class Formula(NamedTuple):
    """A row's outputs at each term are added to the base, and the link makes a prediction of that sum."""

    #: One `Term`, or a scorecard's blocks.
    terms: Sequence[Any]
    base: np.ndarray | float = 0.0
    #: None for a single term, whose outputs are the prediction already.
    link: Callable[[np.ndarray], Prediction] | None = None

    def predict(self, values: Matrix) -> Prediction:
        if self.link is None:
            return self.terms[0].predict(values)
        return self.link(self.totals(values))

    def totals(self, values: Matrix) -> np.ndarray:
        totals = np.tile(self.base, (len(values), 1))
        for term in self.terms:
            totals += term.outputs_of(values)
        return totals

    def tests(self) -> Tests:
        return Tests.joined([term.tests() for term in self.terms])

    def importances(self, n_columns: int) -> np.ndarray:
        """Each column's share of what the tests gain."""
        gains = sum((term.gains() for term in self.terms), np.zeros(n_columns))
        return gains / (gains.sum() or 1)


def information(counts: np.ndarray) -> np.ndarray:
    """For each row of class weights, their entropy times their sum."""
    return entr(counts).sum(axis=1) - entr(counts.sum(axis=1))
