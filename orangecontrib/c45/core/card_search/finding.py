"""A card's tests, the side of each on which a case lies, and the best further test for a node."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..binning.problem import UNKNOWN, Problem
from ..cases import Sample
from ..objectives.objective import worth
from ..runtime.jit import ZERO, kernel, wide
from ..sparse import matrix_of
from ..tree_search.best_test import choose_test
from ..tree_search.charges import charge
from ..tree_search.draft import HIGH, LOW, Draft
from ..tree_search.histograms import Tally, new_tally
from ..tree_search.local_search import blank

#: A side of a test, which is -1 or +1, or None for all the cases.
Node = tuple["Test", int] | None


class Test(NamedTuple):
    node: Node
    column: int
    #: The greatest code of the low side, or 0 for a subset.
    cut: int
    #: 0 or 1 for each outcome, as in a `Draft`.
    sides: bytes
    #: For the luck in its gain, in units of the log loss.
    charge: float
    #: The sign that its value must have, or 0. No test lies below one that has a direction.
    direction: int = 0

    def path(self) -> Iterator["Test"]:
        """Itself and the tests above it."""
        yield self
        yield from self.node[0].path() if self.node else ()

    def sides_of(self, codes: np.ndarray) -> np.ndarray:
        outcomes = (codes != UNKNOWN).view(np.uint8) + (codes > self.cut) if self.cut else codes
        return (2 * np.frombuffer(self.sides, np.int8) - 1).take(outcomes)


class Signs:
    """Of some cases, for any test: -1 and +1 on its sides, and 0 outside its node."""

    def __init__(self, problem: Problem, rows: np.ndarray) -> None:
        self._codes, self._rows, self._known = matrix_of(problem.codes), rows.astype(np.intp), dict[Test, np.ndarray]()

    def codes(self, column: int) -> np.ndarray:
        return self._codes[self._rows, column]

    def __getitem__(self, test: Test) -> np.ndarray:
        if test not in self._known:
            own = test.sides_of(self.codes(test.column))
            self._known[test] = own * (self[test.node[0]] == test.node[1]) if test.node else own
        return self._known[test]

    def table(self, tests: tuple[Test, ...]) -> np.ndarray:
        """[feature, case]. The first feature is the base. Other tests are forgotten, which bounds the memory."""
        table = np.stack([np.ones(len(self._rows), np.int8), *(self[test] for test in tests)])
        self._known = dict(zip(tests, table[1:], strict=True))
        return table


class Finder:
    """Asks the trees' search for a test, on the `gradients` that its user keeps up to date."""

    def __init__(self, problem: Problem, sample: Sample, signs: Signs, gradients: np.ndarray) -> None:
        self._problem = problem._replace(objective=problem.objective._replace(gradients=gradients))
        self._signs, self._entries, self._gradients = signs, sample.cases(), gradients
        self._entries["label"] = np.arange(len(sample))
        self._tally = new_tally(self._problem, self._entries.copy())
        # The first node is the one that is asked about, and the last takes the test.
        nodes, sides, *_ = blank(problem, 2)
        sums, no_cases = np.zeros((1, gradients.shape[1])), self._entries[:0]
        self._draft = Draft(nodes, sides, sums, sums, no_cases, no_cases, np.empty(0, np.uint32), np.empty(0, bool))

    def best_test(self, node: Node) -> tuple[float, Test | None]:
        """With what it gains beyond its charge, if no other points change."""
        inside = self._signs[node[0]] == node[1] if node else np.ones(len(self._entries), bool)
        gain, charged = find(self._problem, self._draft, self._tally, self._entries, inside)
        if gain == -np.inf:
            return gain, None
        found = self._draft.nodes[-1]
        column, cut = int(found["column"]), int(found["cut"])
        sides = self._draft.sides[-1, : HIGH + 1 if cut else self._problem.sizes[column] + 1].copy()
        codes = self._signs.codes(column)[inside]
        test = Test(node, column, cut, b"", 2 * charged, int(self._problem.constraints.directions[column:][:1].sum()))
        return 2 * gain, _settled(test, sides, codes, self._entries["weight"][inside])


def _settled(test: Test, sides: np.ndarray, codes: np.ndarray, weights: np.ndarray) -> Test:
    """What no case decides: a cut goes to the middle of its gap, and an absent outcome to the heavier side."""
    cut = test.cut
    outcomes = (codes != UNKNOWN).view(np.uint8) + (codes > cut) if cut else codes
    sizes = np.bincount(outcomes, weights, len(sides))
    if not sizes[UNKNOWN]:
        sides[UNKNOWN] = 2 * sizes @ sides > sizes.sum()
    if not cut:
        sides[sizes == 0] = sides[UNKNOWN]
    elif sizes[LOW] and sizes[HIGH]:
        cut = (int(codes[outcomes == LOW].max()) + int(codes[outcomes == HIGH].min()) - 1) // 2
    return test._replace(cut=cut, sides=sides.tobytes())


@kernel
def find(problem: Problem, draft: Draft, tally: Tally, entries: np.ndarray, inside: np.ndarray) -> tuple[float, float]:
    """The gain of the best test for some entries, and its charge."""
    gradients, sums, labels, size = problem.objective.gradients, draft.sums[0], tally.slots.labels, ZERO
    sums[:] = 0
    for case in range(len(entries)):
        if inside[case]:
            entry = tally.entries[size]
            entry.row, entry.label, entry.weight, size = entries[case].row, case, entries[case].weight, size + 1
            for slot in range(len(sums)):
                sums[slot] += gradients[case, slot]
    as_leaf = 0.0
    for column in range(len(sums) // 2):  # Categories are ordered for the classes that are most in doubt.
        place, as_leaf = column, as_leaf - worth(sums[2 * column + 1], sums[2 * column + 2])
        while place and sums[2 * labels[place - 1] + 2] < sums[2 * column + 2]:
            labels[place] = labels[place - 1]
            place -= 1
        labels[place] = column
    cost, test = choose_test(problem, draft, tally, ZERO, size, len(sums)), draft.nodes[-1]
    if cost == np.inf:
        return -np.inf, 0.0
    return as_leaf - cost, charge(problem, wide(test.column), wide(test.n_listed), sums[0], 0.0, 1.0)
