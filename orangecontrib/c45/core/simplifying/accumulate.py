"""Estimates: of a leaf, of a subtree as it is, and of a subtree if it were grafted (Ruggieri's Fig. 2)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..guards import RELATIVE, at_most
from ..route import Walk, add_class_weights, cases_at, copy_cases, divide, enter, heaviest_class, move_on
from ..runtime.jit import helper, inlined
from ..tree import LEAF

Estimate = Callable[[np.ndarray, int, np.ndarray], float]

#: What is known of a finished subtree. It is `mixed` if some case in it was divided between branches.
SUMMARY = np.dtype(
    (np.record, [("estimate", "f8"), ("n_nodes", "i4"), ("leaves", "i4"), ("mixed", "i4"), ("n_cases", "i4")])
)

STATUS = np.dtype(
    (
        np.record,
        [("index", "i8"), ("fresh", "i8"), ("effort", "i8"), ("visits", "i8"), ("logged", "i8"), ("failed", "i8")],
    )
)


class Judge(NamedTuple):
    parameters: np.ndarray
    #: [actual, predicted], and last the columns' sums, which Laplace's correction adds. Empty if there are no costs.
    costs: np.ndarray
    charges: np.ndarray  # for each test, by its node's origin
    on_pruning_cases: bool
    relabels: bool  # whether the leaves take new labels while a graft is tried
    skips: bool  # whether a subtree whose cases a graft leaves the same is spared being simplified again
    gives_up: bool  # whether a trial may stop once it has lost, which needs estimates of 0 or more


class Work(NamedTuple):
    walk: Walk
    trial: Walk  # over the same nodes, with a copy of the cases
    counts: np.ndarray  # [node, class], with the pruning cases' classes after the growing cases'
    summaries: np.ndarray
    scratch: np.ndarray  # three lines as long as a node's counts
    status: np.ndarray


@inlined
def label_for(counts: np.ndarray, old: int, work: Work, judge: Judge) -> int:
    """The heaviest class of the growing cases, or the cheapest. On a tie the old label stays."""
    growing = counts[: work.walk.n_classes]
    if len(judge.costs):
        return _cheapest_class(growing, judge.costs, old, work.scratch[1, : len(growing)])
    return heaviest_class(growing, old)


@helper
def _cheapest_class(counts: np.ndarray, costs: np.ndarray, old: int, totals: np.ndarray) -> int:
    for label in range(len(counts)):
        totals[label] = costs[-1, label]
    for actual in range(len(counts)):
        if counts[actual] > 0:
            for label in range(len(counts)):
                totals[label] += counts[actual] * costs[actual, label]
    best = old
    for label in range(len(counts)):
        if not at_most(totals[best], totals[label]):
            best = label
    return best


@inlined
def leaf_estimate(counts: np.ndarray, label: int, work: Work, judge: Judge, estimate: Estimate) -> float:
    n_classes = work.walk.n_classes
    judged = counts[n_classes:] if judge.on_pruning_cases else counts
    given = work.scratch[1, :n_classes]  # A copy, which a user's function may change.
    for other in range(n_classes):
        given[other] = judged[other]
    value = estimate(given, label, judge.parameters)
    if not abs(value) < np.inf and not work.status[0].failed:
        work.status[0].failed = 1 + label
        for other in range(n_classes):
            work.scratch[2, other] = judged[other]
    return value


@inlined
def count_cases(work: Work, index: int) -> bool:
    """Counts the classes of the node's cases. Returns whether they are the ones that it had when last counted."""
    counts, cases, new = work.counts[index], cases_at(work.walk, index), work.scratch[0]
    new[:] = 0
    add_class_weights(cases, new)
    # A graft only ever adds cases to a node, or shifts the weights of those that are divided.
    same, weight = work.summaries[index].n_cases == len(cases), 0.0
    for label in range(len(counts)):
        same = same and abs(counts[label] - new[label]) <= 1e-3 * RELATIVE * new[label]
        counts[label] = new[label]
        weight += new[label] if label < work.walk.n_classes else 0.0
    work.walk.nodes[index].weight, work.summaries[index].n_cases = weight, len(cases)
    work.status[0].effort += len(cases) + len(counts)
    return same


@inlined
def summarise_leaf(work: Work, index: int, value: float) -> None:
    summary = work.summaries[index]
    summary.estimate, summary.n_nodes, summary.leaves, summary.mixed = value, 1, 1, 0


@inlined
def summarise_children(work: Work, index: int, judge: Judge) -> float:
    node, summary = work.walk.nodes[index], work.summaries[index]
    summary.estimate, summary.n_nodes, summary.leaves = judge.charges[node.origin], 1, 0
    summary.mixed = work.walk.spans[node.first_child].unknown
    for child in work.summaries[node.first_child : node.first_child + node.n_children]:
        summary.estimate += child.estimate
        summary.n_nodes += child.n_nodes
        summary.leaves += child.leaves
        summary.mixed |= child.mixed
    return summary.estimate


@helper
def graft_estimate(work: Work, index: int, child: int, bound: float, judge: Judge, estimate: Estimate) -> float:
    """The estimate of the child's subtree for all the node's cases, or infinity if it is sure to exceed the bound."""
    nodes, trial, status, counts = work.walk.nodes, work.trial, work.status[0], work.scratch[0]
    # Unless shares shift, the child's own cases stay where they are, and only its siblings' need routing.
    on_top = not work.summaries[child].mixed and not work.walk.spans[child].unknown
    is_leaf = nodes[child].kind == LEAF
    if not is_leaf:
        _hand_over(work, index, child, on_top)

    total, at = 0.0, child
    while at >= 0:
        node, cases = nodes[at], cases_at(trial, at) if not is_leaf else trial.cases[:0]
        status.visits += 1
        status.effort += len(cases) + len(counts)
        if on_top and not is_leaf and not len(cases):
            total += work.summaries[at].estimate
            status.visits += work.summaries[at].n_nodes - 1  # as the paper counts them
        elif node.kind != LEAF:
            total += judge.charges[node.origin]
            divide(trial, at, on_top)
            at = enter(trial, node.first_child)
            continue
        else:
            for label in range(len(counts)):
                counts[label] = work.counts[index, label] if is_leaf else work.counts[at, label] * on_top
            add_class_weights(cases, counts)
            label = label_for(counts, node.label, work, judge) if judge.relabels else node.label
            total += leaf_estimate(counts, label, work, judge, estimate)
        if judge.gives_up and not at_most(total, bound):
            return np.inf
        at = move_on(trial, at, child)
    return total


@inlined
def _hand_over(work: Work, index: int, child: int, siblings_only: bool) -> None:
    whole, own, cases = work.walk.spans[index], work.walk.spans[child], work.walk.cases
    gap_start, gap_stop = (own.start, own.stop) if siblings_only else (whole.stop, whole.stop)
    before, after = cases[whole.start : gap_start], cases[gap_stop : whole.stop]
    copy_cases(before, work.trial.cases)
    copy_cases(after, work.trial.cases[len(before) :])
    work.trial.spans[child].start, work.trial.spans[child].stop = 0, len(before) + len(after)
