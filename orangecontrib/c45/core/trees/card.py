"""A scorecard as immutable records. Each block is a question, and an answer gives points or asks a further one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..sparse import Matrix

#: So many points double the odds.
DOUBLING = 20


class Answer(NamedTuple):
    #: Of the training cases that give it.
    weight: float
    #: One for each column of points. None where a further question follows.
    points: np.ndarray | None
    question: "Question | None" = None

    def mean(self) -> np.ndarray:
        return self.question.mean() if self.question else np.asarray(self.points)


class Question(NamedTuple):
    column: int
    #: For a number: the greatest value of each band but the last. The bands are the first answers.
    cuts: np.ndarray
    #: For categories: the answer of each, or -1 for one that counts as unknown. Empty for a number.
    of_category: np.ndarray
    #: The answer for an unknown value, which may be one of its own.
    of_unknown: int
    answers: tuple[Answer, ...]

    def answered(self, values: np.ndarray) -> np.ndarray:
        """The answer for each of some values of the column."""
        if not len(self.of_category):
            return np.where(np.isnan(values), self.of_unknown, self.cuts.searchsorted(values))
        answers = np.append(np.where(self.of_category < 0, self.of_unknown, self.of_category), self.of_unknown)
        return answers[np.where((values >= 0) & (values < len(self.of_category)), values, -1).astype(np.intp)]

    def questions(self) -> Iterator["Question"]:
        """Itself and those below it, in preorder."""
        yield self
        for answer in self.answers:
            yield from answer.question.questions() if answer.question else ()

    def ends(self) -> list[Answer]:
        """The answers that give points, in preorder."""
        return [end for each in self.answers for end in (each.question.ends() if each.question else [each])]

    def mean(self) -> np.ndarray:
        """The points of the average case that is asked."""
        return np.average([each.mean() for each in self.answers], axis=0, weights=self._weights())

    def moved(self) -> float:
        """How far the answers move the points from that mean, summed over the cases."""
        return float(self._weights() @ np.abs([each.mean() - self.mean() for each in self.answers]).sum(axis=1))

    def _weights(self) -> np.ndarray:
        return np.array([each.weight for each in self.answers])

    def ends_of(self, values: Matrix, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """For each row, its place among the `ends`."""
        given = self.answered(values[rows, self.column])
        sizes = np.array([len(each.question.ends()) if each.question else 1 for each in self.answers])
        places = (sizes.cumsum() - sizes)[given]
        for at, answer in enumerate(self.answers):
            if answer.question:
                asked = np.flatnonzero(given == at)
                places[asked] += answer.question.ends_of(values, asked if isinstance(rows, slice) else rows[asked])
        return places


class Card(NamedTuple):
    """Two classes have one column of points, for the second, and so has a number. Otherwise each class has one."""

    base: np.ndarray
    #: Those that matter most come first.
    blocks: tuple[Question, ...]
    #: As the search counts them, before those of a column are merged into bands.
    n_tests: int
    #: Only for a number: its points are whole multiples of 10 to this power, in the unit in which they are told.
    exponent: int = 0


def probabilities_of(scores: np.ndarray, n_classes: int) -> np.ndarray:
    """From [row, column of points], in natural logarithms of the odds."""
    scores = np.hstack([np.zeros_like(scores), scores]) if n_classes == 2 else scores
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
