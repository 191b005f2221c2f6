"""Sends a node's cases down its branches, in place: Ruggieri's `select` and `release`.

`divide` orders a node's cases by branch, with those of unknown value (?) first. A branch borrows these, scaled by
its share, on `enter`. On `leave` they get their weight back and move on, to stand before the next branch:

    divide          ? ? ? a a a a b b          at b    a a a a [? ? ? b b]
    at a           [? ? ? a a a a] b b         done    a a a a b b ? ? ?

So a walk takes no memory beyond its cases, however deep the tree is.
"""

from typing import Any, NamedTuple

import numpy as np

from .cases import category_of
from .guards import RELATIVE, at_most
from .runtime.jit import ZERO, expanded, helper, inlined
from .runtime.prefetch import prefetch
from .tree import BINARY, MULTIWAY, THRESHOLD, is_last_child

#: Where a node's cases lie during a walk. `known` counts those of known value for the parent's test.
SPAN = np.dtype((np.record, [("start", "i4"), ("stop", "i4"), ("known", "i4"), ("unknown", "i4"), ("share", "f8")]))


class Walk(NamedTuple):
    values: np.ndarray
    nodes: np.ndarray
    branch_maps: np.ndarray
    spans: np.ndarray
    cases: np.ndarray
    spare: np.ndarray  # as many cases again
    branches: np.ndarray  # an int32 for each case
    n_classes: int  # A label from here on marks a pruning case, which has no say in the shares.


@inlined
def branch_of(node: Any, value: float, branch_maps: np.ndarray) -> int:
    """The branch that a value takes, or -1 if it is unknown."""
    if node.kind == THRESHOLD:
        return int(value > node.threshold) - int(value != value)
    category = category_of(value, node.n_values)
    if category == node.n_values:
        return -1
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
    for case in cases:
        counts[case.label] += case.weight


@inlined
def heaviest_class(counts: np.ndarray, favourite: int) -> int:
    """On a tie, the favourite if it is among the heaviest, and otherwise the first."""
    best = favourite
    for label in range(len(counts)):
        if not at_most(counts[label], counts[best]):
            best = label
    return best


@helper
def divide(walk: Walk, index: int, joins_earlier_cases: bool) -> None:
    """Orders a node's cases by branch, and sets the children's spans.

    With `joins_earlier_cases`, the children keep the cases that they weigh already, and the shares count both.
    """
    node, cases = walk.nodes[index], cases_at(walk, index)
    spans = walk.spans[node.first_child : node.first_child + node.n_children]
    # Reading the values in a loop of its own lets the processor fetch many rows at once.
    column, branches, unknown = walk.values[:, node.attribute], walk.branches[: len(cases)], ZERO
    for position in range(len(cases)):
        prefetch(column, cases[min(position + 32, len(cases) - 1)].row)
        branches[position] = branch = branch_of(node, column[cases[position].row], walk.branch_maps)
        unknown += int(branch < 0)
    if len(spans) == 2 and not unknown:
        _order_in_two(cases, branches, walk.spare, spans)
    else:
        _order_in_many(cases, branches, walk.spare, spans, unknown)

    stop, total = walk.spans[index].start + unknown, 0.0
    for branch in range(len(spans)):
        span = spans[branch]
        span.start, span.stop, span.unknown = stop, stop + span.known, unknown
        stop += span.known
        if unknown:
            weight = walk.nodes[node.first_child + branch].weight if joins_earlier_cases else 0.0
            for case in walk.cases[span.start : span.stop]:
                weight += case.weight if case.label < walk.n_classes else 0.0
            span.share = weight
            total += weight
    if unknown:
        for span in spans:
            # No known value at all happens only with other cases than the tree was grown on.
            span.share = span.share / total if total > 0 else 1 / len(spans)
            if span.share > 0:
                span.start -= unknown


@inlined
def _order_in_two(cases: np.ndarray, branches: np.ndarray, spare: np.ndarray, spans: np.ndarray) -> None:
    # Each case is written to both sides and only one advances, which spares the processor a guess.
    first, second = 0, 0
    for position in range(len(cases)):
        row, label, weight = cases[position].row, cases[position].label, cases[position].weight
        one, other = cases[np.uint64(first)], spare[np.uint64(second)]
        second += branches[position]
        first = position + 1 - second
        one.row, one.label, one.weight = row, label, weight
        other.row, other.label, other.weight = row, label, weight
    copy_cases(spare[:second], cases[first:])
    spans[0].known, spans[1].known = first, second


@inlined
def _order_in_many(cases: np.ndarray, branches: np.ndarray, spare: np.ndarray, spans: np.ndarray, unknown: int) -> None:
    copy_cases(cases, spare)
    for span in spans:
        span.known = 0
    for branch in branches:
        if branch >= 0:
            spans[branch].known += 1
    front, stop = 0, unknown
    for span in spans:
        span.stop = stop
        stop += span.known
    for position in range(len(cases)):
        branch = branches[position]
        if branch < 0:
            cases[front] = spare[position]
            front += 1
        else:
            place = spans[branch].stop
            spans[branch].stop = place + 1
            cases[np.uint32(place)] = spare[position]


@inlined
def copy_cases(source: np.ndarray, target: np.ndarray) -> None:
    for position in range(len(source)):
        target[position] = source[position]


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
    cases, column = walk.cases[span.stop - span.known - span.unknown : span.stop], walk.values[:, parent.attribute]
    known, unknown = 0, 0
    for case in cases:
        if branch_of(parent, column[case.row], walk.branch_maps) >= 0:
            cases[known] = case
            known += 1
            continue
        if span.share > 0:
            weight = case.weight / span.share
            whole = np.rint(weight)  # A whole weight must come back whole.
            case.weight = whole if abs(weight - whole) < 1e-3 * RELATIVE * weight else weight
        walk.spare[unknown] = case
        unknown += 1
    copy_cases(walk.spare[:unknown], cases[known:])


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
