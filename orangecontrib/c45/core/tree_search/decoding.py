"""From a search's snapshot to a tree that predicts: from codes to values, and from sides to branches."""

import numpy as np

from ..binning.problem import UNKNOWN, Coding
from ..cases import as_values
from ..cells import Cells, cell
from ..runtime.jit import kernel, wide
from ..sparse import Matrix, cells_of
from ..trees.route import branch_of
from ..trees.tree import LEAF, NODE, SUBSETS, THRESHOLD, Tree, compacted
from .draft import LOW
from .local_search import Snapshot


def as_tree(snapshot: Snapshot, coding: Coding, counts: np.ndarray, weights: np.ndarray) -> Tree:
    """`counts` and `weights` are those of the real cases at the snapshot's nodes. The labels are left to the caller."""
    drafted, sides = snapshot.nodes, snapshot.sides
    tests = np.flatnonzero(drafted["first_child"])
    columns, first = drafted["column"][tests].astype(np.intp), drafted["first_child"][tests].astype(np.intp)
    is_number = drafted["cut"][tests] > 0

    nodes = np.zeros(len(drafted), NODE)
    nodes["weight"], nodes["attribute"], nodes["kind"] = weights, -1, LEAF
    nodes["kind"][tests] = np.where(is_number, THRESHOLD, SUBSETS)
    nodes["attribute"][tests], nodes["first_child"][tests], nodes["n_children"][tests] = columns, first, 2
    nodes["threshold"][tests[is_number]] = coding.numbers(columns[is_number], drafted["cut"][tests[is_number]])

    # The first branch of a threshold is the low one.
    swaps = np.where(is_number, sides[tests, LOW], 0)
    order = np.arange(len(nodes))
    order[first], order[first + 1] = first + swaps, first + 1 - swaps
    weights, names_unknown = nodes["weight"][order], coding.has_unknown[columns]
    heavier = weights[first + 1] > weights[first] * (1 + 1e-10)
    nodes["unknown_way"][tests] = 1 + np.where(names_unknown, sides[tests, UNKNOWN] ^ swaps, heavier)
    nodes["names_unknown"][tests] = names_unknown

    subsets, lengths = tests[~is_number], coding.n_values[columns[~is_number]]
    nodes["n_values"][subsets], nodes["map_start"][subsets] = lengths, np.cumsum(lengths) - lengths
    branch_maps = np.empty(lengths.sum(), np.int32)
    _map_categories(drafted, sides, nodes, coding.category_codes, coding.category_starts, branch_maps)
    return compacted(nodes.take(order), counts.take(order, axis=0), branch_maps, counts.shape[1], grown=True)


def gaps_of(tree: Tree, values: Matrix, rows: np.ndarray) -> np.ndarray:
    """[node, side]. Of the rows that reach a threshold, the greatest value up to it and the least past it."""
    gaps, cells = np.tile([-np.inf, np.inf], (len(tree.nodes), 1)), cells_of(as_values(values))
    _narrow_gaps(tree, cells, np.array(rows, np.uint32), gaps)
    return gaps


@kernel
def _narrow_gaps(tree: Tree, values: Cells, rows: np.ndarray, gaps: np.ndarray) -> None:
    for row in rows:
        index = 0
        while tree.nodes[index].n_children:
            node = tree.nodes[index]
            value = cell(values, row, np.uint32(node.attribute))
            branch = branch_of(node, value, tree.branch_maps)
            if node.kind == THRESHOLD and branch >= 0:
                gaps[index, branch] = min(gaps[index, 1], value) if branch else max(gaps[index, 0], value)
            index = wide(node.first_child + (branch if branch >= 0 else node.unknown_way - 1))


@kernel
def _map_categories(
    drafted: np.ndarray,
    sides: np.ndarray,
    nodes: np.ndarray,
    category_codes: np.ndarray,
    category_starts: np.ndarray,
    branch_maps: np.ndarray,
) -> None:
    """A category gets no branch if it counts as unknown, or if a test above keeps it away."""
    for index in range(len(nodes)):
        node = nodes[index]
        if node.kind != SUBSETS:
            continue
        child, above = index, drafted[index].parent
        while child and nodes[above].attribute != node.attribute:
            child, above = above, drafted[above].parent
        for category in range(node.n_values):
            code = category_codes[category_starts[node.attribute] + category]
            is_kept_away = child and branch_maps[nodes[above].map_start + category] != child - nodes[above].first_child
            branch_maps[node.map_start + category] = -1 if code == UNKNOWN or is_kept_away else sides[index, code]
