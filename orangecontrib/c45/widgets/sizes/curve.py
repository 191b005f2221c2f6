"""A measure against a model's size, where the mouse and the keys pick a size."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPoint, Qt, Signal
from AnyQt.QtGui import QColor, QKeyEvent, QMouseEvent

from ...common.wording import leaves_text
from ..plots.plot import Axis, Mark, Panel, Plot, band_sample, count
from ..plots.scales import padded
from ..shared.painting import Look, blend
from ..shared.text import items_html
from .frontier import Frontier, noun, score_text, tick_text

_STEPS = {Qt.Key_Left: -1, Qt.Key_Down: -1, Qt.Key_Right: 1, Qt.Key_Up: 1, Qt.Key_PageDown: -5, Qt.Key_PageUp: 5}
#: C4.5's point stands at most so many times past the curve's end, so that it does not squash the curve.
_FURTHEST = 2
#: A longer curve gets no dots, which would only thicken it.
_MOST_DOTS = 40


def _axis_of_sizes(frontier: Frontier) -> Axis:
    title = frontier.COUNTS[1].title()
    if frontier.IS_LOG:
        return Axis("bottom", f"{title} (log scale)", count, log=True)
    return Axis("bottom", title, lambda size: "" if size % 1 else count(size))


class Curve(Plot):
    #: A size, and whether the mouse is still dragging.
    picked = Signal(int, bool)
    released = Signal()

    def __init__(self, counts: str) -> None:
        self.frontier: Frontier | None = None
        self.measure, self.place = "error", 0
        super().__init__()
        self.setMinimumSize(320, 220)
        self.setFocusPolicy(Qt.StrongFocus)
        self.setAccessibleName(f"The curve. The arrow keys change the number of {counts}.")

    def present(self, frontier: Frontier | None, measure: str, place: int) -> None:
        is_new = (frontier, measure) != (self.frontier, self.measure)
        self.frontier, self.measure, self.place = frontier, measure, place
        self.viewport().setCursor(Qt.SizeHorCursor if frontier else Qt.ArrowCursor)
        if is_new:
            self.redraw()
        elif frontier:
            self._move_handle(frontier)

    def draw(self, sheet: pg.GraphicsLayout) -> None:
        if not (frontier := self.frontier):
            return
        look, measure = Look(self), self.measure
        (unit, size), least = frontier.unit(measure), -math.inf if measure == "r2" else 0
        up = Axis("left", f"{unit.title()}s" if unit else "", lambda value: tick_text(measure, value), least=least)
        self.panel = panel = Panel(_axis_of_sizes(frontier), up)
        x, errors = panel.across.position(frontier.sizes), np.divide(frontier.standard_errors(measure), size)
        validated = np.divide(frontier.validated(measure), size)
        training = np.divide(frontier.on_training(measure), size)
        known, shade, entries = ~np.isnan(validated), QColor(*look.selected.getRgb()[:3], 44), []
        low, high = (validated - errors).clip(least), validated + errors
        if known.any():
            panel.add_band(x[known], low[known], high[known], shade)
            entries += [("Validated", self._line(x, validated, look.selected, 2.4)), ("± 1 s.e.", band_sample(shade))]
        if not np.isnan(training).all():
            entries.append(("Training", self._line(x, training, blend(look.paper, look.ink, 0.45), 1.5, Qt.DashLine)))
        self._scores = validated if known.any() else training
        self._name_auto_and_c45(frontier, x, look)
        scores = [each for each in (*low, *high, *self._scores, *training, frontier.c45_score(measure)) if each == each]
        usual = (training[0] or 1) if measure == "rmse" else 1  # A target may be on any scale.
        bottom, top = padded(scores, 0.07, 0.01 * max([usual, *scores]))
        second = float(panel.across.position(max(frontier.sizes[0] + 1, 2)))
        across = padded([x[0], second, x[-1], *(mark.x for mark in self.marks)], 0.05, 0)
        panel.show_ranges(across, (max(bottom, least), top + 0.08 * (top - bottom)))
        self._handle = panel.addLine(x=0, pen=pg.mkPen(look.selected, width=1.4))
        self._dot = panel.plot([], [], symbol="o", symbolSize=13, symbolBrush=look.selected, symbolPen=look.paper)
        self.tag = pg.TextItem(color=look.paper, fill=look.selected)
        self.tag.setFont(look.title)
        panel.addItem(self.tag, ignoreBounds=True)
        sheet.addItem(panel, 0, 0)
        sheet.addLayout(1, 0).addItem(self.legend(entries, is_row=True))
        self._move_handle(frontier)

    def _line(self, x: np.ndarray, y: np.ndarray, colour: QColor, width: float, style: Any = Qt.SolidLine) -> Any:
        pen, known = pg.mkPen(colour, width=width, style=style), ~np.isnan(y)
        dots = {"symbol": "o", "symbolSize": 2 * width + 1, "symbolBrush": colour, "symbolPen": None}
        self.panel.plot(x[known], y[known], pen=pen, antialias=True, **(dots if len(x) <= _MOST_DOTS else {}))
        return {"pen": pen}

    def _name_auto_and_c45(self, frontier: Frontier, x: np.ndarray, look: Look) -> None:
        panel, names, chosen, score = self.panel, [], frontier.chosen, frontier.c45_score(self.measure)
        if not math.isnan(own := self._scores[chosen]):
            ring = pg.mkPen(look.green, width=2.2)
            panel.plot([x[chosen]], [own], symbol="o", symbolSize=19, symbolPen=ring, symbolBrush=None)
            names.append(((x[chosen], own), f"Auto: {frontier.size_text(frontier.sizes[chosen])}", look.green))
        if frontier.c45 and not math.isnan(score):
            leaves, furthest = frontier.c45.leaves, _FURTHEST * max(frontier.sizes[-1], 2)
            spot, symbol = math.log10(min(leaves, furthest)), "d" if leaves <= furthest else "t2"
            level = pg.mkPen(blend(look.paper, look.amber, 0.6), style=Qt.DashLine)
            panel.plot([-1, spot], [score, score], pen=level).setZValue(-1)
            panel.plot([spot], [score], symbol=symbol, symbolSize=16, symbolBrush=look.amber, symbolPen=look.paper)
            names.append(((spot, score), f"C4.5: {leaves_text(leaves)}", look.amber))
            tooltip = f"C4.5: {leaves_text(leaves)}\nValidated {noun(self.measure)}: {score_text(self.measure, score)}"
            self.marks.append(Mark("C4.5", panel, spot, score, tooltip))
        known = ~np.isnan(self._scores)
        self.name_points(panel, names, list(zip(x[known], self._scores[known], strict=True)))

    def _move_handle(self, frontier: Frontier) -> None:
        size, score = frontier.sizes[self.place], frontier.validated(self.measure)[self.place]
        x, ((left, right), (_, top)) = float(self.panel.across.position(size)), self.panel.vb.viewRange()
        self._handle.setValue(x)
        self._dot.setData(*([], []) if math.isnan(self._scores[self.place]) else ([x], [self._scores[self.place]]))
        figure = "" if math.isnan(score) else f" · {frontier.text(self.measure, score)}"
        self.tag.setText(f"‹ {frontier.size_text(size)}{figure} ›")
        self.tag.setAnchor(((x - left) / (right - left), 0))
        self.tag.setPos(x, top)

    def place_at(self, position: QPoint) -> int:
        assert self.frontier
        x = self.panel.vb.mapSceneToView(self.mapToScene(position)).x()
        return int(np.abs(self.panel.across.position(self.frontier.sizes) - x).argmin())

    def tooltip_at(self, position: QPoint) -> str:
        if not self.frontier:
            return ""
        place = self.place_at(position)
        size = self.frontier.COUNTS[1].title(), f"{self.frontier.sizes[place]:,}"
        return super().tooltip_at(position) or items_html([size, *self.frontier.scores(place, self.measure)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.frontier and event.button() == Qt.LeftButton:
            self.picked.emit(self.frontier.sizes[self.place_at(event.pos())], True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.frontier and event.buttons() & Qt.LeftButton and (place := self.place_at(event.pos())) != self.place:
            self.picked.emit(self.frontier.sizes[place], True)

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        sizes = self.frontier.sizes if self.frontier else []
        steps = _STEPS | {Qt.Key_Home: -len(sizes), Qt.Key_End: len(sizes)}
        if sizes and event.key() in steps:
            self.picked.emit(sizes[min(max(self.place + steps[event.key()], 0), len(sizes) - 1)], False)
        else:
            event.ignore()
