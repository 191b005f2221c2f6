"""What the plots share: axes, colours that suit the palette, a legend, and marks to click."""

import html
import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QEvent, QLineF, QPoint, QPointF, QRectF, Qt
from AnyQt.QtCore import pyqtSignal as Signal
from AnyQt.QtGui import QColor, QMouseEvent, QPalette
from AnyQt.QtWidgets import QGraphicsItem, QGraphicsLineItem, QGraphicsRectItem, QGraphicsSimpleTextItem, QToolTip
from Orange.widgets.visualize.utils.plotutils import AxisItem, GraphicsView

from ..shared.text import shortened
from .labels import place_labels
from .scales import round_powers, round_values

# After Okabe and Ito's colours for colour-blind readers, darkened or lightened to stand out from the background.
_ON_LIGHT = ("#0072B2", "#D55E00", "#00875F", "#B5528C", "#A87400", "#2B94C9", "#6A4FB3", "#7A5230", "#5E7F1B")
_ON_DARK = ("#56B4E9", "#FF8A47", "#35C99B", "#E79AC5", "#F0C23C", "#9BDCFF", "#B39DFF", "#D2A679", "#B4D465")
_TITLE_LETTERS = 32
_REACH = 14  # pixels from a mark within which the mouse is on it

Spot = tuple[float, float]


def band_sample(colour: QColor) -> dict[str, Any]:
    """For a legend."""
    pen = pg.mkPen(colour, width=11)
    pen.setCapStyle(Qt.FlatCap)
    return {"pen": pen}


def count(value: float) -> str:
    return f"{value:,.10g}"


class Axis(AxisItem):
    """Plain numbers or percentages, on a linear or a logarithmic scale, at round values that have room."""

    def __init__(
        self, side: str, title: str, text: Callable[[float], str], log: bool = False, least: float = 0
    ) -> None:
        super().__init__(side)
        self._text, self._log, self._least = text, log, least
        self.enableAutoSIPrefix(False)
        # A title may hold a class's name, and pyqtgraph reads it as HTML.
        self.setLabel(html.escape(shortened(title, _TITLE_LETTERS)))
        self.setStyle(tickLength=0, tickTextOffset=6)
        self.setGrid(28)

    def position(self, values: Any) -> Any:
        return np.log10(values) if self._log else np.asarray(values, float)

    def boundingRect(self) -> QRectF:
        # pyqtgraph leaves out a label that sticks out of this, as those at the ends of an axis do.
        return super().boundingRect().adjusted(-24, -10, 24, 10)

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        room = max(2, int(pixels / (32 if self.orientation == "left" else 56)))
        if not self._log:
            return [(1, round_values(low, high, room, self._least))]
        values = round_values(10**low, 10**high, room) if high - low < 0.8 else round_powers(low, high, room)
        return [(1, [math.log10(value) for value in values if value > 0])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self._text(10**value if self._log else value) for value in values]


class Panel(pg.PlotItem):
    def __init__(self, across: Axis, up: Axis) -> None:
        super().__init__(axisItems={"bottom": across, "left": up}, enableMenu=False)
        self.across, self.up = across, up
        self.setMouseEnabled(False, False)
        self.hideButtons()

    def add_band(self, x: np.ndarray, low: np.ndarray, high: np.ndarray, colour: QColor) -> None:
        self.addItem(band := pg.FillBetweenItem(pg.PlotCurveItem(x, low), pg.PlotCurveItem(x, high), brush=colour))
        band.setZValue(-2)

    def show_ranges(self, across: tuple[float, float], up: tuple[float, float]) -> None:
        self.setRange(xRange=across, yRange=up, padding=0)


@dataclass(frozen=True)
class Mark:
    """A point that can be clicked, in its panel's coordinates."""

    key: Hashable
    panel: Panel
    x: float
    y: float
    tooltip: str

    def in_scene(self) -> QPointF:
        return self.panel.vb.mapViewToScene(QPointF(self.x, self.y))


class Plot(GraphicsView):
    """A subclass draws its panels in `draw` and lists their `marks`. Clicking one emits its key."""

    clicked = Signal(object)

    def __init__(self) -> None:
        self.sheet: pg.GraphicsLayout | None = None
        super().__init__()
        self.marks: list[Mark] = []
        self.labels: list[QGraphicsItem] = []
        self._selected: Hashable = None
        self._clicked_x: float | None = None
        self._rings: list[tuple[Panel, pg.ScatterPlotItem]] = []
        self.setAntialiasing(True)
        self.setMinimumSize(380, 240)
        self.redraw()

    def draw(self, sheet: pg.GraphicsLayout) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        self.marks, self._rings, self.labels = [], [], []
        previous, self.sheet = self.sheet, pg.GraphicsLayout()
        self.sheet.setContentsMargins(8, 10, 14, 6)
        self.setCentralItem(self.sheet)
        if previous is not None:
            previous.deleteLater()
        self.setBackgroundBrush(self.paper())
        self.draw(self.sheet)
        for item in self.scene().items():
            if isinstance(item, pg.ScatterPlotItem):
                item.opts["useCache"] = False  # Cached symbols would be bitmaps in an SVG or a PDF.
        self.select(self._selected)

    def select(self, key: Hashable) -> None:
        """Rings a mark with this key in each panel: the one that was clicked, or else the rightmost."""
        self._selected = key
        for panel, ring in self._rings:
            panel.removeItem(ring)
        pen = pg.mkPen(self.ink(), width=1.8)
        chosen = [mark for mark in self.marks if mark.key == key]
        places = {mark.x for mark in chosen}
        place = self._clicked_x if self._clicked_x in places else max(places, default=None)
        chosen = [mark for mark in chosen if mark.x == place]
        self._rings = [
            (mark.panel, pg.ScatterPlotItem([mark.x], [mark.y], size=21, pen=pen, brush=None, useCache=False))
            for mark in chosen
        ]
        for panel, ring in self._rings:
            panel.addItem(ring)

    def ink(self, alpha: int = 255) -> QColor:
        colour = self.palette().color(QPalette.Text)
        colour.setAlpha(alpha)
        return colour

    def paper(self) -> QColor:
        return self.palette().color(QPalette.Base)

    def colour(self, index: int, alpha: int = 255) -> QColor:
        colours = _ON_DARK if self.paper().lightness() < 128 else _ON_LIGHT
        colour = QColor(colours[index % len(colours)])
        colour.setAlpha(alpha)
        return colour

    def text_item(self, text: str, colour: QColor) -> QGraphicsSimpleTextItem:
        """One line of plain text, cut short if it is long."""
        item = QGraphicsSimpleTextItem(self.fontMetrics().elidedText(" ".join(text.split()), Qt.ElideRight, 220))
        item.setFont(self.font())
        item.setBrush(colour)
        return item

    def name_points(self, panel: Panel, names: list[tuple[Spot, str, QColor]], curve: Sequence[Spot] = ()) -> None:
        """Writes each name beside its point, now and whenever the panel is resized. The last may find no room."""
        sheet = self.sheet

        def write_names() -> None:
            if sheet is not self.sheet:  # A replaced panel may still be resized before it is deleted.
                return
            for item in self.labels:
                self.scene().removeItem(item)
            self.labels, box = [], panel.vb
            box.updateMatrix()
            centres = [box.mapFromView(QPointF(*spot)) for spot, _, _ in names]
            texts = [self.text_item(name, colour) for _, name, colour in names]
            wanted = [(centre, text.boundingRect().size()) for centre, text in zip(centres, texts, strict=True)]
            places = place_labels(wanted, centres, box.rect(), [box.mapFromView(QPointF(*spot)) for spot in curve])
            for text, place in zip(texts, places, strict=True):
                if place is None:
                    continue
                # The backing keeps lines and the grid from striking the name through.
                self.labels.append(backing := QGraphicsRectItem(place[0], box))
                backing.setBrush(self.paper())
                backing.setPen(pg.mkPen(None))
                text.setParentItem(backing)
                text.setPos(place[0].topLeft())
                if place[1] is not None:
                    self.labels.append(line := QGraphicsLineItem(place[1], box))
                    line.setPen(pg.mkPen(self.ink(110)))

        panel.vb.sigResized.connect(write_names)
        write_names()

    def legend(self, entries: Iterable[tuple[str, dict[str, Any]]], is_row: bool = False) -> pg.GraphicsLayout:
        """A column or a row of names, each beside a sample drawn with the given keywords of `PlotDataItem`."""
        column = pg.GraphicsLayout()
        column.setSpacing(2)
        column.setContentsMargins(6, 0, 0, 0)
        for name, style in entries:
            label = self.text_item(name, self.ink())
            entry = column.addViewBox(enableMouse=False, enableMenu=False)
            width = 36 + label.boundingRect().width()
            entry.setFixedHeight(label.boundingRect().height() + 4)
            entry.setMinimumWidth(width)
            entry.setPreferredWidth(width)
            label.setParentItem(entry)
            label.setPos(34, 2)
            middle = entry.minimumHeight() / 2
            if style.get("pen") is not None:
                pg.PlotCurveItem([1, 29], [middle, middle], pen=style["pen"], antialias=True).setParentItem(entry)
            if "symbol" in style:
                pg.ScatterPlotItem(
                    [15], [middle], symbol=style["symbol"], size=style["symbolSize"], pen=style["symbolPen"],
                    brush=style["symbolBrush"], antialias=True,
                ).setParentItem(entry)  # fmt: skip
            if not is_row:
                column.nextRow()
        column.setFixedWidth(column.preferredWidth())
        return column

    def _marks_at(self, position: QPoint) -> list[Mark]:
        """The nearest mark within reach, with any that lie on the same spot."""
        pointer = self.mapToScene(position)
        distances = [QLineF(pointer, mark.in_scene()).length() for mark in self.marks]
        limit = min(_REACH, min(distances, default=0) + 0.01)
        return [mark for mark, distance in zip(self.marks, distances, strict=True) if distance <= limit]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        marks = self._marks_at(event.pos())
        if marks and event.button() == Qt.LeftButton:
            keys, self._clicked_x = [mark.key for mark in marks], marks[0].x
            # Marks on one spot take turns.
            turn = keys.index(self._selected) + 1 if self._selected in keys else 0
            self.clicked.emit(keys[turn % len(keys)])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.viewport().setCursor(Qt.PointingHandCursor if self._marks_at(event.pos()) else Qt.ArrowCursor)

    def tooltip_at(self, position: QPoint) -> str:
        texts = [html.escape(mark.tooltip) for mark in self._marks_at(position)]
        return "".join(f"<p style='white-space: pre'>{text}</p>" for text in texts)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.ToolTip:
            QToolTip.showText(event.globalPos(), self.tooltip_at(event.pos()), self)
            return True
        return super().viewportEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.PaletteChange, QEvent.FontChange) and self.sheet is not None:
            self.redraw()
