"""A scorecard as the rows that its text, its HTML and its picture all show."""

from typing import NamedTuple

import numpy as np

from ..common.wording import one_line
from ..core.trees.card import DOUBLING
from ..nodes.scorecards import Line, NamedCard

#: Past so many letters in all, the classes' columns are numbered, and a key names them.
_WIDEST_HEADINGS = 64


class Row(NamedTuple):
    """The base, a question or an answer."""

    text: str
    #: How far it is indented. Questions have the even levels.
    level: int
    #: One for each column of points, or none.
    cells: list[str]
    #: Of an answer.
    line: Line | None = None
    is_base: bool = False


def card_title(card: NamedCard) -> str:
    return f"Scorecard for {one_line(card.target.name)}: {card.size_text()}"


def how_to_add(card: NamedCard) -> str:
    start = (
        "Take one line of each block, and add its points to the base" if card.blocks else "Every row has just the base"
    )
    if card.target.is_number:
        unit = card.target.unit_of_points[0]
        return f"{start}. " + f"A point is one {unit}. " * bool(unit) + "The total is the prediction."
    if len(card.present) == 1:
        return f"{start}."
    if len(card.scored) > 1:
        return f"{start}, for each class. {DOUBLING} points double its odds against any other."
    return f"{start}. {DOUBLING} points double the odds of {card.target.equation(card.scored[0])}."


def headings(card: NamedCard) -> tuple[list[str], list[str]]:
    """Of the columns of points, and the entries of their key if they need one."""
    names = [one_line(card.classes[at]) for at in card.scored]
    if len(names) < 2:
        return ["Points"], []
    if sum(max(len(name), 4) + 2 for name in names) <= _WIDEST_HEADINGS:
        return names, []
    return [f"#{at + 1}" for at in range(len(names))], [f"#{at + 1} {name}" for at, name in enumerate(names)]


def cells_of(card: NamedCard, points: np.ndarray) -> list[str]:
    return [card.points_text(each, signed=True) if each else "0" * (len(points) == 1) for each in points.tolist()]


def groups_of_rows(card: NamedCard) -> list[list[Row]]:
    """The base, and then each block. Numbered columns have their numbers again beside each block's first question."""
    names, key = headings(card)
    groups = [[Row("Base", 0, [card.total_text(each) for each in card.base.tolist()], is_base=True)]]
    for block in card.blocks:
        groups.append(rows := list[Row]())
        for line in block.lines:
            if not line.branch:
                rows.append(Row(one_line(line.attribute.name), 2 * line.depth, names if key and not rows else []))
            cells = [] if line.points is None else cells_of(card, line.points)
            rows.append(Row(line.text, 2 * line.depth + 1, cells, line))
    return groups
