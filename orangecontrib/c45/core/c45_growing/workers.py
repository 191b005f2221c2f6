"""One thread's part of a growing tree. It supplies the kernel's memory, and can give waiting nodes to another."""

from typing import NamedTuple

import numpy as np

from ...common import limits
from ..cases import CASE, copied, resized
from ..cells import Cells
from ..trees.ordering import SPAN
from ..trees.tree import NODE
from .node_plans import new_node_plan
from .nodes import CURSOR, FINISHED, FULL, SPLITTING, Growth, Sharing, grow_nodes
from .pending import PENDING
from .problem import Problem
from .scoring import Buffers, Candidates, new_buffers
from .splits import SCORE

ALONE = Sharing(np.zeros(1, np.int64), 0, 0)


class Handover(NamedTuple):
    """Waiting nodes, with all that another worker needs to grow them."""

    stack: np.ndarray
    nodes: np.ndarray
    spans: np.ndarray
    arena: np.ndarray
    scores: np.ndarray


def root_handover(problem: Problem, n_cases: int) -> Handover:
    spans, scores = np.array([(0, n_cases, n_cases, 0, 1, n_cases, 0)], SPAN), np.zeros(len(problem.n_values), SCORE)
    scores["spent_at"] = problem.criteria.max_depth
    return Handover(np.zeros(1, PENDING), np.zeros(1, NODE), spans, np.empty(0, CASE), scores)


class Worker:
    def __init__(self, problem: Problem, values: Cells, cases: np.ndarray) -> None:
        self.problem, self._values = problem, values
        nodes, spans, stack, arena = (np.empty(0, kind) for kind in (NODE, SPAN, PENDING, CASE))
        counts, widest = np.empty((0, problem.criteria.n_classes)), int(problem.n_values.max(initial=2))
        current, cursor = np.zeros(2, PENDING), np.zeros(1, CURSOR)
        self.growth = Growth(
            nodes, counts, spans, np.empty(widest, np.int32), stack, current, cursor, cases, arena, widest
        )
        self.cursor = cursor[0]
        self._n_accepted = 0
        self._planned_cases = self._buffered_cases = -1

    def accept(self, handover: Handover) -> int:
        """Takes the nodes on, once its own are grown. Returns the index that the first of them has here."""
        first, size = int(self.cursor.n_nodes), len(handover.stack)
        sizes = handover.spans["stop"] - handover.spans["start"]
        n_cases = int(sizes.max())
        self._make_room(first + size + min(n_cases, 2**18 // self.problem.criteria.n_classes))
        growth = self.growth = self.growth._replace(arena=handover.arena)
        growth.nodes[first:][:size], growth.spans[first:][:size] = handover.nodes, handover.spans
        growth.stack[:size] = handover.stack
        growth.stack["node"][:size] = np.arange(first, first + size)
        self._n_accepted += size
        self.cursor.n_nodes, self.cursor.n_pending, self.cursor.n_waiting_cases = first + size, size, sizes.sum()
        self.candidates = Candidates(handover.scores, np.empty(self.problem.map_starts[-1], np.int32))
        if n_cases > self._planned_cases:
            self.plan, self._planned_cases = new_node_plan(self.problem, n_cases), n_cases
        self.buffers_for(n_cases)
        return first

    def buffers_for(self, n_cases: int) -> Buffers:
        if n_cases > self._buffered_cases:
            self._buffers, self._buffered_cases = new_buffers(self.problem, n_cases), n_cases
        return self._buffers

    def give_up_half(self) -> Handover:
        """Gives up about half its cases, in the nodes that it would have come to last."""
        growth, cursor = self.growth, self.cursor
        waiting = growth.stack[: cursor.n_pending]
        spans = growth.spans.take(waiting["node"])
        totals = np.cumsum(spans["stop"] - spans["start"])
        size = min(int(totals.searchsorted((totals[-1] + self.n_cases) // 2)) + 1, len(waiting))
        stack, spans = copied(waiting[:size]), spans[:size]
        waiting[: len(waiting) - size] = waiting[size:]
        cursor.n_pending, cursor.n_waiting_cases = len(waiting) - size, totals[-1] - totals[size - 1]

        # Only the part of the arena that these nodes need goes with them.
        in_arena = stack["in_arena"] > 0
        start, stop = (stack["start"][in_arena].min(), stack["stop"][in_arena].max()) if in_arena.any() else (0, 0)
        stack["free"] = stop - start
        if start:
            for places in stack["start"], stack["stop"], spans["start"], spans["stop"]:
                places[in_arena] -= start
        arena, nodes = copied(growth.arena[start:stop]), growth.nodes.take(stack["node"])
        return Handover(stack, nodes, spans, arena, copied(self.candidates.scores))

    def take_in(self, other: "Worker") -> int:
        """Appends another's nodes, once both have finished. Returns the index that the first of them has here."""
        first, first_map = int(self.cursor.n_nodes), int(self.cursor.n_mapped)
        size, n_mapped = int(other.cursor.n_nodes), int(other.cursor.n_mapped)
        self._make_room(first + size, first_map + n_mapped)
        for own, theirs in zip(self.growth[:3], other.growth[:3], strict=True):
            own[first : first + size].view(np.uint8)[:] = theirs[:size].view(np.uint8)
        self.growth.branch_maps[first_map : first_map + n_mapped] = other.growth.branch_maps[:n_mapped]
        self.growth.nodes["first_child"][first : first + size] += first
        if first_map:
            self.growth.nodes["map_start"][first : first + size] += first_map
        self.cursor.n_nodes, self.cursor.n_mapped = first + size, first_map + n_mapped
        return first

    @property
    def n_grown(self) -> int:
        return int(self.cursor.n_nodes) - self._n_accepted

    @property
    def n_cases(self) -> int:
        """At the current node."""
        own = self.growth.current[1]
        return int(own.stop - own.start)

    def grow(self, sharing: Sharing) -> int:
        """Grows for a moment, and returns why it stopped."""
        reason = self._run(self._buffers, sharing, False)
        if reason == FULL:
            n_nodes, needed, arena = int(self.cursor.n_nodes), int(self.cursor.arena_needed), self.growth.arena
            refuse_large_tree(self.n_grown, self.problem.criteria.n_classes)
            if needed > len(arena):
                self.growth = self.growth._replace(arena=resized(arena, 2 * needed, len(arena)))
            else:
                self._make_room(n_nodes + 1)
        return reason

    def score(self, buffers: Buffers) -> bool:
        """Scores the attributes that the buffers' bookmark names, as several threads may. False asks for more calls."""
        return self._run(buffers, ALONE, True) == FINISHED

    def skip_scoring(self) -> None:
        self.cursor.stage = SPLITTING

    def _run(self, buffers: Buffers, sharing: Sharing, only_scores: bool) -> int:
        # Scoring and dividing never overlap, so they share their buffers.
        spare, branches = buffers.sorter.entries.view(CASE), buffers.batch.keys.view(np.int32)
        arguments = self.plan, self.candidates, buffers, spare, branches, sharing, only_scores
        return grow_nodes(self.problem, self._values, self.growth, *arguments)

    def _make_room(self, n_nodes: int, n_to_map: int = 0) -> None:
        """For so many nodes and places in branch maps, and for a test more."""
        growth, used, n_mapped = self.growth, int(self.cursor.n_nodes), int(self.cursor.n_mapped)
        if n_nodes + growth.widest > len(growth.nodes):
            size = max(n_nodes, min(2 * used, limits.MAX_COUNTS // growth.counts.shape[1])) + growth.widest
            nodes, counts, spans, stack = (resized(each, size, used) for each in (*growth[:3], growth.stack))
            growth = growth._replace(nodes=nodes, counts=counts, spans=spans, stack=stack)
        if max(n_to_map, n_mapped) + growth.widest > len(growth.branch_maps):
            size = max(n_to_map, 2 * n_mapped) + growth.widest
            growth = growth._replace(branch_maps=resized(growth.branch_maps, size, n_mapped))
        self.growth = growth


def refuse_large_tree(n_nodes: int, n_classes: int) -> None:
    what = "The tree is too large. Nodes × classes so far"
    limits.refuse_past(limits.MAX_COUNTS, n_nodes * n_classes, what, "Raise min_cases, or set max_depth.")
