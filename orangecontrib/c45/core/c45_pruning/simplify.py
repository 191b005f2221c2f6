"""Simplifies a copy of a tree: sets up the work, drives one of the two procedures, and compacts the result."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..cases import Sample, copied
from ..runtime.jit import Pointer, tiered
from ..runtime.progress import Progress
from ..trees.tree import Tree
from .bottom_up import simplify_bottom_up
from .decisions import DECISION, Log, Record
from .estimates import never_falls
from .grafting import GRAFTINGS
from .narrowing import finished_tree
from .top_down import simplify_top_down
from .user_estimate import SIGNATURE, compile_estimate, explain_failure
from .work import NO_FAILURE, Estimate, Estimation, Policy, Work, new_work, turns

_LOG_LENGTH = 1024


@dataclass(frozen=True)
class Plan:
    estimate: Callable[..., float]
    #: None marks a user's function, which takes none.
    parameters: np.ndarray | None
    grafting: str
    slack: float = 0.0
    top_down: bool = False
    charges: np.ndarray | None = None
    costs: np.ndarray | None = None
    #: A record needs every decision and every estimate in full, so it turns two short cuts off.
    record: bool = False


def simplify(
    tree: Tree, growing: Sample, pruning: Sample | None, plan: Plan, progress: Progress
) -> tuple[Tree, Record | None]:
    """Estimates are taken on the pruning cases if there are any. Labels and shares come from the growing cases."""
    layout = None if plan.top_down or pruning is not None else growing.take_layout(tree.nodes)
    work, n_classes = new_work(tree, growing, pruning, plan.costs, layout), growing.n_classes
    charges = np.zeros(len(tree.nodes))
    if plan.charges is not None:
        charges[tree.nodes["origin"]] = plan.charges
    is_users = plan.parameters is None
    estimation = Estimation(
        parameters=np.empty(0) if plan.parameters is None else plan.parameters,
        charges=charges,
        on_pruning_cases=pruning is not None,
        relabels_in_trials=pruning is None and not plan.top_down,
        abandons_lost_trials=not plan.record and not is_users,
        never_falls=plan.costs is None and never_falls(plan.estimate, plan.parameters),
    )
    policy = Policy(
        GRAFTINGS.index(plan.grafting),
        plan.slack,
        spares_unchanged_subtrees=not plan.record,
        drops_unanimous_tests=plan.costs is not None,
    )
    estimate = compile_estimate(plan.estimate) if is_users else Pointer(plan.estimate, SIGNATURE)

    room = _LOG_LENGTH * plan.record
    log = Log(np.empty(room, DECISION), np.empty((room, n_classes)), np.zeros(1, np.int64))
    cursor, decisions, counts = work.cursor[0], [], []
    for _ in turns(work, progress):
        log.size[0] = 0
        take_turn(work, policy, estimation, estimate, log, plan.top_down)
        if cursor.failed_label != NO_FAILURE:
            raise explain_failure(plan.estimate, work.failed_counts[:n_classes], int(cursor.failed_label))
        decisions.append(copied(log.decisions[: log.size[0]]).view(np.uint8))
        counts.append(log.counts[: log.size[0]].copy())

    record = None
    if plan.record:
        record = Record(np.concatenate(decisions).view(DECISION), np.concatenate(counts), int(cursor.visits))
    return finished_tree(work), record


@tiered
def take_turn(work: Work, policy: Policy, estimation: Estimation, estimate: Estimate, log: Log, top_down: bool) -> None:
    """One kernel for both procedures, so that what they share is compiled once."""
    if top_down:
        simplify_top_down(work, policy, estimation, estimate, log)
    else:
        simplify_bottom_up(work, policy, estimation, estimate, log)
