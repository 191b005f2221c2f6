"""A list of rules while it is searched, and the two steps that change it: lifting a rule out, and putting one in.

A rule lies in a *slot*, and `order` names the slot at each place of the list. The slot after the last place holds the
rule *in hand*, the one that is being worked on. The default class counts as the last place.
"""

from typing import Any, NamedTuple

import numpy as np

from ..binning.problem import Problem
from ..cases import Sample
from ..cells import Cells, cell, is_sparse
from ..constraints import Constraints
from ..runtime.jit import inlined, kernel, wide
from ..sparse import ByColumn, Sparse, cells_of, matrix_of
from .lanes import clear_lanes, merge_lanes

MAX_CONDITIONS = 16

#: A condition on a number holds for the codes from `low` to `high`. One on categories holds for its `members`.
CONDITION = np.dtype((np.record, [("column", "i4"), ("low", "u4"), ("high", "u4"), ("length", "f8")]), align=True)
RULE = np.dtype((np.record, [("label", "i4"), ("n_conditions", "i4")]))
STATE = np.dtype((np.record, [("n_rules", "i8"), ("default", "i8")]))


class Cases(NamedTuple):
    #: [column, case]. A sparse table has one line here, into which `line_of` spreads a column.
    codes: np.ndarray
    #: These two are empty unless the table is sparse.
    by_case: Cells
    by_column: ByColumn
    labels: np.ndarray
    weights: np.ndarray
    #: Each column's greatest code. Among categories it stands for all the rare ones, which no condition lists.
    sizes: np.ndarray
    is_subset: np.ndarray
    #: By column, a factor on its conditions' lengths. It is 1 for numbers, and near 0 if the categories fix the class.
    luck: np.ndarray
    #: [actual, verdict], or empty if every error costs 1.
    costs: np.ndarray
    constraints: Constraints


class Draft(NamedTuple):
    state: np.ndarray  # of one record
    order: np.ndarray
    rules: np.ndarray  # by slot
    conditions: np.ndarray  # [slot, position]
    members: np.ndarray  # [slot, position, word], with a bit for each code
    #: For each case, the place of the rule that decides it, and what that decision costs.
    deciders: np.ndarray
    losses: np.ndarray


def cases_of(sample: Sample, problem: Problem, costs: np.ndarray | None) -> Cases:
    matrix = matrix_of(problem.codes)
    if isinstance(matrix, Sparse):
        codes, own = np.empty((1, len(sample)), np.uint32), matrix[sample.rows]
        by_case, by_column = own.cells, own.by_column
    else:
        codes, by_case = np.empty((len(problem.sizes), len(sample)), np.uint32), cells_of(matrix[:0])
        by_column = ByColumn(by_case.starts, by_case.columns, by_case.starts)
        for start in range(0, len(sample), 4096):  # In parts, which spares a second copy of the table.
            codes[:, start : start + 4096] = matrix[sample.rows[start : start + 4096]].T
    return Cases(
        codes,
        by_case,
        by_column,
        sample.labels.astype(np.int32),
        np.array(sample.weights),
        problem.sizes,
        problem.is_subset,
        problem.luck,
        np.empty((0, 0)) if costs is None else np.array(costs, np.float64, order="C"),
        problem.constraints._replace(max_depth=min(problem.constraints.max_depth, MAX_CONDITIONS)),
    )


def new_draft(cases: Cases, max_rules: int) -> Draft:
    """There are two more slots than rules: for the rule in hand, and for the best form of it so far.

    A slot has one more position than a rule has conditions, where a new condition is drafted.
    """
    slots, words, size = max_rules + 2, int(cases.sizes[cases.is_subset].max(initial=0)) // 64 + 1, len(cases.labels)
    rules, conditions = np.zeros(slots, RULE), np.zeros((slots, MAX_CONDITIONS + 1), CONDITION)
    members = np.zeros((slots, MAX_CONDITIONS + 1, words), np.int64)
    return Draft(
        np.zeros(1, STATE), np.arange(slots), rules, conditions, members, np.zeros(size, np.int32), np.zeros(size)
    )


@inlined
def code_of(cases: Cases, column: int, case: int) -> int:
    return cell(cases.by_case, case, column) if is_sparse(cases.by_case) else cases.codes[column, case]


@inlined
def line_of(cases: Cases, column: int) -> int:
    """The line of `cases.codes` that holds a column until the next call."""
    if not is_sparse(cases.by_case):
        return column
    line, (starts, rows, positions) = cases.codes[0], cases.by_column
    line[:] = cases.by_case.blanks[column]
    for at in range(starts[column], starts[column + 1]):
        line[rows[at]] = cases.by_case.stored[positions[at]]
    return 0


@inlined
def loss_of(cases: Cases, case: int, label: int) -> float:
    actual = np.uint32(cases.labels[case])
    return cases.weights[case] * (
        cases.costs[actual, np.uint32(label)] if len(cases.costs) else np.float64(actual != label)
    )


@inlined
def is_member(members: np.ndarray, code: int) -> bool:
    return (members[np.uint64(code >> 6)] >> (code & 63)) & 1 != 0


@inlined
def is_within(condition: Any, code: int) -> bool:
    return (code >= condition.low) & (code <= condition.high)


@inlined
def _matches(cases: Cases, draft: Draft, slot: int, case: int) -> bool:
    for position in range(draft.rules[slot].n_conditions):
        condition = draft.conditions[slot, position]
        code = wide(code_of(cases, condition.column, case))
        if not is_within(condition, code):
            return False
        if cases.is_subset[condition.column] and not is_member(draft.members[slot, position], code):
            return False
    return True


@kernel
def decide_anew(cases: Cases, draft: Draft, first: int, chosen: np.ndarray) -> None:
    """Gives each chosen case to the first rule that matches it, from the place `first` on. `chosen` is used up."""
    state, n_left = draft.state[0], len(chosen)
    for place in range(first, state.n_rules):
        slot, waiting, n_left = draft.order[place], chosen[:n_left], 0
        for case in waiting:
            if _matches(cases, draft, slot, case):
                draft.deciders[case], draft.losses[case] = place, loss_of(cases, case, draft.rules[slot].label)
            else:
                chosen[n_left] = case
                n_left += 1
    for case in chosen[:n_left]:
        draft.deciders[case], draft.losses[case] = state.n_rules, loss_of(cases, case, state.default)


@kernel
def lift(draft: Draft, place: int, orphans: np.ndarray) -> int:
    """Takes a rule in hand. Lists and counts the cases that it decided, which `decide_anew` must be given next."""
    state, order, deciders, n_orphans = draft.state[0], draft.order, draft.deciders, 0
    state.n_rules -= 1
    for later in range(place, state.n_rules):
        order[later], order[later + 1] = order[later + 1], order[later]
    for case in range(len(deciders)):
        if deciders[case] == place:
            orphans[n_orphans] = case
            n_orphans += 1
    for case in range(len(deciders)):
        deciders[case] -= deciders[case] > place
    return n_orphans


@kernel
def put(cases: Cases, draft: Draft, place: int, covered: np.ndarray) -> None:
    """Inserts the rule in hand, which matches the `covered` cases."""
    state, order, deciders = draft.state[0], draft.order, draft.deciders
    for later in range(state.n_rules, place, -1):
        order[later], order[later - 1] = order[later - 1], order[later]
    state.n_rules += 1
    for case in range(len(deciders)):
        deciders[case] += deciders[case] >= place
    for case in covered:
        if deciders[case] > place:
            deciders[case], draft.losses[case] = place, loss_of(cases, case, draft.rules[order[place]].label)


@inlined
def copy_condition(draft: Draft, slot: int, position: int, to_slot: int, to_position: int) -> None:
    draft.conditions[to_slot, to_position] = draft.conditions[slot, position]
    for word in range(draft.members.shape[2]):
        draft.members[to_slot, to_position, word] = draft.members[slot, position, word]


@inlined
def best_place(cases: Cases, draft: Draft, covered: np.ndarray, label: int, sums: np.ndarray) -> tuple[int, float]:
    """Where a rule would gain most, and how much. The last such place wins, since a rule can be shorter there."""
    n_rules = draft.state[0].n_rules
    last_lane = clear_lanes(sums, n_rules + 1, len(covered))
    for index in range(len(covered)):
        case = covered[index]
        place = (index & last_lane) * (n_rules + 1) + draft.deciders[case]
        sums[np.uint64(place)] += draft.losses[case] - loss_of(cases, case, label)
    merge_lanes(sums, n_rules + 1, last_lane)
    best, most, gain = n_rules, -np.inf, 0.0
    for place in range(n_rules, -1, -1):
        gain += sums[place]
        if gain > most + 1e-9:
            best, most = place, gain
    return best, most
