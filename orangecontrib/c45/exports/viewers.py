"""The tree as Orange's Tree Viewer and Pythagorean Tree want it."""

import html
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from Orange.data import Domain, Table, Variable

from ..common.wording import counted
from ..nodes.conditions import Condition
from ..nodes.layout import heaviest, open_heaviest_first
from ..nodes.number_trees import NumberTarget
from ..nodes.trees import NamedTree, Node

# Both viewers draw every node on the GUI thread, and by recursion.
MAX_NODES = 2000
MAX_DEPTH = 100

_LONGEST_DESCRIPTION = 40


class _Caption(NamedTuple):
    """Stands in for a node's attribute, whose name the viewers show as HTML."""

    name: str


@dataclass(eq=False, repr=False)
class ViewNode:
    node: Node
    parent: "ViewNode | None"
    value: np.ndarray
    children: list["ViewNode"] = field(default_factory=list)
    #: The number of the tree's nodes that were cut off here.
    hidden: int = 0
    attr: Variable | _Caption | None = None
    #: A table, and the positions of its rows that get here.
    reached: tuple[Table, np.ndarray] | None = None

    @property
    def subset(self) -> range:
        """The viewers take its length for the number of cases, and divide by it."""
        return range(max(1, round(self.node.weight)))

    @property
    def description(self) -> str:
        return _branch_text(self.node.condition) if self.node.condition else ""


def _branch_text(condition: Condition) -> str:
    text = condition.caption
    is_long = condition.operator.endswith("in") and len(text) > _LONGEST_DESCRIPTION and not condition.range
    return f"{text[:_LONGEST_DESCRIPTION]}…}}{' or unknown' * condition.or_unknown}" if is_long else text


def _value(tree: NamedTree, node: Node) -> np.ndarray:
    """The viewers show its shares as probabilities, so it has the model's own, times the node's weight.

    For a number they want the prediction and the variance.
    """
    if tree.target.is_number:
        return np.array([node.label, node.deviation * node.deviation])
    smoothed, weights = node.outputs * node.weight, np.zeros(len(tree.domain.class_var.values))
    is_raw = np.allclose(smoothed, node.counts, rtol=1e-12, atol=0)  # Whole counts must stay whole.
    weights[: len(node.counts)] = node.counts if is_raw else smoothed
    # The viewers name the first of the heaviest classes, which on a tie need not be the node's label.
    if weights.argmax() != node.label and np.isclose(weights[node.label], weights.max(), rtol=1e-9, atol=0):
        weights[node.label] = np.nextafter(weights.max(), np.inf)
    return weights


def _caption(view: ViewNode, tree: NamedTree) -> Variable | _Caption | None:
    node = view.node
    if node.attribute is None:
        # The viewers name the most probable class.
        reason = node.label_reason
        return _Caption(f"<i>predicts {html.escape(tree.classes[node.label])}</i><br/>{reason}") if reason else None
    name = html.escape(node.attribute.name, quote=False)
    if view.hidden:
        return _Caption(f"{name}<br/><i>{_cut_note(view.hidden)}</i>")
    return node.attribute if name == node.attribute.name else _Caption(name)


def _cut_note(count: int) -> str:
    return f"{counted(count, 'node')} hidden"


def _view_of(tree: NamedTree) -> ViewNode:
    """The heaviest nodes that the viewers can draw. Empty leaves, which they cannot, are left out."""
    root = ViewNode(tree.nodes[0], None, _value(tree, tree.nodes[0]))
    views = {root.node: root}

    def open_test(node: Node) -> list[Node]:
        view, filled = views[node], [child for child in node.children if child.weight > 0]
        shown = heaviest(filled, MAX_NODES - len(views) if node.depth < MAX_DEPTH else 0)
        for child in sorted(shown, key=lambda child: child.number):
            view.children.append(views.setdefault(child, ViewNode(child, view, _value(tree, child))))
        view.hidden = sum(child.size for child in filled if child not in views)
        return shown

    open_heaviest_first(root.node, open_test)
    for view in views.values():
        view.attr = _caption(view, tree)
    cut = sum(view.hidden for view in views.values())
    if cut and root.attr and not root.hidden:
        root.attr = _Caption(f"{root.attr.name}<br/><i>The tree is cut:<br/>{_cut_note(cut)}</i>")
    return root


class _NoRows(Table):
    """Pythagorean Tree fails on `instances=None`, and Tree Viewer on a table that is false."""

    #: For a number, its least and greatest value, which the viewers look for in `Y` to scale their colours.
    ends: np.ndarray | None = None
    Y = Table.Y.getter(lambda self: self._Y if self.ends is None else self.ends)

    def __bool__(self) -> bool:
        return True

    def transform(self, domain: Domain) -> Table:
        return Table.from_domain(domain)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return type(None), ()  # Keeps this class out of stored models.


class Viewable:
    if TYPE_CHECKING:
        domain: Domain

        @property
        def named_tree(self) -> NamedTree: ...
        def _rows_at(self, data: Table, nodes: Iterable[Node]) -> np.ndarray: ...

    @property
    def instances(self) -> Table:
        """The training data. It has no rows if the model came without them, as it does from a file."""
        rows = vars(self).get("instances")
        if rows is None or not len(rows):
            rows = _NoRows.from_domain(self.domain)
            if self.domain.has_continuous_class:
                rows.ends = np.array(cast(NumberTarget, self.named_tree.target).range)
        return rows

    @instances.setter
    def instances(self, rows: Table | None) -> None:
        vars(self)["instances"] = rows

    @cached_property
    def root(self) -> ViewNode:
        """The root of the nodes that Orange's viewers draw."""
        return _view_of(self.named_tree)

    def rule(self, node: ViewNode) -> list[str]:
        """The conditions that lead to a viewer's node. Of several bounds on a number, only the tightest is given."""
        conditions: dict[Any, Condition] = {}
        for condition in node.node.path():
            key = condition if condition.threshold is None else (condition.column, condition.operator)
            or_unknown = condition.or_unknown and conditions.get(key, condition).or_unknown
            conditions[key] = replace(condition, or_unknown=or_unknown)
        notes = [f"({_cut_note(node.hidden)})"] if node.hidden else []
        if not node.node.children and (reason := node.node.label_reason):
            notes.append(f"(predicts {self.named_tree.classes[node.node.label]} {reason})")
        return [*map(str, conditions.values()), *notes]

    def get_indices(self, nodes: ViewNode | Iterable[ViewNode]) -> np.ndarray | None:
        """The positions in `instances` of the rows that reach any of a viewer's nodes, wholly or in part."""
        nodes = [nodes] if isinstance(nodes, ViewNode) else nodes  # Pythagorean Tree gives one for a number.
        found = [self._reaching(view, self.instances) for view in nodes]
        return np.unique(np.concatenate(found)) if found else None

    def _reaching(self, view: ViewNode, data: Table) -> np.ndarray:
        # Tree Viewer may ask about every leaf in turn, so each node routes only its parent's rows.
        if view.parent is None or not len(data):
            return np.arange(len(data))
        if view.reached is None or view.reached[0] is not data:
            rows = self._reaching(view.parent, data)
            view.reached = data, rows[self._rows_at(data[rows], [view.node])]
        return view.reached[1]

    def get_instances(self, nodes: ViewNode | Iterable[ViewNode]) -> Table | None:
        """The rows that `get_indices` names."""
        indices = self.get_indices(nodes)
        return None if indices is None else Table.from_table_rows(self.instances, indices)
