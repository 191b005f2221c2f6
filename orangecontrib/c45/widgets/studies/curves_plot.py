"""A measure above and tree size below, against the confidence factor or the number of training rows."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt

from ...study.learners import percent
from ..plots.plot import Axis, Mark, Panel, Plot, band_sample, count
from ..plots.scales import padded
from .measures import ERROR, Measure

_SYMBOLS = (("o", 8), ("s", 7), ("t1", 9), ("d", 10), ("t", 9), ("star", 11), ("p", 9), ("+", 10), ("x", 10))
_GUIDE_STYLES = (Qt.DotLine, Qt.DashLine, Qt.DashDotLine)


@dataclass(frozen=True)
class Curve:
    name: str
    x: np.ndarray
    #: Means, and their standard deviations. `error` holds whichever measure is shown.
    error: tuple[np.ndarray, np.ndarray]
    nodes: tuple[np.ndarray, np.ndarray]
    keys: Sequence[Hashable]
    tooltips: Sequence[str]


class CurvesPlot(Plot):
    def __init__(self) -> None:
        self.curves: list[Curve] = []
        self._guides: dict[str, float] = {}
        self._by_confidence = True
        self._log_size = False
        self.measure = ERROR
        super().__init__()

    def show_curves(
        self, curves: list[Curve], by_confidence: bool, guides: dict[str, float], log_size: bool, measure: Measure
    ) -> None:
        """`guides` names places on the horizontal axis, each of which gets a vertical line."""
        self.curves, self._by_confidence, self._guides, self._log_size = curves, by_confidence, guides, log_size
        self.measure = measure
        self.redraw()

    def draw(self, sheet: pg.GraphicsLayout) -> None:
        if not self.curves:
            return
        errors = Panel(self._horizontal_axis(titled=False), Axis("left", self.measure.title, self.measure.tick))
        size_axis = Axis("left", "Nodes (log scale)" if self._log_size else "Nodes", count, self._log_size)
        sizes = Panel(self._horizontal_axis(titled=True), size_axis)
        self._fill(errors, [curve.error for curve in self.curves], (0, self.measure.greatest), 0.001)
        self._fill(sizes, [curve.nodes for curve in self.curves], (1, np.inf), 0.3 if self._log_size else 2)

        entries = [(curve.name, self._style(index)) for index, curve in enumerate(self.curves)]
        entries.append(("± one deviation", band_sample(self.ink(36))))
        for (name, x), style in zip(self._guides.items(), _GUIDE_STYLES, strict=False):
            pen = pg.mkPen(self.ink(170), width=1.3, style=style)
            entries.append((name, {"pen": pen}))
            for panel in (errors, sizes):
                panel.plot([float(panel.across.position(x))] * 2, panel.vb.viewRange()[1], pen=pen).setZValue(-1)
        sheet.addItem(errors, 0, 0)
        sheet.addItem(sizes, 1, 0)
        sheet.addItem(self.legend(entries), 0, 1, rowspan=2)

    def _horizontal_axis(self, titled: bool) -> Axis:
        if self._by_confidence:
            return Axis("bottom", "Confidence factor (log scale)" if titled else "", percent, log=True)
        return Axis("bottom", "Training rows" if titled else "", count)

    def _fill(
        self, panel: Panel, measures: list[tuple[np.ndarray, np.ndarray]], limits: tuple[float, float], span: float
    ) -> None:
        across, up = [], []
        for index, (curve, (mean, deviation)) in enumerate(zip(self.curves, measures, strict=True)):
            x, y, spread = panel.across.position(curve.x), panel.up.position(mean), np.nan_to_num(deviation)
            low, high = (panel.up.position(np.clip(mean + side * spread, *limits)) for side in (-1, 1))
            shade = self.colour(index, 44 if len(measures) == 1 else 26)
            known = ~np.isnan(y)  # A fold with one class has no AUC, and a class without cases no recall.
            if known.any():
                panel.add_band(x[known], low[known], high[known], shade)
                panel.plot(x[known], y[known], antialias=True, **self._style(index))
            self.marks += compress(map(Mark, curve.keys, repeat(panel), x, y, curve.tooltips), known)
            across += list(x)
            up += [*low, *high]
        panel.show_ranges(padded(across, 0.05, 1), padded(up, 0.08, span))
        # Equal widths keep the two panels' horizontal axes in line.
        panel.up.setWidth(self.fontMetrics().horizontalAdvance("100,000") + self.fontMetrics().height() + 6)

    def _style(self, index: int) -> dict[str, Any]:
        (symbol, size), colour = _SYMBOLS[index % len(_SYMBOLS)], self.colour(index)
        line = pg.mkPen(colour, width=1.8, style=Qt.SolidLine if index < len(_SYMBOLS) else Qt.DashLine)
        return {"pen": line, "symbol": symbol, "symbolSize": size, "symbolPen": pg.mkPen(colour), "symbolBrush": colour}
