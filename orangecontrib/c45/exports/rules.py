"""A rule for each leaf of a tree, or each rule of a list, as lines of text and as a table."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

from ..common.limits import refuse_past
from ..common.wording import weight_text
from ..nodes.clauses import conjunction
from ..nodes.targets import Outcome, Target
from ..nodes.terms import Term

MAX_CHARACTERS = 200_000_000


class Sentence(NamedTuple):
    leaf: Outcome
    text: str
    n_conditions: int


def sentences(term: Term, keep_empty: bool = True, unconditional: str = "ELSE") -> Iterator[Sentence]:
    size = 0
    for leaf, clauses in term.as_rules():
        if keep_empty or leaf.has_cases:
            conditions = conjunction(clauses)
            start, size = f"IF {conditions} THEN" if clauses else unconditional, size + len(conditions)
            refuse_past(MAX_CHARACTERS, size, "The rules are too long. Characters so far", "Prune harder, or use JSON.")
            yield Sentence(leaf, f"{start} {term.target.equation(leaf.label)}", len(clauses))


def leaf_figures(target: Target, leaf: Outcome) -> str:
    return f"cases {weight_text(leaf.weight).removesuffix('.0')}, {target.confidence(leaf, 'confidence')}"


def rule_figures(target: Target, rule: Outcome) -> str:
    return f"{target.evidence([rule], 1)}, {target.confidence(rule, 'probability')}"


def to_rule_table(target: Target, rules: list[Sentence], is_list: bool) -> Table:
    leaves = [each.leaf for each in rules]
    *others, confidence = target.columns(leaves).items()
    accuracy = [(ContinuousVariable("Accuracy"), [leaf.accuracy for leaf in leaves])] if is_list else []
    columns: dict[Any, list[Any]] = dict([*others, *accuracy, confidence])
    columns[ContinuousVariable("Conditions", 0)] = [each.n_conditions for each in rules]
    columns[ContinuousVariable("Number" if is_list else "Node", 0)] = [leaf.number for leaf in leaves]
    if not is_list:
        columns[ContinuousVariable("Leaf", 0)] = [leaf.segment for leaf in leaves]
    for label, name in enumerate(target.classes if is_list else ()):
        columns[ContinuousVariable(f"Probability of {name}")] = [leaf.outputs[label] for leaf in leaves]
    domain = Domain(list(columns), metas=[StringVariable("Rule")])
    texts = np.array([[each.text] for each in rules], object)
    table = Table.from_numpy(domain, np.column_stack(list(columns.values())), metas=texts)
    table.name = "Rules"
    return table
