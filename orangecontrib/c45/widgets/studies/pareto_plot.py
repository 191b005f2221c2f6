"""A measure against tree size, a point per method, with the Pareto front."""

import math
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from AnyQt.QtCore import QPointF, Qt
from AnyQt.QtWidgets import QGraphicsItem, QGraphicsLineItem, QGraphicsRectItem

from ...study.measures import more_is_better
from ..shared.scales import padded
from .measures import ERROR, Measure
from .plot_labels import place_labels
from .study_plot import Axis, Mark, Panel, StudyPlot, count

_KINDS = {
    "none": ("No grafting", "o", 10),
    "largest": ("Largest child", "s", 9),
    "any": ("Any child", "t1", 12),
    None: ("Other learner", "d", 13),
}


@dataclass(frozen=True)
class Point:
    name: str
    nodes: float  # NaN for a learner that is no tree
    score: float
    on_front: bool
    grafting: str | None
    colour: int | None
    tooltip: str


class ParetoPlot(StudyPlot):
    def __init__(self) -> None:
        self.points: list[Point] = []
        self.labels: list[QGraphicsItem] = []
        self.measure = ERROR
        super().__init__()

    def show_points(self, points: list[Point], measure: Measure = ERROR) -> None:
        self.points, self.measure = points, measure
        self.redraw()

    def draw(self, sheet: pg.GraphicsLayout) -> None:
        self.labels = []
        if not self.points:
            return
        trees = [point for point in self.points if not math.isnan(point.nodes)]
        sizes = [point.nodes for point in trees] or [1.0]
        is_wide = max(sizes) > 5 * min(sizes)
        size_axis = Axis("bottom", "Nodes (log scale)" if is_wide else "Nodes", count, is_wide)
        self._panel = panel = Panel(size_axis, Axis("left", self.measure.title, self.measure.tick))
        sheet.addItem(panel)
        across = padded(size_axis.position(sizes), 0.12, 0.5)
        up = padded((point.score for point in self.points), 0.12, 0.0004)
        panel.show_ranges(across, up)

        front_pen = pg.mkPen(self.ink(130), width=1.5, style=Qt.DashLine)
        front = sorted((float(size_axis.position(point.nodes)), point.score) for point in trees if point.on_front)
        if front:
            edges = [x for x, _ in front for _ in range(2)] + [across[1]]
            worst = up[0] if more_is_better(self.measure.key) else up[1]
            levels = [worst] + [y for _, y in front for _ in range(2)]
            panel.plot(edges, levels, pen=front_pen, antialias=True)
        level_pen = pg.mkPen(self.ink(130), width=1.5, style=Qt.DotLine)
        for point in self.points:
            if math.isnan(point.nodes):
                x = across[1] - 0.03 * (across[1] - across[0])
                panel.plot(across, [point.score] * 2, pen=level_pen)
            else:
                x = float(size_axis.position(point.nodes))
                style = self._style(point.grafting, point.colour, point.on_front)
                panel.plot([x], [point.score], antialias=True, **style)
            self.marks.append(Mark(point.name, panel, x, point.score, point.tooltip))

        kinds = {point.grafting for point in trees}
        entries = [(title, self._style(kind, None, False)) for kind, (title, _, _) in _KINDS.items() if kind in kinds]
        if front:
            entries.append(("Pareto front", self._style("none", None, True) | {"pen": front_pen}))
        if len(trees) < len(self.points):
            entries.append(("Size unknown", {"pen": level_pen}))
        sheet.addItem(self.legend(entries))
        panel.vb.sigResized.connect(self._write_names)
        self._write_names()

    def _style(self, grafting: str | None, colour_index: int | None, filled: bool) -> dict[str, Any]:
        _, symbol, size = _KINDS[grafting]
        colour = self.ink() if colour_index is None else self.colour(colour_index)
        outline, inside = pg.mkPen(colour, width=1.6), colour if filled else self.paper()
        return {"pen": None, "symbol": symbol, "symbolSize": size, "symbolPen": outline, "symbolBrush": inside}

    def _write_names(self) -> None:
        """Points on one spot share a label. The front is named first, as there may not be room for all."""
        for item in self.labels:
            self.scene().removeItem(item)
        self.labels, box = [], self._panel.vb
        box.updateMatrix()
        spots: dict[tuple[float, float], list[Point]] = {}
        for point, mark in sorted(zip(self.points, self.marks, strict=True), key=lambda pair: not pair[0].on_front):
            spots.setdefault((mark.x, mark.y), []).append(point)
        centres = [box.mapFromView(QPointF(*spot)) for spot in spots]
        texts = []
        for points in spots.values():
            colours = {point.colour for point in points}
            index = colours.pop() if len(colours) == 1 else None
            texts.append(self.text_item(_joined_names(points), self.ink() if index is None else self.colour(index)))
        wanted = [(centre, text.boundingRect().size()) for centre, text in zip(centres, texts, strict=True)]
        for text, place in zip(texts, place_labels(wanted, centres, box.rect()), strict=True):
            if place is None:
                continue
            # The backing keeps the front and the grid from striking the name through.
            self.labels.append(backing := QGraphicsRectItem(place[0]))
            backing.setBrush(self.paper())
            backing.setPen(pg.mkPen(None))
            text.setParentItem(backing)
            text.setPos(place[0].topLeft())
            if place[1] is not None:
                self.labels.append(line := QGraphicsLineItem(place[1]))
                line.setPen(pg.mkPen(self.ink(110)))
        for item in self.labels:
            item.setParentItem(box)


def _joined_names(points: list[Point]) -> str:
    """Such as "EBP-g/a, PEP-p"."""
    letters: dict[str, list[str]] = {}
    for point in points:
        method, dash, letter = point.name.rpartition("-")
        stem, ending = (method + dash, letter) if dash and point.grafting else (point.name, "")
        letters.setdefault(stem, []).append(ending)
    return ", ".join(stem + "/".join(endings) for stem, endings in letters.items())
