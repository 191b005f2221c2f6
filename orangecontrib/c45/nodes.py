"""A tree with its names: the one walk of the nodes behind every export and view."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from Orange.data import Domain, TimeVariable, Variable

from .common.wording import as_operand
from .core.answers import Answers
from .core.guards import ABSOLUTE
from .core.predict import Predictor
from .core.tree import BINARY, LEAF, MULTIWAY, THRESHOLD, Tree

__all__ = ["Condition", "NamedTree", "Node", "format_threshold"]

_SIGNS = {"<=": "≤ ", ">": "> ", "!=": "≠ ", "not in": "not "}
_SHORT_LIST = 3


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


def label_reason(probabilities: np.ndarray, label: int, cause: str) -> str | None:
    return f"because {cause}" if cause and probabilities[label] < probabilities.max() - ABSOLUTE else None


@dataclass(frozen=True, slots=True)
class Condition:
    """What a case with a known value must satisfy to take a branch."""

    attribute: Variable
    column: int
    operator: str  # "<=", ">", "=", "!=", "in" or "not in"
    threshold: float | None = None
    values: tuple[int, ...] = ()  # indices of the categories that follow the operator
    #: Whether the branch is shown to take the unknown values too. Only a compact tree has such branches.
    or_unknown: bool = False

    @property
    def operand(self) -> str:
        if self.threshold is not None:
            return format_threshold(self.attribute, self.threshold)
        names = [as_operand(self.attribute.values[value]) for value in self.values]
        return "{" + ", ".join(names) + "}" if self.operator.endswith("in") else names[0]

    @property
    def predicate(self) -> str:
        """What follows the attribute's name."""
        return self._with_unknown(f"{self.operator} {self.operand}", "is unknown")

    @property
    def caption(self) -> str:
        """What a drawn branch says, below a node that names the attribute."""
        if self.operator == "=":  # No sign stands before the category, so it needs no quotes.
            return self._with_unknown(self.attribute.values[self.values[0]], "unknown")
        return self._with_unknown(_SIGNS.get(self.operator, "") + self.operand, "unknown")

    def _with_unknown(self, known: str, alone: str) -> str:
        if not self.or_unknown:
            return known
        return alone if self.operator == "in" and not self.values else f"{known} or unknown"

    def __str__(self) -> str:
        return f"{self.attribute.name} {self.predicate}"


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
    #: Which child takes a case of unknown value whole, or None if such a case is divided.
    unknown_branch: int | None = None

    @property
    def errors(self) -> float:
        """The weight of the node's training cases that are not of its label."""
        return max(self.weight - float(self.counts[self.label]), 0.0)

    @property
    def share(self) -> float:
        """The part of a case that comes here when its value for the parent's test is unknown."""
        if self.parent and self.parent.unknown_branch is not None:
            return float(self.parent.children[self.parent.unknown_branch] is self)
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
        return label_reason(self.probabilities(node), node.label, self._why_other_labels)

    @cached_property
    def numbers(self) -> np.ndarray:
        """Each node's number, by its index."""
        return np.argsort(self.tree.preorder())

    @cached_property
    def nodes(self) -> list[Node]:
        """All nodes in preorder, empty leaves too."""
        attributes = self.domain.attributes
        fields = ["kind", "attribute", "threshold", "first_child", "n_children", "weight", "depth", "origin"]
        rows, ways = self.tree.nodes[fields].tolist(), self.tree.nodes["unknown_way"].tolist()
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
            if ways[index]:
                node.unknown_branch = way = ways[index] - 1
                conditions[way] = self._taking_the_rest(index, conditions[way], conditions[1 - way])
            nodes.append(node)
            if parent:
                parent.children.append(node)
            waiting.extend((first_child + at, node, conditions[at]) for at in reversed(range(n_children)))
        return nodes

    def _taking_the_rest(self, index: int, own: Condition, other: Condition) -> Condition:
        """The branch of unknown values takes all that the other does not, which may be the shorter way to say it."""
        if other.values and len(own.values) > max(_SHORT_LIST, 2 * len(other.values)):
            own = replace(other, operator="not in")
        return replace(own, or_unknown=bool(self.tree.nodes[index].names_unknown))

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
