"""Grows a whole tree. A thread that sees another one idle gives it waiting nodes, or attributes of a large node.

A node is scored from the same cases in the same order whoever grows it, so the tree does not depend on the threads.
"""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

import numpy as np

from ..binning.dense import lean_team
from ..cases import Layout, Sample
from ..runtime.jit import tiered
from ..runtime.progress import Progress
from ..runtime.threads import Team
from ..sparse import cells_of, cells_per_row
from ..tolerances import at_most
from ..trees.tree import LEAF, Tree, immutable_tree, make_leaf, reachable
from .choose import find_thresholds
from .node_plans import KEYED
from .nodes import FINISHED, LARGE_NODE, MANY_WAITING, Sharing
from .problem import Problem, growing_problem
from .splits import Criteria
from .workers import ALONE, Handover, Worker, refuse_large_tree, root_handover

# In cells, that is cases × attributes. Less work than this does not pay for calling on another thread.
_SMALLEST_HANDOVER, _SMALLEST_SHARED_NODE, _SMALLEST_SHARED_TREE = 2**15, 2**20, 2**16


class _Transfer(NamedTuple):
    """Nodes that one worker has given to another, with their indices in both."""

    giver: Worker
    given: np.ndarray
    taker: Worker
    first: int


def grow(sample: Sample, criteria: Criteria, threads: int, progress: Progress) -> Tree:
    with Team(threads, progress) as team:
        cases = sample.cases()
        nodes, counts, spans, branch_maps = _Grower(sample, cases, growing_problem(sample, criteria, team), team).run()
    _collapse(nodes, counts, np.empty(len(nodes), np.uint32), np.empty(len(nodes)))
    kept, sources = reachable(nodes, grown=True)
    tree = immutable_tree(kept, counts.take(sources, axis=0), branch_maps)
    sample.layouts[:] = [Layout(tree.nodes, cases, spans.take(sources))]
    return tree


def scores_at_root(problem: Problem, sample: Sample, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """Each attribute's score and threshold on some of the problem's cases. Its criteria must allow only a stump."""
    values = cells_of(sample.values)
    worker = Worker(problem._replace(has_whole_weights=False), values, sample.cases())
    worker.accept(root_handover(problem, len(sample)))
    while worker.grow(ALONE) != FINISHED:
        progress(0)
    scores, thresholds = worker.candidates.scores, np.zeros(len(problem.n_values))
    find_thresholds(scores, problem.codes, values, thresholds)
    return scores, thresholds


class _Grower:
    def __init__(self, sample: Sample, cases: np.ndarray, problem: Problem, team: Team) -> None:
        self.cases, self.problem, self.team = cases, problem, team
        self.values, self.weight = cells_of(sample.values), sample.weight()
        self.width = max(cells_per_row(sample.values), 1)
        self.sharing = Sharing(team.idle, _SMALLEST_SHARED_NODE, max(_SMALLEST_HANDOVER // self.width, 1))
        self.workers: list[Worker] = []
        self.resting: list[Worker] = []  # those that no thread is using
        self.transfers: list[_Transfer] = []

    def run(self) -> tuple[np.ndarray, ...]:
        root = root_handover(self.problem, len(self.cases))
        if self.team.size > 1 and len(self.cases) * self.width >= _SMALLEST_SHARED_TREE:
            self.team.lead(self._grow, root)
        else:
            self.sharing = ALONE
            self._grow(root)
        self._check_in()
        return _join(self.workers, self.transfers)

    @contextmanager
    def _borrowed_worker(self) -> Iterator[Worker]:
        try:
            worker = self.resting.pop()
        except IndexError:
            self.workers.append(worker := Worker(self.problem, self.values, self.cases))
        yield worker
        self.resting.append(worker)

    def _grow(self, handover: Handover, giver: Worker | None = None) -> None:
        with self._borrowed_worker() as worker:
            first = worker.accept(handover)
            if giver:
                self.transfers.append(_Transfer(giver, handover.stack["node"], worker, first))
            while (reason := worker.grow(self.sharing)) != FINISHED:
                if reason == LARGE_NODE and worker.cursor.n_waiting_cases < worker.n_cases // 2:
                    self._score_together(worker)
                    if worker.cursor.n_waiting_cases >= self.sharing.least_cases:
                        reason = MANY_WAITING
                if reason == MANY_WAITING:
                    self.team.hand_over(self._grow, worker.give_up_half(), worker)
                else:
                    self._check_in()

    def _check_in(self) -> None:
        workers = self.workers.copy()
        refuse_large_tree(1 + sum(worker.n_grown for worker in workers), self.problem.criteria.n_classes)
        self.team.done = sum(float(worker.cursor.settled_weight) for worker in workers) / self.weight
        self.team.check_in()

    def _score_together(self, worker: Worker) -> None:
        def score(job: tuple[int, int], member: int) -> None:
            with self._borrowed_worker() if member else nullcontext(worker) as lender:
                buffers = lender.buffers_for(worker.n_cases)
                buffers.bookmark[0] = job[0], job[1], job[0], 0, 0
                while not worker.score(buffers):
                    self.team.check_in()

        # An attribute that needs sorting is much work, and the others are best counted together.
        effort = np.where(worker.plan.firsts[: worker.plan.facts[0].n_listed] == KEYED, 8, 1)
        total, n_jobs = np.cumsum(effort), min(1 + int(self.team.idle[0]), lean_team(self.width))
        ends = [
            0,
            *np.searchsorted(total - effort / 2, total[-1] * np.arange(1, n_jobs) / n_jobs).tolist(),
            len(effort),
        ]
        self.team.run(score, list(itertools.pairwise(ends)))
        worker.skip_scoring()


def _join(workers: list[Worker], transfers: list[_Transfer]) -> tuple[np.ndarray, ...]:
    """Nodes, counts, spans and branch maps, in which each node that was given away has come back to its place."""
    host = workers[0]
    starts = {host: 0} | {worker: host.take_in(worker) for worker in workers[1:]}
    nodes, counts, spans = (array[: host.cursor.n_nodes] for array in host.growth[:3])
    # A node may have been given on, and so the last transfer comes back first.
    for giver, given, taker, first in reversed(transfers):
        grown = slice(starts[taker] + first, starts[taker] + first + len(given))
        nodes[starts[giver] + given], counts[starts[giver] + given] = nodes[grown], counts[grown]
    return nodes, counts, spans, host.growth.branch_maps[: host.cursor.n_mapped]


@tiered
def _collapse(nodes: np.ndarray, counts: np.ndarray, tests: np.ndarray, errors: np.ndarray) -> None:
    """Makes a leaf of each node whose subtree errs on the growing cases as much as the leaf would."""
    tests[0], position, size = 0, 0, int(nodes[0].kind != LEAF)
    while position < size:
        node = nodes[tests[position]]
        for child in range(np.uint64(node.first_child), np.uint64(node.first_child + node.n_children)):
            errors[child] = nodes[child].weight - counts[child, np.uint32(nodes[child].label)]
            tests[np.uint64(size)] = child
            size += int(nodes[child].kind != LEAF)
        position += 1
    errors[0] = nodes[0].weight - counts[0, nodes[0].label]
    for index in tests[:size][::-1]:
        node, below = nodes[index], 0.0
        for error in errors[node.first_child : node.first_child + node.n_children]:
            below += error
        if at_most(errors[index], below + 0.001):
            make_leaf(node)
        else:
            errors[index] = below
