"""Every node that each row reaches, for explanations. A row of unknown value may reach several leaves."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..cells import Cells, cell
from ..runtime.jit import inlined, tiered
from ..sparse import Matrix, cells_of
from .route import branch_of
from .tree import Tree

_VISITS_AT_ONCE = 1_000_000

VISIT = np.dtype((np.record, [("part", "f8"), ("row", "i8"), ("node", "i4"), ("is_unknown", "i4")]))


class Ends(NamedTuple):
    """For each row: the leaf that gets most of it, the part that gets there, and the number of its leaves."""

    leaves: np.ndarray
    parts: np.ndarray
    counts: np.ndarray


def visits_of(tree: Tree, values: Matrix, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Arrays of VISIT, each for some whole rows, in their order. `is_unknown` is about the node's own test."""
    rows, done = np.array(rows, np.int64), 0
    while done < len(rows):
        visits = np.empty(min(_VISITS_AT_ONCE, len(rows) * len(tree.nodes)) + len(tree.nodes), VISIT)
        n_rows, size = _trace(tree, cells_of(values), rows[done:], visits)
        done += n_rows
        yield visits[:size]


def ends_of(tree: Tree, visits: np.ndarray, ranks: np.ndarray) -> Ends:
    """Of leaves that get equal parts, the one of the lowest rank wins."""
    ends = visits[tree.nodes["n_children"][visits["node"]] == 0]
    ends = ends[np.lexsort((ranks[ends["node"]], -ends["part"].round(12), ends["row"]))]
    _, firsts, counts = np.unique(ends["row"], return_index=True, return_counts=True)
    return Ends(ends["node"][firsts], ends["part"][firsts], counts)


@inlined
def share_of(nodes: np.ndarray, node: Any, branch: int, child: int) -> float:
    """The part of a row that goes from a node to one child, given its value's branch, or -1 if that is unknown."""
    branch = branch if branch >= 0 else node.unknown_way - 1
    return nodes[child].weight / node.weight if branch < 0 else 1.0 * (child - node.first_child == branch)


@tiered
def _trace(tree: Tree, values: Cells, rows: np.ndarray, visits: np.ndarray) -> tuple[int, int]:
    """Goes on while there is room for a row that reaches every node. Counts the rows and the visits."""
    nodes, n_rows, size = tree.nodes, 0, 0
    while n_rows < len(rows) and size + len(nodes) <= len(visits):
        position, size = size, size + 1
        visits[position].node, visits[position].part = 0, 1.0
        while position < size:
            visit = visits[position]
            node, visit.row, position = nodes[visit.node], rows[n_rows], position + 1
            value = cell(values, visit.row, node.attribute) if node.n_children else 0.0
            branch = branch_of(node, value, tree.branch_maps) if node.n_children else 0
            visit.is_unknown = branch < 0
            for child in range(node.first_child, node.first_child + node.n_children):
                share = share_of(nodes, node, branch, child)
                if share > 0:
                    visits[size].node, visits[size].part = child, visit.part * share
                    size += 1
        n_rows += 1
    return n_rows, size
