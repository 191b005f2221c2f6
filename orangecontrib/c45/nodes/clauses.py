"""Conditions merged by attribute, which is how rules and reasons say them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from Orange.data import Variable

from ..common.wording import as_operand, one_line
from ..data.orders import ORDER
from .conditions import Condition, format_threshold, range_of


@dataclass(frozen=True)
class Clause:
    """All that a path or a rule says about one attribute."""

    attribute: Variable
    above: float | None = None
    at_most: float | None = None
    among: frozenset[int] | None = None
    excluded: frozenset[int] = frozenset()
    or_unknown: bool = True

    def narrowed(self, condition: Condition) -> "Clause":
        return replace(self._within(condition), or_unknown=self.or_unknown and condition.or_unknown)

    def _within(self, condition: Condition) -> "Clause":
        limit, values = condition.threshold, frozenset(condition.values)
        if limit is not None and condition.operator == ">":
            return replace(self, above=limit if self.above is None else max(limit, self.above))
        if limit is not None:
            return replace(self, at_most=limit if self.at_most is None else min(limit, self.at_most))
        if condition.operator in ("!=", "not in"):
            return replace(self, excluded=self.excluded | values)
        return replace(self, among=values if self.among is None else self.among & values)

    def categories(self, declared: tuple[str, ...]) -> list[str]:
        """Those for which the clause holds."""
        allowed = range(len(declared)) if self.among is None else sorted(self.among)
        return [declared[value] for value in allowed if value not in self.excluded]

    @cached_property
    def text(self) -> str:
        return self.worded(signs=False)

    def worded(self, signs: bool) -> str:
        """With `signs`, it has ≤ and ≠ for <= and !=."""
        if self.above is None and self.at_most is None and self.among is None and not self.excluded:
            return f"{one_line(self.attribute.name)} is known"
        known = one_line(
            self._range(signs) or self._categories("≠" if signs else "!=")
            if self.attribute.is_discrete
            else self._interval("≤" if signs else "<=")
        )
        if not self.or_unknown:
            return known
        return f"{one_line(self.attribute.name)} is unknown" if self.is_only_unknown else f"({known} or unknown)"

    @property
    def is_only_unknown(self) -> bool:
        return self.or_unknown and self.among is not None and self.among <= self.excluded

    def _interval(self, at_most: str) -> str:
        name = self.attribute.name
        low, high = (end is not None and format_threshold(self.attribute, end) for end in (self.above, self.at_most))
        if low and high:
            return f"{low} < {name} {at_most} {high}"
        return f"{name} > {low}" if low else f"{name} {at_most} {high}"

    def _range(self, signs: bool) -> str | None:
        if ORDER not in self.attribute.attributes:
            return None
        among = frozenset(range(len(self.attribute.values))) if self.among is None else self.among
        if not (ends := range_of(self.attribute, among - self.excluded)):
            return None
        (first, last), name, (at_most, at_least) = ends, self.attribute.name, ("≤", "≥") if signs else ("<=", ">=")
        if first and last:
            return f"{first} {at_most} {name} {at_most} {last}"
        return f"{name} {at_least} {first}" if first else f"{name} {at_most} {last}"

    def _categories(self, unequal: str) -> str:
        names, among = self.attribute.values, self.among
        if among is None and 2 * len(self.excluded) >= len(names):  # What is left is the shorter list.
            among = frozenset(range(len(names)))
        values, operators = (
            (self.excluded, (unequal, "not in")) if among is None else (among - self.excluded, ("=", "in"))
        )
        operand = ", ".join(as_operand(names[value]) for value in sorted(values))
        if len(values) == 1:
            return f"{self.attribute.name} {operators[0]} {operand}"
        return f"{self.attribute.name} {operators[1]} {{{operand}}}"


def merged(conditions: Iterable[Condition], clauses: dict[int, Clause] | None = None) -> dict[int, Clause]:
    """By column, in the order of their first tests."""
    clauses = dict(clauses or {})
    for test in conditions:
        clauses[test.column] = (clauses.get(test.column) or Clause(test.attribute)).narrowed(test)
    return clauses


def conjunction(clauses: dict[int, Clause], joint: str = " AND ") -> str:
    return joint.join(clause.text for clause in clauses.values())
