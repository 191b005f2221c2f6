"""The choice between a leaf, a graft and the subtree as it is, and the log of those choices."""

from typing import NamedTuple

import numpy as np

from ..runtime.jit import helper, inlined
from ..tolerances import at_most
from .work import SEVERAL_LABELS, Policy, Work

KEEP, PRUNE, GRAFT = range(3)
ACTIONS = ("keep", "prune", "graft")
NO_CHILD = -1

#: `node` and `child` are numbers in the grown tree's preorder.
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


class Record(NamedTuple):
    decisions: np.ndarray
    counts: np.ndarray  # the growing cases' class weights at each decision
    visits: int


class Alternatives(NamedTuple):
    """The estimates at a decision node: the paper's `n_err`, `tree_err` and `l_err`, and whose the last is."""

    as_leaf: float
    as_is: float
    grafted: float
    child: int


class Log(NamedTuple):
    """Room for the decisions of one turn of a kernel. It has none if nothing is recorded."""

    decisions: np.ndarray
    counts: np.ndarray
    size: np.ndarray  # of one number


@inlined
def has_room(log: Log) -> bool:
    return log.size[0] < len(log.decisions) or not len(log.decisions)


@helper
def decide(work: Work, index: int, estimates: Alternatives, policy: Policy, log: Log) -> int:
    """The tests of 3.20-21 and 3.26, which are also 4.10 and 4.16. On a tie the simpler alternative wins."""
    as_leaf, as_is, grafted, _ = estimates
    is_unanimous = policy.drops_unanimous_tests and work.summaries[index].only_label != SEVERAL_LABELS
    if at_most(as_leaf, min(grafted, as_is) + policy.slack) or work.walk.nodes[index].weight == 0 or is_unanimous:
        action = PRUNE
    else:
        action = GRAFT if at_most(grafted, as_is + policy.slack) else KEEP
    if len(log.decisions):
        _write(log, work, index, estimates, action)
    return action


@inlined
def _write(log: Log, work: Work, index: int, estimates: Alternatives, action: int) -> None:
    nodes, entry = work.walk.nodes, log.decisions[log.size[0]]
    entry.node, entry.label, entry.action = nodes[index].origin, nodes[index].label, action
    entry.as_leaf, entry.as_is, entry.grafted, entry.child = estimates.as_leaf, estimates.as_is, np.nan, NO_CHILD
    if estimates.child != NO_CHILD:
        entry.grafted, entry.child = estimates.grafted, nodes[estimates.child].origin
    for label in range(work.walk.n_classes):
        log.counts[log.size[0], label] = work.counts[index, label]
    log.size[0] += 1
