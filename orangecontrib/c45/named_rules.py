"""A rule list with its names: the one reading of its arrays behind every export and view."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from Orange.data import Domain

from .clauses import Clause
from .core.rule_list import RuleList, Test
from .nodes import label_reason


@dataclass(frozen=True, eq=False)
class Rule:
    #: From 1, as people read it. The default rule has the last number, and no clauses.
    number: int
    clauses: dict[int, Clause]
    label: int
    #: Of the training cases that the rule decides.
    counts: np.ndarray
    probabilities: np.ndarray
    #: Words such as "because of the costs", if the label is not the most probable class.
    label_reason: str | None

    @property
    def weight(self) -> float:
        return float(self.counts.sum())

    @property
    def errors(self) -> float:
        return max(self.weight - float(self.counts[self.label]), 0.0)

    @property
    def accuracy(self) -> float:
        return float(self.counts[self.label]) / self.weight

    def conditions(self, joint: str = " AND ") -> str:
        return joint.join(clause.text for clause in self.clauses.values())


@dataclass(frozen=True, eq=False)
class NamedRules:
    rule_list: RuleList
    domain: Domain
    labels: np.ndarray
    counts: np.ndarray
    probabilities: np.ndarray
    why_other_labels: str

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.domain.class_var.values[: self.counts.shape[1]])

    @cached_property
    def rules(self) -> list[Rule]:
        """In order, with the default last."""
        return [
            Rule(
                place + 1,
                {test.column: self._clause(test) for test in self.rule_list.tests_of(place)},
                label,
                self.counts[place],
                self.probabilities[place],
                label_reason(self.probabilities[place], label, self.why_other_labels),
            )
            for place, label in enumerate(self.labels.tolist())
        ]

    def _clause(self, test: Test) -> Clause:
        attribute = self.domain.attributes[test.column]
        if test.members is None:
            above, at_most = (None if math.isnan(bound) else bound for bound in (test.above, test.at_most))
            return Clause(attribute, above, at_most, or_unknown=False)
        among, others = (frozenset(np.flatnonzero(test.members == passes).tolist()) for passes in (True, False))
        if len(others) < len(among):
            return Clause(attribute, excluded=others, or_unknown=False)
        return Clause(attribute, among=among, or_unknown=False)
