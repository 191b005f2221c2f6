"""Ruggieri's Fig. 3, `node::simp`: the bottom-up procedure of every method but pessimistic pruning.

The paper recurses, and here a cursor comes to a decision node twice: when it is called, and when the calls on its
children have returned. What a call returns is kept in `work.summaries`.
"""

import numpy as np

from ..runtime.jit import ZERO, inlined, wide
from ..trees.route import cases_at
from ..trees.tree import LEAF, make_leaf
from .accumulate import accumulate, leaf_estimate, summarise_children, summarise_leaf
from .counting import count_cases, relabel
from .decisions import GRAFT, NO_CHILD, PRUNE, Alternatives, Log, decide, has_room
from .grafting import candidates, is_better, keep_placed, replace_with_child
from .work import JUST_CALLED, Estimate, Estimation, Policy, Work, call_children, has_turn, return_from


@inlined
def simplify_bottom_up(work: Work, policy: Policy, estimation: Estimation, estimate: Estimate, log: Log) -> None:
    walk, cursor = work.walk, work.cursor[0]
    while has_turn(work) and has_room(log):
        index, node = cursor.index, walk.nodes[cursor.index]

        if cursor.moment == JUST_CALLED:  # 3.2
            has_same_cases = count_cases(work, index)
            relabel(work, index)  # 3.3
            if node.kind != LEAF:
                if has_same_cases and policy.spares_unchanged_subtrees:
                    cursor.index, cursor.moment = return_from(walk, index, ZERO)
                else:
                    cursor.index, cursor.moment = call_children(walk, index)  # 3.8-15
                    walk.spans[index].placed = len(cases_at(walk, index))
                continue

        as_leaf = leaf_estimate(work.counts[index], wide(node.label), work, estimation, estimate)  # 3.4
        if node.kind == LEAF:  # 3.5
            summarise_leaf(work, index, as_leaf)  # 3.6
            walk.spans[index].placed = len(cases_at(walk, index))
        else:
            as_is = summarise_children(work, index, estimation)  # 3.7, 3.12

            # A graft matters only if it can displace what would win without it.
            bound = as_leaf - policy.slack if as_leaf <= as_is + policy.slack else as_is + policy.slack
            best, grafted = wide(NO_CHILD), np.inf
            for child in candidates(walk.nodes, index, policy.grafting):  # 3.17
                value = accumulate(work, index, child, min(grafted, bound), estimation, estimate)  # 3.18-19
                if is_better(work, child, value, best, grafted):
                    best, grafted = child, value

            action = decide(work, index, Alternatives(as_leaf, as_is, grafted, best), policy, log)
            if action == GRAFT:  # 3.20-21
                keep_placed(work, index, best)
                replace_with_child(work, index, best)  # 3.22
                cursor.moment = JUST_CALLED  # 3.23
                continue
            if action == PRUNE:  # 3.26
                make_leaf(node)  # 3.27
                summarise_leaf(work, index, as_leaf)  # 3.28
        cursor.index, cursor.moment = return_from(walk, index, ZERO)  # 3.30
