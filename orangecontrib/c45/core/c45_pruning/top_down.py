"""Ruggieri's Fig. 4, `node::simpTD`: pessimistic pruning, which decides on a node before it visits the children."""

import math

import numpy as np

from ..runtime.jit import ZERO, helper, inlined, wide
from ..trees.route import divide, enter, move_on
from ..trees.tree import LEAF, make_leaf
from .accumulate import accumulate, leaf_estimate, summarise_children, summarise_leaf
from .counting import count_cases, relabel
from .decisions import GRAFT, NO_CHILD, PRUNE, Alternatives, Log, decide, has_room
from .grafting import candidates, is_better, replace_with_child
from .work import (
    CHILDREN_RETURNED,
    FINISHED,
    JUST_CALLED,
    NOT_COUNTED,
    Estimate,
    Estimation,
    Policy,
    Work,
    call_children,
    has_turn,
    return_from,
)


@helper
def simplify_top_down(work: Work, policy: Policy, estimation: Estimation, estimate: Estimate, log: Log) -> None:
    walk, cursor = work.walk, work.cursor[0]
    while has_turn(work) and has_room(log):
        index, node, summary = cursor.index, walk.nodes[cursor.index], work.summaries[cursor.index]
        if summary.n_cases == NOT_COUNTED:  # Only at the root and after a graft, as in the paper's footnote 5.
            _summarise_subtree(work, index, estimation, estimate)

        relabel(work, index)  # 4.2
        if node.kind == LEAF:  # 4.4
            cursor.index = move_on(walk, index, ZERO)  # 4.5
            continue
        as_leaf = leaf_estimate(work.counts[index], wide(node.label), work, estimation, estimate) + 0.5  # 4.3
        as_is = _correct(summary.estimate, summary.leaves, node.weight)  # 4.6

        divide(walk, index)  # 4.22, for all the children at once
        cursor.effort += walk.spans[index].stop - walk.spans[index].start
        best, grafted = wide(NO_CHILD), np.inf
        for child in candidates(walk.nodes, index, policy.grafting):  # 4.8
            errors = accumulate(work, index, child, min(grafted, as_is + policy.slack), estimation, estimate)
            # 4.9. The leaves are the child's, since those are the ones that a graft would leave.
            value = _correct(errors, work.summaries[child].leaves, node.weight) if errors < np.inf else errors
            if is_better(work, child, value, best, grafted):
                best, grafted = child, value

        action = decide(work, index, Alternatives(as_leaf, as_is, grafted, best), policy, log)
        if action == GRAFT:  # 4.10
            replace_with_child(work, index, best)  # 4.11. The cursor stays, which is the call of 4.12.
        elif action == PRUNE:  # 4.16
            make_leaf(node)  # 4.17
            cursor.index = move_on(walk, index, ZERO)  # 4.18
        else:
            cursor.index = enter(walk, wide(node.first_child))  # 4.20-25


@inlined
def _correct(errors: float, leaves: int, weight: float) -> float:
    """4.28-33"""
    errors += leaves / 2
    return errors + math.sqrt(max(errors * (weight - errors), 0.0) / weight) if weight > 0 else errors


@inlined
def _summarise_subtree(work: Work, top: int, estimation: Estimation, estimate: Estimate) -> None:
    """`acc<base_err>(c)`, kept for every node of the subtree. The labels stay as they are."""
    index, moment = top, wide(JUST_CALLED)
    while index != FINISHED:
        node = work.walk.nodes[index]
        if moment == CHILDREN_RETURNED:
            summarise_children(work, index, estimation)
        else:
            work.cursor[0].visits += 1
            count_cases(work, index)
            if node.kind != LEAF:
                index, moment = call_children(work.walk, index)
                continue
            summarise_leaf(work, index, leaf_estimate(work.counts[index], wide(node.label), work, estimation, estimate))
        index, moment = return_from(work.walk, index, top)
