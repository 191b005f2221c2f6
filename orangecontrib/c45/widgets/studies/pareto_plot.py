"""A measure against tree size, a point per method, with the Pareto front."""

import math
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from AnyQt.QtCore import Qt

from ...study.measures import more_is_better
from ..plots.plot import Axis, Mark, Panel, Plot, count
from ..plots.scales import padded
from .measures import ERROR, Measure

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


class ParetoPlot(Plot):
    def __init__(self) -> None:
        self.points: list[Point] = []
        self.measure = ERROR
        super().__init__()

    def show_points(self, points: list[Point], measure: Measure = ERROR) -> None:
        self.points, self.measure = points, measure
        self.redraw()

    def draw(self, sheet: pg.GraphicsLayout) -> None:
        if not self.points:
            return
        trees = [point for point in self.points if not math.isnan(point.nodes)]
        sizes = [point.nodes for point in trees] or [1.0]
        is_wide = max(sizes) > 5 * min(sizes)
        size_axis = Axis("bottom", "Nodes (log scale)" if is_wide else "Nodes", count, is_wide)
        least = -math.inf if self.measure.key == "r2" else 0
        panel = Panel(size_axis, Axis("left", self.measure.title, self.measure.tick, least=least))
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
        self.name_points(panel, self._names())

    def _style(self, grafting: str | None, colour_index: int | None, filled: bool) -> dict[str, Any]:
        _, symbol, size = _KINDS[grafting]
        colour = self.ink() if colour_index is None else self.colour(colour_index)
        outline, inside = pg.mkPen(colour, width=1.6), colour if filled else self.paper()
        return {"pen": None, "symbol": symbol, "symbolSize": size, "symbolPen": outline, "symbolBrush": inside}

    def _names(self) -> list[tuple[tuple[float, float], str, Any]]:
        """Points on one spot share a name. The front is named first, as there may not be room for all."""
        spots: dict[tuple[float, float], list[Point]] = {}
        for point, mark in sorted(zip(self.points, self.marks, strict=True), key=lambda pair: not pair[0].on_front):
            spots.setdefault((mark.x, mark.y), []).append(point)
        names = []
        for spot, points in spots.items():
            index = points[0].colour if len({point.colour for point in points}) == 1 else None
            names.append((spot, _joined_names(points), self.ink() if index is None else self.colour(index)))
        return names


def _joined_names(points: list[Point]) -> str:
    """Such as "EBP-g/a, PEP-p"."""
    letters: dict[str, list[str]] = {}
    for point in points:
        method, dash, letter = point.name.rpartition("-")
        stem, ending = (method + dash, letter) if dash and point.grafting else (point.name, "")
        letters.setdefault(stem, []).append(ending)
    return ", ".join(stem + "/".join(endings) for stem, endings in letters.items())
