"""Orders a node's cases by branch, in place, and keeps their order within each branch."""

import numpy as np

from ..runtime.jit import ZERO, helper, inlined, wide

SPAN = np.dtype(
    (
        np.record,
        [
            ("start", "i4"),  # of a node's cases
            ("stop", "i4"),
            ("known", "i4"),  # how many have a known value for the parent's test
            ("unknown", "i4"),  # how many of the parent's have not
            ("share", "f8"),  # of each of the latter
            ("placed", "i4"),  # how many at the front are counted, and ordered for the node's test, from before
            ("was_divided", "i4"),  # Until then, those of unknown value stand first.
        ],
    )
)


@helper
def order_by_branch(
    cases: np.ndarray,
    branches: np.ndarray,
    unknown: int,
    spare: np.ndarray,
    spans: np.ndarray,
    start: int,
    n_classes: int,
) -> None:
    """Sets the children's spans, for cases that lie at `start`. The `unknown` ones, of branch -1, come first.

    A label from `n_classes` on marks a pruning case, which has no say in the shares.
    """
    if len(spans) == 2:
        _order_in_two(cases, branches, spare, spans, unknown)
    else:
        _order_in_many(cases, branches, spare, spans, unknown)
    stop, total = unknown, 0.0
    for span in spans:
        span.start, span.stop, span.unknown = start + stop, start + stop + span.known, unknown
        span.placed, span.was_divided = 0, False
        if unknown:
            weight = 0.0
            for case in cases[stop : stop + span.known]:
                weight += case.weight if case.label < n_classes else 0.0
            span.share = weight
            total += weight
        stop += span.known
    if unknown:
        for span in spans:
            # No known value at all happens only with other cases than the tree was grown on.
            span.share = span.share / total if total > 0 else 1 / len(spans)
            if span.share > 0:
                span.start -= unknown


@inlined
def merge_by_branch(cases: np.ndarray, branches: np.ndarray, spare: np.ndarray, spans: np.ndarray, start: int) -> None:
    """The same where only the last cases are new, and have `branches`. Each child's follow those that it has."""
    for span in spans:
        span.stop = span.known
    for branch in branches:
        spans[branch].stop += 1
    copy_cases(cases[len(cases) - len(branches) :], spare)
    old_stop, stop = len(cases) - len(branches), len(cases)
    for branch in range(len(spans) - 1, -1, -1):
        span = spans[branch]
        old_start, new_start = old_stop - span.known, stop - span.stop
        if new_start > old_start:
            for position in range(span.known - 1, -1, -1):
                cases[np.uint64(new_start + position)] = cases[np.uint64(old_start + position)]
        span.start, span.stop, old_stop, stop = start + new_start, start + stop, old_start, new_start
    for position in range(len(branches)):
        span = spans[branches[position]]
        cases[span.start - start + span.known] = spare[position]
        span.known += 1


@inlined
def set_unknown_aside(cases: np.ndarray, branches: np.ndarray, spare: np.ndarray) -> None:
    _set_aside(cases, branches, wide(31), spare)


@inlined
def _set_aside(cases: np.ndarray, branches: np.ndarray, bit: int, spare: np.ndarray) -> int:
    """Moves the cases whose branch has that bit to `spare`, and counts them. The others close up at the front."""
    # Each case is written to both sides and only one advances, which spares the processor a guess.
    second = 0
    for position in range(len(cases)):
        spare[np.uint64(second)] = cases[position]
        cases[np.uint64(position - second)] = cases[position]
        second += branches[position] >> bit & 1
    return second


@inlined
def _order_in_two(cases: np.ndarray, branches: np.ndarray, spare: np.ndarray, spans: np.ndarray, unknown: int) -> None:
    if not unknown:
        second = _set_aside(cases, branches, ZERO, spare)
        copy_cases(spare[:second], cases[len(cases) - second :])
    else:
        front, left, right = np.uint64(0), np.uint64(0), np.uint64(len(cases) - 1)
        for position in range(len(cases)):
            branch, spare[left], spare[right] = branches[position], cases[position], cases[position]
            cases[front] = cases[position]
            front, left = front + np.uint64(branch < 0), left + np.uint64(branch == 0)
            right -= np.uint64(branch > 0)
        copy_cases(spare[:left], cases[unknown:])
        second = len(cases) - 1 - wide(right)
        for position in range(second):
            cases[np.uint64(len(cases) - second + position)] = spare[np.uint64(len(cases) - 1 - position)]
    spans[0].known, spans[1].known = len(cases) - unknown - second, second


@inlined
def _order_in_many(cases: np.ndarray, branches: np.ndarray, spare: np.ndarray, spans: np.ndarray, unknown: int) -> None:
    for span in spans:
        span.known = 0
    for position in range(len(cases)):
        spare[position], branch = cases[position], branches[position]
        spans[np.uint32(branch & ~(branch >> 31))].known += 1 + (branch >> 31)  # An unknown one adds nothing.
    front, stop = 0, unknown
    for span in spans:
        span.stop = stop
        stop += span.known
    if not unknown:
        for position in range(len(cases)):
            span = spans[np.uint32(branches[position])]
            place = span.stop
            span.stop, cases[np.uint32(place)] = place + 1, spare[position]
        return
    for position in range(len(cases)):
        branch = branches[position]
        span, is_unknown = spans[np.uint32(branch & ~(branch >> 31))], branch >> 31
        place = span.stop
        span.stop = place + 1 + is_unknown
        cases[np.uint32(place + ((front - place) & is_unknown))] = spare[position]
        front -= is_unknown


@helper
def copy_cases(source: np.ndarray, target: np.ndarray) -> None:
    for position in range(len(source)):
        target[position] = source[position]
