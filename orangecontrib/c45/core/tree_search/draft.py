"""The tree that a search is changing, with its cases dealt to its leaves.

The root is node 0, and a test's two children are neighbours. Each node owns a stretch of `cases`.
"""

from typing import Any, NamedTuple

import numpy as np

from ..binning.problem import UNKNOWN, Problem
from ..cells import Cells, cell, prefetch_cell
from ..constraints import allows_cases, allows_test_at
from ..objectives.objective import add_case, case_weight_of, fill_value, weigh
from ..runtime.jit import ZERO, helper, inlined, kernel, wide
from ..trees.ordering import copy_cases
from .charges import charge, wrong_way_charge

#: What `sides` tells apart at a numeric test. At a subset it has an entry for each code.
LOW, HIGH = 1, 2

NODE = np.dtype(
    (
        np.record,
        [
            # The test. A leaf keeps here the one that it would take.
            ("column", "u4"),
            ("cut", "u4"),  # the greatest LOW code, or 0 for a subset
            ("first_child", "u4"),  # 0 for a leaf
            ("n_listed", "i4"),  # the categories on a subset's shorter side
            # The cases.
            ("start", "i4"),
            ("stop", "i4"),
            ("checksum", "i8"),
            ("weight", "f8"),
            # The subtree.
            ("parent", "i4"),
            ("depth", "i4"),
            ("loss", "f8"),
            ("charge", "f8"),
            ("leaves", "i4"),
            # The best move here, and by how much it raises the loss for each leaf that it adds or removes.
            ("move", "i4"),
            ("price", "f8"),
            ("is_stale", "?"),  # Something has changed since the price was worked out.
            ("is_touched", "?"),  # The present batch of moves has changed it.
        ],
    ),
    align=True,
)


class Draft(NamedTuple):
    nodes: np.ndarray  # The last is no part of the tree, and holds a test that is being tried.
    sides: np.ndarray  # [node, outcome]: the child that it leads to, 0 or 1
    sums: np.ndarray  # [node, sum], as the objective keeps them
    values: np.ndarray  # [leaf, sum]
    cases: np.ndarray
    spare: np.ndarray  # as many cases again
    listing: np.ndarray  # room for all the nodes' indices
    seen: np.ndarray  # room for one line of `sides`


@inlined
def outcome_of(code: int, cut: int) -> Any:
    return np.uint32(np.uint32(code != UNKNOWN) + np.uint32(code > cut)) if cut else np.uint32(code)


@inlined
def leaf_of(nodes: np.ndarray, sides: np.ndarray, codes: Cells, row: int, top: int) -> Any:
    index = np.uint32(top)
    while nodes[index].first_child:
        node = nodes[index]
        index = np.uint32(node.first_child + sides[index, outcome_of(cell(codes, row, node.column), node.cut)])
    return index


@helper
def list_below(nodes: np.ndarray, top: int, listing: np.ndarray) -> int:
    """Lists a subtree level by level, and returns its number of nodes."""
    listing[0], size, position = top, 1, 0
    while position < size:
        first = nodes[listing[position]].first_child
        if first:
            listing[size], listing[size + 1] = first, first + 1
            size += 2
        position += 1
    return size


@kernel
def list_nodes(nodes: np.ndarray, listing: np.ndarray) -> int:
    return list_below(nodes, ZERO, listing)


@inlined
def copy_node(draft: Draft, source: int, target: int) -> None:
    """Gives the target the source's test and children."""
    given, node = draft.nodes[source], draft.nodes[target]
    node.column, node.cut, node.n_listed, node.first_child = given.column, given.cut, given.n_listed, given.first_child
    for outcome in range(draft.sides.shape[1]):
        draft.sides[target, outcome] = draft.sides[source, outcome]


@helper
def deal(problem: Problem, draft: Draft, top: int) -> None:
    """Sends a node's cases down its subtree again, and brings all that depends on them up to date."""
    nodes, listing = draft.nodes, draft.listing
    listing[0], size, position = top, 1, 0
    while position < size:
        index = wide(listing[position])
        node = nodes[index]
        if not allows_test_at(problem.constraints, node.depth):
            node.first_child = 0
        light = _divide(problem, draft, index) if node.first_child else -1
        if light >= 0:  # Only a tree from elsewhere has such a side.
            copy_node(draft, wide(node.first_child) + 1 - light, index)
            continue
        if node.first_child:
            listing[size], listing[size + 1] = node.first_child, node.first_child + 1
            size += 2
        position += 1
    nodes[top].is_stale = True
    for position in range(size - 1, -1, -1):
        _sum_up(problem, draft, wide(listing[position]))
    above = nodes[top]
    while above.depth:
        _sum_up(problem, draft, wide(above.parent))
        above = nodes[above.parent]


@inlined
def _divide(problem: Problem, draft: Draft, index: int) -> int:
    """Orders a test's cases by side. Returns a side that is too light, or -1."""
    node, sides, seen, spare = draft.nodes[index], draft.sides[index], draft.seen, draft.spare
    cases, codes, column, cut = draft.cases[node.start : node.stop], problem.codes, node.column, node.cut
    outcomes = HIGH + 1 if cut else problem.sizes[node.column] + 1
    seen[:outcomes] = False
    n_left, n_right, total, right = 0, 0, 0.0, 0.0
    # As an unsigned number, the distance from the cut is huge on its other side.
    below = above = np.uint32(2**32 - 1)
    for position in range(len(cases)):
        prefetch_cell(codes, cases[min(position + 16, len(cases) - 1)].row, column)
        row, label, weight = cases[position].row, cases[position].label, cases[position].weight
        code = cell(codes, row, column)
        below = min(below, np.uint32((wide(cut) - code) & 0xFFFFFFFF))
        above = min(above, np.uint32((wide(code) - cut - 1) & 0xFFFFFFFF))
        outcome = outcome_of(code, cut)
        side, seen[outcome] = sides[outcome], True
        # Each case is written to both sides and only one advances, which spares the processor a guess.
        one, other = cases[np.uint64(n_left)], spare[np.uint64(n_right)]
        one.row, one.label, one.weight = row, label, weight
        other.row, other.label, other.weight = row, label, weight
        n_right += wide(side)
        real = weight * problem.objective.cases_per_weight[label]
        n_left, total, right = position + 1 - n_right, total + real, right + real * side
    copy_cases(spare[:n_right], cases[n_left:])
    if not allows_cases(problem.constraints, min(right, total - right)):
        return int(right < total - right)

    # What no case decides: a cut goes to the middle of its gap, and an outcome that is absent goes with the unknown.
    if cut and seen[LOW] and seen[HIGH]:
        node.cut = cut + (wide(above) - wide(below)) // 2
    if not seen[UNKNOWN]:
        sides[UNKNOWN] = right > total - right
    for outcome in range(0 if cut else outcomes):
        sides[outcome] = sides[outcome if seen[outcome] else UNKNOWN]
    first, second = draft.nodes[node.first_child], draft.nodes[node.first_child + 1]
    first.start, first.stop, second.start, second.stop = node.start, node.start + n_left, node.start + n_left, node.stop
    first.parent, first.depth, second.parent, second.depth = index, node.depth + 1, index, node.depth + 1
    return -1


@helper
def _sum_up(problem: Problem, draft: Draft, index: int) -> None:
    node, sums = draft.nodes[index], draft.sums[index]
    node.is_touched = True
    if node.first_child:
        first, second = draft.nodes[node.first_child], draft.nodes[node.first_child + 1]
        for slot in range(len(sums)):
            sums[slot] = draft.sums[node.first_child, slot] + draft.sums[node.first_child + 1, slot]
        node.weight, as_leaf = weigh(problem.objective, sums)
        case_weight = case_weight_of(problem.objective, sums)
        node.charge = charge(problem, wide(node.column), wide(node.n_listed), node.weight, as_leaf, case_weight)
        node.charge += wrong_way_charge(
            problem, draft.nodes, draft.sums, index, wide(node.column), wide(draft.sides[index, LOW])
        )
        node.loss, node.leaves = node.charge + first.loss + second.loss, first.leaves + second.leaves
        # The leaves' checksums are linear, so this one must not be, or cases could change sides unnoticed.
        checksum = (first.checksum * 31 + (second.checksum ^ second.checksum >> 7)) & 2**56 - 1
    else:
        checksum = wide(not allows_test_at(problem.constraints, node.depth))
        sums[:] = 0
        for case in draft.cases[node.start : node.stop]:
            add_case(problem.objective, sums, case, 1.0)
            checksum += (wide(case.row) + 1) * 1_640_531_527 >> 3 & 2**31 - 1
        node.weight, node.loss = weigh(problem.objective, sums)
        node.charge, node.leaves = 0.0, 1
        fill_value(problem.objective, sums, node.weight, draft.values[index])
    node.is_stale, node.checksum = node.is_stale or checksum != node.checksum, checksum


@kernel
def deal_all(problem: Problem, draft: Draft) -> None:
    draft.nodes[0].start, draft.nodes[0].stop = 0, len(draft.cases)
    deal(problem, draft, ZERO)
