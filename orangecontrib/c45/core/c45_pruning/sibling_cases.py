"""A short cut in trying a graft: the child's own cases stay where they are, and only its siblings' are sent down.

They end at leaves, or at tests that divide cases of unknown value, since there they would shift the shares. Only such
a test needs its own cases again. Where this cannot work, the child is the only end, and takes all its parent's cases.
"""

from typing import Any

import numpy as np

from ..cells import cell, prefetch_cell
from ..runtime.jit import ZERO, helper, inlined, wide
from ..trees.ordering import copy_cases
from ..trees.route import Walk, branch_of, cases_at
from ..trees.tree import BINARY, LEAF
from .work import NO_END, Work

_NO_CASE, _NOT_PLACED = -1, -1


@inlined
def send_down(work: Work, index: int, child: int, n_sent: int, stop: int, n_ends: int) -> tuple[int, int]:
    """Sends the siblings' cases on, up to their number `stop`. Returns the new numbers of sent cases and of ends."""
    walk, whole, own = work.walk, work.walk.spans[index], work.walk.spans[child]
    rows, places, moving = work.block[0], work.block[1], work.block[2]
    has_failed = own.unknown > 0 or walk.spans[walk.nodes[child].first_child].unknown > 0
    while n_sent < stop and not has_failed:
        first, last = whole.start + n_sent, whole.start + min(stop, n_sent + len(rows))
        first, last = (first, min(last, own.start)) if first < own.start else (first + own.known, last + own.known)
        for case in range(last - first):
            rows[case] = walk.cases[first + case].row
        has_failed = not _descend(work, child, rows[: last - first], places, moving)
        for case in range(0 if has_failed else last - first):
            at = places[case]
            if work.end_of[at] == NO_END:
                end, work.end_of[at] = work.ends[n_ends], n_ends
                end.node, end.last_case = at, _NO_CASE
                end.start = 0 if walk.nodes[at].kind == LEAF else _start_of(work, wide(at), child)
                n_ends, has_failed = n_ends + 1, has_failed or end.start == _NOT_PLACED
            end = work.ends[work.end_of[at]]
            walk.branches[first + case], end.last_case = end.last_case, first + case
        n_sent += last - first
    if not has_failed:
        return n_sent, n_ends
    forget_ends(work, n_ends)
    work.ends[0].node = child
    return wide(whole.stop - whole.start), ZERO + 1


@inlined
def _descend(work: Work, top: int, rows: np.ndarray, places: np.ndarray, moving: np.ndarray) -> bool:
    """Finds each row's end. They move a level at a time, so that their steps overlap. False if a value is unknown."""
    walk, may_divide, n_moving = work.walk, work.summaries[top].divides_cases, 0
    column, last_value, at = wide(walk.nodes[top].attribute), np.nan, top
    for case in range(len(rows)):
        # Tests of one category each can form a long chain. Rows of the same category all leave it at the same node.
        if walk.nodes[top].kind == BINARY and cell(walk.values, rows[case], column) != last_value:
            last_value, at = cell(walk.values, rows[case], column), top
            while walk.nodes[at].attribute == column and not _is_end(walk, at, may_divide):
                branch = branch_of(walk.nodes[at], last_value, walk.branch_maps)
                if branch < 0:
                    return False
                at = walk.nodes[at].first_child + branch
                work.cursor[0].effort += 1
        prefetch_cell(walk.values, rows[case], wide(walk.nodes[at].attribute))
        places[case], moving[n_moving] = at, case
        n_moving += int(not _is_end(walk, at, may_divide))
    while n_moving > 0:
        work.cursor[0].effort += n_moving
        n_moving = _step_down(walk, rows, places, moving[:n_moving], may_divide)
    return n_moving == 0


@helper
def _step_down(walk: Walk, rows: np.ndarray, places: np.ndarray, moving: np.ndarray, may_divide: int) -> int:
    """Keeps in `moving` those that are not yet at an end. Returns their number, or -1 if a value is unknown."""
    nodes, n_moving = walk.nodes, 0
    for position in range(len(moving)):
        case = moving[position]
        node, row = nodes[places[case]], rows[case]
        branch = branch_of(node, cell(walk.values, row, np.uint32(node.attribute)), walk.branch_maps)
        if branch < 0:
            return -1
        at = np.uint32(node.first_child + branch)
        prefetch_cell(walk.values, row, np.uint32(max(nodes[at].attribute, 0)))
        places[case], moving[np.uint64(n_moving)] = at, case
        n_moving += int(not _is_end(walk, wide(at), may_divide))
    return n_moving


@inlined
def _is_end(walk: Walk, index: int, may_divide: int) -> bool:
    node = walk.nodes[np.uint64(index)]
    if may_divide:
        return node.kind == LEAF or walk.spans[np.uint32(node.first_child)].unknown > 0
    return node.kind == LEAF


@inlined
def _start_of(work: Work, index: int, child: int) -> int:
    """Where a node's cases lie now. Its own span does not know if they have been moved as a part of a larger one."""
    nodes, spans, start = work.walk.nodes, work.walk.spans, wide(work.walk.spans[child].start)
    while index != child:
        parent = wide(nodes[index].parent)
        if spans[parent].placed != spans[parent].known:
            return _NOT_PLACED
        for sibling in range(nodes[parent].first_child, index):
            start += spans[sibling].known
        index = parent
    return start


@inlined
def count_at_leaf(work: Work, end: Any) -> None:
    """Puts in `work.new_counts` the leaf's own class weights, with those of the cases that have come to it."""
    counts, position = work.new_counts, wide(end.last_case)
    for label in range(len(counts)):
        counts[label] = work.counts[end.node, label]
    while position != _NO_CASE:
        case, position = work.walk.cases[np.uint64(position)], wide(work.walk.branches[np.uint64(position)])
        counts[case.label] += case.weight
    work.cursor[0].effort += len(counts)


@inlined
def hand_over(work: Work, index: int, child: int, end: Any) -> None:
    """Starts a trial at a test with its own cases, and those that have come to it."""
    walk, trial = work.walk, work.trial
    own, position = cases_at(walk, index), wide(_NO_CASE)
    if end.node != child:
        own, position = walk.cases[end.start : end.start + walk.spans[end.node].known], wide(end.last_case)
    copy_cases(own, trial.cases)
    span = trial.spans[end.node]
    span.start, span.stop, span.placed = 0, len(own), 0
    while position != _NO_CASE:
        trial.cases[span.stop] = walk.cases[position]
        span.stop, position = span.stop + 1, wide(walk.branches[position])


@inlined
def forget_ends(work: Work, n_ends: int) -> None:
    for end in work.ends[:n_ends]:
        work.end_of[end.node] = NO_END
