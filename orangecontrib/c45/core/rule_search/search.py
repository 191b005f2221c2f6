"""The search itself. It lowers the price of a list's length step by step, and each list starts from the one before."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..binning.problem import Problem
from ..cases import Sample
from ..teacher import taught
from .candidates import Grower, Pool, fill_pool, grow_trees
from .draft import cases_of
from .local_search import LocalSearch, Snapshot

MAX_RULES = 2_000
#: The least price of a rule, in errors, and the ratio from one price to the next.
_LEAST_PRICE, _STEP = 0.55, 1.5
_INVENTED, _TREES = 4_000, 10
#: A list of at most so many rules is also started afresh with another default, which no single move would reach.
#: That is done whenever it has grown so many times.
_SHORT_LIST, _GROWTH = 16, 1.5


class Task(NamedTuple):
    problem: Problem
    #: [actual, verdict], or None if every error costs 1.
    costs: np.ndarray | None
    max_rules: int
    seed: int
    grow: Grower
    is_taught: bool = False
    #: A fold only has to tell good prices from bad ones. It has half the trees, and is never started afresh.
    is_thorough: bool = True


def prices_for(sample: Sample, costs: np.ndarray | None) -> list[float]:
    """From one that no rule is worth, down to the least."""
    sizes = sample.class_weights()
    loss = sizes.sum() - sizes.max() if costs is None else (sizes @ costs).min()
    n_steps = int(np.log(max(loss / _LEAST_PRICE, 1)) / np.log(_STEP)) + 1
    return [_LEAST_PRICE * _STEP**step for step in range(n_steps, -1, -1)]


def price_path(sample: Sample, task: Task, check_in: Callable[[], None]) -> "PricePath":
    """On the sample's own cases and, if the task `is_taught`, on invented ones too."""
    cases = cases_of(sample, task.problem, task.costs)
    trees = grow_trees(
        cases, sample.n_classes, task.grow, _TREES if task.is_thorough else _TREES // 2, task.seed, check_in
    )
    if task.is_taught:
        cases = cases_of(*taught(sample, task.problem, task.seed, check_in, _INVENTED), task.costs)
    pool = fill_pool(cases, sample.n_classes, trees, check_in)
    heaviest = np.argsort(-sample.class_weights(), kind="stable")[:2].tolist()
    restarts = task.is_thorough and len(heaviest) > 1
    return PricePath(LocalSearch(cases, sample.n_classes, task.max_rules, check_in), pool, heaviest if restarts else [])


class PricePath:
    def __init__(self, current: LocalSearch, pool: Pool, defaults: list[int]) -> None:
        """`defaults` has the two classes to start afresh with, or none."""
        self._current, self._pool, self._defaults = current, pool, defaults
        self._size_at_restart, self._restarts = 0, set[tuple[float, int]]()
        #: One for each step so far.
        self.snapshots: list[Snapshot] = []

    def step(self, price: float) -> Snapshot:
        best = self._current.climb(self._pool, price)
        if len(best.rules) >= min(max(_GROWTH * self._size_at_restart, 1), self._current.max_rules):
            best, self._size_at_restart = self._restarted(best, price), len(best.rules)
        self.snapshots.append(best)
        return best

    def perfected(self, step: int, price: float) -> Snapshot:
        """Spends more time on one step's list. The path ends with that."""
        best, most = self._restarted(self.snapshots[step], price), self._current.max_rules
        # A full list can take in a rule only for another. So each rule in turn makes way.
        for place in range(most if len(best.rules) == most <= _SHORT_LIST else 0):
            self._current.load(best, np.arange(len(best.rules)) != place)
            best = self._better(best, price)
        return best

    def _restarted(self, best: Snapshot, price: float) -> Snapshot:
        if len(best.rules) > _SHORT_LIST or not self._defaults:
            return best
        default = next(each for each in self._defaults if each != best.default % self._current.n_classes)
        if (price, default) in self._restarts:
            return best
        self._restarts.add((price, default))
        self._current.load(best, slice(0), default)
        return self._better(best, price)

    def _better(self, best: Snapshot, price: float) -> Snapshot:
        """The best so far, or what the local search makes of the list that it holds. It then holds the better."""
        other = self._current.climb(self._pool, price)
        if other.score(price) < best.score(price) - 1e-9:
            return other
        self._current.load(best)
        return best
