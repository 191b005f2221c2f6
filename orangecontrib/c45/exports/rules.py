"""A rule for each leaf, with the conditions on one attribute merged."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table, Variable

from ..common.limits import refuse_past
from ..common.wording import one_line
from ..nodes import Condition, NamedTree, Node, format_threshold
from .wording import weight_text

MAX_CHARACTERS = 200_000_000

# What a spreadsheet would run. A lone sign or a signed number is harmless, and a common name for a class.
_FORMULA = re.compile(r"'*\s*(?![+-][0-9.]*\Z)([=+@-]|\{=)")


@dataclass(frozen=True)
class _Clause:
    """All that a path says about one attribute."""

    attribute: Variable
    above: float | None = None
    at_most: float | None = None
    among: frozenset[int] | None = None
    excluded: frozenset[int] = frozenset()
    or_unknown: bool = True

    def narrowed(self, condition: Condition) -> "_Clause":
        return replace(self._within(condition), or_unknown=self.or_unknown and condition.or_unknown)

    def _within(self, condition: Condition) -> "_Clause":
        limit, values = condition.threshold, frozenset(condition.values)
        if limit is not None and condition.operator == ">":
            return replace(self, above=limit if self.above is None else max(limit, self.above))
        if limit is not None:
            return replace(self, at_most=limit if self.at_most is None else min(limit, self.at_most))
        if condition.operator in ("!=", "not in"):
            return replace(self, excluded=self.excluded | values)
        return replace(self, among=values if self.among is None else self.among & values)

    @cached_property
    def text(self) -> str:
        known = one_line(self._categories() if self.attribute.is_discrete else self._interval())
        if not self.or_unknown:
            return known
        is_empty = self.among is not None and self.among <= self.excluded
        return f"{one_line(self.attribute.name)} is unknown" if is_empty else f"({known} or unknown)"

    def _interval(self) -> str:
        name = self.attribute.name
        low, high = (end is not None and format_threshold(self.attribute, end) for end in (self.above, self.at_most))
        if low and high:
            return f"{low} < {name} <= {high}"
        return f"{name} > {low}" if low else f"{name} <= {high}"

    def _categories(self) -> str:
        names, among = self.attribute.values, self.among
        if among is None and 2 * len(self.excluded) >= len(names):  # What is left is the shorter list.
            among = frozenset(range(len(names)))
        values, operators = (self.excluded, ("!=", "not in")) if among is None else (among - self.excluded, ("=", "in"))
        operand = ", ".join(names[value] for value in sorted(values))
        if len(values) == 1:
            return f"{self.attribute.name} {operators[0]} {operand}"
        return f"{self.attribute.name} {operators[1]} {{{operand}}}"


def _rules(tree: NamedTree) -> Iterator[tuple[Node, str, int]]:
    """Each leaf in preorder, with its rule and the number of conditions in that."""
    target, size = one_line(tree.domain.class_var.name), 0
    waiting: dict[Node, dict[int, _Clause]] = {tree.nodes[0]: {}}
    for node in tree.nodes:
        clauses = waiting.pop(node)
        if test := node.condition:
            clauses = clauses | {test.column: (clauses.get(test.column) or _Clause(test.attribute)).narrowed(test)}
        waiting.update(dict.fromkeys(node.children, clauses))
        if not node.children:
            conditions = " AND ".join([clause.text for clause in clauses.values()]) or "TRUE"
            size += len(conditions)
            refuse_past(MAX_CHARACTERS, size, "The rules are too long. Characters so far", "Prune harder, or use JSON.")
            yield node, f"IF {conditions} THEN {target} = {one_line(tree.classes[node.label])}", len(clauses)


def _confidence(tree: NamedTree, leaf: Node) -> float:
    return float(tree.probabilities(leaf)[leaf.label])


def to_rules(tree: NamedTree) -> str:
    lines = []
    for leaf, rule, _ in _rules(tree):
        figures = f"cases {weight_text(leaf.weight).removesuffix('.0')}, confidence {_confidence(tree, leaf):.1%}"
        reason = tree.label_reason(leaf)
        lines.append(f"{rule}  ({figures}{f', chosen {reason}' if reason else ''})\n")
    return "".join(lines)


def to_rule_table(tree: NamedTree) -> Table:
    rules = list(_rules(tree))
    # An apostrophe is how spreadsheets mark text. A rule needs none, since it starts with IF.
    classes = ["'" + name if _FORMULA.match(name) else name for name in tree.classes]
    attributes = [
        DiscreteVariable("Prediction", classes),
        *map(ContinuousVariable, ("Cases", "Errors", "Confidence")),
        *(ContinuousVariable(name, number_of_decimals=0) for name in ("Conditions", "Node")),
    ]
    rows = [(leaf.label, leaf.weight, leaf.errors, _confidence(tree, leaf), n, leaf.number) for leaf, _, n in rules]
    texts = np.array([[rule] for _, rule, _ in rules], object)
    table = Table.from_numpy(Domain(attributes, metas=[StringVariable("Rule")]), np.array(rows), metas=texts)
    table.name = "Rules"
    return table
