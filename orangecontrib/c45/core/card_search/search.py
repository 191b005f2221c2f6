"""Finds a card of each size. It adds the best test, and then prunes, refits and grafts while that gains.

A limit on the tests only ends the search early, and changes no card.
"""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from ..binning.problem import Problem
from ..cases import Sample
from .finding import Finder, Node, Test
from .solving import Removals, Solution, Solver

#: A test below another is harder to read, and was picked from more. It is charged this much more.
_DEPTH_CHARGE = 3.0
#: At each step the root and the new leaves are searched, and so many of the others, which last promised most.
_LEAVES_TRIED = 3
#: Pruning goes back at most so far from the largest size reached. Smaller cards are settled.
_REACH = 2
#: A move must gain this much. A new test must also gain this share of its charge, and folds judge the rest.
_LEAST_GAIN, _LEAST_SHARE = 0.1, 0.1


class CardSearch:
    def __init__(self, problem: Problem, sample: Sample, check_in: Callable[[], None]) -> None:
        self._solver, self._max_depth = Solver(problem, sample, check_in), problem.constraints.max_depth
        self._gradients = np.empty((len(sample), 1 + 2 * len(self._solver.base)))
        self._finder = Finder(problem, sample, self._solver.signs, self._gradients)
        #: What each leaf's best test gained when it was last sought.
        self._promises: dict[Node, float] = {}
        #: When each test was last lifted out.
        self._turns: dict[Test, int] = {}
        self._clock = count(1)

    def cards(self, most_tests: int, is_thorough: bool = True) -> Iterator[Solution]:
        """From the empty card up, until no test gains. Only a thorough search refits and grafts."""
        best, size, n_settled = [self._solver.solved((), self._solver.base[:, None])], 0, 0
        while n_settled <= most_tests:
            grown = self._grown(best[size])
            gain = best[size].point.loss - grown.point.loss - _LEAST_SHARE * grown.tests[-1].charge if grown else 0
            if not grown or gain < _LEAST_GAIN:
                if size + 1 == len(best):
                    break
                size += 1
                continue
            grown, size = self._refitted(grown) if size and is_thorough else grown, size + 1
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
        growing = [test for test in tests if len(list(test.path())) < self._max_depth and not test.direction]
        leaves: list[Node] = [(test, side) for test in growing for side in (-1, 1) if (test, side) not in taken]
        n_new = sum(leaf not in self._promises for leaf in leaves)
        leaves.sort(key=lambda leaf: -self._promises.get(leaf, np.inf))
        offers = self._offers([None, *leaves[: n_new + _LEAVES_TRIED]], tests, card.values)
        if not offers:
            return None
        test, start = self._solver.best_offer(tests, card.values, offers, self._gradients)
        self._turns[test] = next(self._clock)
        return self._solver.solved((*tests, test), start.values, start)

    def _offers(self, nodes: list[Node], tests: tuple[Test, ...], values: np.ndarray) -> list[Test]:
        self._solver.fill_gradients(tests, values, self._gradients)
        offers = []
        for node in nodes:
            gain, test = self._finder.best_test(node)
            self._promises[node] = round(gain, 6)
            if test:
                offers.append(test._replace(charge=test.charge + _DEPTH_CHARGE * bool(node)))
        return [test for test in offers if test not in tests]

    def _refitted(self, card: Solution) -> Solution:
        """Lifts out the test that has waited longest. It may give way to a better one, or be raised to a root."""
        place = min(_lowest(card.tests), key=lambda at: self._turns.get(card.tests[at], 0))
        lifted, tests = card.tests[place], card.tests[:place] + card.tests[place + 1 :]
        values, self._turns[lifted] = Removals(card.point).values(place), next(self._clock)
        offers = [lifted, *self._offers(list(dict.fromkeys([lifted.node, None])), tests, values)]
        if lifted.node:
            offers.append(lifted._replace(node=None, charge=lifted.charge - _DEPTH_CHARGE))
        offers = [test for test in dict.fromkeys(offers) if test not in tests]
        test, start = self._solver.best_offer(tests, values, offers, self._gradients)
        if test == lifted and ((start.values[:, -1] != 0) == (card.values[:, place + 1] != 0)).all():
            return card
        other, self._turns[test] = self._solver.solved((*tests, test), start.values, start), next(self._clock)
        return other if other.cost < card.cost - _LEAST_GAIN else card

    def _pruned(self, card: Solution, to_beat: float) -> Solution | None:
        removals = Removals(card.point)
        rise, place = min((round(removals.rise(at) - card.tests[at].charge, 6), at) for at in _lowest(card.tests))
        if card.cost + rise > to_beat - _LEAST_GAIN:
            return None
        pruned = self._solver.solved(card.tests[:place] + card.tests[place + 1 :], removals.values(place))
        return pruned if pruned.cost < to_beat - _LEAST_GAIN else None


def _lowest(tests: tuple[Test, ...]) -> list[int]:
    """The places of the tests that have none below them."""
    parents = {test.node[0] for test in tests if test.node}
    return [at for at, test in enumerate(tests) if test not in parents]
