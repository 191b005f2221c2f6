"""Improves one list on one set of cases, at a given price for its length."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..runtime.progress import BUDGET
from .candidates import Pool, rate, take
from .draft import Cases, decide_anew, lift, new_draft, put
from .refining import new_room, refine

#: A candidate is tried if it gains this share of a rule's price as it stands, since refining may gain the rest.
_PROMISE = 0.5
#: Candidates are tried until so many in a row have failed, and one more for every few rules.
_PATIENCE = 6
#: Candidates are ranked as if each test had this length, since refining merges and drops about half of them.
_TEST_LENGTH = 0.25
#: A candidate waits for the next round if the rules inserted before it have left it less than this share of its gain.
_STILL_GOOD = 0.7
_ROUNDS = 4


class Snapshot(NamedTuple):
    """A list as the search keeps it, with its rules in order."""

    rules: np.ndarray
    conditions: np.ndarray
    members: np.ndarray
    default: int
    loss: float
    length: float

    def score(self, price: float) -> float:
        return self.loss + price * self.length


class LocalSearch:
    def __init__(self, cases: Cases, n_classes: int, max_rules: int, check_in: Callable[[], None]) -> None:
        self.cases, self.max_rules, self._check_in = cases, max_rules, check_in
        self.draft = new_draft(cases, max_rules)
        self._room = new_room(cases, self.draft, n_classes)
        # A record's fields are slow to reach from Python, so these are views of them.
        self._n_rules, self._default = self.draft.state["n_rules"], self.draft.state["default"]
        self._orphans = np.empty(len(cases.labels), np.uint32)
        self.n_classes = n_classes
        self._gains, self._rated_on = np.empty(0), list[np.ndarray]()
        self._start_anew()
        self.choose_default()

    @property
    def n_rules(self) -> int:
        return self._n_rules.item()

    def snapshot(self) -> Snapshot:
        draft = self.draft
        slots = draft.order[: self.n_rules]
        rules, conditions = draft.rules[slots], draft.conditions[slots]
        is_used = np.arange(conditions.shape[1]) < rules["n_conditions"][:, None]
        length = len(slots) + float(conditions["length"][is_used].sum())
        loss = float(draft.losses.sum())
        return Snapshot(rules, conditions, draft.members[slots], self._default.item(), loss, length)

    def load(self, snapshot: Snapshot, kept: np.ndarray | slice = slice(None), default: int | None = None) -> None:
        draft, size = self.draft, len(snapshot.rules[kept])
        draft.order[:] = np.arange(len(draft.order))
        for array, part in zip((draft.rules, draft.conditions, draft.members), snapshot[:3], strict=True):
            array[:size] = part[kept]
        self._n_rules[0], self._default[0] = size, snapshot.default if default is None else default
        self._start_anew()

    def _start_anew(self) -> None:
        self._orphans[:] = np.arange(len(self._orphans))
        self._decide(0, len(self._orphans))

    def _decide(self, first: int, n_orphans: int) -> None:
        step = BUDGET // (self.n_rules - first + 1)
        for start in range(0, n_orphans, step):
            decide_anew(self.cases, self.draft, first, self._orphans[start : min(start + step, n_orphans)])
            self._check_in()

    def lift(self, place: int) -> None:
        self._decide(place, lift(self.draft, place, self._orphans))

    def offer(self, price: float) -> bool:
        """Refines the rule in hand, and inserts it if that pays."""
        place, gain, n_covered = refine(self.cases, self.draft, self._room, price)
        if gain > 1e-9:
            put(self.cases, self.draft, place, self._room.covered[:n_covered])
        self._check_in()
        return gain > 1e-9

    def choose_default(self) -> None:
        cases, left = self.cases, np.flatnonzero(self.draft.deciders == self.n_rules)
        weights = np.bincount(cases.labels[left], cases.weights[left], self.n_classes)
        costs = weights @ cases.costs if len(cases.costs) else -weights
        if costs.min() < costs[self._default[0]] - 1e-9:
            self._default[0], self._orphans[: len(left)] = costs.argmin(), left
            self._decide(self.n_rules, len(left))

    def revise(self, price: float) -> None:
        """Lifts each rule out, and offers it again."""
        order = self.draft.order
        for slot in order[: self.n_rules].tolist():
            self.lift(int(np.argmax(order == slot)))
            self.offer(price)
        self.choose_default()

    def adopt(self, pool: Pool, price: float) -> None:
        """Offers the pool's most promising candidates."""
        if self.n_rules == self.max_rules:
            return
        cases, draft, sums = self.cases, self.draft, self._room.by_place
        dearest = cases.costs.max(initial=1)
        chosen = pool.distinct[pool.candidates["weight"][pool.distinct] * dearest > _PROMISE * price]
        gains = self._gains_of(pool, chosen)
        merits = gains - price * _TEST_LENGTH * pool.candidates["depth"][chosen]
        ranked = np.argsort(-merits, kind="stable")
        n_failed, fresh, n_before = 0, np.empty(1), self.n_rules
        for at in ranked[gains[ranked] > _PROMISE * price].tolist():
            if n_failed >= _PATIENCE + self.n_rules // 4 or self.n_rules == self.max_rules:
                break
            if self.n_rules > n_before:
                rate(cases, draft, pool, chosen[at : at + 1], fresh, sums)
            if self.n_rules == n_before or fresh[0] >= _STILL_GOOD * gains[at]:
                take(cases, draft, pool, int(chosen[at]))
                n_failed = 0 if self.offer(price) else n_failed + 1

    def _gains_of(self, pool: Pool, chosen: np.ndarray) -> np.ndarray:
        """A candidate is rated once for as long as the list decides every case alike, as it does over many prices."""
        decisions = self.draft.deciders, self.draft.losses
        if not (self._rated_on and all(map(np.array_equal, decisions, self._rated_on))):
            self._gains, self._rated_on = np.full(len(pool.candidates), np.nan), [each.copy() for each in decisions]
        new = chosen[np.isnan(self._gains[chosen])]
        gains, sizes = np.empty(len(new)), pool.candidates["stop"][new] - pool.candidates["start"][new]
        work = np.cumsum(sizes + self.n_rules) // BUDGET
        for start, stop in pairwise([0, *(np.flatnonzero(np.diff(work)) + 1).tolist(), len(new)]):
            rate(self.cases, self.draft, pool, new[start:stop], gains[start:stop], self._room.by_place)
            self._check_in()
        self._gains[new] = gains
        return self._gains[chosen]

    def climb(self, pool: Pool, price: float) -> Snapshot:
        best = self.snapshot()
        for _ in range(_ROUNDS):
            self.adopt(pool, price)
            self.revise(price)
            before, best = best, self.snapshot()
            if best.score(price) > before.score(price) - price / 2:
                break
        return best
