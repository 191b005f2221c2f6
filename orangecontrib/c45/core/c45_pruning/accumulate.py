"""Ruggieri's Fig. 2: a subtree's estimate is the sum of its leaves' estimates."""

import numpy as np

from ..runtime.jit import ZERO, helper, inlined, wide
from ..tolerances import at_most
from ..trees.route import add_class_weights, cases_at, divide, enter, move_on
from ..trees.tree import LEAF
from .counting import label_for
from .sibling_cases import count_at_leaf, forget_ends, hand_over, send_down
from .work import FINISHED, NO_FAILURE, NO_LABEL, SEVERAL_LABELS, Estimate, Estimation, Work

#: A trial that may stop early looks at its sum when the cases should have used up the bound, with these to spare.
_MARGIN, _FEWEST_SENT = 1.1, 8
#: What an estimate that never falls may fall all the same, where two pieces of its formula meet.
_DOUBT = 0.01


@helper
def accumulate(work: Work, index: int, child: int, bound: float, estimation: Estimation, estimate: Estimate) -> float:
    """`child->acc(c)` for the cases c of its parent, or infinity if that is sure to exceed the bound."""
    nodes, cursor, counts = work.walk.nodes, work.cursor[0], work.new_counts
    if nodes[child].kind == LEAF:  # All the cases would end here, and the parent has counted them.
        cursor.visits += 1
        for label in range(len(counts)):
            counts[label] = work.counts[index, label]
        value = _trial_leaf_estimate(work, child, estimation, estimate)  # 2.3-4
        return np.inf if estimation.abandons_lost_trials and not at_most(value, bound) else value

    cursor.visits += work.summaries[child].n_nodes
    n_others = work.walk.spans[index].stop - work.walk.spans[index].start - work.walk.spans[child].known
    may_stop_early = (
        estimation.abandons_lost_trials and estimation.never_falls and not work.summaries[child].divides_cases
    )
    own = work.summaries[child].estimate
    n_sent, n_ends, total, rise_per_case = ZERO, ZERO, own, 1.0
    while True:
        n_needed = max(_MARGIN * (bound - total) / rise_per_case, n_sent / 4) + _FEWEST_SENT
        stop = int(min(n_sent + n_needed, n_others)) if may_stop_early else n_others
        n_sent, n_ends = send_down(work, index, child, n_sent, stop, n_ends)
        doubt = _DOUBT * n_ends * (n_sent < n_others)
        total = _sum_at_ends(work, index, child, n_ends, bound + doubt, estimation, estimate)
        if not total < np.inf or n_sent >= n_others:
            forget_ends(work, n_ends)
            return total
        rise_per_case = max(total - own, _DOUBT) / n_sent


@inlined
def _sum_at_ends(
    work: Work, index: int, child: int, n_ends: int, bound: float, estimation: Estimation, estimate: Estimate
) -> float:
    """The child's estimate, of which only the parts under the ends are taken again."""
    nodes, trial, counts, total = work.walk.nodes, work.trial, work.new_counts, work.summaries[child].estimate  # 2.5
    for end in work.ends[:n_ends]:
        total -= work.summaries[end.node].estimate
    for end in work.ends[:n_ends]:
        top = wide(end.node)
        at = top
        if nodes[top].kind == LEAF:
            count_at_leaf(work, end)
            total, at = total + _trial_leaf_estimate(work, top, estimation, estimate), FINISHED  # 2.3-4
            if estimation.abandons_lost_trials and not at_most(total, bound):
                return np.inf
        else:
            hand_over(work, index, child, end)
        while at != FINISHED:
            node, cases = nodes[at], cases_at(trial, at)
            work.cursor[0].effort += len(cases) + len(counts)
            if node.kind != LEAF:
                total += estimation.charges[node.origin]
                divide(trial, at)
                at = enter(trial, wide(node.first_child))  # 2.6-9
                continue
            counts[:] = 0
            add_class_weights(cases, counts)
            total += _trial_leaf_estimate(work, at, estimation, estimate)  # 2.3-4
            if estimation.abandons_lost_trials and not at_most(total, bound):
                return np.inf
            at = move_on(trial, at, top)  # 2.10
    return total  # 2.12


@helper
def _trial_leaf_estimate(work: Work, leaf: int, estimation: Estimation, estimate: Estimate) -> float:
    """For the class weights in `work.new_counts`."""
    label = wide(work.walk.nodes[leaf].label)
    if estimation.relabels_in_trials:
        label = label_for(work.new_counts, label, work)
    return leaf_estimate(work.new_counts, label, work, estimation, estimate)


@helper
def leaf_estimate(counts: np.ndarray, label: int, work: Work, estimation: Estimation, estimate: Estimate) -> float:
    """`error_est(c)`, where c is the pruning cases if there are any, and otherwise the growing cases."""
    n_classes, cursor = work.walk.n_classes, work.cursor[0]
    judged = counts[n_classes:] if estimation.on_pruning_cases else counts
    given = work.spare_counts[:n_classes]  # A copy, which a user's function may change.
    for other in range(n_classes):
        given[other] = judged[other]
    value = estimate(given, label, estimation.parameters)
    if not abs(value) < np.inf and cursor.failed_label == NO_FAILURE:
        cursor.failed_label = label
        for other in range(n_classes):
            work.failed_counts[other] = judged[other]
    return value


@inlined
def summarise_leaf(work: Work, index: int, value: float) -> None:
    """Keeps what the call on a leaf returns."""
    summary = work.summaries[index]
    summary.estimate, summary.n_nodes, summary.leaves, summary.divides_cases = value, 1, 1, False
    summary.only_label = work.walk.nodes[index].label if work.walk.nodes[index].weight > 0 else NO_LABEL


@helper
def summarise_children(work: Work, index: int, estimation: Estimation) -> float:
    """`tree_err`: adds up what the calls on the children have returned, and keeps it."""
    node, summary = work.walk.nodes[index], work.summaries[index]
    summary.estimate, summary.n_nodes, summary.leaves = estimation.charges[node.origin], 1, 0
    summary.divides_cases = work.walk.spans[node.first_child].unknown > 0
    summary.only_label = NO_LABEL
    for child in work.summaries[node.first_child : node.first_child + node.n_children]:
        summary.estimate += child.estimate
        summary.n_nodes += child.n_nodes
        summary.leaves += child.leaves
        summary.divides_cases |= child.divides_cases
        if child.only_label != NO_LABEL and child.only_label != summary.only_label:
            summary.only_label = child.only_label if summary.only_label == NO_LABEL else SEVERAL_LABELS
    return summary.estimate
