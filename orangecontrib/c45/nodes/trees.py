"""A tree with its names."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from Orange.data import Domain, Variable

from ..common.wording import counted, leaves_text
from ..core.sparse import Matrix
from ..core.tolerances import RELATIVE
from ..core.trees import tracing
from ..core.trees.answers import Answers
from ..core.trees.predict import Predictor
from ..core.trees.tree import BINARY, LEAF, MULTIWAY, THRESHOLD, Tree
from .clauses import Clause, merged
from .conditions import Condition
from .targets import Outcome
from .terms import Prediction, Term, Tests, information

_SHORT_LIST = 3


@dataclass(eq=False, slots=True, repr=False)
class Node(Outcome):
    origin: int  # the number of the same node in the grown tree
    index: int  # in the core's arrays
    depth: int  # edges from the root
    parent: "Node | None"
    condition: Condition | None  # of the branch that leads here
    attribute: Variable | None  # tested here
    threshold: float | None
    children: list["Node"] = field(default_factory=list)
    #: Which child takes a case of unknown value whole, or None if such a case is divided.
    unknown_branch: int | None = None
    #: The number of nodes in its subtree.
    size: int = 1
    #: Only for a number: the mean of its cases, and their standard deviation.
    mean: float = math.nan
    deviation: float = math.nan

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


def tests_in(tree: Tree) -> Tests:
    tests = tree.nodes[tree.nodes["n_children"] > 0]
    return Tests(
        tests["attribute"], tests["n_values"], np.where(tests["kind"] == THRESHOLD, tests["threshold"], np.nan)
    )


class NamedTree(Term):
    NOUN = "Leaf"

    def __init__(self, tree: Tree, domain: Domain, answers: Answers, why_other_labels: str = "") -> None:
        super().__init__(domain, answers.labels, answers.probabilities, why_other_labels)
        self.tree, self.answers, self.predictor = tree, answers, Predictor(tree, answers)

    def probabilities(self, node: Node) -> np.ndarray:
        """What a case that ends at the node is given. An empty leaf gives its parent's."""
        return node.outputs

    def predict(self, values: Matrix) -> Prediction:
        return self.predictor.predict(values)

    def deciders(self, values: Matrix) -> np.ndarray:
        """A divided row has the leaf that gets most of it."""
        leaves = self.predictor.leaves(values)
        for visits in tracing.visits_of(self.tree, values, np.flatnonzero(leaves < 0)):
            leaves[np.unique(visits["row"])] = tracing.ends_of(self.tree, visits, self.numbers).leaves
        return self.numbers[leaves]

    @property
    def segments(self) -> list[Node]:
        return self.leaves

    def segments_of(self, values: Matrix) -> np.ndarray:
        return self._leaves_so_far[self.deciders(values)]

    @cached_property
    def _leaves_so_far(self) -> np.ndarray:
        """By a node's number. For a leaf this is its segment."""
        return np.cumsum(self.tree.nodes["n_children"][self.tree.preorder()] == 0)

    def as_rules(self) -> Iterator[tuple[Outcome, dict[int, Clause]]]:
        waiting: dict[Node, dict[int, Clause]] = {self.nodes[0]: {}}
        for node in self.nodes:
            clauses = merged(filter(None, [node.condition]), waiting.pop(node))
            waiting.update(dict.fromkeys(node.children, clauses))
            if not node.children:
                yield node, clauses

    def leaf_labels(self) -> np.ndarray:
        """Far quicker than by way of `leaves`, and in another order."""
        return self.labels[self.tree.nodes["n_children"] == 0]

    def tests(self) -> Tests:
        return tests_in(self.tree)

    def gains(self) -> np.ndarray:
        nodes, held = self.tree.nodes, self._impurities()
        gains, tested = held - np.bincount(nodes["parent"][1:], held[1:], len(nodes)), nodes["n_children"] > 0
        return np.bincount(nodes["attribute"][tested], gains[tested].clip(0), len(self.domain.attributes))

    def _impurities(self) -> np.ndarray:
        return information(self.tree.counts)

    def class_weights(self) -> np.ndarray:
        return self.tree.counts[0]

    def size_text(self) -> str:
        nodes = self.tree.nodes
        leaves = leaves_text(int(np.count_nonzero(nodes["n_children"] == 0)))
        return f"{counted(len(nodes), 'node')}, {leaves}, depth {nodes['depth'].max():,}"

    @cached_property
    def leaves(self) -> list[Node]:
        return [node for node in self.nodes if not node.children]

    @cached_property
    def numbers(self) -> np.ndarray:
        """Each node's number, by its index."""
        return np.argsort(self.tree.preorder())

    @cached_property
    def nodes(self) -> list[Node]:
        """All nodes in preorder, empty leaves too."""
        attributes, reasons = self.domain.attributes, self._label_reasons()
        fields = ["kind", "attribute", "threshold", "first_child", "n_children", "weight", "depth", "origin"]
        rows, ways = self.tree.nodes[fields].tolist(), self.tree.nodes["unknown_way"].tolist()
        # A branch of a start that no case reaches is lent a trace of its parent's weight, but has no cases to show.
        lent = RELATIVE * self.tree.nodes["weight"][0] if ways[0] else 0
        nodes: list[Node] = []
        waiting: list[tuple[int, Node | None, Condition | None]] = [(0, None, None)]
        while waiting:
            index, parent, condition = waiting.pop()
            kind, column, threshold, first_child, n_children, weight, depth, origin = rows[index]
            attribute = None if kind == LEAF else attributes[column]
            conditions = self._conditions(index, kind, column, threshold, n_children) if n_children else []
            threshold = threshold if kind == THRESHOLD else None
            counts = np.zeros_like(self.tree.counts[0]) if weight < lent else self.tree.counts[index]
            outcome = int(self.labels[index]), weight, counts, self.outputs[index], reasons[index]
            node = Node(len(nodes), *outcome, origin, index, depth, parent, condition, attribute, threshold)
            node.segment = None if n_children else int(self._leaves_so_far[node.number])
            if ways[index]:
                node.unknown_branch = way = ways[index] - 1
                conditions[way] = self._taking_the_rest(index, conditions[way], conditions[1 - way])
            nodes.append(node)
            if parent:
                parent.children.append(node)
            waiting.extend((first_child + at, node, conditions[at]) for at in reversed(range(n_children)))
        for node in reversed(nodes):
            node.size += sum(child.size for child in node.children)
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
