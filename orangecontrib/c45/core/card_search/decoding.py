"""From a solution to a card that people can add up: codes become values, and the tests of one column become bands."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..binning.problem import UNKNOWN, Coding
from ..trees.card import Answer, Question
from .finding import Signs, Test


class _Bands(NamedTuple):
    """The answers into which some tests of one column part a node's cases."""

    blank: Question  # It has no answers yet.
    signs: np.ndarray  # [answer, test]
    weights: np.ndarray


class Decoder:
    def __init__(self, coding: Coding, sizes: np.ndarray, signs: Signs, weights: np.ndarray) -> None:
        self._coding, self._sizes, self._signs, self._weights = coding, sizes, signs, weights
        #: Most of a card's questions are those of the card before.
        self._known: dict[tuple[Test, ...], _Bands] = {}

    def blocks(
        self, tests: tuple[Test, ...], values: np.ndarray, rounded: Callable[[np.ndarray], np.ndarray]
    ) -> tuple[np.ndarray, tuple[Question, ...]]:
        """The base and the blocks, in the values' units. Each block's least points are 0, and the rest `rounded`."""
        of_test = dict(zip(tests, values.T[1:], strict=True))
        tests = tuple(test for test in tests if of_test[test].any() or not test.direction)
        below = {test.node: test for test in tests if test.node}
        mixed = {list(test.path())[-1] for test in tests if test.node and test.node[0].column != test.column}
        roots: dict[Test | int, list[Test]] = {}
        for test in tests:
            if not test.node:
                roots.setdefault(test if test in mixed else test.column, []).append(test)
        base, shown = values[:, 0].copy(), []
        for tops in roots.values():
            block = self._question(tops, below, of_test, np.zeros(1))
            exact, weights = map(np.array, zip(*((end.points, end.weight) for end in block.ends()), strict=True))
            points, shares = rounded(exact - exact.min(axis=0)), weights / weights.sum()
            base += shares @ (exact - points)  # The average case keeps its score.
            spread = float(shares @ np.abs(points - shares @ points).sum(axis=1))
            shown += [(float(f"{spread:.9g}"), _with_points(block, list(points)))] * (spread > 0)
        return base, tuple(block for _, block in sorted(shown, key=lambda each: -each[0]))

    def _question(
        self, tops: list[Test], below: dict[tuple[Test, int], Test], of_test: dict[Test, np.ndarray], above: np.ndarray
    ) -> Question:
        """It takes in the tests of the same column that follow at once."""
        run = list(tops)
        for test in run:
            run += [child for side in (-1, 1) if (child := below.get((test, side))) and child.column == test.column]
        bands, answers = self._known.get(tuple(run)) or self._known.setdefault(tuple(run), self._bands(run)), []
        for signs, weight in zip(bands.signs, bands.weights.tolist(), strict=True):
            points = above + signs @ np.array([of_test[test] for test in run])
            further = [test for node in zip(run, signs, strict=True) if (test := below.get(node)) and test not in run]
            question = self._question(further, below, of_test, points) if further else None
            answers.append(Answer(weight, None if further else points, question))
        return bands.blank._replace(answers=tuple(answers))

    def _bands(self, run: list[Test]) -> _Bands:
        coding, (node, column, cut, *_) = self._coding, run[0]
        firsts = np.unique([UNKNOWN, 1, *(test.cut + 1 for test in run)]) if cut else np.arange(len(run[0].sides))
        firsts, signs = firsts[firsts <= self._sizes[column]], dict[Test, np.ndarray]()
        for test in run:
            signs[test] = test.sides_of(firsts) * (
                signs[test.node[0]] == test.node[1] if test.node and test.node != node else 1
            )
        # Outcomes that no test tells apart are one answer. They come in the order of their codes, the unknown last.
        patterns, found = np.roll(np.transpose(list(signs.values())), -1, axis=0), dict[tuple[int, ...], int]()
        places = np.roll([found.setdefault(tuple(each), len(found)) for each in patterns.tolist()], 1)
        inside = self._signs[node[0]] == node[1] if node else slice(None)
        tally = np.bincount(self._signs.codes(column)[inside], self._weights[inside], firsts[-1] + 1)
        weights = np.bincount(places, np.add.reduceat(tally, firsts))
        own = coding.category_codes[coding.category_starts[column] : coding.category_starts[column + 1]]
        ends = firsts[2:][np.diff(places[1:]) != 0] - 1 if cut else firsts[:0]
        cuts, of_category = coding.numbers(np.full(len(ends), column), ends), np.where(own == UNKNOWN, -1, places[own])
        return _Bands(Question(column, cuts, of_category, int(places[UNKNOWN]), ()), np.array(list(found)), weights)


def _with_points(question: Question, points: list[np.ndarray]) -> Question:
    """It takes them from the list, in the order of its ends."""
    answers = (
        each._replace(question=_with_points(each.question, points))
        if each.question
        else Answer(each.weight, points.pop(0))
        for each in question.answers
    )
    return question._replace(answers=tuple(answers))
