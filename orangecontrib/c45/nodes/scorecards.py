"""A scorecard with its names."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from Orange.data import Domain, Variable

from ..common.wording import counted, one_line
from ..core.sparse import Matrix
from ..core.trees.card import DOUBLING, Answer, Card, Question, probabilities_of
from ..data.class_weights import Stakes
from ..data.empty_classes import widened
from ..data.orders import run_of
from .bands import Bands, NamedBands
from .conditions import format_threshold
from .targets import RateTarget, Target
from .terms import Formula, Prediction, Tests

#: The answer that takes unknown values says "any other" for more categories than this, if no answer lists more.
_SHORT_LIST = 4
_MOST_DECIMALS = 9
_DAY = 86_400


@dataclass(frozen=True, eq=False, repr=False)
class Line:
    """One answer to one question."""

    #: Its row in `to_frame()`, where the base is row 0.
    number: int
    attribute: Variable
    question: Question
    #: Its place among the question's answers.
    branch: int
    #: The line whose cases are asked its question, and how many such lie above it.
    parent: "Line | None"
    depth: int
    weight: float
    #: None where a further question follows.
    points: np.ndarray | None

    @cached_property
    def text(self) -> str:
        """Such as "over 25, up to 40" or "red, green or unknown"."""
        takes_unknown = self.branch == self.question.of_unknown
        known = self._categories(takes_unknown) if self.attribute.is_discrete else self._band()
        return one_line(" or ".join(filter(None, [known, "unknown" * takes_unknown])))

    @property
    def condition(self) -> str:
        """With the lines above, such as "sex: male; age: over 40"."""
        own = f"{one_line(self.attribute.name)}: {self.text}"
        return f"{self.parent.condition}; {own}" if self.parent else own

    @property
    def path(self) -> list["Line"]:
        """From the block's first question down to this line."""
        return [*self.parent.path, self] if self.parent else [self]

    def _band(self) -> str:
        cuts, at = [format_threshold(self.attribute, cut) for cut in self.question.cuts.tolist()], self.branch
        if at > len(cuts):
            return ""
        ends = [f"over {cuts[at - 1]}"] if at else []
        return ", ".join(ends + [f"up to {cut}" for cut in cuts[at : at + 1]]) or "any value"

    def _categories(self, takes_unknown: bool) -> str:
        answers = self.question.of_category
        own = np.flatnonzero(answers == self.branch).tolist()
        if run := run_of(self.attribute, own):
            names = [" to ".join(_as_listed(end, " to ") for end in run[:2])]
        elif takes_unknown and len(own) > _SHORT_LIST and len(own) == np.bincount(answers[answers >= 0]).max():
            return "any other"
        else:
            names = [_as_listed(self.attribute.values[value]) for value in own]
        return ", ".join(names + ["any other"] * (takes_unknown and bool((answers < 0).any())))


def _as_listed(category: str, joint: str = ",") -> str:
    """One that could be read as several, or as the card's own words, stands in quotes."""
    own_words = joint, ",", '"', "unknown", "any other"
    is_plain = category.strip() and not any(part in category.lower() for part in own_words)
    return category if is_plain else '"' + category.replace('"', '""') + '"'


class Block:
    """A question with those below it. A row gets the points of one of its lines."""

    def __init__(self, question: Question, domain: Domain, first_number: int) -> None:
        self.question, self.domain, self._first_number = question, domain, first_number
        #: In preorder.
        self.lines: list[Line] = []
        self._list(question, None)
        #: The lines that give points, those points as [end, column], and the weight of their training cases.
        self.ends = [line for line in self.lines if line.points is not None]
        self.points = np.array([line.points for line in self.ends])
        self.weights = np.array([line.weight for line in self.ends])

    def _list(self, question: Question, parent: Line | None) -> None:
        attribute, depth = self.domain.attributes[question.column], parent.depth + 1 if parent else 0
        for branch, (weight, points, further) in enumerate(question.answers):
            number = self._first_number + len(self.lines)
            self.lines.append(line := Line(number, attribute, question, branch, parent, depth, weight, points))
            if further:
                self._list(further, line)

    def outputs_of(self, values: Matrix) -> np.ndarray:
        return self.points.take(self.question.ends_of(values), axis=0)

    def tests(self) -> Tests:
        asked = self.question.questions()
        rows = [(each.column, len(each.of_category), cut) for each in asked for cut in each.cuts.tolist() or [math.nan]]
        return Tests(*map(np.array, zip(*rows, strict=True)))

    def gains(self) -> np.ndarray:
        """By column, how far its answers move the training cases' points."""
        gains = np.zeros(len(self.domain.attributes))
        for question in self.question.questions():
            gains[question.column] += question.moved()
        return gains


def _negated(question: Question) -> Question:
    """Subtracting from 0 gives no negative zero."""
    answers = (
        Answer(weight, None if points is None else 0 - points, further and _negated(further))
        for weight, points, further in question.answers
    )
    return question._replace(answers=tuple(answers))


class NamedCard:
    #: What decides a row.
    NOUN = "Total"

    def __init__(
        self, card: Card, domain: Domain, target: Target, sizes: np.ndarray, stakes: Stakes, bands: Bands
    ) -> None:
        """`sizes` are the training cases of each class. `stakes` are for the classes that have any."""
        self._found, self.domain, self.target, self._sizes, self.stakes = card, domain, target, sizes, stakes
        #: The classes that can be predicted, and those that have a column of points. A number has neither.
        self.present = self.scored = np.flatnonzero(sizes[: len(target.classes)])
        #: Of two classes, the search scores the second. For the first, every point has the other sign.
        self._sign = -1 if len(self.present) == 2 and target.interest == self.present[0] else 1
        if len(self.present) == 2:
            self.scored = self.present[1:] if self._sign > 0 else self.present[:1]
        if self._sign < 0:
            card = card._replace(base=0 - card.base, blocks=tuple(map(_negated, card.blocks)))
        self.card, self.base, self.classes, self.blocks = card, card.base, target.classes, list[Block]()
        for question in card.blocks:
            self.blocks.append(Block(question, domain, 1 + sum(len(each.lines) for each in self.blocks)))
        self.formula = Formula(self.blocks, card.base, self.link)
        self.bands = NamedBands(self, bands, self._sign)

    def about(self, interest: int) -> "NamedCard":
        """The same card for a class of interest. Of two classes, its points are for that one."""
        target = RateTarget(self.domain.class_var, self._sizes, interest)
        return NamedCard(self._found, self.domain, target, self._sizes, self.stakes, self.bands.stored)

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block.lines]

    def column_names(self, noun: str) -> list[str]:
        """One for each column of points, in a table."""
        return [f"{noun} for {self.classes[at]}" for at in self.scored] if len(self.scored) > 1 else [noun]

    def class_weights(self) -> np.ndarray:
        return self._sizes

    def average(self) -> np.ndarray:
        """The total of the average training case."""
        return sum((question.mean() for question in self.card.blocks), self.base.copy())

    def deciders(self, values: Matrix) -> np.ndarray:
        """[row, block]: the line that gives the points, as a row of `to_frame()`."""
        lines = np.empty((len(values), len(self.blocks)), np.intp)
        for at, block in enumerate(self.blocks):
            lines[:, at] = np.take([end.number for end in block.ends], block.question.ends_of(values))
        return lines

    def root_columns(self) -> list[int]:
        return self.blocks[0].tests().columns.tolist() if self.blocks else []

    def first_label(self) -> Any:
        """That of the base alone."""
        label = self.link(self.base[None])[0][0]
        return label if self.target.is_number else int(label)

    def size_text(self) -> str:
        return f"{counted(self.card.n_tests, 'test')}, {counted(len(self.blocks), 'block')}"

    def link(self, totals: np.ndarray) -> Prediction:
        """From [row, column of points] to labels, and to the probability of each declared class or the one number."""
        if self.target.is_number:
            return totals[:, 0], totals
        probabilities = probabilities_of(totals * (self._sign * math.log(2) / DOUBLING), len(self.present))
        labels = self.present[self.stakes.best_labels(probabilities)].astype(np.float64)
        return labels, widened(probabilities, self.present, len(self.classes))

    @property
    def total_range(self) -> tuple[np.ndarray, np.ndarray]:
        """For each column of points, bounds of the total."""
        least, most = (sum((pick(each.points, axis=0) for each in self.blocks), self.base) for pick in (np.min, np.max))
        return least, most

    def points_text(self, points: float, signed: bool = False) -> str:
        """With all the digits that the model uses."""
        told, exponent, sign = points / self.target.unit_of_points[1], self.card.exponent, "+" * signed
        is_plain = exponent >= -_MOST_DECIMALS and abs(told) < 1e15
        return format(round(float(told), -exponent), f"{sign}z.{max(-exponent, 0)}f" if is_plain else f"{sign}z")

    def total_text(self, total: float) -> str:
        """Of the base or a row's total. For dates and times it is one of them."""
        if not self.target.unit_of_points[0]:
            return self.points_text(total)
        moment, size = self.target.variable.copy(compute_value=None), self.target.unit_of_points[1]
        total = float(self.points_text(total)) * size
        moment.have_time |= bool(total % _DAY)  # The points may be hours, though the column has only days.
        return moment.repr_val(total)


class PointsTarget(Target):
    """Words the totals of a card for classes, which a chart shows as it would any number."""

    is_number, span = True, DOUBLING

    def __init__(self, card: NamedCard) -> None:
        self.classes = tuple(card.classes[at] for at in card.scored)

    def output_name(self, column: int) -> str:
        return f"the points for {self.classes[column]}"

    def answer(self, label: Any) -> str:
        return f"{label:z.1f}".removesuffix(".0")

    output_text = distance = answer  # type: ignore[assignment]
