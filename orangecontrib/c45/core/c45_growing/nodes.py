"""The kernel that grows nodes, depth first. It can stop at any stage of a node and resume, so Python does the rest."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..cells import Cells, read_column
from ..runtime.jit import ZERO, helper, inlined, tiered, wide
from ..runtime.progress import BUDGET
from ..tolerances import at_most
from ..trees.ordering import order_by_branch
from ..trees.route import add_class_weights, branch_of_category, heaviest_class
from ..trees.tree import BINARY, MULTIWAY, SUBSETS, THRESHOLD, make_leaf
from .choose import choose_attribute, threshold_of
from .node_plans import NodePlan, plan_node
from .pending import gather, push_children, room_for
from .problem import Problem
from .scoring import Buffers, Candidates, NodeCases, score_attributes

# Why the kernel stopped. The last two mean that a thread is idle, and could score or grow a part.
FINISHED, PAUSED, FULL, LARGE_NODE, MANY_WAITING = range(5)
# What is next for the current node.
TAKING, SCORING, SPLITTING = range(3)

_COUNTERS = ("stage", "n_nodes", "n_mapped", "n_pending", "n_waiting_cases", "arena_needed")
CURSOR = np.dtype((np.record, [*((name, "i8") for name in _COUNTERS), ("settled_weight", "f8")]))


class Growth(NamedTuple):
    """One thread's part of a tree."""

    nodes: np.ndarray
    counts: np.ndarray
    spans: np.ndarray
    branch_maps: np.ndarray
    stack: np.ndarray
    current: np.ndarray  # two records like the stack's: the node's entry, and where its own cases lie
    cursor: np.ndarray  # of one record
    cases: np.ndarray  # All threads share these, and each orders its own part.
    arena: np.ndarray
    widest: int  # the most branches that a test can have


class Sharing(NamedTuple):
    idle: np.ndarray
    #: What pays for calling on another thread: an effort of scoring, and a number of waiting cases.
    least_effort: int
    least_cases: int


def job_size(n_cases: int, n_attributes: int) -> int:
    """In rows of a few columns, for telling whether a tree can be grown uncompiled."""
    return n_cases * max(n_attributes, 8) // 8


@partial(tiered, size=lambda problem, _, growth, *__: job_size(len(growth.cases), len(problem.n_values)))
def grow_nodes(
    problem: Problem,
    values: Cells,
    growth: Growth,
    plan: NodePlan,
    candidates: Candidates,
    buffers: Buffers,
    spare: np.ndarray,
    branches: np.ndarray,
    sharing: Sharing,
    only_scores: bool,
) -> int:
    """With `only_scores` it scores the bookmark's attributes. A kernel of its own would compile the scoring twice."""
    cursor, mark, entry, own = growth.cursor[0], buffers.bookmark[0], growth.current[0], growth.current[1]
    budget = BUDGET
    while cursor.stage != TAKING or cursor.n_pending:
        if cursor.stage == TAKING:
            if budget < 0:
                return PAUSED
            if not _take(growth):
                return FULL
        source, depth = growth.arena if own.in_arena else growth.cases, wide(growth.nodes[own.node].depth)
        cases = NodeCases(source[own.start : own.stop], source[entry.start : own.start], source[own.stop : entry.stop])

        if cursor.stage == TAKING:
            are_whole, counts = problem.has_whole_weights and not own.in_arena, growth.counts[own.node]
            is_largest = are_whole and entry.is_largest != 0 and 2 * len(cases.own) > entry.stop - entry.start
            budget -= len(cases.own) + len(counts)
            if not _open(growth, own.node, cases, is_largest, problem):
                cursor.settled_weight += growth.nodes[own.node].weight
                continue
            n_dropped = len(cases.before) + len(cases.after) if is_largest else -1
            plan_node(problem, cases.own, counts, are_whole, depth, n_dropped, candidates.scores, plan)
            cursor.stage, mark.position, mark.n_read, mark.stop = SCORING, 0, 0, plan.facts[0].n_listed
            budget -= plan.facts[0].effort
            if plan.facts[0].effort >= sharing.least_effort and sharing.idle[0] > 0:
                return LARGE_NODE

        if cursor.stage == SCORING:
            if not score_attributes(problem, cases, depth, plan, candidates, buffers):
                return PAUSED
            if only_scores:
                return FINISHED
            cursor.stage = SPLITTING
            # Until now a largest child has needed its siblings' cases as they were.
            if cursor.n_waiting_cases >= sharing.least_cases and sharing.idle[0] > 0:
                return MANY_WAITING

        attribute = choose_attribute(problem, plan.listed[: plan.facts[0].n_listed], candidates.scores)
        if attribute >= 0:
            _branch_out(problem, growth, attribute, candidates)
            _divide(problem, values, growth, cases.own, candidates.scores[attribute], spare, branches)
        else:
            cursor.settled_weight += growth.nodes[own.node].weight
        cursor.stage = TAKING
    return FINISHED


@inlined
def _take(growth: Growth) -> bool:
    """Makes the top of the stack the current node, unless room is lacking for its cases or its children."""
    cursor = growth.cursor[0]
    entry = growth.stack[cursor.n_pending - 1]
    span = growth.spans[entry.node]
    cursor.arena_needed = room_for(entry, span)
    least_room = min(len(growth.nodes) - cursor.n_nodes, len(growth.branch_maps) - cursor.n_mapped)
    if least_room < growth.widest or cursor.arena_needed > len(growth.arena):
        return False
    growth.current[0] = entry
    gather(entry, span, growth.cases, growth.arena, growth.current[1])
    cursor.n_pending -= 1
    cursor.n_waiting_cases -= span.stop - span.start
    return True


@inlined
def _open(growth: Growth, index: int, cases: NodeCases, is_largest: bool, problem: Problem) -> bool:
    """Makes the node a leaf of its cases, and says whether a test should be sought."""
    node, counts = growth.nodes[index], growth.counts[index]
    make_leaf(node)
    counts[:] = 0
    if is_largest:
        add_class_weights(cases.before, counts)
        add_class_weights(cases.after, counts)
        for label in range(len(counts)):
            counts[label] = growth.counts[node.parent, label] - counts[label]
    else:
        add_class_weights(cases.own, counts)
    weight, n_present = 0.0, 0
    for count in counts:
        weight += count
        n_present += int(count > 0)
    node.weight = weight
    if n_present:
        node.label = heaviest_class(counts, ZERO)
    return n_present > 1 and at_most(2 * problem.criteria.min_cases, weight) and node.depth < problem.criteria.max_depth


@inlined
def _branch_out(problem: Problem, growth: Growth, attribute: int, candidates: Candidates) -> None:
    cursor, index, score = growth.cursor[0], growth.current[1].node, candidates.scores[attribute]
    node = growth.nodes[index]
    node.kind, node.attribute, node.n_values = score.kind, attribute, max(problem.n_values[attribute], 0)
    node.threshold = score.low if score.kind == BINARY else 0.0
    if score.kind == SUBSETS:
        node.map_start = cursor.n_mapped
        for value in range(node.n_values):
            growth.branch_maps[node.map_start + value] = candidates.branch_maps[problem.map_starts[attribute] + value]
        cursor.n_mapped += node.n_values
    node.first_child, node.n_children = cursor.n_nodes, score.n_children
    cursor.n_nodes += score.n_children
    for child in growth.nodes[node.first_child : cursor.n_nodes]:
        child.parent, child.depth, child.label = index, node.depth + 1, node.label


@helper
def _divide(
    problem: Problem,
    values: Cells,
    growth: Growth,
    cases: np.ndarray,
    score: Any,
    spare: np.ndarray,
    branches: np.ndarray,
) -> None:
    """Divides by the codes, which take half the values' memory."""
    cursor, own, matrix = growth.cursor[0], growth.current[1], problem.codes.matrix
    node, unknown = growth.nodes[own.node], ZERO
    column, unknown_code = wide(node.attribute), problem.codes.sizes[node.attribute]
    branches, low = branches[: len(cases)], np.int32(score.low)
    read_column(matrix, column, cases, branches)
    for position in range(len(cases)):
        unknown += int(branches[position] == unknown_code)
    if node.kind == THRESHOLD:
        for position in range(len(cases)):
            branches[position] = int(branches[position] > low) | -int(branches[position] == unknown_code)
        node.threshold = threshold_of(score, column, problem.codes, values)
    elif unknown or node.kind != MULTIWAY:
        for position in range(len(cases)):
            branch = branch_of_category(node, wide(min(branches[position], unknown_code - 1)), growth.branch_maps)
            branches[position] = branch | -int(branches[position] == unknown_code)

    spans = growth.spans[node.first_child : cursor.n_nodes]
    order_by_branch(cases, branches, unknown, spare, spans, own.start, problem.criteria.n_classes)
    for span in spans:
        span.placed = span.known
        cursor.n_waiting_cases += span.stop - span.start
    cursor.n_pending = push_children(growth.stack, cursor.n_pending, spans, wide(node.first_child), own)
