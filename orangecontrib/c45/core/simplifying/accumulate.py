"""Ruggieri's Fig. 2: a subtree's estimate is the sum of its leaves' estimates."""

import numpy as np

from ..guards import at_most
from ..route import add_class_weights, cases_at, copy_cases, divide, enter, move_on
from ..runtime.jit import helper, inlined, wide
from ..tree import LEAF
from .counting import label_for
from .work import FINISHED, NO_FAILURE, NO_LABEL, SEVERAL_LABELS, Estimate, Judge, Work


@helper
def accumulate(work: Work, index: int, child: int, bound: float, judge: Judge, estimate: Estimate) -> float:
    """`child->acc(c)` for the cases c of its parent, or infinity if that is sure to exceed the bound."""
    nodes, trial, cursor, counts = work.walk.nodes, work.trial, work.cursor[0], work.new_counts
    if nodes[child].kind == LEAF:  # All the cases would end here, and the parent has counted them.
        cursor.visits += 1
        for label in range(len(counts)):
            counts[label] = work.counts[index, label]
        value = _trial_leaf_estimate(work, child, judge, estimate)  # 2.3-4
        return np.inf if judge.abandons_lost_trials and not at_most(value, bound) else value

    # The child's own cases would end where they are now, unless new cases shift the shares of unknown values.
    own_cases_stay = not work.summaries[child].divides_cases and not work.walk.spans[child].unknown
    _hand_over(work, index, child, own_cases_stay)
    total, at = 0.0, child  # 2.5
    while at != FINISHED:
        node, cases = nodes[at], cases_at(trial, at)
        cursor.visits += 1
        cursor.effort += len(cases) + len(counts)
        if own_cases_stay and not len(cases):  # Nothing new gets here, so the subtree's estimate stands.
            total += work.summaries[at].estimate
            cursor.visits += work.summaries[at].n_nodes - 1
        elif node.kind != LEAF:
            total += judge.charges[node.origin]
            divide(trial, at, own_cases_stay)  # 2.6-8
            at = enter(trial, wide(node.first_child))  # 2.9
            continue
        else:
            for label in range(len(counts)):
                counts[label] = work.counts[at, label] if own_cases_stay else 0.0
            add_class_weights(cases, counts)
            total += _trial_leaf_estimate(work, at, judge, estimate)  # 2.3-4
        if judge.abandons_lost_trials and not at_most(total, bound):
            return np.inf
        at = move_on(trial, at, child)  # 2.10
    return total  # 2.12


@inlined
def _hand_over(work: Work, index: int, child: int, own_cases_stay: bool) -> None:
    """Starts the trial with the parent's cases, less the child's own if those stay."""
    whole, own, cases = work.walk.spans[index], work.walk.spans[child], work.walk.cases
    gap_start, gap_stop = (own.start, own.stop) if own_cases_stay else (whole.stop, whole.stop)
    before, after = cases[whole.start : gap_start], cases[gap_stop : whole.stop]
    copy_cases(before, work.trial.cases)
    copy_cases(after, work.trial.cases[len(before) :])
    work.trial.spans[child].start, work.trial.spans[child].stop = 0, len(before) + len(after)


@inlined
def _trial_leaf_estimate(work: Work, leaf: int, judge: Judge, estimate: Estimate) -> float:
    """For the class weights in `work.new_counts`."""
    label = wide(work.walk.nodes[leaf].label)
    if judge.relabels_in_trials:
        label = label_for(work.new_counts, label, work)
    return leaf_estimate(work.new_counts, label, work, judge, estimate)


@inlined
def leaf_estimate(counts: np.ndarray, label: int, work: Work, judge: Judge, estimate: Estimate) -> float:
    """`error_est(c)`, where c is the pruning cases if there are any, and otherwise the growing cases."""
    n_classes, cursor = work.walk.n_classes, work.cursor[0]
    judged = counts[n_classes:] if judge.on_pruning_cases else counts
    given = work.spare_counts[:n_classes]  # A copy, which a user's function may change.
    for other in range(n_classes):
        given[other] = judged[other]
    value = estimate(given, label, judge.parameters)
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


@inlined
def summarise_children(work: Work, index: int, judge: Judge) -> float:
    """`tree_err`: adds up what the calls on the children have returned, and keeps it."""
    node, summary = work.walk.nodes[index], work.summaries[index]
    summary.estimate, summary.n_nodes, summary.leaves = judge.charges[node.origin], 1, 0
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
