"""Simplifies a copy of a tree: sets up the work, drives one of the two procedures, and compacts the result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..cases import CASE, Sample, as_values, copied
from ..route import SPAN, Walk
from ..runtime.jit import as_pointer
from ..runtime.progress import Progress
from ..tree import Tree, compacted
from .accumulate import STATUS, SUMMARY, Judge, Work
from .narrowing import narrow_subsets
from .procedures import DECISION, Policy, simplify_bottom_up, simplify_top_down
from .user_estimate import SIGNATURE, compile_estimate, explain_failure

__all__ = ["ACTIONS", "DECISION", "Plan", "Record", "simplify"]

GRAFTINGS = ("none", "largest", "any")
ACTIONS = ("keep", "prune", "graft")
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


class Record(NamedTuple):
    decisions: np.ndarray
    counts: np.ndarray  # the growing cases' class weights at each decision
    visits: int


def simplify(
    tree: Tree, growing: Sample, pruning: Sample | None, plan: Plan, progress: Progress
) -> tuple[Tree, Record | None]:
    """Estimates are taken on the pruning cases if there are any. Labels and shares come from the growing cases."""
    work, n_classes = _set_up(tree, growing, pruning), growing.n_classes
    charges = np.zeros(len(tree.nodes))
    if plan.charges is not None:
        charges[tree.nodes["origin"]] = plan.charges
    is_users = plan.parameters is None
    judge = Judge(
        parameters=np.empty(0) if plan.parameters is None else plan.parameters,
        costs=np.empty((0, 0)) if plan.costs is None else np.vstack([plan.costs, plan.costs.sum(axis=0)]),
        charges=charges,
        on_pruning_cases=pruning is not None,
        relabels=pruning is None and not plan.top_down,
        skips=not plan.record,
        gives_up=not plan.record and not is_users,
    )
    room = _LOG_LENGTH * plan.record
    log, logged_counts = np.empty(room, DECISION), np.empty((room, n_classes))
    policy = Policy(GRAFTINGS.index(plan.grafting), plan.slack, plan.top_down, log, logged_counts)
    estimate = compile_estimate(plan.estimate) if is_users else as_pointer(plan.estimate, SIGNATURE)
    procedure = simplify_top_down if plan.top_down else simplify_bottom_up

    status, decisions, counts, done = work.status[0], [], [], 0.0
    while status.index >= 0:
        done = max(done, work.walk.spans[status.index].start / len(work.walk.cases))
        progress(done)
        status.effort = status.logged = 0
        procedure(work, policy, judge, estimate)
        if status.failed:
            raise explain_failure(plan.estimate, work.scratch[2, :n_classes], int(status.failed) - 1)
        decisions.append(copied(log[: status.logged]).view(np.uint8))
        counts.append(logged_counts[: status.logged].copy())

    record = None
    if plan.record:
        record = Record(np.concatenate(decisions).view(DECISION), np.concatenate(counts), int(status.visits))
    simplified = compacted(work.walk.nodes, work.counts, tree.branch_maps, n_classes, grown=False)
    if len(tree.branch_maps):
        nodes = copied(simplified.nodes)
        branch_maps = narrow_subsets(nodes, tree.branch_maps)
        simplified = compacted(nodes, simplified.counts, branch_maps, n_classes, grown=False)
    return simplified, record


def _set_up(tree: Tree, growing: Sample, pruning: Sample | None) -> Work:
    values, cases, width = growing.values, growing.cases(), growing.n_classes
    if pruning is not None:
        held = pruning.cases()
        held["label"] += width
        if pruning.values is not values:
            held["row"] += len(values)
            values = as_values(np.concatenate([values, pruning.values]))
        cases, width = np.concatenate([cases.view(np.uint8), held.view(np.uint8)]).view(CASE), 2 * width
    n_nodes, n_cases = len(tree.nodes), len(cases)
    spans, spare, branches = np.empty(n_nodes, SPAN), np.empty(n_cases, CASE), np.empty(n_cases, np.int32)
    spans[0] = 0, n_cases, n_cases, 0, 1
    walk = Walk(values, copied(tree.nodes), tree.branch_maps.copy(), spans, cases, spare, branches, growing.n_classes)
    trial = walk._replace(spans=np.empty(n_nodes, SPAN), cases=np.empty(n_cases, CASE))
    status = np.array([(0, True, 0, 0, 0, 0)], STATUS)
    summaries = np.empty(n_nodes, SUMMARY)
    summaries["n_cases"] = -1
    return Work(walk, trial, np.empty((n_nodes, width)), summaries, np.empty((3, width)), status)
