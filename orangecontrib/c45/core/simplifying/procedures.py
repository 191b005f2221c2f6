"""Ruggieri's two procedures, without recursion: bottom-up (Fig. 3) and top-down (Fig. 4).

Comments give the figures' line numbers. Either kernel stops when it has done its share of work or filled the log,
and resumes at `status.index`, which is -1 when it has finished.
"""

import math
from typing import NamedTuple

import numpy as np

from ..guards import at_most
from ..route import Walk, divide, enter, leave, move_on
from ..runtime.jit import inlined, kernel
from ..runtime.progress import BUDGET
from ..tree import LEAF, is_last_child, make_leaf
from .accumulate import (
    Estimate,
    Judge,
    Work,
    count_cases,
    graft_estimate,
    label_for,
    leaf_estimate,
    summarise_children,
    summarise_leaf,
)

NO_GRAFTING, LARGEST_CHILD, ANY_CHILD = range(3)
KEEP, PRUNE, GRAFT = range(3)

DECISION = np.dtype(
    (
        np.record,
        [
            ("as_leaf", "f8"),
            ("as_is", "f8"),
            ("grafted", "f8"),
            ("node", "i4"),
            ("child", "i4"),
            ("label", "i4"),
            ("action", "i4"),
        ],
    )
)


class Policy(NamedTuple):
    grafting: int
    slack: float
    top_down: bool
    log: np.ndarray  # room for decisions, or empty
    logged_counts: np.ndarray


@kernel
def simplify_bottom_up(work: Work, policy: Policy, judge: Judge, estimate: Estimate) -> None:
    walk, status = work.walk, work.status[0]
    while _may_go_on(work, policy):
        index = status.index
        node = walk.nodes[index]
        if status.fresh:
            unchanged = count_cases(work, index)
            _relabel(work, index, judge)  # 3.3
            if node.kind != LEAF:
                if unchanged and judge.skips:  # The same cases would lead to the same decisions.
                    status.index, status.fresh = _climb(walk, index, 0)
                else:
                    status.index = _descend(walk, index)  # 3.8-15
                continue
        as_leaf = leaf_estimate(work.counts[index], node.label, work, judge, estimate)  # 3.4
        if node.kind != LEAF:
            as_is = summarise_children(work, index, judge)
            if _decide(work, index, as_leaf, as_is, policy, judge, estimate) == GRAFT:
                status.fresh = True  # 3.23
                continue
        if node.kind == LEAF:
            summarise_leaf(work, index, as_leaf)  # 3.6, 3.28
        status.index, status.fresh = _climb(walk, index, 0)


@kernel
def simplify_top_down(work: Work, policy: Policy, judge: Judge, estimate: Estimate) -> None:
    walk, status = work.walk, work.status[0]
    while _may_go_on(work, policy):
        index = status.index
        node, summary = walk.nodes[index], work.summaries[index]
        if status.fresh:  # Only at the root and after a graft, as in the paper's footnote 5.
            _survey(work, index, judge, estimate)
            status.fresh = False
        _relabel(work, index, judge)  # 4.2
        action = PRUNE
        if node.kind != LEAF:
            as_leaf = leaf_estimate(work.counts[index], node.label, work, judge, estimate) + 0.5  # 4.3
            as_is = _correct(summary.estimate, summary.leaves, node.weight)  # 4.6
            divide(walk, index, False)
            status.effort += walk.spans[index].stop - walk.spans[index].start
            action = _decide(work, index, as_leaf, as_is, policy, judge, estimate)
        if action == GRAFT:
            status.fresh = True  # 4.12
        elif action == KEEP:
            status.index = enter(walk, node.first_child)  # 4.20-25
        else:
            status.index = move_on(walk, index, 0)


@inlined
def _decide(
    work: Work, index: int, as_leaf: float, as_is: float, policy: Policy, judge: Judge, estimate: Estimate
) -> int:
    """Prunes, grafts or keeps a decision node: 3.16-29 and 4.7-19."""
    nodes, node = work.walk.nodes, work.walk.nodes[index]
    first, stop = node.first_child, node.first_child + node.n_children
    if policy.grafting != ANY_CHILD:
        first = _largest_child(nodes, first, stop)
        stop = first + int(policy.grafting == LARGEST_CHILD)
    best, grafted = -1, np.inf
    for child in range(first, stop):
        value = graft_estimate(work, index, child, min(grafted, as_is + policy.slack), judge, estimate)
        if policy.top_down and value < np.inf:
            value = _correct(value, work.summaries[child].leaves, node.weight)
        smaller = best < 0 or work.summaries[child].n_nodes < work.summaries[best].n_nodes
        if not at_most(grafted, value) or (smaller and at_most(value, grafted)):
            best, grafted = child, value

    if at_most(as_leaf, min(grafted, as_is) + policy.slack) or node.weight == 0:
        action = PRUNE
    else:
        action = GRAFT if at_most(grafted, as_is + policy.slack) else KEEP
    if len(policy.log):
        _log(work, index, best, as_leaf, as_is, grafted, action, policy)
    if action == PRUNE:
        make_leaf(node)
    elif action == GRAFT:
        _replace_with_child(nodes, index, best)
        work.summaries[index].n_cases = -1
    return action


@inlined
def _correct(errors: float, leaves: int, weight: float) -> float:
    """4.28-33"""
    errors += leaves / 2
    return errors + math.sqrt(max(errors * (weight - errors), 0.0) / weight) if weight > 0 else errors


@inlined
def _largest_child(nodes: np.ndarray, first: int, stop: int) -> int:
    """The last on a tie. Unknown values are shared in proportion, so they do not change the order."""
    largest = first
    for child in range(first + 1, stop):
        if at_most(nodes[largest].weight, nodes[child].weight):
            largest = child
    return largest


@inlined
def _replace_with_child(nodes: np.ndarray, index: int, child: int) -> None:
    parent = nodes[index].parent
    nodes[index] = nodes[child]
    node = nodes[index]
    node.parent = parent
    for grandchild in nodes[node.first_child : node.first_child + node.n_children]:
        grandchild.parent = index


@inlined
def _relabel(work: Work, index: int, judge: Judge) -> None:
    nodes, node = work.walk.nodes, work.walk.nodes[index]
    work.status[0].visits += 1
    if node.weight > 0:
        node.label = label_for(work.counts[index], node.label, work, judge)
    else:
        node.label = nodes[node.parent].label


@inlined
def _survey(work: Work, top: int, judge: Judge, estimate: Estimate) -> None:
    """Counts the cases and sums the estimates throughout a subtree, with its labels as they are."""
    index, fresh = top, True
    while index >= 0:
        node = work.walk.nodes[index]
        if not fresh:
            summarise_children(work, index, judge)
        else:
            work.status[0].visits += 1
            count_cases(work, index)
            if node.kind != LEAF:
                index = _descend(work.walk, index)
                continue
            summarise_leaf(work, index, leaf_estimate(work.counts[index], node.label, work, judge, estimate))
        index, fresh = _climb(work.walk, index, top)


@inlined
def _descend(walk: Walk, index: int) -> int:
    divide(walk, index, False)
    return enter(walk, walk.nodes[index].first_child)


@inlined
def _climb(walk: Walk, index: int, top: int) -> tuple[int, bool]:
    """From a finished node to its next sibling, which is fresh, or back to its parent."""
    if index == top:
        return -1, False
    leave(walk, index)
    parent = walk.nodes[index].parent
    return (parent, False) if is_last_child(walk.nodes[parent], index) else (enter(walk, index + 1), True)


@inlined
def _may_go_on(work: Work, policy: Policy) -> bool:
    status = work.status[0]
    has_room = status.logged < len(policy.log) or not len(policy.log)
    return status.index >= 0 and status.effort < BUDGET and has_room and not status.failed


@inlined
def _log(
    work: Work, index: int, child: int, as_leaf: float, as_is: float, grafted: float, action: int, policy: Policy
) -> None:
    nodes, status = work.walk.nodes, work.status[0]
    entry = policy.log[status.logged]
    entry.node, entry.label, entry.action, entry.as_leaf, entry.as_is = (
        nodes[index].origin,
        nodes[index].label,
        action,
        as_leaf,
        as_is,
    )
    entry.child, entry.grafted = (nodes[child].origin, grafted) if child >= 0 else (-1, np.nan)
    for label in range(work.walk.n_classes):
        policy.logged_counts[status.logged, label] = work.counts[index, label]
    status.logged += 1
