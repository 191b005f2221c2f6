"""A tree as an immutable record of flat arrays. The root is node 0, and siblings are neighbours."""

from typing import Any, NamedTuple

import numpy as np

from ..runtime.jit import ZERO, inlined, tiered

# The kinds of node. A THRESHOLD test has the branches <= and >, and a BINARY test = and !=.
LEAF, THRESHOLD, MULTIWAY, BINARY, SUBSETS = range(5)

NODE = np.dtype(
    (
        np.record,
        [
            ("threshold", "f8"),  # for a BINARY test, the value that takes the first branch
            ("attribute", "i4"),
            ("kind", "i2"),
            ("unknown_way", "i1"),  # 0 if an unknown value is divided, and else 1 + the one branch that it takes
            ("names_unknown", "i1"),  # whether that branch says so, because training met unknown values
            ("first_child", "i4"),
            ("n_children", "i4"),
            ("n_values", "i4"),  # of a discrete attribute; any other value is unknown
            ("map_start", "i4"),  # where a SUBSETS test's branch for each value starts in `branch_maps`
            ("weight", "f8"),
            ("label", "i4"),
            ("parent", "i4"),
            ("depth", "i4"),
            ("origin", "i4"),  # the node's preorder number in the grown tree
        ],
    )
)


class Tree(NamedTuple):
    nodes: np.ndarray
    counts: np.ndarray  # the weight of each class at each node
    branch_maps: np.ndarray  # -1 for a value that cannot reach its test

    def preorder(self) -> np.ndarray:
        """The nodes' indices in preorder."""
        order = np.empty(len(self.nodes), np.int32)
        _list_in_preorder(self.nodes, order)
        return order


def depth_limit(max_depth: int | None) -> int:
    """As a number that a node's `depth` can hold."""
    return min(2**31 - 1 if max_depth is None else max_depth, 2**31 - 1)


def immutable_tree(nodes: np.ndarray, counts: np.ndarray, branch_maps: np.ndarray) -> Tree:
    tree = Tree(nodes.view(), np.ascontiguousarray(counts, np.float64).view(), np.array(branch_maps, np.int32))
    for array in tree:
        array.flags.writeable = False
    return tree


def compacted(nodes: np.ndarray, counts: np.ndarray, branch_maps: np.ndarray, n_classes: int, grown: bool) -> Tree:
    """The nodes that the root still reaches. Those of a grown tree get their `origin` numbers."""
    kept, sources = reachable(nodes, grown)
    return immutable_tree(kept, counts.take(sources, axis=0)[:, :n_classes], branch_maps)


def root_alone(tree: Tree) -> Tree:
    root = np.zeros(1, NODE)
    root[["attribute", "weight", "label", "parent"]][0] = -1, tree.nodes["weight"][0], tree.nodes["label"][0], -1
    return immutable_tree(root, tree.counts[:1], np.empty(0))


def reachable(nodes: np.ndarray, grown: bool) -> tuple[np.ndarray, np.ndarray]:
    """Those nodes alone, and the index that each of them had."""
    kept, sources = np.empty(len(nodes), NODE), np.empty(len(nodes), np.int32)
    size = _copy_reachable(nodes, kept, sources, grown)
    kept.resize(size, refcheck=False)
    return kept, sources[:size]


@tiered
def _copy_reachable(nodes: np.ndarray, kept: np.ndarray, sources: np.ndarray, renumber: bool) -> int:
    kept[0] = nodes[0]
    kept[0].parent, kept[0].depth, sources[0] = -1, 0, 0
    index, size, number = ZERO, 1, 0
    while index >= 0:
        node = kept[index]
        if renumber:
            node.origin = number
        number += 1
        first = node.first_child
        node.first_child = size
        for source in range(first, first + node.n_children):
            kept[size] = nodes[source]
            kept[size].parent, kept[size].depth, sources[size] = index, node.depth + 1, source
            size += 1
        index = _next_in_preorder(kept, index)
    return size


@tiered
def _list_in_preorder(nodes: np.ndarray, order: np.ndarray) -> None:
    index = ZERO
    for position in range(len(order)):
        order[position] = index
        index = _next_in_preorder(nodes, index)


@inlined
def _next_in_preorder(nodes: np.ndarray, index: int) -> int:
    if nodes[index].n_children:
        return nodes[index].first_child
    while index:
        parent = nodes[index].parent
        if not is_last_child(nodes[parent], index):
            return index + 1
        index = parent
    return -1


@inlined
def is_last_child(parent: Any, index: int) -> bool:
    return index + 1 == parent.first_child + parent.n_children


@inlined
def make_leaf(node: Any) -> None:
    node.kind, node.attribute, node.threshold = LEAF, -1, 0.0
    node.first_child, node.n_children, node.n_values, node.map_start = 0, 0, 0, 0
    node.unknown_way, node.names_unknown = 0, 0
