"""A binary tree's tests as plain literals, by the names of their columns, so that they outlast any one table.

An outline is a flat list in preorder. A leaf is None, and a test is one of:

    {"column": "age", "threshold": 50.0, "unknown": 0}
    {"column": "grade", "categories": [["A", "B"], ["C"]], "unknown": 1}

`unknown` is the branch of unknown values, and of any category that is in neither list.
"""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from Orange.data import Domain, Variable

from ..common.wording import listed
from ..core.cases import Sample, copied
from ..core.trees.moments import leaves_reached
from ..core.trees.tree import BINARY, MULTIWAY, NODE, SUBSETS, THRESHOLD, Tree, immutable_tree
from .trees import NamedTree, Node

Test = dict[str, Any]
Outline = list[Test | None]


def tree_in(given: Any) -> NamedTree | None:
    """That of a tree's model, fitted estimator or editor."""
    return getattr(getattr(given, "model_", given), "named_tree", None)


def checked_outline(name: str, value: Any) -> Outline | None:
    """None, an outline, or a tree's model, fitted estimator or editor."""
    if value is None:
        return None
    if not isinstance(value, list | tuple):
        if (tree := tree_in(value)) is None:
            raise ValueError(f"{name} must be a fitted tree, a tree's outline, or None, not {value!r:.60}.")
        value = value.outline if hasattr(value, "outline") else outline_of(tree)
    outline = [None if each is None else checked_test(name, each) for each in value]
    lacking = 1 + np.cumsum([1 if test else -1 for test in outline])
    if not outline or lacking[-1] or not lacking[:-1].all():
        raise ValueError(f"{name} is not a whole tree: each test must be followed by its two branches.")
    return outline


def checked_test(name: str, test: Any) -> Test:
    keys = set(test) ^ {"column", "unknown"} if isinstance(test, Mapping) else None
    if keys not in ({"threshold"}, {"categories"}) or not isinstance(test["column"], str):
        what = "a column's name, a threshold or categories, and the branch for unknown values"
        raise ValueError(f"Each test of {name} must have {what}, unlike {test!r:.80}.")
    column, unknown, where = str(test["column"]), test["unknown"], f"of {listed([test['column']])} in {name}"
    if not isinstance(unknown, Real) or unknown not in (0, 1):
        raise ValueError(f"The branch for unknown values {where} must be 0 or 1, not {unknown!r:.60}.")
    if "threshold" in test:
        if not isinstance(cut := test["threshold"], Real) or isinstance(cut, bool) or not math.isfinite(cut):
            raise ValueError(f"The threshold {where} must be a finite number, not {cut!r:.60}.")
        return {"column": column, "threshold": float(cut), "unknown": int(unknown == 1)}
    sides = test["categories"]
    is_pair = isinstance(sides, list | tuple) and len(sides) == 2
    if not is_pair or not all(
        isinstance(side, list | tuple) and all(isinstance(n, str) for n in side) for side in sides
    ):
        raise ValueError(f"The categories {where} must be two lists of names, not {sides!r:.60}.")
    if both := sorted(set(sides[0]) & set(sides[1])):
        raise ValueError(f"Both branches {where} take {listed(both)}.")
    return {"column": column, "categories": [list(map(str, side)) for side in sides], "unknown": int(unknown == 1)}


def outline_of(named: NamedTree) -> Outline:
    """A test of many branches becomes several binary ones. Branches without cases are dropped.

    Where unknown values were divided, they take the heavier branch.
    """
    outline: Outline = []
    waiting = [named.nodes[:1]]  # A node, or siblings that are yet to be told apart.
    while waiting:
        group = waiting.pop()
        while len(group) == 1:
            group = [child for child in group[0].children if child.weight > 0]
            if len(group) > 2:
                group.sort(key=lambda child: (child.label, child.outputs[child.label]))
        if not group:
            outline.append(None)
            continue
        halves = group[: len(group) // 2], group[len(group) // 2 :]
        outline.append(_test_between(named.tree, halves))
        waiting.extend(reversed(halves))
    return outline


def _test_between(tree: Tree, halves: Sequence[list[Node]]) -> Test:
    parent = halves[0][0].parent
    assert parent and parent.attribute
    first, second = (sum(child.weight for child in half) for half in halves)
    unknown = int(second > first) if parent.unknown_branch is None else parent.unknown_branch
    if parent.threshold is not None:
        return {"column": parent.attribute.name, "threshold": parent.threshold, "unknown": unknown}
    test, names = tree.nodes[parent.index], parent.attribute.values
    branches = np.arange(test["n_values"])
    if test["kind"] != MULTIWAY:
        start = test["map_start"]
        branches = branches != test["threshold"] if test["kind"] == BINARY else tree.branch_maps[start + branches]
    taken = (np.isin(branches, [child.index - test["first_child"] for child in half]) for half in halves)
    sides = [[names[category] for category in np.flatnonzero(each)] for each in taken]
    return {"column": parent.attribute.name, "categories": sides, "unknown": unknown}


def columns_of(outline: Outline, domain: Domain) -> dict[str, int]:
    """The place of each tested column. Refuses one that is absent, or of the wrong kind."""
    tests, features = [test for test in outline if test], domain.attributes
    names = dict.fromkeys(test["column"] for test in tests)
    places = {name: domain.index(name) if name in domain else -1 for name in names}
    if absent := [name for name, place in places.items() if not 0 <= place < len(features)]:
        raise ValueError(f"The tree tests {listed(absent)}, which the data's features lack.")
    for test in tests:
        if (is_discrete := features[places[test["column"]]].is_discrete) != ("categories" in test):
            asked, held = ("a threshold", "categorical") if is_discrete else ("categories", "numeric")
            raise ValueError(f"The tree tests {listed([test['column']])} by {asked}, but that column is {held}.")
    return places


def sides_of(test: Test, variable: Variable) -> np.ndarray:
    """The branch that each of the variable's categories takes."""
    named = set(test["categories"][1 - test["unknown"]])
    return np.array([name in named for name in variable.values], np.int32) ^ test["unknown"]


def tree_of(outline: Outline, domain: Domain) -> Tree:
    """It has no cases. A node's `origin` is its place in the outline, and it stands after its parent."""
    places, nodes = columns_of(outline, domain), np.zeros(len(outline), NODE)
    nodes["attribute"] = nodes["parent"] = -1
    maps, n_mapped, size = [np.empty(0, np.int32)], 0, 1
    waiting: list[tuple[int, dict[int, np.ndarray]]] = [(0, {})]  # With the categories that can get there, by column.
    for place, test in enumerate(outline):
        index, reaching = waiting.pop()
        node, below = nodes[index], [reaching] * 2
        node["origin"] = place
        if test is None:
            continue
        node["attribute"] = column = places[test["column"]]
        node["first_child"], node["n_children"], node["unknown_way"] = size, 2, 1 + test["unknown"]
        nodes["parent"][size : size + 2], nodes["depth"][size : size + 2] = index, node["depth"] + 1
        if "threshold" in test:
            node["kind"], node["threshold"] = THRESHOLD, test["threshold"]
        else:
            maps.append(sides := np.where(reaching.get(column, True), sides_of(test, domain.attributes[column]), -1))
            node["kind"], node["n_values"], node["map_start"] = SUBSETS, len(sides), n_mapped
            n_mapped, below = n_mapped + len(sides), [reaching | {column: sides == side} for side in (0, 1)]
        waiting += [(size + 1, below[1]), (size, below[0])]
        size += 2
    return immutable_tree(nodes, np.zeros((size, 1)), np.concatenate(maps))


def counted(tree: Tree, sample: Sample, leaves: np.ndarray | None = None) -> Tree:
    """The tree with the sample's class weights, and with each node's heaviest class as its label.

    `leaves` has the leaf of each case, if that is known. A node that no case reaches stays, with a weight of 0.
    """
    leaves = leaves_reached(tree, sample.values)[sample.rows] if leaves is None else leaves
    nodes, width = copied(tree.nodes), sample.n_classes
    cells = leaves.astype(np.intp) * width + sample.labels
    counts, tests = np.bincount(cells, sample.weights, len(nodes) * width).reshape(-1, width), nodes["n_children"] > 0
    for test in np.flatnonzero(tests)[::-1].tolist():
        counts[test] = counts[nodes["first_child"][test] :][:2].sum(axis=0)
    nodes["weight"], nodes["label"] = counts.cumsum(axis=1)[:, -1], counts.argmax(axis=1)
    for column in np.unique(nodes["attribute"][tests]).tolist():
        nodes["names_unknown"][nodes["attribute"] == column] = np.isnan(sample.values[sample.rows, column]).any()
    return immutable_tree(nodes, counts, tree.branch_maps)
