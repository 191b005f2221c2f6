"""The search itself. It lowers the price of a list's length step by step, and each list starts from the one before."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..cases import Sample
from ..searching.problem import Problem
from ..searching.teaching import taught
from .draft import cases_of
from .editor import Editor, Sketch
from .pool import Grower, fill_pool

MAX_RULES = 2_000
#: The least price of a rule, in errors, and the ratio from one price to the next.
_LEAST_PRICE, _STEP = 0.55, 1.5
_TREES, _INVENTED = 10, 4_000
#: A list of at most so many rules is also started afresh with another default, which no single move would reach.
_SHORT_LIST = 16


class Task(NamedTuple):
    problem: Problem
    #: [actual, predicted], or None if every error costs 1.
    costs: np.ndarray | None
    max_rules: int
    seed: int
    grow: Grower


def prices_for(sample: Sample, costs: np.ndarray | None) -> list[float]:
    """From one that no rule is worth, down to the least."""
    sizes = sample.class_weights()
    loss = sizes.sum() - sizes.max() if costs is None else (sizes @ costs).min()
    n_steps = int(np.log(max(loss / _LEAST_PRICE, 1)) / np.log(_STEP)) + 1
    return [_LEAST_PRICE * _STEP**step for step in range(n_steps, -1, -1)]


class Search:
    """On a sample's own cases or, if it `is_taught`, on those and invented ones."""

    def __init__(self, sample: Sample, task: Task, is_taught: bool, check_in: Callable[[], None]) -> None:
        real = cases = cases_of(sample, task.problem, task.costs)
        if is_taught:
            cases = cases_of(*taught(sample, task.problem, task.seed, check_in, _INVENTED), task.costs)
        self._pool = fill_pool(real, cases, sample.n_classes, task.grow, _TREES, task.seed, check_in)
        self._editor = Editor(cases, sample.n_classes, task.max_rules, check_in)
        self._heaviest, self._max_rules = np.argsort(-sample.class_weights(), kind="stable")[:2], task.max_rules

    def walk(self, prices: Sequence[float]) -> Iterator[Sketch]:
        """A list for each price."""
        editor, pool = self._editor, self._pool
        for step, price in enumerate(prices):
            best = editor.climb(pool, price)
            if (len(prices) - step) % 2 and 0 < len(best.rules) <= _SHORT_LIST:
                editor.load(best, slice(0), next(int(each) for each in self._heaviest if each != best.default))
                best = self._keep_better(best, price)
            yield best

    def exchange(self, best: Sketch, price: float) -> Sketch:
        """A full list can take in a rule only for another. So each rule in turn makes way."""
        for place in range(len(best.rules) if len(best.rules) == self._max_rules <= _SHORT_LIST else 0):
            self._editor.load(best, np.arange(len(best.rules)) != place)
            best = self._keep_better(best, price)
        return best

    def _keep_better(self, best: Sketch, price: float) -> Sketch:
        other = self._editor.climb(self._pool, price)
        if other.score(price) < best.score(price) - 1e-9:
            return other
        self._editor.load(best)
        return best
