"""Makes the best of the rule in hand: its place, its class, and one condition after another.

A case's *stake* is what it gains if this rule decides it instead of the rule that does now. So the best condition on a
column is the range, or the set of categories, with the greatest sum of stakes. Each is charged for its *length*.
"""

from typing import Any, NamedTuple

import numpy as np

from ..cells import is_sparse, stored_in
from ..constraints import allows_cases, allows_test_at
from ..runtime.jit import helper, inlined, kernel, wide
from .draft import MAX_CONDITIONS, Cases, Draft, best_place, copy_condition, is_member, line_of, loss_of
from .lanes import LANES, clear_lanes, merge_lanes

#: Lengths, where a rule itself counts 1: of a comparison, and of each further category that a condition lists.
COMPARISON, CATEGORY = 0.5, 0.25
#: A numeric column that the rule does not test yet is tallied in at most so many bins.
_BINS = 64
#: Each failed condition adds this and its position to a case's misses. So one sum tells none, one and several apart.
_MISS = 2 * MAX_CONDITIONS
_MOST_STEPS = 3 * MAX_CONDITIONS


class Room(NamedTuple):
    misses: np.ndarray
    #: The cases that the rule matches, and those that fail one condition only.
    covered: np.ndarray
    near: np.ndarray
    #: Those of the latter that the rule would decide without one given condition.
    missing: np.ndarray
    #: The cases that the rule decides, and their stakes.
    decided: np.ndarray
    stakes: np.ndarray
    bins: np.ndarray
    by_place: np.ndarray
    by_class: np.ndarray
    #: For each column of a sparse table: the positive and the negative stakes of the cases that store a cell in it.
    stored_stakes: np.ndarray


def new_room(cases: Cases, draft: Draft, n_classes: int) -> Room:
    size = len(cases.labels)
    covered, near, missing, decided = np.empty((4, size), np.uint32)
    bins, by_place = np.empty(max(cases.sizes.max(initial=0) + 2, size)), np.empty(LANES * len(draft.order))
    sums = by_place, np.empty(n_classes), np.empty((len(cases.by_case.blanks), 2))
    return Room(np.empty(size, np.uint16), covered, near, missing, decided, np.empty(size), bins, *sums)


@kernel
def refine(cases: Cases, draft: Draft, room: Room, price: float) -> tuple[int, float, int]:
    """Returns the rule's place, its gain less the price of its length, and how many of `room.covered` it matches.

    The gain is minus infinity if no form of the rule had conditions and decided enough cases.
    """
    n_rules = draft.state[0].n_rules
    hand, kept = draft.order[n_rules], draft.order[n_rules + 1]
    rule, best, is_last = draft.rules[hand], -np.inf, False
    for step in range(_MOST_STEPS + 1):
        n_covered, n_near = _mark(cases, draft, room, hand)
        place, gain = best_place(cases, draft, room.covered[:n_covered], wide(rule.label), room.by_place)
        n_decided, weight = _list_decided(cases, draft, room, n_covered, place, wide(rule.label))
        gain -= price
        for position in range(rule.n_conditions):
            gain -= price * draft.conditions[hand, position].length
        if rule.n_conditions == 0 or not allows_cases(cases.constraints, weight):
            gain = -np.inf
        if gain >= best:
            best = gain
            _copy_rule(draft, hand, kept)
        if is_last:
            break
        if gain < best or step == _MOST_STEPS - 1:
            _copy_rule(draft, kept, hand)
            is_last = True
        elif not _change_condition(cases, draft, room, hand, place, n_decided, n_near, price):
            label = cheapest_class(cases, room.by_class, wide(rule.label))
            if label == rule.label:
                break
            rule.label = label
    return place, gain, n_covered


@helper
def _copy_rule(draft: Draft, slot: int, to_slot: int) -> None:
    draft.rules[to_slot] = draft.rules[slot]
    for position in range(draft.rules[slot].n_conditions):
        copy_condition(draft, slot, wide(position), to_slot, wide(position))


@inlined
def _mark(cases: Cases, draft: Draft, room: Room, hand: int) -> tuple[int, int]:
    misses, n_covered, n_near = room.misses, 0, 0
    misses[:] = 0
    for position in range(draft.rules[hand].n_conditions):
        condition, members, miss = draft.conditions[hand, position], draft.members[hand, position], _MISS + position
        codes = cases.codes[line_of(cases, wide(condition.column))]
        low, span = condition.low, np.uint32(condition.high - condition.low)
        if not cases.is_subset[condition.column]:
            for case in range(len(misses)):
                misses[case] += np.uint16(miss) if np.uint32(codes[case] - low) > span else np.uint16(0)
        elif cases.sizes[condition.column] < 32:  # The processor can then take several cases at once.
            bits = np.uint32(members[0])
            for case in range(len(misses)):
                misses[case] += np.uint16(0) if np.uint32(bits >> (codes[case] & 31)) & 1 else np.uint16(miss)
        else:
            for case in range(len(misses)):
                misses[case] += miss * (not is_member(members, wide(codes[case])))
    for case in range(len(misses)):
        room.covered[np.uint64(n_covered)], room.near[np.uint64(n_near)] = case, case
        n_covered += misses[case] == 0
        n_near += wide(np.uint16(misses[case] - _MISS) < _MISS)
    return n_covered, n_near


@inlined
def _list_decided(cases: Cases, draft: Draft, room: Room, n_covered: int, place: int, label: int) -> tuple[int, float]:
    n_decided, weight = 0, 0.0
    room.by_class[:] = 0
    for case in room.covered[:n_covered]:
        if draft.deciders[case] >= place:
            room.decided[n_decided], room.stakes[n_decided] = case, draft.losses[case] - loss_of(cases, case, label)
            room.by_class[cases.labels[case]] += cases.weights[case]
            n_decided, weight = n_decided + 1, weight + cases.weights[case]
    return n_decided, weight


@inlined
def cheapest_class(cases: Cases, weights: np.ndarray, present: int) -> int:
    """The present class stays on a tie."""
    best, least = present, _cost(cases, weights, present) - 1e-9
    for label in range(cases.costs.shape[1] or len(weights)):
        cost = _cost(cases, weights, label)
        if cost < least:
            best, least = label, cost - 1e-9
    return best


@inlined
def _cost(cases: Cases, weights: np.ndarray, label: int) -> float:
    cost = 0.0 if len(cases.costs) else -weights[label]
    for actual in range(len(cases.costs)):
        cost += weights[actual] * cases.costs[actual, label]
    return cost


@helper
def _change_condition(
    cases: Cases, draft: Draft, room: Room, hand: int, place: int, n_decided: int, n_near: int, price: float
) -> bool:
    """Adds, drops or refits the one condition that gains most, if any gains."""
    rule, total = draft.rules[hand], 0.0
    for stake in room.stakes[:n_decided]:
        total += stake
    most, changed, drops, free = 1e-9 * (1 + abs(total)), -1, False, wide(rule.n_conditions)
    if is_sparse(cases.by_case):
        _sum_stored(cases, room, hand, draft, n_decided)
    for column in range(len(cases.sizes)):
        if is_sparse(cases.by_case):
            # At best a condition that keeps the zeros sheds every loss, and one that does not keeps every gain.
            hope = max(-room.stored_stakes[column, 1], room.stored_stakes[column, 0] - total)
            if hope - price * COMPARISON * cases.luck[column] < most + 1e-10:
                continue
        position = 0
        while position < free and draft.conditions[hand, position].column != column:
            position += 1
        is_new, size, shift = position == free, cases.sizes[column], 0
        if size == 0 or (is_new and not allows_test_at(cases.constraints, free)):
            continue
        while is_new and not cases.is_subset[column] and size >> shift > _BINS:
            shift += 1
        bins, codes = room.bins[: ((size - 1) >> shift) + 2], cases.codes[line_of(cases, column)]
        _tally(codes, room, n_decided, shift, len(bins))
        now, without = total, total
        if not is_new:
            now -= price * draft.conditions[hand, position].length
            for case in room.missing[: _list_missing(draft, room, n_near, position, place)]:
                stake = draft.losses[case] - loss_of(cases, case, wide(rule.label))
                bins[codes[case]] += stake
                without += stake
            if free > 1 and without - now > most:
                most, changed, drops = without - now, position, True
        condition, members = draft.conditions[hand, MAX_CONDITIONS], draft.members[hand, MAX_CONDITIONS]
        if cases.is_subset[column]:
            gain = _best_subset(bins, price, now + most, condition, members, cases.luck[column]) - now
        else:
            gain = _best_range(bins, price, now + most, condition, shift, size) - now
        if gain > most:
            most, changed, drops, condition.column = gain, position, False, column
    if changed < 0:
        return False
    rule.n_conditions += int(changed == free) - int(drops)
    copy_condition(draft, hand, wide(free - 1 if drops else MAX_CONDITIONS), hand, wide(changed))
    return True


@inlined
def _tally(codes: np.ndarray, room: Room, n_decided: int, shift: int, n_bins: int) -> None:
    bins, last_lane = room.bins, clear_lanes(room.bins, n_bins, n_decided)
    for index in range(n_decided):
        found = ((wide(codes[room.decided[index]]) - 1) >> shift) + 1
        bins[np.uint64((index & last_lane) * n_bins + found)] += room.stakes[index]
    merge_lanes(bins, n_bins, last_lane)


@inlined
def _list_missing(draft: Draft, room: Room, n_near: int, position: int, place: int) -> int:
    size = 0
    for case in room.near[:n_near]:
        room.missing[np.uint64(size)] = case
        size += (room.misses[case] == _MISS + position) & (draft.deciders[case] >= place)
    return size


@inlined
def _sum_stored(cases: Cases, room: Room, hand: int, draft: Draft, n_decided: int) -> None:
    codes, sums = cases.by_case, room.stored_stakes
    sums[:] = 0
    for index in range(n_decided):
        stake = room.stakes[index]
        for at in stored_in(codes, room.decided[index]):
            sums[codes.columns[at], np.uint64(stake < 0)] += stake
    for position in range(draft.rules[hand].n_conditions):  # Other cases count too where the rule has a condition.
        sums[draft.conditions[hand, position].column, 0] = np.inf


@inlined
def _best_range(bins: np.ndarray, price: float, to_beat: float, condition: Any, shift: int, size: int) -> float:
    """The best sum of neighbouring bins, less its price. The condition is written only if that is past `to_beat`."""
    charge, last = price * COMPARISON, len(bins) - 1
    best, low, high, start, start_cost, running = to_beat, 0, 0, 1, 0.0, 0.0
    for end in range(1, last + 1):
        running += bins[end]
        value = running - start_cost - (charge if end < last or start == 1 else 0.0)
        if value > best + 1e-9 or (end == last and start > 1 and value > best - 1e-9 and low):
            best, low, high = value, start, end
        if running + charge < start_cost - 1e-9:
            start, start_cost = end + 1, running + charge
    if low:
        n_bounds = max(int(low > 1) + int(high < last), 1)
        low, high = _middle(bins, low - 1) + 1 if low > 1 else 1, _middle(bins, high) if high < last else last
        condition.low, condition.high = ((low - 1) << shift) + 1, min(high << shift, size)
        condition.length = COMPARISON * n_bounds
    return best if low else -np.inf


@inlined
def _middle(bins: np.ndarray, cut: int) -> int:
    """Of the cuts that gain as much because the bins between them are empty."""
    last = cut
    while last < len(bins) - 2 and bins[last + 1] == 0:
        last += 1
    return (cut + last) // 2


@inlined
def _best_subset(
    bins: np.ndarray, price: float, to_beat: float, condition: Any, members: np.ndarray, luck: float
) -> float:
    """The same for categories. A condition lists either those that it holds for, or the others."""
    charge, known, best, best_sign, rare = price * CATEGORY * luck, 0.0, to_beat, 0, len(bins) - 1
    for code in range(1, len(bins)):
        known += bins[code]
    for sign in (1, -1):
        first = 1
        for code in range(2, rare):
            first = code if sign * bins[code] > sign * bins[first] else first
        is_bare = sign < 0 and bins[first] >= 0  # It lists nothing, and so asks only for a known value.
        value = (known if sign < 0 else 0.0) + (0.0 if is_bare else sign * bins[first]) - price * COMPARISON * luck
        for code in range(1, rare):
            value += max(sign * bins[code] - charge, 0.0) * (code != first)
        if value > best + 1e-9:
            best, best_sign = value, sign
            members[:] = 0
            condition.low, condition.high, condition.length = 1, rare, COMPARISON * luck
            for code in range(1, len(bins)):
                is_listed = not is_bare if code == first else sign * bins[code] > charge and code != rare
                members[code >> 6] |= wide(is_listed == (sign > 0)) << (code & 63)
                condition.length += CATEGORY * luck * (is_listed and code != first)
    return best if best_sign else -np.inf
