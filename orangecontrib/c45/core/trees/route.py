"""Sends a node's cases down its branches, in place: Ruggieri's `select` and `release`.

`divide` orders a node's cases by branch, with those of unknown value (?) first. A branch borrows these, scaled by
its share, on `enter`. On `leave` they get their weight back and move on, to stand before the next branch:

    divide          ? ? ? a a a a b b          at b    a a a a [? ? ? b b]
    at a           [? ? ? a a a a] b b         done    a a a a b b ? ? ?

So a walk takes no memory beyond its cases, however deep the tree is.
"""

from typing import Any, NamedTuple

import numpy as np

from ..cases import category_of
from ..cells import Cells, read_column
from ..runtime.jit import ZERO, expanded, helper, inlined, wide
from ..tolerances import RELATIVE, at_most
from .ordering import copy_cases, merge_by_branch, order_by_branch, set_unknown_aside
from .tree import BINARY, MULTIWAY, THRESHOLD, is_last_child


class Walk(NamedTuple):
    values: Cells
    nodes: np.ndarray
    branch_maps: np.ndarray
    spans: np.ndarray
    cases: np.ndarray
    spare: np.ndarray  # as many cases again
    branches: np.ndarray  # an int32 for each case
    found: np.ndarray  # room for some cases' values
    n_classes: int  # A label from here on marks a pruning case, which has no say in the shares.


@inlined
def branch_of(node: Any, value: float, branch_maps: np.ndarray) -> int:
    """The branch that a value takes, or -1 if it is unknown."""
    if node.kind == THRESHOLD:
        return int(value > node.threshold) - int(value != value)
    category = category_of(value, node.n_values)
    return branch_of_category(node, min(category, node.n_values - 1), branch_maps) | -int(category == node.n_values)


@inlined
def branch_of_category(node: Any, category: int, branch_maps: np.ndarray) -> int:
    if node.kind == MULTIWAY:
        return category
    if node.kind == BINARY:
        return int(category != node.threshold)
    return branch_maps[node.map_start + category]


@expanded
def cases_at(walk: Walk, index: int) -> np.ndarray:
    return walk.cases[walk.spans[index].start : walk.spans[index].stop]


@inlined
def add_class_weights(cases: np.ndarray, counts: np.ndarray) -> None:
    if len(counts) == 2:  # Sums in memory would wait for one another.
        first, second = counts[0], counts[1]
        for case in cases:
            part = case.weight * case.label
            first, second = first + (case.weight - part), second + part
        counts[0], counts[1] = first, second
        return
    for case in cases:
        counts[case.label] += case.weight


@inlined
def heaviest_class(counts: np.ndarray, favourite: int) -> int:
    """On a tie, the favourite if it is among the heaviest, and otherwise the first."""
    n_heavier = 0
    for label in range(len(counts)):
        n_heavier += int(counts[label] > counts[favourite])
    if not n_heavier:  # Counting takes several classes at a time, and finding the greatest cannot.
        return favourite
    most = 0.0
    for count in counts:
        most = max(most, count)
    if at_most(most, counts[favourite]):
        return favourite
    best = 0
    while not at_most(most, counts[best]):
        best += 1
    return best


@helper
def divide(walk: Walk, index: int) -> None:
    """Orders a node's cases by branch, and sets the children's spans."""
    node, cases, start = walk.nodes[index], cases_at(walk, index), wide(walk.spans[index].start)
    spans = walk.spans[node.first_child : node.first_child + node.n_children]
    placed, walk.spans[index].was_divided = walk.spans[index].placed, True
    if placed and not spans[0].unknown and not _find_branches(walk, node, cases[placed:]):
        merge_by_branch(cases, walk.branches[: len(cases) - placed], walk.spare, spans, start)
    else:
        unknown = _find_branches(walk, node, cases)
        order_by_branch(cases, walk.branches[: len(cases)], unknown, walk.spare, spans, start, walk.n_classes)


@helper
def _find_branches(walk: Walk, node: Any, cases: np.ndarray) -> int:
    """Counts the unknown values."""
    unknown, branches = ZERO, walk.branches[: len(cases)]
    for start in range(0, len(cases), len(walk.found)):
        own, found, part = cases[start : start + len(walk.found)], walk.found, branches[start:]
        read_column(walk.values, wide(node.attribute), own, found)
        if node.kind == THRESHOLD:  # A loop of its own takes several values at a time.
            threshold = node.threshold
            for position in range(len(own)):
                part[position] = int(found[position] > threshold) - int(found[position] != found[position])
        else:
            for position in range(len(own)):
                part[position] = branch_of(node, found[position], walk.branch_maps)
    for position in range(len(branches)):
        unknown += int(branches[position] < 0)
    return unknown


@inlined
def enter(walk: Walk, index: int) -> int:
    span = walk.spans[index]
    for case in walk.cases[span.start : span.stop - span.known]:
        case.weight *= span.share
    return index


@inlined
def leave(walk: Walk, index: int) -> None:
    span = walk.spans[index]
    if span.unknown and span.stop > span.start:
        _pass_on_unknown(walk, index)


@helper
def _pass_on_unknown(walk: Walk, index: int) -> None:
    span, parent = walk.spans[index], walk.nodes[walk.nodes[index].parent]
    cases = walk.cases[span.stop - span.known - span.unknown : span.stop]
    if span.was_divided:
        _find_branches(walk, parent, cases)
        set_unknown_aside(cases, walk.branches, walk.spare)
    else:
        copy_cases(cases[: span.unknown], walk.spare)
        copy_cases(cases[span.unknown :], cases)
    unknown, target, share = walk.spare[: span.unknown], cases[span.known :], span.share if span.share > 0 else 1.0
    for position in range(len(unknown)):
        old, new = unknown[position], target[position]
        weight = old.weight / share
        whole = np.rint(weight)  # A whole weight must come back whole.
        new.row, new.label = old.row, old.label
        new.weight = whole if abs(weight - whole) < 1e-3 * RELATIVE * weight else weight


@inlined
def move_on(walk: Walk, index: int, top: int) -> int:
    """Leaves a finished subtree and enters the next one under `top`. Returns its root, or -1 if there is none."""
    while index != top:
        leave(walk, index)
        parent = walk.nodes[index].parent
        if not is_last_child(walk.nodes[parent], index):
            return enter(walk, index + 1)
        index = parent
    return -1
