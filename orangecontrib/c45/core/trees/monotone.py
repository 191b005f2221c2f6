"""Keeps a tree's outputs from moving the wrong way in a column, whatever the other columns hold."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from .tree import THRESHOLD, Tree


class Direction(NamedTuple):
    #: 1 if the output may only rise with the column, and -1 if it may only fall.
    sign: int
    #: For categories, the place of each in their order.
    ranks: np.ndarray | None = None


def ordered_pairs(tree: Tree, directions: Mapping[int, Direction]) -> np.ndarray:
    """[pair, 3]: a leaf, one whose output must be at least as great, and the column that asks for it.

    Those are the leaves between which a row can move by a change in that column alone. The tree is binary.
    """
    nodes = tree.nodes
    leaves, tests = np.flatnonzero(nodes["n_children"] == 0), np.flatnonzero(nodes["n_children"])
    columns = np.unique(nodes["attribute"][tests]).tolist()
    pairs = [np.empty((0, 3), np.intp)]
    if not set(columns) & set(directions):
        return pairs[0]
    reaches = {column: _outcomes_reaching(tree, tests, column)[leaves] for column in columns}
    n_apart = np.zeros((len(leaves), len(leaves)), np.int32)
    for own in reaches.values():
        n_apart += _are_apart(own)
    for column in sorted(set(columns) & set(directions)):
        (sign, ranks), known = directions[column], reaches[column][:, :-1]
        places = np.arange(known.shape[1]) if ranks is None else ranks[: known.shape[1]]
        known = known & (places >= 0)
        least, most = np.where(known, places, np.inf).min(axis=1), np.where(known, places, -np.inf).max(axis=1)
        found = np.argwhere((n_apart == 1) & _are_apart(reaches[column]) & (least[:, None] < most))
        pairs.append(np.column_stack([leaves[found[:, ::sign]], np.full(len(found), column)]))
    return np.concatenate(pairs)


def _are_apart(reaches: np.ndarray) -> np.ndarray:
    shares = reaches.astype(np.float32)
    return shares @ shares.T == 0


def _outcomes_reaching(tree: Tree, tests: np.ndarray, column: int) -> np.ndarray:
    """[node, outcome]. The outcomes are a column's categories or the bands of its thresholds, and then unknown."""
    nodes = tree.nodes
    own = nodes[tests[nodes["attribute"][tests] == column]]
    tops = np.append(np.unique(own["threshold"]), np.inf)
    size = len(tops) if own["kind"][0] == THRESHOLD else own["n_values"].max()
    passes = np.ones((len(nodes), size + 1), bool)
    for test in own:
        sides = np.full(size + 1, -1)
        given = tops > test["threshold"] if test["kind"] == THRESHOLD else tree.branch_maps[test["map_start"] :]
        sides[: test["n_values"] or size] = given[: test["n_values"] or size]
        sides[sides < 0] = test["unknown_way"] - 1
        passes[test["first_child"] :][:2] = sides == 0, sides == 1
    for depth in range(2, nodes["depth"].max() + 1):
        level = np.flatnonzero(nodes["depth"] == depth)
        passes[level] &= passes[nodes["parent"][level]]
    return passes


def pooled(tree: Tree, outputs: np.ndarray, directions: Mapping[int, Direction]) -> np.ndarray:
    """The nodes' outputs, where leaves that stand the wrong way round share their mean, the worst pair first."""
    outputs, pools, weights = outputs.copy(), np.arange(len(outputs)), tree.nodes["weight"]
    pairs = ordered_pairs(tree, directions)
    while len(pairs):
        gaps = outputs[pairs[:, 0]] - outputs[pairs[:, 1]]
        if gaps.max() <= 0:
            break
        one, other = pools[pairs[gaps.argmax(), :2]]
        pools[pools == other] = one
        members = pools == one
        outputs[members] = np.average(outputs[members], weights=weights[members])
        pairs = pairs[~members[pairs[:, 0]] | ~members[pairs[:, 1]]]
    return outputs
