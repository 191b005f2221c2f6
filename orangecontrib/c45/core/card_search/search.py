"""Finds a card of each size. It adds the best test, and then prunes, refits and grafts while that gains.

A limit on the tests only ends the search early, and changes no card.
"""

from collections.abc import Callable, Iterator

import numpy as np

from ..binning.problem import Problem
from ..cases import Sample
from .finding import Finder, Node, Test
from .solving import Solution, Solver, removals

#: A test below another is harder to read, and was picked from more. It is charged this much more.
_DEPTH_CHARGE = 1.0
#: At each step the root is searched again, and so many of the leaves that last promised most.
_LEAVES_TRIED = 3
#: After each step so many tests are lifted out and chosen afresh, in turn.
_REFITS = 2
#: Pruning goes back at most so far from the largest size reached. Smaller cards are settled.
_REACH = 2
#: A move must gain this much.
_LEAST_GAIN = 0.1
_SLACK = 0.0
_GRAFT = True


class CardSearch:
    def __init__(self, problem: Problem, sample: Sample, check_in: Callable[[], None]) -> None:
        self._solver, self._max_depth = Solver(problem, sample, check_in), problem.constraints.max_depth
        self._gradients = np.empty((len(sample), 1 + 2 * self._solver.n_columns))
        self._finder = Finder(problem, sample, self._solver.signs, self._gradients)
        #: What each leaf's best test gained when it was last sought.
        self._promises: dict[Node, float] = {}

    def cards(self, most_tests: int) -> Iterator[Solution]:
        """From the empty card up, until no test gains more than its charge."""
        best, size, n_settled = [self._solver.empty()], 0, 0
        while n_settled <= most_tests:
            grown = self._grown(best[size])
            if grown is None or grown.cost > best[size].cost + _SLACK - _LEAST_GAIN:
                if size + 1 == len(best):
                    break
                size += 1
                continue
            grown, size = self._improved(grown), size + 1
            if size == len(best) or grown.cost < best[size].cost - _LEAST_GAIN:
                best[size : size + 1] = [grown]
            while size > max(n_settled, 1) and (pruned := self._pruned(best[size], best[size - 1].cost)):
                size -= 1
                best[size] = pruned
            if len(best) - 1 - _REACH > n_settled and size > n_settled:
                yield best[n_settled]
                n_settled += 1
        yield from best[n_settled : most_tests + 1]

    def _grown(self, card: Solution) -> Solution | None:
        tests, taken = card.tests, {test.node for test in card.tests}
        growing = [test for test in tests if len(list(test.path())) < self._max_depth]
        leaves: list[Node] = [(test, side) for test in growing for side in (-1, 1) if (test, side) not in taken]
        n_new = sum(leaf not in self._promises for leaf in leaves)
        leaves.sort(key=lambda leaf: -self._promises.get(leaf, np.inf))
        return self._with_best_at([None, *leaves[: n_new + _LEAVES_TRIED]], tests, card.values)

    def _with_best_at(self, nodes: list[Node], tests: tuple[Test, ...], values: np.ndarray, also=()) -> Solution | None:
        self._solver.fill_gradients(tests, values, self._gradients)
        offers = list(also)
        for node in nodes:
            self._promises[node], test = self._finder.best_test(node)
            if test:
                offers.append(test._replace(charge=test.charge + _DEPTH_CHARGE * bool(node)))
        offers = [test for test in offers if test not in tests]
        return self._solver.with_best_of(tests, values, offers) if offers else None

    def _improved(self, card: Solution) -> Solution:
        """Each test that is lifted out goes to the end, so that all get their turns."""
        for _ in range(min(_REFITS, len(card.tests) - 1)):
            place = _lowest(card.tests)[0]
            test, (tests, values) = card.tests[place], _without(card, place, removals(card)[1])
            also = [test]
            if test.node and _GRAFT:
                also.append(test._replace(node=None, charge=test.charge - _DEPTH_CHARGE))
            other = self._with_best_at(list(dict.fromkeys([test.node, None])), tests, values, also)
            if other and other.cost < card.cost + _LEAST_GAIN:
                card = other
        return card

    def _pruned(self, card: Solution, to_beat: float) -> Solution | None:
        rises, others = removals(card)
        place = min(_lowest(card.tests), key=lambda at: rises[at] - card.tests[at].charge)
        if card.cost + rises[place] - card.tests[place].charge > to_beat - _LEAST_GAIN:
            return None
        pruned = self._solver.solved(*_without(card, place, others))
        return pruned if pruned.cost < to_beat - _LEAST_GAIN else None


def _lowest(tests: tuple[Test, ...]) -> list[int]:
    """The places of the tests that have none below them."""
    parents = {test.node[0] for test in tests if test.node}
    return [at for at, test in enumerate(tests) if test not in parents]


def _without(card: Solution, place: int, others: np.ndarray) -> tuple[tuple[Test, ...], np.ndarray]:
    return card.tests[:place] + card.tests[place + 1 :], np.delete(others[place], place + 1, axis=1)
