"""A rule list with its names."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from Orange.data import Domain

from ..common.wording import counted
from ..core.sparse import Matrix
from ..core.trees.rule_list import RuleList, Test, smoothed_shares
from .clauses import Clause
from .targets import Outcome
from .terms import Prediction, Term, Tests, information

HOW_TO_READ = "The first rule that matches decides. A condition on an unknown value does not hold."


@dataclass(eq=False, slots=True, repr=False)
class Rule(Outcome):
    #: The default rule has none.
    clauses: dict[int, Clause]


class NamedRules(Term):
    NOUN = "Rule"

    def __init__(
        self, rules: RuleList, domain: Domain, labels: np.ndarray, counts: np.ndarray, smoothing: float | None, why: str
    ) -> None:
        super().__init__(domain, labels, smoothed_shares(counts, smoothing), why)
        self.rule_list, self.counts = rules, counts

    def predict(self, values: Matrix) -> Prediction:
        deciders = self.deciders(values)
        return self.labels.astype(np.float64)[deciders], self.outputs.take(deciders, axis=0)

    def deciders(self, values: Matrix) -> np.ndarray:
        return self.rule_list.deciders(values)

    @property
    def segments(self) -> list[Rule]:
        return self.rules

    def segments_of(self, values: Matrix) -> np.ndarray:
        return self.deciders(values) + 1

    def as_rules(self) -> Iterator[tuple[Outcome, dict[int, Clause]]]:
        return ((rule, rule.clauses) for rule in self.rules)

    def tests(self) -> Tests:
        tests = self.rule_list.tests
        return Tests.joined([Tests(tests["column"], tests["n_values"], tests[end]) for end in ("above", "at_most")])

    def root_columns(self) -> list[int]:
        return list(self.rules[0].clauses)

    def gains(self) -> np.ndarray:
        """A rule parts the cases that reach it in two. Its conditions share the information that this gains."""
        own, reaching = information(self.counts), information(self.counts[::-1].cumsum(axis=0)[::-1])
        gains, lengths = (reaching[:-1] - reaching[1:] - own[:-1]).clip(0), np.diff(self.rule_list.starts)[:-1]
        columns = self.rule_list.tests["column"]
        return np.bincount(columns, np.repeat(gains / lengths, lengths), len(self.domain.attributes))

    def class_weights(self) -> np.ndarray:
        return self.counts.sum(axis=0)

    def size_text(self) -> str:
        return f"{counted(self.rule_list.n_rules, 'rule')}, {counted(len(self.rule_list.tests), 'condition')}"

    @cached_property
    def rules(self) -> list[Rule]:
        """In order, with the default last."""
        weights = self.counts.sum(axis=1).tolist()
        fields = self.labels.tolist(), weights, self.counts, self.outputs, self._label_reasons()
        return [
            Rule(number, *outcome, self._clauses(number - 1), segment=number)
            for number, outcome in enumerate(zip(*fields, strict=True), 1)
        ]

    def _clauses(self, place: int) -> dict[int, Clause]:
        return {test.column: self._clause(test) for test in self.rule_list.tests_of(place)}

    def _clause(self, test: Test) -> Clause:
        attribute = self.domain.attributes[test.column]
        if test.members is None:
            above, at_most = (None if math.isnan(bound) else bound for bound in (test.above, test.at_most))
            return Clause(attribute, above, at_most, or_unknown=False)
        among, others = (frozenset(np.flatnonzero(test.members == passes).tolist()) for passes in (True, False))
        if len(others) < len(among):
            return Clause(attribute, excluded=others, or_unknown=False)
        return Clause(attribute, among=among, or_unknown=False)
