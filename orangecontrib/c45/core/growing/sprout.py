"""Grows one subtree, depth first. The kernel can stop at any node and resume, so Python supplies its memory."""

from typing import Any, NamedTuple

import numpy as np

from ...common import limits
from ..cases import CASE, copied, resized
from ..guards import at_most
from ..route import SPAN, Walk, add_class_weights, cases_at, divide, enter, heaviest_class, move_on
from ..runtime.jit import FALSE, ZERO, inlined, kernel, wide
from ..runtime.progress import BUDGET
from ..tree import BINARY, NODE, SUBSETS, THRESHOLD, make_leaf
from .choose import Buffers, Candidates, Problem, choose_attribute, new_buffers, score_attributes, threshold_of

# Why the kernel stopped, and how it is to go on at the same node.
FINISHED, PAUSED, FULL, LARGE, MIDDLING = range(5)
AFRESH, SCORED, SKIPPED, _SCORE_ONLY = range(4)

_CURSOR = np.dtype((np.record, [("index", "i8"), ("n_nodes", "i8"), ("n_mapped", "i8")]))


class Sizes(NamedTuple):
    """The numbers of cases from which the kernel hands a node back to Python."""

    middling: int
    large: int


NEVER = Sizes(2**62, 2**62)


class Sprout:
    def __init__(self, problem: Problem, values: np.ndarray, cases: np.ndarray, scores: np.ndarray, depth: int) -> None:
        self.problem = problem
        self.attributes = np.arange(len(scores))
        self.candidates = Candidates(scores, np.empty(problem.map_starts[-1], np.int32))
        self.buffers = new_buffers(problem, len(cases))
        self._widest = int(problem.n_values.max(initial=2))
        self._cursor = np.array([(0, 1, 0)], _CURSOR)
        capacity = min(len(cases), 2**16 // problem.rules.n_classes) + self._widest + 1
        self.counts = np.empty((capacity, problem.rules.n_classes))
        # Scoring and dividing never overlap, so they share their buffers.
        spare, branches = self.buffers.tally.entries.view(CASE), self.buffers.tally.keys.view(np.int32)
        nodes, spans, maps = np.empty(capacity, NODE), np.empty(capacity, SPAN), np.empty(self._widest, np.int32)
        nodes[0], spans[0] = 0, (0, len(cases), len(cases), 0, 1)
        nodes[0].parent, nodes[0].depth = -1, depth
        self.walk = Walk(values, nodes, maps, spans, cases, spare, branches, problem.rules.n_classes)

    @property
    def index(self) -> int:
        return int(self._cursor[0].index)

    @property
    def n_nodes(self) -> int:
        return int(self._cursor[0].n_nodes)

    def score(self, attributes: np.ndarray, buffers: Buffers) -> bool:
        """Scores some attributes at the current node, as several threads may at once. False asks for another call."""
        # A kernel of its own would compile all of the scoring a second time.
        return self._run(attributes, buffers, NEVER, _SCORE_ONLY) == FINISHED

    def _run(self, attributes: np.ndarray, buffers: Buffers, sizes: Sizes, resume: int) -> int:
        arguments = attributes, self.candidates, buffers, self._cursor, sizes, resume, self._widest
        return grow_nodes(self.problem, self.walk, self.counts, *arguments)

    def grow(self, sizes: Sizes = NEVER, resume: int = AFRESH) -> int:
        """Grows for a moment, and returns why it stopped."""
        reason = self._run(self.attributes, self.buffers, sizes, resume)
        if reason == FULL:
            _, n_nodes, n_mapped = self._cursor[0].tolist()
            walk = self.walk
            refuse_large_tree(n_nodes, walk.n_classes)
            capacity = min(2 * n_nodes, limits.MAX_COUNTS // walk.n_classes) + self._widest
            self.counts = resized(self.counts, capacity, n_nodes)
            self.walk = walk._replace(
                nodes=resized(walk.nodes, capacity, n_nodes),
                spans=resized(walk.spans, capacity, n_nodes),
                branch_maps=resized(walk.branch_maps, 2 * n_mapped + self._widest, n_mapped),
            )
        return reason

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Copies, because a view would keep the room for the widest test alive in each of thousands of subtrees."""
        _, n_nodes, n_mapped = self._cursor[0].tolist()
        return copied(self.walk.nodes[:n_nodes]), self.counts[:n_nodes].copy(), self.walk.branch_maps[:n_mapped].copy()


def refuse_large_tree(n_nodes: int, n_classes: int) -> None:
    what = "The tree is too large. Nodes × classes so far"
    limits.refuse_past(limits.MAX_COUNTS, n_nodes * n_classes, what, "Raise min_cases, or set max_depth.")


@kernel
def grow_nodes(
    problem: Problem,
    walk: Walk,
    counts: np.ndarray,
    attributes: np.ndarray,
    candidates: Candidates,
    buffers: Buffers,
    cursors: np.ndarray,
    sizes: Sizes,
    resume: int,
    widest: int,
) -> int:
    cursor, budget = cursors[0], BUDGET
    while cursor.index >= 0:
        index = cursor.index
        cases, depth = cases_at(walk, index), walk.nodes[index].depth
        must_score = resume == _SCORE_ONLY or buffers.bookmark[0].is_set != 0
        if resume == AFRESH and not must_score:
            if budget < 0:
                return PAUSED
            if cursor.n_nodes + widest > len(walk.nodes) or cursor.n_mapped + widest > len(walk.branch_maps):
                return FULL
            budget -= len(cases) * (1 + len(attributes)) + counts.shape[1]
            must_score = _open(walk.nodes, index, cases, counts[index], problem)
            if must_score and len(cases) >= sizes.middling:
                return LARGE if len(cases) >= sizes.large else MIDDLING
        if must_score:
            if not score_attributes(problem, cases, counts[index], depth, attributes, candidates, buffers):
                return PAUSED
            if resume == _SCORE_ONLY:
                return FINISHED
            resume = SCORED
        attribute = choose_attribute(problem, candidates.scores) if resume == SCORED else -1
        if attribute >= 0:
            _branch_out(problem, walk, cursor, attribute, candidates)
            divide(walk, index, FALSE)
            cursor.index = enter(walk, wide(walk.nodes[index].first_child))
        else:
            cursor.index = move_on(walk, index, ZERO)
        resume = AFRESH
    return FINISHED


@inlined
def _open(nodes: np.ndarray, index: int, cases: np.ndarray, counts: np.ndarray, problem: Problem) -> bool:
    """Makes the node a leaf of its cases, and says whether a test should be sought."""
    node = nodes[index]
    make_leaf(node)
    counts[:] = 0
    add_class_weights(cases, counts)
    weight, n_present = 0.0, 0
    for count in counts:
        weight += count
        n_present += int(count > 0)
    node.weight = weight
    node.label = heaviest_class(counts, ZERO) if n_present else nodes[node.parent].label
    return n_present > 1 and at_most(2 * problem.rules.min_cases, weight) and node.depth < problem.rules.max_depth


@inlined
def _branch_out(problem: Problem, walk: Walk, cursor: Any, attribute: int, candidates: Candidates) -> None:
    node, score = walk.nodes[cursor.index], candidates.scores[attribute]
    node.kind, node.attribute, node.n_values = score.kind, attribute, max(problem.n_values[attribute], 0)
    if score.kind == THRESHOLD:
        node.threshold = threshold_of(score, attribute, problem.codes, walk.values)
    elif score.kind == BINARY:
        node.threshold = score.low
    elif score.kind == SUBSETS:
        node.map_start = cursor.n_mapped
        for value in range(node.n_values):
            walk.branch_maps[node.map_start + value] = candidates.branch_maps[problem.map_starts[attribute] + value]
        cursor.n_mapped += node.n_values
    node.first_child, node.n_children = cursor.n_nodes, score.n_children
    cursor.n_nodes += score.n_children
    for child in walk.nodes[node.first_child : cursor.n_nodes]:
        child.parent, child.depth = cursor.index, node.depth + 1
