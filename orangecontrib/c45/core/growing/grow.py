"""Grows a whole tree. Threads share the attributes at the large nodes near the root, and the subtrees below.

How the work is cut up does not depend on the number of threads, so neither does the tree, to the last bit.
"""

import threading
from typing import NamedTuple

import numpy as np

from ...common import limits
from ..cases import Sample, copied
from ..guards import at_most
from ..runtime.jit import kernel
from ..runtime.progress import BUDGET, Progress
from ..runtime.threads import Team
from ..tree import LEAF, NODE, SUBSETS, Tree, compacted, make_leaf
from .choose import Buffers, Problem, new_buffers
from .codes import lean_team, rank_code
from .splits import SCORE, Rules, log_table
from .sprout import AFRESH, FINISHED, LARGE, MIDDLING, NEVER, SCORED, SKIPPED, Sizes, Sprout, refuse_large_tree
from .tally import HISTOGRAM_CELLS

# In cells, that is cases × attributes. Less work than this does not pay for leaving the kernel.
_SMALLEST_SUBTREE, _SMALLEST_SHARED_NODE = 2**12, 2**17
_LARGEST_SUBTREE = 2**17  # in cases
_UNLIMITED_DEPTH = 2**31 - 1

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]


class _Subtree(NamedTuple):
    root: int
    cases: np.ndarray
    scores: np.ndarray
    depth: int


def grow(
    sample: Sample,
    min_cases: int,
    max_depth: int | None,
    by_ratio: bool,
    discrete_kind: int,
    threads: int,
    progress: Progress,
) -> Tree:
    _refuse_wide_tests(sample)
    depth = _UNLIMITED_DEPTH if max_depth is None else min(max_depth, _UNLIMITED_DEPTH)
    rules = Rules(float(min_cases), depth, by_ratio, discrete_kind, sample.n_classes, log_table())
    with Team(threads, progress) as team:
        nodes, counts, branch_maps = _join(*_Grower(sample, rules, team).run())
    _collapse(nodes, counts, np.empty(len(nodes)))
    return compacted(nodes, counts, branch_maps, sample.n_classes, grown=True)


def _refuse_wide_tests(sample: Sample) -> None:
    """A test is scored and stored with each class's weight in each category."""
    if len(sample.n_values):
        widest = int(sample.n_values.argmax())
        what = f"Too many categories × classes in '{sample.names[widest]}'"
        size = int(sample.n_values[widest]) * sample.n_classes
        limits.refuse_past(limits.MAX_COUNTS, size, what, "Merge categories, or leave the column out.")


def _pose(sample: Sample, rules: Rules, team: Team) -> Problem:
    n_values, by_subsets = sample.n_values, rules.discrete_kind == SUBSETS
    # A test on an attribute with nearly a value per case gains much and means little.
    many_valued = 10.0 * n_values >= 3 * sample.weight() * (1 - 1e-12)
    averaged = ~many_valued | (by_subsets or many_valued.all())
    map_starts = np.concatenate([[0], np.cumsum(np.maximum(n_values, 0) * by_subsets, dtype=np.int64)])
    return Problem(rank_code(sample, team), rules, n_values, averaged, map_starts)


class _Grower:
    def __init__(self, sample: Sample, rules: Rules, team: Team) -> None:
        self.sample, self.team = sample, team
        self.problem = _pose(sample, rules, team)
        scores = np.zeros(len(sample.n_values), SCORE)
        scores["constant_at"] = rules.max_depth
        self.top = Sprout(self.problem, sample.values, sample.cases(), scores, 0)
        self.buffers = {0: self.top.buffers}
        self.waiting: list[_Subtree] = []
        self.grown: dict[int, Arrays] = {}
        self.n_below, self.counting = 0, threading.Lock()  # the nodes below the roots of those subtrees

    def run(self) -> tuple[Arrays, dict[int, Arrays]]:
        top, n_cases, width = self.top, len(self.sample), max(len(self.sample.n_values), 1)
        large = min(max(_SMALLEST_SHARED_NODE // width, n_cases // 8), _LARGEST_SUBTREE)
        sizes = Sizes(max(_SMALLEST_SUBTREE // width, 8), max(large, 16)) if n_cases >= large else NEVER
        # The waiting subtrees hold copies of their cases.
        resume, n_waiting, most_waiting = AFRESH, 0, max(n_cases // 4, _LARGEST_SUBTREE)
        while (reason := top.grow(sizes, resume)) != FINISHED:
            resume, span = AFRESH, top.walk.spans[top.index]
            cases, depth = top.walk.cases[span.start : span.stop], int(top.walk.nodes[top.index].depth)
            if reason == LARGE:
                self._score_together(cases, depth)
                resume = SCORED
            elif reason == MIDDLING:
                self.waiting.append(_Subtree(top.index, copied(cases), copied(top.candidates.scores), depth))
                resume, n_waiting = SKIPPED, n_waiting + len(cases)
            if n_waiting > most_waiting:
                self._grow_waiting()
                n_waiting = 0
            self.team.done = (int(span.start) - n_waiting / 2) / n_cases
            self.team.check_in()
        self._grow_waiting()
        self._count(0)
        return top.arrays(), self.grown

    def _score_together(self, cases: np.ndarray, depth: int) -> None:
        top, counts = self.top, self.top.counts[self.top.index]

        def score(attributes: np.ndarray, member: int) -> None:
            while not top.score(attributes, self._buffers_of(member)):
                self.team.check_in()

        # An attribute that needs sorting is much work, and the others are best counted together.
        cells = self.problem.codes.sizes * np.count_nonzero(counts)
        effort = np.where(cells > min(len(cases), HISTOGRAM_CELLS), 12, 1) * (
            top.candidates.scores["constant_at"] >= depth
        )
        total = np.cumsum(effort)
        n_jobs = max(self.team.size, int(total[-1]) * len(cases) // (32 * BUDGET))
        ends = np.searchsorted(total - effort / 2, total[-1] * np.arange(1, n_jobs) / n_jobs)
        self.team.run(score, [job for job in np.split(top.attributes, ends) if len(job)], lean_team(len(effort)))

    def _buffers_of(self, member: int) -> Buffers:
        if member not in self.buffers:
            self.buffers[member] = new_buffers(self.problem, len(self.sample))
        return self.buffers[member]

    def _count(self, n_nodes: int) -> None:
        with self.counting:
            self.n_below += n_nodes
        refuse_large_tree(self.top.n_nodes + self.n_below, self.sample.n_classes)

    def _grow_waiting(self) -> None:
        def grow_subtree(subtree: _Subtree, _: int) -> None:
            sprout = Sprout(self.problem, self.sample.values, subtree.cases, subtree.scores, subtree.depth)
            while sprout.grow() != FINISHED:
                self.team.check_in()
            self._count(sprout.n_nodes - 1)
            self.grown[subtree.root] = sprout.arrays()
            self.team.done += len(subtree.cases) / len(self.sample) / 2

        self.team.run(grow_subtree, sorted(self.waiting, key=lambda subtree: -len(subtree.cases)))
        self.waiting.clear()


def _join(top: Arrays, subtrees: dict[int, Arrays]) -> Arrays:
    """One set of arrays in which each subtree's root has taken the place that was left for it."""
    if not subtrees:
        return top
    parts = [top, *subtrees.values()]
    nodes = np.concatenate([part[0].view(np.uint8) for part in parts]).view(NODE)
    start, map_start = len(top[0]), len(top[2])
    for root, (part, _, branch_maps) in subtrees.items():
        moved = nodes[start : start + len(part)]
        moved["first_child"] += start
        moved["map_start"] += map_start
        nodes[root] = moved[0]
        start, map_start = start + len(part), map_start + len(branch_maps)
    return nodes, np.concatenate([part[1] for part in parts]), np.concatenate([part[2] for part in parts])


@kernel
def _collapse(nodes: np.ndarray, counts: np.ndarray, errors: np.ndarray) -> None:
    """Makes a leaf of each node whose subtree errs on the growing cases as much as the leaf would."""
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        errors[index] = node.weight - counts[index, node.label]
        if node.kind != LEAF:
            below = 0.0
            for child in range(node.first_child, node.first_child + node.n_children):
                below += errors[child]
            if at_most(errors[index], below + 0.001):
                make_leaf(node)
            else:
                errors[index] = below
