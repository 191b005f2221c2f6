"""The segments' rates with their intervals, and the gains curve. Without a target, their shares."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt

from ...explain.segments import CheckedRows
from ..plots.plot import Axis, Mark, Panel, Plot
from ..plots.scales import padded

#: Of more segments, the marked and then the largest are drawn.
MOST_DRAWN = 30


def _percent(share: float) -> str:
    return f"{100 * share:z.4g}%"


class _NumberAxis(Axis):
    """Names each place by the number of its segment."""

    def __init__(self, title: str, numbers: list[int]) -> None:
        super().__init__("bottom", title, lambda place: str(numbers[round(place)]))
        self._size, self._digits = len(numbers), len(str(max(numbers)))

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        return [(1, list(range(0, self._size, math.ceil(self._size * (6 + 8 * self._digits) / max(pixels, 1)))))]


class SegmentPlot(Plot):
    def __init__(self) -> None:
        self.checked: CheckedRows | None = None
        super().__init__()

    def present(self, checked: CheckedRows | None) -> None:
        self.checked = checked
        self.redraw()

    def draw(self, sheet: pg.GraphicsLayout) -> None:
        if not (checked := self.checked):
            return
        entries = [("Training", self._dot(None)), ("Now", self._dot(0)), ("Now, and differs", self._dot(1))]
        sheet.addItem(self._rates(checked), 0, 0)
        if curves := checked.check.gains():
            sheet.addItem(self._gains(curves), 0, 1)
            sheet.layout.setColumnStretchFactor(0, 2)
            sheet.layout.setColumnStretchFactor(1, 1)
            lines = "Gains in training", "Gains now"
            entries += [(name, {"pen": pen}) for name, pen in zip(lines, self._pens(), strict=True)]
        (legend := self.legend(entries, is_row=True)).setSpacing(14)
        legend.setFixedWidth(legend.maximumWidth() + 12 * len(entries))
        sheet.addItem(legend, 1, 0, colspan=1 + bool(curves))

    def _dot(self, colour: int | None) -> dict[str, Any]:
        edge = self.ink(170) if colour is None else self.colour(colour)
        inside, (symbol, size) = self.paper() if colour is None else edge, ("d", 12) if colour else ("o", 8)
        return {
            "pen": None,
            "symbol": symbol,
            "symbolSize": size,
            "symbolPen": pg.mkPen(edge, width=1.5),
            "symbolBrush": inside,
        }

    def _pens(self) -> list[Any]:
        return [pg.mkPen(self.ink(150), width=1.5, style=Qt.DashLine), pg.mkPen(self.colour(0), width=2)]

    def _rates(self, checked: CheckedRows) -> Panel:
        frame, title, text = checked.frame, checked.rate_name, checked.rate_text
        if not checked.has_target:
            before, now = (frame[name] / frame[name].sum() for name in ("train_cases", "cases"))
            frame, title, text = frame.assign(train_rate=before, rate=now), "Share of the cases", "{:.1%}".format
        shown = frame.sort_values(["differs", "cases"], ascending=False)[:MOST_DRAWN].sort_values("segment")
        across = checked.noun + f" ({len(shown)} of {len(frame):,})" * (len(shown) < len(frame))
        is_mean = checked.has_target and checked.model.domain.has_continuous_class
        up = Axis("left", title, text, least=-math.inf) if is_mean else Axis("left", title, _percent)
        panel, ends = Panel(_NumberAxis(across, shown["segment"].tolist()), up), ["train_rate", "rate"]
        # A mean of two cases has an interval that would flatten all the others.
        heights = shown[ends].to_numpy().ravel().tolist()
        heights += shown[["low", "high"]][shown["cases"] >= 5 * is_mean].to_numpy().ravel().tolist()
        least_span = max(checked.model._term.target.span, abs(np.nanmax(heights)) * 1e-6) / 100 or 1
        panel.show_ranges((-0.6, len(shown) - 0.4), padded(heights, 0.07, least_span if is_mean else 0.01))
        for place, row in enumerate(shown.itertuples()):
            lines, colour = [f"{checked.noun} {row.segment}"], int(row.differs)
            if not np.isnan(row.low):
                panel.plot([place + 0.1] * 2, [row.low, row.high], pen=pg.mkPen(self.colour(colour), width=2))
            dots = [("Training", -0.1, row.train_rate, None), ("Now", 0.1, row.rate, colour)]
            dots = [dot for dot in dots if not np.isnan(dot[2])]
            for name, offset, rate, own in dots:
                panel.plot([place + offset], [rate], antialias=True, **self._dot(own))
                lines.append(f"{name}: {text(rate)}")
            self.marks += [Mark(row.segment, panel, place + dot[1], dot[2], "\n".join(lines)) for dot in dots]
        return panel

    def _gains(self, curves: list[tuple[np.ndarray, np.ndarray]]) -> Panel:
        name = self.checked and self.checked.frame.attrs["target_class"]
        up = Axis("left", "Share of the sum" if name is None else f"Share of all {name}", _percent)
        panel = Panel(Axis("bottom", "Cases, highest in training first", _percent), up)
        panel.show_ranges((0, 1.05), (0, 1.02))
        panel.plot([0, 1], [0, 1], pen=pg.mkPen(self.ink(60)), antialias=True)
        for curve, pen in zip(curves, self._pens(), strict=True):
            panel.plot(*curve, pen=pen, antialias=True)
        return panel
