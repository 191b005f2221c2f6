"""What pictures share: a page in points with its title and, for trees and rules, a legend and a column of answers."""

import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from ...common.wording import counted
from ...nodes.targets import Target
from .lettering import LINE, SIZE, font, width_of, wrapped

MARGIN, GAP = 16, 10
INK, FAINT, RULED = "#1d2329", "#5f6b76", "#d5dade"
PALE, _MARKED = "#f0f2f4", "#fff1b8"
_BAR, _CHIP, _WIDEST_CLASS, _TITLE_SIZE = 110, 10, 150, 15
_MOST_IN_LEGEND = 30


class Answer(NamedTuple):
    """One line of the column of answers."""

    counts: np.ndarray
    #: The class or the number, or the words for a part that is cut off.
    label: int | float | str
    #: Why the class is not the most probable one.
    reason: str | None = None
    #: For a number, its cases' deviation in words.
    deviation: str = ""
    #: A leaf's number. A rule's stands before its conditions.
    leaf: int | None = None


class _Picture(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows a plain Figure only once pyplot has been used."""
        self.savefig(stream := io.BytesIO(), format="png")
        return stream.getvalue()


class Page:
    """x runs right and y down. The body starts at (0, 0), below a line for its headings."""

    def __init__(self) -> None:
        self.figure = _Picture(dpi=144, facecolor="white")
        self.figure.set_layout_engine("none")
        FigureCanvasAgg(self.figure)
        self.axes = self.figure.add_axes((0, 0, 1, 1), frameon=False)
        self.axes.set_axis_off()

    def write(
        self, x: float, y: float, lines: Sequence[str], bold: bool = False, size: float = SIZE, **looks: Any
    ) -> None:
        """`y` is the top of the first line."""
        style: dict[str, Any] = {"color": INK, "va": "baseline", "parse_math": False, "usetex": False} | looks
        for number, line in enumerate(lines):
            self.axes.text(x, y + (number + 0.78) * LINE * size / SIZE, line, fontproperties=font(bold, size), **style)

    def box(self, x: float, y: float, width: float, height: float, color: Any) -> None:
        self.axes.add_artist(Rectangle((x, y), width, height, facecolor=color, linewidth=0))

    def mark(self, x: float, y: float, width: float, height: float) -> None:
        """Behind what one row meets."""
        self.axes.add_artist(Rectangle((x, y), width, height, facecolor=_MARKED, linewidth=0, zorder=0))

    def rule_off(self, x: float, y: float, width: float) -> None:
        self.axes.add_artist(Line2D([x, x + width], [y, y], color=RULED, linewidth=0.8, solid_capstyle="butt"))

    def close(self, width: float, y: float, title: str, notes: Sequence[str], most_lines: int = 6) -> Figure:
        """Puts the title above the body, and the notes from `y` down."""
        lines = wrapped(title, width * SIZE / _TITLE_SIZE, 3, bold=True)
        top = -LINE - 12 - len(lines) * LINE * _TITLE_SIZE / SIZE
        self.write(0, top, lines, True, _TITLE_SIZE)
        for note in notes:
            self.write(0, y + 4, lines := wrapped(note, width, most_lines), color=FAINT)
            y += 2 + LINE * len(lines)
        self.axes.set(xlim=(-MARGIN, width + MARGIN), ylim=(y + MARGIN, top - MARGIN))
        self.figure.set_size_inches((width + 2 * MARGIN) / 72, (y - top + 2 * MARGIN) / 72)
        return self.figure


class Sheet(Page):
    """The answers stand to the right of the body."""

    def __init__(self, target: Target, answers: Sequence[Answer]) -> None:
        super().__init__()
        self._target, self._answers = target, answers
        names = [line for each in answers for line in name_lines(self._target, each)]
        self._bar_start = _CHIP + 6 + max(width_of("Prediction"), *(width_of(each, True) for each in names)) + GAP
        self._headings = target.headings[0], wrapped(target.headings[1], _BAR + 44, 1)[0]
        # A heading that has no neighbour reaches over the bar.
        figures = (self._headings[1] if self._headings[0] else "", *map(self._figure, answers))
        self._figures_end = self._bar_start + _BAR + max(44, GAP + max(map(width_of, figures)))
        self._cases_end = self._figures_end + 6 + max(width_of("Cases"), *map(width_of, map(_cases, answers)))
        self._cases_end += GAP
        leaves = [str(each.leaf) for each in answers if each.leaf]
        self._end = self._cases_end + (GAP + max(map(width_of, ["Leaf", *leaves])) if leaves else 0)

    def _figure(self, answer: Answer) -> str:
        if self._target.rated or not isinstance(answer.label, int) or not answer.counts.any():
            return self._target.rate_text(answer.counts) or answer.deviation
        share = answer.counts[answer.label] / answer.counts.sum()  # 100% is kept for a leaf without errors.
        return f"{share if share > 1 - 1e-9 else min(share, 0.99):.0%}"

    def _color(self, answer: Answer) -> Any:
        if isinstance(answer.label, str):
            return RULED
        return rgb(self._target.color_of(answer.label, self._target.rate(answer.counts)))

    def draw_answer(self, x: float, y: float, answer: Answer) -> None:
        """`y` is the middle of its line."""
        lines, top, start = name_lines(self._target, answer), y - LINE / 2, x + self._bar_start
        is_class = not isinstance(answer.label, str)
        self.box(x, y - _CHIP / 2, _CHIP, _CHIP, self._color(answer))
        self.write(x + _CHIP + 6, y - LINE * len(lines) / 2, lines, is_class, color=INK if is_class else FAINT)
        half = 8 if self._target.is_number else 6
        self.box(start, y - half, _BAR, 2 * half, PALE if self._target.is_number or self._target.rated else RULED)
        for left, width, height, color in self._target.bars(answer.counts, 1 / (4 * _BAR)):
            self.box(start + _BAR * left, y + half * (1 - 2 * height), _BAR * width, 2 * half * height, rgb(color))
        figure = self._figure(answer)
        self.write(x + self._figures_end, top, [figure] * bool(figure), ha="right")
        self.write(x + self._cases_end, top, [_cases(answer)], ha="right")
        self.write(x + self._end, top, [str(answer.leaf)] * bool(answer.leaf), ha="right", color=FAINT)

    def width_with_answers(self, body_width: float) -> float:
        return body_width + self._end

    def finish(self, body_width: float, body_height: float, title: str, notes: Sequence[str]) -> Figure:
        width = self.width_with_answers(body_width)
        for x, heading, side in (
            (_CHIP + 6, "Prediction", "left"),
            (self._bar_start, self._headings[0], "left"),
            (self._figures_end, self._headings[1], "right"),
            (self._cases_end, "Cases", "right"),
            (self._end, "Leaf" * (self._end > self._cases_end), "right"),
        ):
            self.write(body_width + x, -LINE - 6, [heading] * bool(heading), color=FAINT, ha=side)
        self.rule_off(body_width, -3, self._end)
        y = self._draw_legend(body_height + GAP, width)
        reasons = {
            f"* Not the most probable class. It is chosen {each.reason}." for each in self._answers if each.reason
        }
        return self.close(width, y, title, [*reasons, *notes])

    def _draw_legend(self, y: float, width: float) -> float:
        keys, x = self._target.legend(), 0.0
        is_scale = self._target.is_number or self._target.rated
        sizes = np.ones(len(keys)) if is_scale else np.sum([each.counts for each in self._answers], axis=0)
        if self._target.rated:
            self.write(0, y, title := wrapped(f"{self._target.headings[1]}:", 2 * _WIDEST_CLASS, 1), color=FAINT)
            x = width_of(title[0]) + GAP
        shown = np.sort(np.argsort(-sizes, kind="stable")[: min(_MOST_IN_LEGEND, np.count_nonzero(sizes))])
        entries: list[tuple[str, Any]] = [
            (wrapped(keys[at][0], 2 * _WIDEST_CLASS, 1)[0], rgb(keys[at][1])) for at in shown
        ]
        if hidden := int(np.count_nonzero(sizes)) - len(shown):
            entries.append((counted(hidden, "more class", "more classes"), RULED))
        for name, color in entries:
            if x and x + _CHIP + 4 + width_of(name) > width:
                x, y = 0.0, y + LINE + 2
            self.box(x, y + 2, _CHIP, _CHIP, color)
            self.write(x + _CHIP + 4, y, [name])
            x += _CHIP + 4 + width_of(name) + 1.5 * GAP
        return y + LINE + 2


def _cases(answer: Answer) -> str:
    weight = float(answer.counts.sum())
    return f"{weight:,.0f}" if weight >= 10 else f"{weight:.2g}"


def name_lines(target: Target, answer: Answer) -> list[str]:
    name = answer.label if isinstance(answer.label, str) else target.answer(answer.label)
    lines = wrapped(name, _WIDEST_CLASS, 3, bold=True)
    return [*lines[:-1], lines[-1] + " *" * bool(answer.reason)]


def rgb(color: list[int]) -> np.ndarray:
    return np.array(color) / 255
