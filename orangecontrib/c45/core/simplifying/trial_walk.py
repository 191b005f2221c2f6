"""A short cut in walking a trial, whose cases are a copy that nothing needs afterwards.

A test keeps its cases of unknown value on a stack behind the trial's cases, and each branch takes them from there. That
spares finding them again among a branch's own, as `route` must. Only below a test that finds no room is `route` used.
"""

from ..ordering import copy_cases
from ..route import cases_at, divide, enter, move_on
from ..runtime.jit import inlined, wide
from ..tree import is_last_child
from .work import FINISHED, Work

_NOWHERE = -1


@inlined
def start_trial(work: Work) -> None:
    work.cursor[0].stack_start, work.cursor[0].no_room_at = len(work.trial.cases), _NOWHERE


@inlined
def to_first_child(work: Work, index: int, top: int) -> int:
    trial, cursor, first = work.trial, work.cursor[0], wide(work.trial.nodes[index].first_child)
    divide(trial, index)
    if cursor.no_room_at == _NOWHERE:
        unknown = cases_at(trial, index)[: trial.spans[first].unknown]
        if cursor.stack_start - len(unknown) < trial.spans[top].stop:
            cursor.no_room_at = index
        else:
            cursor.stack_start -= len(unknown)
            copy_cases(unknown, trial.cases[cursor.stack_start :])
    return enter(trial, first)


@inlined
def to_next_subtree(work: Work, index: int, top: int) -> int:
    trial, cursor = work.trial, work.cursor[0]
    if cursor.no_room_at != _NOWHERE:
        following = move_on(trial, index, cursor.no_room_at)
        if following != FINISHED:
            return following
        index, cursor.no_room_at = cursor.no_room_at, _NOWHERE
    while index != top and is_last_child(trial.nodes[trial.nodes[index].parent], index):
        cursor.stack_start += trial.spans[index].unknown
        index = wide(trial.nodes[index].parent)
    if index == top:
        return FINISHED
    span = trial.spans[index + 1]
    copy_cases(trial.cases[cursor.stack_start :][: span.stop - span.known - span.start], trial.cases[span.start :])
    return enter(trial, index + 1)
