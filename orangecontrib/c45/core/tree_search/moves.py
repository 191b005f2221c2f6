"""The three moves: grow a leaf, refit a test while its subtrees stay, and shrink by pruning or grafting."""

from typing import NamedTuple

import numpy as np

from ..binning.problem import Problem
from ..cells import cell, prefetch_cell
from ..constraints import allows_cases, allows_test_at
from ..objectives.objective import add_case, case_loss, case_weight_of, list_entries, real_cases_in, weigh
from ..runtime.jit import helper, inlined, kernel, wide
from ..runtime.progress import BUDGET
from ..tolerances import at_most
from .best_test import choose_test
from .charges import charge, wrong_way_charge
from .draft import LOW, Draft, copy_node, deal, leaf_of, list_below, outcome_of
from .histograms import Tally

#: A test's `move` is this, or the child to graft in its place.
PRUNE = -1


class Trying(NamedTuple):
    """Room to work out a move's loss without making it."""

    sums: np.ndarray  # [node, sum]
    own_leaves: np.ndarray  # for each case, by its position
    other_leaves: np.ndarray  # the leaf that it would reach through the other child


@kernel
def examine(problem: Problem, draft: Draft, tally: Tally, trying: Trying, queue: np.ndarray) -> int:
    """Prices the move of each stale node, and refits it if it is a test. Returns how far it got in the queue."""
    work = 0
    for position in range(len(queue)):
        index = wide(queue[position])
        node = draft.nodes[index]
        if not node.is_stale:
            continue
        if work > 4 * BUDGET:
            return position
        work += (node.stop - node.start) * (len(problem.sizes) + 30) + problem.bin_starts[-1]
        node.is_stale = False
        if node.first_child:
            n_entries, width = _send_down_other_side(problem, draft, tally, trying, index), 1
            _price_shrinking(problem, draft, trying, index)
        elif _may_split(problem, draft, index):
            cases, sums = draft.cases[node.start : node.stop], draft.sums[index]
            n_entries, width = list_entries(problem.objective, cases, sums, tally.slots, tally.entries)
        else:
            n_entries, width = 0, 0
        cost = choose_test(problem, draft, tally, index, n_entries, width) if n_entries else np.inf
        if not node.first_child:
            node.price, draft.nodes[-1].first_child = cost - node.loss, 0
            copy_node(draft, len(draft.nodes) - 1, index)
        elif cost < np.inf:
            _refit_if_better(problem, draft, trying, index)
    return len(queue)


@inlined
def _may_split(problem: Problem, draft: Draft, leaf: int) -> bool:
    half = real_cases_in(problem.objective, draft.sums[leaf]) / 2
    return allows_test_at(problem.constraints, draft.nodes[leaf].depth) and allows_cases(problem.constraints, half)


@inlined
def _send_down_other_side(problem: Problem, draft: Draft, tally: Tally, trying: Trying, index: int) -> int:
    """Finds each case's leaf on either side of a test, and lists for the tally those to which the side matters."""
    nodes, sides, codes, values, n_entries = draft.nodes, draft.sides, problem.codes, draft.values, 0
    first = wide(nodes[index].first_child)
    for leaf in draft.listing[: list_below(nodes, index, draft.listing)]:
        if nodes[leaf].first_child:
            continue
        side = wide(nodes[leaf].start >= nodes[first].stop)
        for position in range(np.uint64(nodes[leaf].start), np.uint64(nodes[leaf].stop)):
            prefetch_cell(codes, draft.cases[min(wide(position) + 8, len(draft.cases) - 1)].row, np.uint32(0))
            case, entry = draft.cases[position], tally.entries[np.uint64(n_entries)]
            other = leaf_of(nodes, sides, codes, case.row, first + 1 - side)
            trying.own_leaves[position], trying.other_leaves[position] = leaf, other
            more = case_loss(problem.objective, values[leaf], case) - case_loss(problem.objective, values[other], case)
            entry.row, entry.label, entry.weight = case.row, 0, case.weight * more * (1 - 2 * side)
            n_entries += more != 0
    return n_entries


@inlined
def _price_shrinking(problem: Problem, draft: Draft, trying: Trying, index: int) -> None:
    node = draft.nodes[index]
    node.move, node.price = PRUNE, (weigh(problem.objective, draft.sums[index])[1] - node.loss) / (node.leaves - 1)
    for side in range(2):
        kept, dropped = wide(node.first_child + side), draft.nodes[node.first_child + 1 - side]
        if draft.nodes[kept].first_child:
            size = _start_trying(draft, trying, kept)
            for position in range(np.uint64(dropped.start), np.uint64(dropped.stop)):
                add_case(problem.objective, trying.sums[trying.other_leaves[position]], draft.cases[position], 1.0)
            price = (_tried_loss(problem, draft, trying, size, kept) - node.loss) / dropped.leaves
            if price < node.price - 1e-9:
                node.move, node.price = side, price


@inlined
def _refit_if_better(problem: Problem, draft: Draft, trying: Trying, index: int) -> None:
    node, test, tried = draft.nodes[index], draft.nodes[-1], len(draft.nodes) - 1
    size, middle = _start_trying(draft, trying, index), draft.nodes[node.first_child].stop
    codes, column, sides = problem.codes, test.column, draft.sides[tried]
    for position in range(np.uint64(node.start), np.uint64(node.stop)):
        prefetch_cell(codes, draft.cases[min(wide(position) + 16, len(draft.cases) - 1)].row, column)
        case = draft.cases[position]
        if sides[outcome_of(cell(codes, case.row, column), test.cut)] != (position >= middle):
            add_case(problem.objective, trying.sums[trying.own_leaves[position]], case, -1.0)
            add_case(problem.objective, trying.sums[trying.other_leaves[position]], case, 1.0)
    if not at_most(node.loss, _tried_loss(problem, draft, trying, size, tried) + 1e-9):
        test.first_child = node.first_child
        copy_node(draft, tried, index)
        deal(problem, draft, index)


@helper
def _start_trying(draft: Draft, trying: Trying, top: int) -> int:
    size = list_below(draft.nodes, top, draft.listing)
    for index in draft.listing[:size]:
        for slot in range(draft.sums.shape[1]):
            trying.sums[index, slot] = draft.sums[index, slot]
    return size


@helper
def _tried_loss(problem: Problem, draft: Draft, trying: Trying, size: int, top_test: int) -> float:
    """Of the listed subtree with the leaves' tried sums, and another test on top. Infinity if a leaf is too light."""
    loss = 0.0
    for position in range(size - 1, -1, -1):
        index = draft.listing[position]
        first, sums = draft.nodes[index].first_child, trying.sums[index]
        for slot in range(len(sums) if first else 0):
            sums[slot] = trying.sums[first, slot] + trying.sums[first + 1, slot]
        weight, as_leaf = weigh(problem.objective, sums)
        if not first and not allows_cases(problem.constraints, real_cases_in(problem.objective, sums)):
            return np.inf
        if not first:
            loss += as_leaf
            continue
        place, case_weight = wide(index) if position else top_test, case_weight_of(problem.objective, sums)
        test = draft.nodes[place]
        loss += charge(problem, wide(test.column), wide(test.n_listed), weight, as_leaf, case_weight)
        loss += wrong_way_charge(
            problem, draft.nodes, trying.sums, wide(index), wide(test.column), wide(draft.sides[place, LOW])
        )
    return loss


@kernel
def grow(problem: Problem, draft: Draft, leaves: np.ndarray, n_nodes: int) -> None:
    """Gives each leaf the test that `examine` has found for it."""
    for leaf in leaves:
        draft.nodes[leaf].first_child = n_nodes
        for child in draft.nodes[n_nodes : n_nodes + 2]:
            child.first_child, child.is_stale = 0, True
        n_nodes += 2
        deal(problem, draft, wide(leaf))


@kernel
def shrink(problem: Problem, draft: Draft, tests: np.ndarray, fewest: int) -> None:
    """Makes the tests' moves in turn, down to so many leaves. A move is left out once another has changed its price."""
    nodes = draft.nodes
    for index in tests:
        nodes[index].is_touched = False
    for index in tests:
        node = nodes[index]
        if node.is_touched or nodes[0].leaves <= fewest:
            continue
        for below in draft.listing[: list_below(nodes, wide(index), draft.listing)]:
            nodes[below].is_touched = True
        if node.move == PRUNE:
            node.first_child = 0
        else:
            copy_node(draft, wide(node.first_child + node.move), wide(index))
        deal(problem, draft, wide(index))
