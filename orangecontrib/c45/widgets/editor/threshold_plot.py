"""A numeric column's cases by class, with a threshold to drag."""

import math

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPoint, Qt, Signal
from AnyQt.QtGui import QColor, QMouseEvent

from ...explain.editing import Tried, binned
from ...nodes.targets import Target
from ..plots.plot import Axis, Panel, Plot, count

_MOST_BINS, _MOST_COLOURS, _DAY = 40, 20, 86_400


class ThresholdPlot(Plot):
    """Above are the cases in each bin, and below each class's share of them, so that a rare class shows."""

    dragged = Signal(float)

    def __init__(self) -> None:
        self._shown: tuple[Tried, Target] | None = None
        self.panels: list[Panel] = []
        self._lines: list[pg.InfiniteLine] = []
        self._threshold: float | None = None
        #: The most significant digits of a dragged threshold.
        self.digits: int | None = None
        super().__init__()
        self.setMinimumSize(300, 170)
        self.viewport().setCursor(Qt.SplitHCursor)

    def present(self, tried: Tried, target: Target) -> None:
        self._shown = (tried, target) if len(tried.distribution.values) else None
        self.redraw()

    def set_threshold(self, threshold: float | None) -> None:
        self._threshold = threshold
        for line in self._lines:
            line.setVisible(threshold is not None)
            line.setValue(threshold or 0)

    def draw(self, sheet: pg.GraphicsLayout) -> None:
        self.panels, self._lines = [], []
        if not self._shown:
            return
        tried, target = self._shown
        sheet.setContentsMargins(0, 8, 28, 2)  # The last number on the axis may be long.
        ends, width, counts = binned(tried.distribution, _MOST_BINS)
        totals, sizes = counts.sum(axis=1), counts.sum(axis=0)
        # The rarer classes stand on the axis, where their heights can be compared.
        labels = np.arange(len(sizes)) if target.is_number else np.argsort(sizes)[-_MOST_COLOURS:]
        text = (lambda value: tried.variable.repr_val(value)[:10]) if tried.variable.is_time else count
        for title, wholes, ticks in (("Cases", np.ones(len(ends)), count), ("Share", totals, "{:.0%}".format)):
            panel = Panel(Axis("bottom", "", text), Axis("left", title, ticks))
            panel.up.setWidth(62)
            panel.across.showLabel(False)
            bars = {"x0": ends - width, "width": 0.92 * width, "pen": pg.mkPen(None)}
            panel.addItem(pg.BarGraphItem(height=totals / wholes, brush=self.ink(60), **bars))
            heights = counts[:, labels].T / wholes
            for label, height, top in zip(labels, heights, heights.cumsum(axis=0), strict=True):
                colour = QColor(*target.colors[label])
                panel.addItem(pg.BarGraphItem(y0=top - height, height=height, brush=colour, **bars))
            panel.addItem(line := pg.InfiniteLine(pen=pg.mkPen(self.ink(), width=2)))
            panel.show_ranges((ends[0] - 1.5 * width, ends[-1] + width / 2), (0, 1.05 * (totals / wholes).max()))
            sheet.addItem(panel, len(self.panels), 0)
            self.panels.append(panel)
            self._lines.append(line)
        self.panels[0].hideAxis("bottom")
        self._lines[0].addMarker("<|>", 0.88, 11)
        self.set_threshold(self._threshold)

    def _value_at(self, position: QPoint) -> float:
        """The roundest number within a few pixels that leaves cases on both sides."""
        assert self._shown
        box, tried = self.panels[0].vb, self._shown[0]
        values = tried.distribution.values
        low, high = float(values[0]), float(values[-1])
        value = min(max(box.mapSceneToView(self.mapToScene(position)).x(), low), high)
        reach, unit = 2 * box.viewPixelSize()[0], _DAY if tried.variable.is_time else 1
        decimals = math.ceil(-math.log10(reach / unit))
        tries = (round(value / unit, places) * unit for places in range(decimals - 3, decimals + 2))
        below = float(values[:-1][values[:-1] <= value].max(initial=low))
        value = next((each for each in tries if abs(each - value) <= reach and low <= each < high), below)
        return float(f"{value:.{self.digits}g}") if self.digits and unit == 1 else value

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._shown and event.buttons() & Qt.LeftButton:
            self.dragged.emit(self._value_at(event.pos()))
