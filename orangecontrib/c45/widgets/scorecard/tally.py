"""The answers that a user has ticked on a card, and what they add up to."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ...common.wording import counted
from ...core.sparse import Matrix
from ...exports.scores import quoted
from ...nodes.scorecards import Line, NamedCard
from ..shared.painting import percent
from ..shared.text import shortened

_LONGEST_CLASS = 40


def path_to(line: Line | None) -> list[Line]:
    return [*path_to(line.parent), line] if line else []


class Tally:
    def __init__(self, card: NamedCard, ticked: Iterable[Sequence[object]], selected: Sequence[object] | None) -> None:
        """Lines are given by their keys. Those that this card lacks are left out."""
        self.card, seen = card, Counter[str]()
        self._block_of = {line: block for block in card.blocks for line in block.lines}
        #: A line's condition, and how often the card has had it. A number would mean another line in another card.
        self.keys: dict[Line, tuple[object, ...]] = {}
        for line in card.lines:
            seen[line.condition] += 1
            self.keys[line] = line.condition, seen[line.condition]
        lines = {key: line for line, key in self.keys.items()}
        self.selected = lines.get(tuple(selected or ()))
        #: For a block, its deepest ticked line.
        self.answers = {self._block_of[each]: each for key in ticked if (each := lines.get(tuple(key)))}

    def is_ticked(self, line: Line) -> bool:
        return line in path_to(self.answers.get(self._block_of[line]))

    def toggle(self, line: Line) -> None:
        """A tick takes the place of the block's others, and implies the lines that lead to it."""
        answer = line.parent if self.is_ticked(line) else line
        self.answers.pop(self._block_of[line], None)
        if answer:
            self.answers[self._block_of[line]] = answer

    def _points(self) -> list[np.ndarray]:
        lines = filter(None, map(self.answers.get, self.card.blocks))
        return [line.points for line in lines if line.points is not None]

    @property
    def unanswered(self) -> int:
        return len(self.card.blocks) - len(self._points())

    @property
    def totals(self) -> np.ndarray:
        return sum(self._points(), self.card.base)

    @property
    def probabilities(self) -> np.ndarray:
        """For each column of points."""
        return self.card.link(self.totals[None])[1][0, self.card.scored]

    def verdict(self) -> str:
        card, totals, start = self.card, self.totals, "Total so far" if self.unanswered else "Total"
        if card.target.is_number:
            return f"{start}: {card.total_text(totals[0])}"
        label = int(card.link(totals[None])[0][0])
        wanted = card.target.told(label) if card.target.interest in card.scored.tolist() else label
        told = int(np.flatnonzero(card.scored == wanted)[0]) if len(totals) > 1 else 0
        predicted, scored = (quoted(shortened(card.classes[at], _LONGEST_CLASS)) for at in (label, card.scored[told]))
        probability = f"probability of {scored}: {percent(self.probabilities[told])}"
        return f"{start}: {card.total_text(totals[told])} → {probability} → predicts {predicted}"

    def progress(self) -> str:
        if not self.unanswered:
            return "Every block is answered."
        left = f"{self.unanswered} of {counted(len(self.card.blocks), 'block')}"
        return f"Unanswered, and counted as 0: {left}. Click answers to add them."

    def selected_rows(self, values: Matrix) -> np.ndarray:
        assert self.selected
        block = self._block_of[self.selected]
        is_below = np.array([self.selected in path_to(end) for end in block.ends])
        return np.flatnonzero(is_below[block.question.ends_of(values)])
