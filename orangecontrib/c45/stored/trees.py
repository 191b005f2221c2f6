"""A tree as plain columns in preorder, the form in which it is stored.

The columns hold no links, so no file can describe a loop, and all else is checked before a kernel sees it.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core.cases import CONTINUOUS
from ..core.trees.tree import BINARY, LEAF, MULTIWAY, NODE, SUBSETS, THRESHOLD, Tree, immutable_tree

_WHOLE_COLUMNS = ("kind", "attribute", "n_children", "n_values", "label", "origin")
#: Only a tree that gives unknown values a branch stores these.
_OF_UNKNOWN = ("unknown_way", "names_unknown")


def to_columns(tree: Tree) -> dict[str, np.ndarray]:
    order = tree.preorder()
    nodes = tree.nodes.take(order)
    maps = [tree.branch_maps[node.map_start :][: node.n_values] for node in nodes[nodes["kind"] == SUBSETS]]
    names = (*_WHOLE_COLUMNS, "threshold", *(_OF_UNKNOWN if nodes["unknown_way"].any() else ()))
    columns = {name: nodes[name].copy() for name in names}
    return columns | {"counts": tree.counts[order], "branch_maps": np.concatenate([np.empty(0, np.int32), *maps])}


def from_columns(columns: Mapping[str, Any], n_values: np.ndarray, n_classes: int) -> Tree:
    """The tree that the columns describe. Raises ValueError, naming the fault, if they describe none."""
    size = len(_numbers(columns, "kind", whole=True))
    _require(size > 0, "it has no nodes")
    nodes = np.zeros(size, NODE)
    for name in (*_WHOLE_COLUMNS, "threshold", *(_OF_UNKNOWN if "unknown_way" in columns else ())):
        nodes[name] = numbers = _numbers(columns, name, whole=name != "threshold", shape=(size,))
        _require(nodes[name] == numbers, f"'{name}' is out of range")
    counts = _numbers(columns, "counts", whole=False, shape=(size, -1))
    # A variable can gain values after training, so the tree may know fewer than there are.
    _require(0 < counts.shape[1] <= n_classes, "'counts' has the wrong length")
    branch_maps = _numbers(columns, "branch_maps", whole=True)
    with np.errstate(over="ignore"):
        nodes["weight"] = counts.cumsum(axis=1)[:, -1]  # in the kernels' order, so to the same last bit

    _require((counts >= 0).all() and np.isfinite(nodes["weight"]).all(), "a class weight is negative or too large")
    _require((nodes["label"] >= 0) & (nodes["label"] < counts.shape[1]), "a label is not one of the classes")
    _require(nodes["weight"][0] > 0, "its root has no cases")
    _complete_tests(nodes, n_values, branch_maps)
    sources = _link(nodes)
    nodes = nodes.take(sources)
    _check_weights(nodes)
    return immutable_tree(nodes, counts[sources], branch_maps)


def _require(holds: Any, fault: str) -> None:
    if not np.all(holds):
        raise ValueError(f"{fault}.")


def _numbers(columns: Mapping[str, Any], name: str, whole: bool, shape: tuple[int, ...] = (-1,)) -> np.ndarray:
    try:
        numbers = np.array(columns[name], np.float64)
    except (KeyError, TypeError, ValueError, OverflowError):
        numbers = np.array(np.nan)
    _require(np.isfinite(numbers), f"'{name}' is missing or is not a list of numbers")
    _require(numbers.ndim == len(shape) and shape[0] in (-1, len(numbers)), f"'{name}' has the wrong length")
    if not whole:
        return numbers
    _require((numbers == np.round(numbers)) & (np.abs(numbers) < 2**31), f"'{name}' must hold whole numbers")
    return numbers.astype(np.int32)


def _complete_tests(nodes: np.ndarray, n_values: np.ndarray, branch_maps: np.ndarray) -> None:
    kind, attribute, branches = nodes["kind"], nodes["attribute"], nodes["n_children"]
    tested = kind != LEAF
    _require((kind >= LEAF) & (kind <= SUBSETS), "a test is of no known kind")
    _require(
        np.where(tested, (attribute >= 0) & (attribute < len(n_values)), attribute == -1), "an attribute is absent"
    )
    declared = np.append(n_values, 0)[attribute]
    _require((kind == THRESHOLD) == (declared == CONTINUOUS), "a test does not suit its attribute")
    known = nodes["n_values"]
    _require((known >= 0) & (known <= np.maximum(declared, 0)), "a test knows more values than its attribute has")
    expected = np.select([~tested, kind == MULTIWAY, kind == SUBSETS], [0, known, branches], 2)
    _require((branches == expected) & (branches >= tested), "a test has the wrong number of branches")
    way = nodes["unknown_way"]
    _require((way == 0) | (way > 0) & (way <= 2) & (branches == 2), "an unknown value leads to no branch")
    value = nodes["threshold"]
    _require((kind != BINARY) | (value >= 0) & (value < known) & (value % 1 == 0), "a tested value is absent")

    lengths = np.where(kind == SUBSETS, known, 0)
    _require(lengths.sum() == len(branch_maps), "the subsets do not cover their attributes")
    _require((branch_maps >= -1) & (branch_maps < np.repeat(branches, lengths)), "a subset leads to no branch")
    nodes["map_start"] = np.cumsum(lengths) - lengths


def _link(nodes: np.ndarray) -> np.ndarray:
    """Gives the nodes their links for the layout in which siblings are neighbours, and returns that order."""
    _require(nodes["n_children"].sum(dtype=np.int64) == len(nodes) - 1, "its branches and nodes differ in number")
    sources, links = np.empty(len(nodes), np.intp), []
    waiting, size = [(0, -1, 0)], 1
    for source, n_children in enumerate(nodes["n_children"].tolist()):
        _require(bool(waiting), "a node has no parent")
        index, parent, depth = waiting.pop()
        sources[index] = source
        links.append((size, parent, depth))
        waiting.extend((child, index, depth + 1) for child in reversed(range(size, size + n_children)))
        size += n_children
    nodes["first_child"], nodes["parent"], nodes["depth"] = np.transpose(links)
    return sources


def _check_weights(nodes: np.ndarray) -> None:
    tested = nodes["kind"] != LEAF
    below = np.bincount(nodes["parent"][1:], nodes["weight"][1:], len(nodes))[tested]
    weight = nodes["weight"][tested]
    _require((weight > 0) & np.isclose(below, weight, rtol=1e-7, atol=0), "a node's weight is not its children's")
