"""Predicts. A case of unknown value takes every branch, in the branches' shares, unless the test names one for it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..cases import as_values, category_of
from ..cells import Cells, cell, stored_in
from ..runtime.jit import helper, inlined, tiered, wide
from ..runtime.prefetch import prefetch
from ..sparse import Matrix, Sparse, cells_of
from ..tolerances import ABSOLUTE
from .answers import Answers
from .chains import Chains, chains_of
from .route import branch_of
from .tree import LEAF, MULTIWAY, THRESHOLD, Tree

_ROWS_PER_BLOCK = 256
#: Rows first take as many steps as a training case did on average, up to a limit, and after that a few at a time.
_MOST_FIRST_STEPS, _LATER_STEPS = 12, 3
#: Where there are more columns for each of those steps, they take one at a time, so that each value is fetched ahead.
_COLUMNS_PER_STEP = 6

#: A node in few bytes, for the two commonest kinds of test. `bound` is a threshold, or else the number of categories,
#: and the branch is then the category's bits under the mask. Other tests have no categories, and take the long way.
_STEP = np.dtype(
    (np.record, [("bound", "f8"), ("is_threshold", "u4"), ("mask", "u4"), ("column", "u4"), ("first_child", "u4")])
)


class Predictor:
    def __init__(self, tree: Tree, answers: Answers) -> None:
        self._tree, self._answers, self._steps = tree, answers, np.zeros(len(tree.nodes), _STEP)
        self._first_steps = min(int(_fill_steps(tree.nodes, self._steps)) + 1, _MOST_FIRST_STEPS)
        self._chains = chains_of(tree.nodes)

    def predict(self, values: Matrix) -> tuple[np.ndarray, np.ndarray]:
        """Labels and probabilities. A case that reaches one leaf gets its label, any other the best class."""
        answers = self._answers
        ends, probabilities = self._mix(values, answers.probabilities)
        labels = answers.labels.take(ends)
        if len(divided := np.flatnonzero(ends < 0)):
            if answers.votes is answers.probabilities:
                votes = probabilities[divided]
            else:
                _, votes = self._mix(as_values(values[divided]), answers.votes)
            labels[divided] = np.argmax(votes >= votes.max(axis=1, keepdims=True) - ABSOLUTE, axis=1)
        return labels, probabilities

    def leaves(self, values: Matrix) -> np.ndarray:
        """The index of each case's leaf, or -1 if it has several."""
        return self._mix(values, np.empty((len(self._tree.nodes), 0)))[0]

    def path_lengths(self, values: Matrix) -> np.ndarray:
        """The mean number of nodes on each case's paths."""
        return self._mix(values, self._tree.nodes["depth"].reshape(-1, 1) + 1.0)[1][:, 0]

    def reaches(self, values: Matrix, indices: Iterable[int]) -> np.ndarray:
        """Whether any part of each case reaches one of the nodes."""
        marks = np.zeros((len(self._tree.nodes), 1))
        marks[list(indices)] = 1
        _mark_descendants(self._tree.nodes, marks)
        return self._mix(values, marks)[1][:, 0] > 0

    def fractions(self, row: np.ndarray) -> np.ndarray:
        """The part of one case that reaches each node."""
        size = len(self._tree.nodes)
        queue, parts = np.empty(size, np.int64), np.empty(size)
        start, nothing = np.zeros(1, np.int64), np.empty((size, 0))
        reached = _spread(
            self._tree, cells_of(as_values(row.reshape(1, -1))), start, start.copy(), nothing, nothing, queue, parts
        )
        return np.bincount(queue[:reached], parts[:reached], size)

    def _mix(self, values: Matrix, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each case's one leaf, or -1 if it has several, and the table's lines for its leaves, weighted."""
        cells, (ends, stopped) = cells_of(values), (np.empty(len(values), np.int64) for _ in range(2))
        if isinstance(values, Sparse):
            n_stopped = _descend_sparse(
                self._tree, self._chains, self._steps, cells, ends, stopped, cells.blanks.copy()
            )
        else:
            is_narrow = values.shape[1] <= _COLUMNS_PER_STEP * self._first_steps
            strides = (self._first_steps, _LATER_STEPS) if is_narrow else (1, 1)
            room = np.zeros((3, _ROWS_PER_BLOCK), np.uint32)
            n_stopped = _descend(self._tree, self._chains, self._steps, strides, values, ends, stopped, room)
        mixed = table.take(ends, axis=0)
        if n_stopped:
            queue, parts = np.empty(len(table), np.int64), np.empty(len(table))
            _spread(self._tree, cells, stopped[:n_stopped], ends, table, mixed, queue, parts)
        return ends, mixed


@tiered
def _fill_steps(nodes: np.ndarray, steps: np.ndarray) -> float:
    """Returns the mean number of short steps of the training cases."""
    passing = 0.0
    for index in range(len(nodes)):
        node, step = nodes[index], steps[index]
        step.column, step.first_child = node.attribute, node.first_child
        passing += node.weight if node.kind in (THRESHOLD, MULTIWAY) else 0.0
        if node.kind == THRESHOLD:
            step.bound, step.is_threshold = node.threshold, True
        elif node.kind == MULTIWAY:
            step.bound, step.mask = node.n_values, 2**32 - 1
        elif node.kind == LEAF and not index:
            step.column, step.first_child = 0, index
        elif node.kind == LEAF:
            # It leads to itself by a test like its parent's, so that the processor need not guess where a path ends.
            parent = nodes[node.parent]
            step.column, step.first_child = parent.attribute, index
            step.bound, step.is_threshold = np.inf, parent.kind == THRESHOLD
    return passing / nodes[0].weight if nodes[0].weight > 0 else 0.0


@tiered
def _descend(
    tree: Tree,
    chains: Chains,
    steps: np.ndarray,
    strides: tuple[int, int],
    values: np.ndarray,
    ends: np.ndarray,
    stopped: np.ndarray,
    room: np.ndarray,
) -> int:
    """Takes each row down to a leaf or to an unknown value. Lists the latter in `stopped`, and counts them."""
    rows, places, aside, n_stopped = room[0], room[1], room[2], 0
    for start in range(0, len(ends), len(rows)):
        # A block of rows moves a few levels at a time, so that the processor can overlap their steps.
        n_moving, stride = min(len(rows), len(ends) - start), strides[0]
        for position in range(n_moving):
            rows[position], places[position], ends[np.uint64(start + position)] = start + position, 0, 0
        for position in range(n_moving if stride == 1 else 0):
            prefetch(values[np.uint64(start + position)], steps[0].column)
        while n_moving and steps[0].first_child:
            _take_short_steps(steps, values, rows, places, n_moving, stride)
            n_moving, n_aside = _sort_out(steps, values, rows[:n_moving], places, ends, aside)
            stride = strides[1]
            for row in aside[:n_aside]:
                place = _take_long_steps(tree, chains, values[row], ends[row])
                if place == ends[row]:
                    stopped[n_stopped] = row
                    n_stopped += 1
                    continue
                ends[row], rows[np.uint64(n_moving)], places[np.uint64(n_moving)] = place, row, place
                n_moving += int(steps[np.uint64(place)].first_child != place)
    return n_stopped


@tiered
def _descend_sparse(
    tree: Tree,
    chains: Chains,
    steps: np.ndarray,
    values: Cells,
    ends: np.ndarray,
    stopped: np.ndarray,
    line: np.ndarray,
) -> int:
    """As `_descend`. Each row in turn is written into the line of blanks, so that no test must search for its cell."""
    n_stopped = 0
    for row in range(len(ends)):
        for at in stored_in(values, row):
            line[values.columns[at]] = values.stored[at]
        place = np.uint64(0)
        while steps[place].first_child != place:
            step = steps[place]
            if step.is_threshold and line[step.column] <= step.bound:  # Nearly every blank goes this way.
                place = np.uint64(step.first_child)
                continue
            before, place = place, _short_step(steps, line, place)
            if place == before:
                place = np.uint64(_take_long_steps(tree, chains, line, wide(place)))
            if place == before:
                stopped[n_stopped] = row
                n_stopped += 1
                break
        ends[row] = place
        for at in stored_in(values, row):
            line[values.columns[at]] = values.blanks[values.columns[at]]
    return n_stopped


@helper
def _take_short_steps(
    steps: np.ndarray, values: np.ndarray, rows: np.ndarray, places: np.ndarray, n_rows: int, stride: int
) -> None:
    """Moves eight rows side by side. Up to seven past the last come along, which does no harm."""
    for start in range(0, n_rows, 8):
        own, own_places = rows[start:], places[start:]
        front, back = _four_of(own_places), _four_of(own_places[4:])
        for _ in range(stride):
            front, back = _four_steps(steps, values, own, front), _four_steps(steps, values, own[4:], back)
        own_places[0], own_places[1], own_places[2], own_places[3] = front
        own_places[4], own_places[5], own_places[6], own_places[7] = back


@inlined
def _four_of(places: np.ndarray) -> Any:
    return np.uint64(places[0]), np.uint64(places[1]), np.uint64(places[2]), np.uint64(places[3])


@inlined
def _four_steps(steps: np.ndarray, values: np.ndarray, rows: np.ndarray, at: Any) -> Any:
    return (
        _short_step(steps, values[rows[0]], at[0]),
        _short_step(steps, values[rows[1]], at[1]),
        _short_step(steps, values[rows[2]], at[2]),
        _short_step(steps, values[rows[3]], at[3]),
    )


@inlined
def _short_step(steps: np.ndarray, line: np.ndarray, place: Any) -> Any:
    step = steps[place]
    value = line[step.column]
    if step.is_threshold:
        return np.uint64(step.first_child + int(value > step.bound)) if value == value else place
    return np.uint64(step.first_child + (int(value) & step.mask)) if (value >= 0) & (value < step.bound) else place


@helper
def _sort_out(
    steps: np.ndarray, values: np.ndarray, rows: np.ndarray, places: np.ndarray, ends: np.ndarray, aside: np.ndarray
) -> tuple[int, int]:
    """Keeps the rows that have moved to another test, sets aside those that could not move, and counts both."""
    n_moving, n_aside = 0, 0
    for position in range(len(rows)):
        row, place = rows[position], places[position]
        if place == ends[row]:
            aside[np.uint64(n_aside)] = row
            n_aside += 1
        else:
            prefetch(values[row], steps[place].column)
            ends[row], rows[np.uint64(n_moving)], places[np.uint64(n_moving)] = place, row, place
            n_moving += int(steps[place].first_child != place)
    return n_moving, n_aside


@inlined
def _take_long_steps(tree: Tree, chains: Chains, line: np.ndarray, place: int) -> int:
    """Passes one test, and any that follow on the same column, unless the value is unknown."""
    node = tree.nodes[np.uint64(place)]
    column = node.attribute
    value, table = line[np.uint32(column)], chains.starts[np.uint64(place)]
    if table >= 0 and category_of(value, node.n_values) < node.n_values:
        return chains.exits[table + int(value)]
    while node.kind != LEAF and node.attribute == column:
        branch = branch_of(node, value, tree.branch_maps)
        branch = branch if branch >= 0 else node.unknown_way - 1
        if branch < 0:
            break
        place = node.first_child + branch
        node = tree.nodes[np.uint64(place)]
    return place


@tiered
def _spread(
    tree: Tree,
    values: Cells,
    rows: np.ndarray,
    ends: np.ndarray,
    table: np.ndarray,
    mixed: np.ndarray,
    queue: np.ndarray,
    parts: np.ndarray,
) -> int:
    """Follows the rows on from `ends` along all their paths. The last row's nodes stay in the queue."""
    nodes, size = tree.nodes, 0
    for row in rows:
        own = mixed[row]
        own[:] = 0
        queue[0], parts[0] = ends[row], 1.0
        position, size, n_leaves = 0, 1, 0
        while position < size:
            index, part = np.uint64(queue[np.uint64(position)]), parts[np.uint64(position)]
            node = nodes[index]
            position += 1
            if node.kind == LEAF:
                n_leaves += 1
                ends[row], line = wide(index) if n_leaves == 1 else -1, table[index]
                for column in range(len(own)):
                    own[column] += part * line[column]
                continue
            branch = branch_of(node, cell(values, row, np.uint32(node.attribute)), tree.branch_maps)
            branch = branch if branch >= 0 else node.unknown_way - 1
            if branch >= 0:
                queue[np.uint64(size)], parts[np.uint64(size)] = node.first_child + branch, part
                size += 1
                continue
            for child in range(node.first_child, node.first_child + node.n_children):
                weight = nodes[np.uint64(child)].weight
                if weight > 0:
                    queue[np.uint64(size)], parts[np.uint64(size)] = child, part * weight / node.weight
                    size += 1
    return size


@tiered
def _mark_descendants(nodes: np.ndarray, marks: np.ndarray) -> None:
    for index in range(1, len(nodes)):
        marks[index, 0] = max(marks[index, 0], marks[nodes[index].parent, 0])
