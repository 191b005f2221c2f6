"""The stack of nodes that wait to be grown, and where their cases lie.

Cases are ordered by branch in place, so a grown tree leaves each node's cases together. Only the children of a test
that meets an unknown value get copies, in an arena, with the cases of unknown value scaled by the branch's share.
"""

from typing import Any

import numpy as np

from ..runtime.jit import inlined
from ..trees.ordering import copy_cases

PENDING = np.dtype(
    (
        np.record,
        [
            ("node", "i8"),
            ("start", "i8"),  # of its parent's cases, which begin with those of unknown value
            ("stop", "i8"),
            ("in_arena", "i8"),  # whether they lie there
            ("free", "i8"),  # the first place in the arena that no waiting node needs
            ("is_largest", "i8"),  # whether it is the largest child
        ],
    )
)


@inlined
def push_children(stack: np.ndarray, size: int, spans: np.ndarray, first_child: int, parent: Any) -> int:
    """`parent` tells where the parent's own cases lie. Returns the stack's new size."""
    largest = 0
    for branch in range(len(spans)):
        if (
            (spans[branch].share > spans[largest].share)
            if spans[0].unknown
            else (spans[branch].known > spans[largest].known)
        ):
            largest = branch
    # A largest child goes first if it can use its parent's histogram, and last if it will overwrite its parent's cases.
    place_of_largest = 0 if spans[0].unknown else len(spans) - 1
    for place in range(len(spans)):
        entry = stack[size + place]
        branch = largest if place == place_of_largest else place_of_largest if place == largest else place
        entry.node, entry.is_largest = first_child + branch, branch == largest
        entry.start, entry.stop, entry.in_arena, entry.free = parent.start, parent.stop, parent.in_arena, parent.free
    return size + len(spans)


@inlined
def room_for(entry: Any, span: Any) -> int:
    """The length of the arena that gathering the node's cases needs."""
    return entry.free + span.stop - span.start if span.unknown and not (entry.is_largest and entry.in_arena) else 0


@inlined
def gather(entry: Any, span: Any, cases: np.ndarray, arena: np.ndarray, own: Any) -> None:
    """Brings a node's cases together, and says in `own` where they lie."""
    own.node, own.in_arena, own.free = entry.node, entry.in_arena, entry.free
    own.start, own.stop = span.start, span.stop
    if not span.unknown or not span.known:
        return
    source = arena if entry.in_arena else cases
    own.start = entry.start if entry.is_largest and entry.in_arena else entry.free
    own.stop, own.in_arena = own.start + span.unknown + span.known, True
    own.free = max(entry.free, own.stop)
    unknown, target, share = source[entry.start : entry.start + span.unknown], arena[own.start : own.stop], span.share
    for position in range(len(unknown)):
        old, new = unknown[position], target[position]
        new.row, new.label, new.weight = old.row, old.label, old.weight * share
    copy_cases(source[span.stop - span.known : span.stop], target[len(unknown) :])
