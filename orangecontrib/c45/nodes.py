"""A tree with its names: the one walk of the nodes behind every export and view."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from Orange.data import Domain, TimeVariable, Variable

from .core.answers import Answers
from .core.guards import ABSOLUTE
from .core.predict import Predictor
from .core.tree import BINARY, LEAF, MULTIWAY, THRESHOLD, Tree

__all__ = ["Condition", "NamedTree", "Node", "format_threshold"]

_SIGNS = {"<=": "≤ ", ">": "> ", "!=": "≠ "}


def format_threshold(attribute: Variable, threshold: float) -> str:
    """The shortest text that reads back as the very same value, as a date or time where the column is one."""
    if isinstance(attribute, TimeVariable) and (attribute.have_date or attribute.have_time):
        text = attribute.repr_val(threshold)
        try:
            # Parsing changes the variable's format, so a copy does it.
            if TimeVariable(attribute.name).parse(text) == threshold:
                return text
        except ValueError:
            pass
        return f"{text} ({threshold!r})"
    return repr(threshold).removesuffix(".0")


@dataclass(frozen=True, slots=True)
class Condition:
    """What a case with a known value must satisfy to take a branch."""

    attribute: Variable
    column: int
    operator: str  # "<=", ">", "=", "!=" or "in"
    threshold: float | None = None
    values: tuple[int, ...] = ()  # indices of the categories that follow the operator

    @property
    def operand(self) -> str:
        if self.threshold is not None:
            return format_threshold(self.attribute, self.threshold)
        names = [self.attribute.values[value] for value in self.values]
        return "{" + ", ".join(names) + "}" if self.operator == "in" else names[0]

    @property
    def caption(self) -> str:
        """What a drawn branch says, below a node that names the attribute."""
        return _SIGNS.get(self.operator, "") + self.operand

    def __str__(self) -> str:
        return f"{self.attribute.name} {self.operator} {self.operand}"


@dataclass(eq=False, slots=True, repr=False)
class Node:
    number: int  # in preorder, as in `to_frame()`
    origin: int  # the number of the same node in the grown tree
    index: int  # in the core's arrays
    depth: int  # edges from the root
    parent: "Node | None"
    condition: Condition | None  # of the branch that leads here
    attribute: Variable | None  # tested here
    threshold: float | None
    label: int
    weight: float
    counts: np.ndarray
    children: list["Node"] = field(default_factory=list)

    @property
    def errors(self) -> float:
        """The weight of the node's training cases that are not of its label."""
        return max(self.weight - float(self.counts[self.label]), 0.0)

    @property
    def share(self) -> float:
        """The part of a case that comes here when its value for the parent's test is unknown."""
        return self.weight / self.parent.weight if self.parent else 1.0

    def path(self) -> list[Condition]:
        """The conditions from the root down to here."""
        conditions, node = [], self
        while node.parent and node.condition:
            conditions.append(node.condition)
            node = node.parent
        return conditions[::-1]


class NamedTree:
    def __init__(self, tree: Tree, domain: Domain, answers: Answers, why_other_labels: str = "") -> None:
        self.tree = tree
        self.domain = domain
        self.classes: tuple[str, ...] = tuple(domain.class_var.values[: tree.counts.shape[1]])
        self.answers = answers
        self.predictor = Predictor(tree, answers)
        self._why_other_labels = why_other_labels

    def probabilities(self, node: Node) -> np.ndarray:
        """What a case that ends at the node is given. An empty leaf gives its parent's."""
        return self.answers.probabilities[node.index]

    def label_reason(self, node: Node) -> str | None:
        """Words such as "because of the costs", if the node's label is not its most probable class."""
        probabilities = self.probabilities(node)
        is_other = probabilities[node.label] < probabilities.max() - ABSOLUTE and self._why_other_labels
        return f"because {self._why_other_labels}" if is_other else None

    @cached_property
    def nodes(self) -> list[Node]:
        """All nodes in preorder, empty leaves too."""
        attributes = self.domain.attributes
        fields = ["kind", "attribute", "threshold", "first_child", "n_children", "weight", "depth", "origin"]
        rows = self.tree.nodes[fields].tolist()
        nodes: list[Node] = []
        waiting: list[tuple[int, Node | None, Condition | None]] = [(0, None, None)]
        while waiting:
            index, parent, condition = waiting.pop()
            kind, column, threshold, first_child, n_children, weight, depth, origin = rows[index]
            attribute = None if kind == LEAF else attributes[column]
            conditions = self._conditions(index, kind, column, threshold, n_children) if n_children else []
            threshold = threshold if kind == THRESHOLD else None
            label, counts = int(self.answers.labels[index]), self.tree.counts[index]
            node = Node(
                len(nodes), origin, index, depth, parent, condition, attribute, threshold, label, weight, counts
            )
            nodes.append(node)
            if parent:
                parent.children.append(node)
            waiting.extend((first_child + at, node, conditions[at]) for at in reversed(range(n_children)))
        return nodes

    def _conditions(self, index: int, kind: int, column: int, threshold: float, n_children: int) -> list[Condition]:
        attribute = self.domain.attributes[column]
        if kind == THRESHOLD:
            return [Condition(attribute, column, operator, threshold) for operator in ("<=", ">")]
        if kind == BINARY:
            return [Condition(attribute, column, operator, None, (int(threshold),)) for operator in ("=", "!=")]
        if kind == MULTIWAY:
            return [Condition(attribute, column, "=", None, (value,)) for value in range(n_children)]
        test = self.tree.nodes[index]
        branches = self.tree.branch_maps[test.map_start :][: test.n_values]
        subsets = [tuple(np.flatnonzero(branches == branch).tolist()) for branch in range(n_children)]
        return [Condition(attribute, column, "=" if len(values) == 1 else "in", None, values) for values in subsets]
