"""From a solution to a card that people can add up: codes become values, and the tests of one column become bands."""

from collections.abc import Callable

import numpy as np

from ..binning.problem import UNKNOWN, Coding
from ..trees.card import Answer, Question
from .finding import Signs, Test
from .solving import Solution


class Decoder:
    def __init__(self, coding: Coding, signs: Signs, weights: np.ndarray) -> None:
        self._coding, self._signs, self._weights = coding, signs, weights
        self._tallies: dict[int, np.ndarray] = {}

    def blocks(
        self, solution: Solution, rounded: Callable[[np.ndarray], np.ndarray]
    ) -> tuple[np.ndarray, list[Question]]:
        """The base and the blocks, in the solution's units. Each block's least points are 0, and the rest `rounded`."""
        values = dict(zip(solution.tests, solution.values.T[1:], strict=True))
        trees: dict[Test, list[Test]] = {}
        for test in solution.tests:
            trees.setdefault(list(test.path())[-1], []).append(test)
        blocks, alone = [], dict[int, list[Test]]()
        for root, tests in trees.items():
            if all(test.column == root.column for test in tests):
                alone.setdefault(root.column, []).extend(tests)
            else:
                blocks.append(self._nested(root, {test.node: test for test in tests}, values, np.zeros(1)))
        blocks += [self._bands(column, {test: values[test] for test in tests}) for column, tests in alone.items()]
        base, shown = solution.values[:, 0].copy(), []
        for block in blocks:
            least = np.min([end.points for end in block.ends()], axis=0)
            own = _shifted(block, least, rounded)
            base += block.mean() - own.mean()  # The average case keeps its score.
            shown += [own] * any(np.any(end.points) for end in own.ends())
        return base, sorted(shown, key=lambda block: -round(_importance(block), 9))

    def _nested(self, test: Test, below: dict, values: dict[Test, np.ndarray], above: np.ndarray) -> Question:
        own, codes = self._signs[test], self._codes_apart(test.column, [test])
        sides = test.sides_of(codes)
        order = [int(sides[1]), -int(sides[1])]  # The low band comes first, and so does the first category.
        answers = []
        for side in order:
            points, child = above + side * values[test], below.get((test, side))
            further = self._nested(child, below, values, points) if child else None
            answers.append(Answer(float(self._weights.sum(where=own == side)), None if child else points, further))
        return self._question(test.column, codes, (sides != order[0]).astype(np.intp), answers)

    def _bands(self, column: int, values: dict[Test, np.ndarray]) -> Question:
        """Outcomes that no test tells apart are one answer."""
        codes = self._codes_apart(column, list(values))
        signs = np.array([_signs_on(test, codes) for test in values])
        found: dict[bytes, int] = {}
        places = np.array([found.setdefault(each.tobytes(), len(found)) for each in np.roll(signs.T, -1, axis=0)])
        places = np.roll(places, 1)  # The unknown come last.
        if column not in self._tallies:
            self._tallies[column] = np.bincount(self._signs.codes(column), self._weights)
        tally = self._tallies[column]
        weights = np.bincount(places[codes.searchsorted(np.arange(len(tally)), "right") - 1], tally, len(found))
        points = np.array([np.frombuffer(each, np.int8) for each in found]) @ np.array(list(values.values()))
        return self._question(column, codes, places, list(map(Answer, weights.tolist(), points)))

    def _codes_apart(self, column: int, tests: list[Test]) -> np.ndarray:
        """The first code of each outcome, from that of the unknown up."""
        if tests[0].cut:
            return np.unique([UNKNOWN, 1, *(test.cut + 1 for test in tests)])
        return np.arange(len(tests[0].sides))

    def _question(self, column: int, codes: np.ndarray, places: np.ndarray, answers: list[Answer]) -> Question:
        coding, unknown = self._coding, int(places[UNKNOWN])
        own = coding.category_codes[coding.category_starts[column] : coding.category_starts[column + 1]]
        if len(own):
            return Question(column, np.empty(0), np.where(own == UNKNOWN, -1, places[own]), unknown, tuple(answers))
        ends = codes[2:][np.diff(places[1:]) != 0] - 1
        cuts = coding.numbers(np.full(len(ends), column), ends)
        return Question(column, cuts, np.empty(0, np.intp), unknown, tuple(answers))


def _signs_on(test: Test, codes: np.ndarray) -> np.ndarray:
    """For a test that has only tests of its own column above it."""
    own = test.sides_of(codes)
    return own * (_signs_on(test.node[0], codes) == test.node[1]) if test.node else own


def _shifted(question: Question, least: np.ndarray, rounded: Callable[[np.ndarray], np.ndarray]) -> Question:
    answers = (
        each._replace(question=_shifted(each.question, least, rounded))
        if each.question
        else each._replace(points=rounded(each.points - least))
        for each in question.answers
    )
    return question._replace(answers=tuple(answers))


def _importance(block: Question) -> float:
    """The mean distance of a training case's points from the average case's."""
    ends, mean = block.ends(), block.mean()
    distances = np.abs([end.points - mean for end in ends]).sum(axis=1)
    return float(np.average(distances, weights=[end.weight for end in ends]))
