"""A rule for each leaf, with the conditions on one attribute merged."""

from collections.abc import Iterator

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

from ..clauses import Clause, merged
from ..common.limits import refuse_past
from ..common.wording import as_operand, one_line
from ..nodes import NamedTree, Node
from .wording import cell_text, weight_text

MAX_CHARACTERS = 200_000_000


def _rules(tree: NamedTree, keep_empty: bool) -> Iterator[tuple[Node, str, int]]:
    """Each leaf in preorder, with its rule and the number of conditions in that."""
    target, size = one_line(tree.domain.class_var.name), 0
    waiting: dict[Node, dict[int, Clause]] = {tree.nodes[0]: {}}
    for node in tree.nodes:
        clauses = merged(filter(None, [node.condition]), waiting.pop(node))
        waiting.update(dict.fromkeys(node.children, clauses))
        if not node.children and (keep_empty or node.weight > 0):
            conditions = " AND ".join([clause.text for clause in clauses.values()]) or "TRUE"
            size += len(conditions)
            refuse_past(MAX_CHARACTERS, size, "The rules are too long. Characters so far", "Prune harder, or use JSON.")
            yield (
                node,
                f"IF {conditions} THEN {target} = {one_line(as_operand(tree.classes[node.label]))}",
                len(clauses),
            )


def _confidence(tree: NamedTree, leaf: Node) -> float:
    return float(tree.probabilities(leaf)[leaf.label])


def to_rules(tree: NamedTree, keep_empty: bool) -> str:
    lines = []
    for leaf, rule, _ in _rules(tree, keep_empty):
        figures = f"cases {weight_text(leaf.weight).removesuffix('.0')}, confidence {_confidence(tree, leaf):.1%}"
        reason = tree.label_reason(leaf)
        lines.append(f"{rule}  ({figures}{f', chosen {reason}' if reason else ''})\n")
    return "".join(lines)


def to_rule_table(tree: NamedTree, keep_empty: bool) -> Table:
    rules = list(_rules(tree, keep_empty))
    attributes = [
        DiscreteVariable("Prediction", list(map(cell_text, tree.classes))),
        *map(ContinuousVariable, ("Cases", "Errors", "Confidence")),
        *(ContinuousVariable(name, number_of_decimals=0) for name in ("Conditions", "Node")),
    ]
    rows = [(leaf.label, leaf.weight, leaf.errors, _confidence(tree, leaf), n, leaf.number) for leaf, _, n in rules]
    texts = np.array([[rule] for _, rule, _ in rules], object)
    table = Table.from_numpy(Domain(attributes, metas=[StringVariable("Rule")]), np.array(rows), metas=texts)
    table.name = "Rules"
    return table
