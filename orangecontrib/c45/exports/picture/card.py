"""A scorecard in columns, with a bar for each line's points, above its table of scores."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from ...common.wording import counted, joined
from ...nodes.scorecards import Line, NamedCard
from ..card_rows import Row, card_title, groups_of_rows, headings, how_to_add
from ..scores import cut_off, decision_note, quoted, score_rows
from .lettering import LINE, width_of, wrapped
from .sheet import FAINT, GAP, INK, PALE, RULED, Page, rgb

_WIDEST, _NARROWEST_PAGE, _INDENT, _BAR, _PADDING, _GUTTER = 250, 480, 11, 56, 3, 28
_MOST_LINES = 8
#: The shape of a slide.
_WIDTH_TO_HEIGHT = 16 / 9
_RAISES, _LOWERS = "#e08a1e", "#7a6bc9"


class _Set(NamedTuple):
    """A row with its text wrapped."""

    row: Row
    lines: list[str]

    @property
    def height(self) -> float:
        return LINE * len(self.lines) + _PADDING


def draw_card(card: NamedCard, values: np.ndarray | None, remark: str | None, max_lines: int) -> Figure:
    groups, cut_notes = _within(groups_of_rows(card), max_lines)
    blocks = [[_Set(row, wrapped(row.text, _WIDEST, _MOST_LINES, not row.line)) for row in group] for group in groups]
    if any(each.lines[-1].endswith(" …") for block in blocks for each in block):
        cut_notes.append("A line that ends in … is too long to show. The card's text has all of it.")
    page, key = Page(), [each.replace(" ", "\N{NO-BREAK SPACE}", 1) for each in headings(card)[1]]
    ends = [] if values is None else card.deciders(values[None])[0].tolist()
    taken = {line for number in ends for line in card.lines[number - 1].path}
    painter = _Painter(page, card, [each for block in blocks for each in block], taken)
    columns = _in_columns(blocks, painter.width + _GUTTER)
    y = max(painter.draw(at * (painter.width + _GUTTER), column) for at, column in enumerate(columns)) + GAP
    width = max(len(columns) * (painter.width + _GUTTER) - _GUTTER, _NARROWEST_PAGE)
    notes = [how_to_add(card), *([", ".join(key)] if key else []), *cut_notes, *(remark or "").splitlines()]
    if scores := score_rows(card):
        marked = str(cut_off(card)) if len(card.scored) == 1 else None
        width, y = max(width, _draw_scores(page, y + GAP, scores, marked)), y + 2 * (LINE + _PADDING + GAP)
        notes.insert(1, decision_note(card))
    if values is not None:
        notes.insert(0, _row_note(card, values))
    return page.close(width, y, card_title(card), notes, most_lines=30)


def _row_note(card: NamedCard, values: np.ndarray) -> str:
    totals = card.formula.totals(values[None])
    if card.target.is_number:
        return f"The row's lines are marked. Its total is {card.total_text(totals[0, 0])}."
    each = [
        f"{card.total_text(total)} for {quoted(card.classes[at])}"
        for total, at in zip(totals[0], card.scored, strict=True)
    ]
    predicted = quoted(card.classes[int(card.link(totals)[0][0])])
    return f"The row's lines are marked. Its total is {joined(each)}, which predicts {predicted}."


def _within(groups: list[list[Row]], max_lines: int) -> tuple[list[list[Row]], list[str]]:
    """The base and the whole blocks that fit, or else the start of the first, with a note on what is left out."""
    counts = list(accumulate(sum(bool(row.line) for row in group) for group in groups))
    if counts[-1] <= max_lines:
        return groups, []
    kept = [group for group, count in zip(groups, counts, strict=True) if count <= max_lines]
    hidden = counted(len(groups) - len(kept), "block is", "blocks are")
    if len(kept) == 1:
        last = [at for at, row in enumerate(groups[1]) if row.line][max_lines - 1]
        kept, hidden = [*kept, groups[1][: last + 1]], counted(counts[-1] - max_lines, "line is", "lines are")
    return kept, [f"The card is cut: {hidden} not shown, so these points do not give the total."]


def _in_columns(blocks: list[list[_Set]], width: float) -> list[list[list[_Set]]]:
    """Whole blocks, in order, in the columns that would be drawn largest on a slide."""
    heights = [sum(each.height for each in block) + _PADDING for block in blocks]

    def filled(limit: float) -> list[list[list[_Set]]]:
        columns, used = [blocks[:1]], heights[0]
        for at in range(1, len(blocks)):
            if at > 1 and used + heights[at] > limit:  # The base never stands alone.
                columns.append([])
                used = 0
            columns[-1].append(blocks[at])
            used += heights[at]
        return columns

    lowest = max(*heights, sum(heights[:2]))
    limits = np.linspace(lowest, sum(heights), 60).tolist()
    return filled(min(limits, key=lambda limit: max(len(filled(limit)) * width / _WIDTH_TO_HEIGHT, limit + 10 * LINE)))


class _Painter:
    """One column of points has its bars beside it. Of several, each has them under its figures."""

    def __init__(self, page: Page, card: NamedCard, rows: list[_Set], taken: set[Line]) -> None:
        self._page, self._card, self._names, self._taken = page, card, headings(card)[0], taken
        self._is_single = len(self._names) == 1
        text = max(_INDENT * each.row.level + width_of(line, not each.row.line) for each in rows for line in each.lines)
        cells = zip(self._names, *(each.row.cells for each in rows if each.row.cells), strict=True)
        self._edges = list(accumulate((max(map(width_of, each)) + GAP for each in cells), initial=text + GAP))
        self.width = self._edges[-1] + (GAP + _BAR) * (self._is_single and bool(card.blocks))
        points = np.concatenate([[0.0], *(block.points.ravel() for block in card.blocks)])
        self._low, self._span = points.min(), np.ptp(points) or 1

    def draw(self, x: float, blocks: list[list[_Set]]) -> float:
        """Returns the column's height."""
        page, y = self._page, -3.0
        self._write_cells(x, -LINE - 6, self._names, FAINT)
        for block in blocks:
            page.rule_off(x, y, self.width)
            y += _PADDING
            for each in block:
                row = each.row
                if row.line in self._taken:
                    page.mark(x, y - 1, self.width, each.height - 1)
                page.write(x + _INDENT * row.level, y, each.lines, not row.line)
                self._write_cells(x, y, row.cells, INK if row.line or row.is_base else FAINT)
                if row.line and row.line.points is not None:
                    self._draw_bars(x, y, row.line.points)
                y += each.height
        page.rule_off(x, y, self.width)
        return y

    def _write_cells(self, x: float, y: float, cells: list[str], color: str) -> None:
        for edge, cell in zip(self._edges[1:], cells, strict=False):
            self._page.write(x + edge, y, [cell] * bool(cell), ha="right", color=color)

    def _draw_bars(self, x: float, y: float, points: np.ndarray) -> None:
        if self._is_single:
            zero = x + self.width - _BAR * (1 + self._low / self._span)
            self._page.box(zero, y + 3, _BAR * points[0] / self._span, LINE - 5, _RAISES if points[0] > 0 else _LOWERS)
            self._page.box(zero - 0.3, y + 1, 0.6, LINE - 1, RULED)
            return
        widest = min(np.diff(self._edges)) - GAP / 2
        for at in np.flatnonzero(points):
            length, color = widest * abs(points[at]) / self._span, self._card.target.color_of(self._card.scored[at])
            self._page.box(x + self._edges[at + 1] - length, y + LINE - 1.5, length, 2.5, rgb(color))


def _draw_scores(page: Page, y: float, rows: list[list[str]], marked: str | None) -> float:
    """Returns the table's width. The cut-off is in bold."""
    names = [wrapped(row[0], _WIDEST, 1)[0] for row in rows]
    x = max(map(width_of, names)) + 2 * GAP
    page.write(GAP, y + _PADDING, names, color=FAINT)
    for cells in zip(*(row[1:] for row in rows), strict=True):
        x += max(width_of(cell, cells[0] == marked) for cell in cells) + GAP
        page.write(x, y + _PADDING, cells, cells[0] == marked, ha="right")
    page.box(0, y, x + GAP, 2 * (LINE + _PADDING), PALE)
    return x + GAP
