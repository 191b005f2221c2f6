"""Trees side by side at one scale, with their headings and a legend, and the picture of it all that is saved."""

from collections.abc import Sequence
from functools import partial

from AnyQt.QtCore import QEvent, QLineF, QRectF, QSizeF, Qt
from AnyQt.QtGui import QColor, QFontMetricsF, QPainter, QResizeEvent
from AnyQt.QtWidgets import QFrame, QGraphicsScene, QGridLayout, QHBoxLayout, QToolButton

from ...common.wording import one_line
from ..shared.painting import STRIP, Look, Picture, Strip, pen, write
from ..shared.text import as_html
from .drawing import Drawing
from .view import TreeView

#: Below this scale the text is too small, so a larger drawing scrolls.
SMALLEST_BY_ITSELF = 0.72
_NARROWEST_PICTURE, _WIDEST_NAME, _MOST_KEYS = 380, 170, 40


class TreePanel(QFrame):
    """A subclass gives each view its drawing in `redraw`."""

    def __init__(self, idle_titles: Sequence[str]) -> None:
        self.views: list[TreeView] = []
        super().__init__()
        self.look, self._idle_titles, self._picture = Look(self), idle_titles, Picture(self)
        #: Each view's heading, and the note beside it.
        self.titles: Sequence[tuple[str, str]] = ()
        #: None while the scale follows the size of the views.
        self._zoom: float | None = None
        self.views = [TreeView() for _ in idle_titles]
        grid = QGridLayout(self, spacing=1)
        grid.setContentsMargins(0, 0, 0, 0)
        for side, view in enumerate(self.views):
            grid.addWidget(Strip(partial(self._paint_heading, side=side)), 0, side)
            grid.addWidget(view, 1, side)
            grid.setColumnStretch(side, 1)
            view.zoom_asked.connect(self.zoom)
        self.legend = Strip(self._paint_legend)
        grid.addWidget(self.legend, 2, 0, 1, len(self.views))
        buttons = self._buttons = QHBoxLayout(self.legend, spacing=0)
        buttons.setContentsMargins(0, 0, 4, 0)
        buttons.addStretch()
        for text, tip, action in (
            ("−", "Zoom out (Ctrl + wheel)", lambda: self.zoom(0.8)),
            ("+", "Zoom in (Ctrl + wheel)", lambda: self.zoom(1.25)),
            ("Fit", "Zoom to show all that is unfolded", self.fit),
        ):
            buttons.addWidget(QToolButton(text=text, toolTip=tip, autoRaise=True, clicked=action))

    def redraw(self) -> None:
        raise NotImplementedError

    @property
    def drawings(self) -> list[Drawing]:
        return [view.drawing for view in self.views if view.drawing]

    def clear(self) -> None:
        self.titles, self._zoom = (), None
        for view in self.views:
            view.clear()
        self.update()

    def zoom(self, factor: float) -> None:
        self._zoom = min(max(self.views[0].transform().m11() * factor, 0.1), 3)
        self.rescale()

    def fit(self) -> None:
        self._zoom = max(self.fitting_scale(), 0.1)
        self.rescale()

    def fitting_scale(self) -> float:
        scales = [1.2]
        for view, drawing in zip(self.views, self.drawings, strict=False):
            scales += [(view.width() - 4) / drawing.bounds.width(), (view.height() - 4) / drawing.bounds.height()]
        return min(scales)

    def rescale(self) -> None:
        scale = self._zoom or max(self.fitting_scale(), SMALLEST_BY_ITSELF)
        for view in self.views:
            view.rescale(scale)
        self.legend.setToolTip("<br/>".join(self.legend_lines()) if self.drawings else "")

    def legend_lines(self) -> list[str]:
        """In HTML. The legend itself has room for a few classes only."""
        keys = self.drawings[0].tree.target.legend()[:_MOST_KEYS]
        return [f"<font color='{QColor(*colour).name()}'>■</font> {as_html(name)}" for name, colour in keys]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.drawings:
            self.redraw()
            self.rescale()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.PaletteChange, QEvent.FontChange):
            self.look = Look(self)
            if self.drawings:
                self.redraw()

    def _paint_heading(self, painter: QPainter, box: QRectF, side: int) -> None:
        title, note = self.titles[side] if self.titles else (self._idle_titles[side], "")
        self.look.paint_heading(painter, box, title, note, bool(self.titles))

    def _paint_legend(self, painter: QPainter, box: QRectF) -> None:
        painter.fillRect(box, self.look.card)
        self.paint_keys(painter, box.adjusted(12, 0, -self._buttons.sizeHint().width(), 0))

    def paint_keys(self, painter: QPainter, box: QRectF) -> None:
        """As many classes as have room, after the target's name if that leaves them any."""
        if not self.drawings:
            return
        look, metrics, target = self.look, QFontMetricsF(self.look.text), self.drawings[0].tree.target

        def put(text: str, left: float, colour: QColor) -> float:
            width = min(metrics.horizontalAdvance(one_line(text)) + 1, _WIDEST_NAME, box.right() - left)
            write(painter, QRectF(left, box.top(), width, box.height()), text, look.text, colour, Qt.AlignLeft)
            return left + width + 12

        left = put(f"{target.legend_title}:", box.left(), look.muted) if box.width() > 2 * _WIDEST_NAME else box.left()
        for place, (name, colour) in enumerate(keys := target.legend()):
            rest = len(keys) - place
            if left + 15 + min(metrics.horizontalAdvance(name), _WIDEST_NAME) + 60 * (rest > 2) > box.right():
                put(f"{rest:,} more", left, look.muted)
                return
            painter.setPen(Qt.NoPen)
            painter.setBrush(QColor(*colour))
            painter.drawRoundedRect(QRectF(left, box.center().y() - 5, 10, 10), 3, 3)
            left = put(name, left + 15, look.ink)

    def whole_size(self) -> QSizeF:
        """Of the trees as they are unfolded, whatever is scrolled out of view."""
        width = sum(max(each.bounds.width(), _NARROWEST_PICTURE) for each in self.drawings)
        return QSizeF(width, max(each.bounds.height() for each in self.drawings) + 2 * STRIP)

    def paint_whole(self, painter: QPainter, box: QRectF) -> None:
        painter.fillRect(box, self.look.paper)
        left = box.left()
        for side, drawing in enumerate(self.drawings):
            width, drawing.to_go = max(drawing.bounds.width(), _NARROWEST_PICTURE), 0.0
            self._paint_heading(painter, QRectF(left, 0, width, STRIP), side)
            painter.save()
            painter.translate(left + width / 2 - drawing.bounds.center().x(), STRIP - drawing.bounds.top())
            drawing.paint(painter, drawing.bounds)
            painter.restore()
            if left:
                painter.setPen(pen(self.look.faint))
                painter.drawLine(QLineF(left, 0, left, box.height()))
            left += width
        self._paint_legend(painter, QRectF(box.left(), box.height() - STRIP, box.width(), STRIP))

    @property
    def picture(self) -> QGraphicsScene | None:
        return self._picture.show(self.whole_size(), self.paint_whole, self.look.paper) if self.drawings else None
