"""The curve on screen, where the mouse and the keys pick a size."""

from AnyQt.QtCore import QLineF, QPointF, QRectF, QSignalBlocker, Qt, Signal
from AnyQt.QtGui import QKeyEvent, QMouseEvent, QPainter
from AnyQt.QtWidgets import QComboBox, QHBoxLayout

from ...common.measures import TITLES
from ..shared.text import items_html
from .curve import Curve, paint_key
from .pane import Pane
from .survey import Survey, leaves_text, noun, score_text

_REACH = 12  # pixels from C4.5's point within which the mouse is on it
_STEPS = {Qt.Key_Left: -1, Qt.Key_Down: -1, Qt.Key_Right: 1, Qt.Key_Up: 1, Qt.Key_PageDown: -5, Qt.Key_PageUp: 5}


class CurvePane(Pane):
    #: A number of leaves, and whether the mouse is still dragging.
    picked = Signal(int, bool)
    released = Signal()
    measure_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(320)
        self.survey: Survey | None = None
        self.measure, self.place = "error", 0
        self.setFocusPolicy(Qt.StrongFocus)
        self.setAccessibleName("The curve. The arrow keys change the number of leaves.")
        self.measures = QComboBox(toolTip="The measure to plot.", sizeAdjustPolicy=QComboBox.AdjustToContents)
        self.measures.currentIndexChanged.connect(lambda: self.measure_chosen.emit(self.measures.currentData()))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 4, 6, 0)
        row.addWidget(self.measures, 0, Qt.AlignTop | Qt.AlignRight)
        self.measures.hide()

    def present(self, survey: Survey | None, measure: str, place: int) -> None:
        with QSignalBlocker(self.measures):
            if survey is not self.survey:
                self.measures.clear()
                for name in survey.measures if survey else ():
                    self.measures.addItem(TITLES[name], name)
            self.measures.setCurrentIndex(self.measures.findData(measure))
        self.measures.setVisible(self.measures.count() > 1)
        self.survey, self.measure, self.place = survey, measure, place
        self.update()

    @property
    def curve(self) -> Curve | None:
        return Curve(self.survey, self.measure, self.body, self.look) if self.survey else None

    def paint_parts(self, painter: QPainter, heading: QRectF, key: QRectF) -> None:
        look, curve = self.look, self.curve
        look.paint_heading(painter, heading, f"{TITLES[self.measure]} by size", "", curve is not None)
        paint_key(painter, key, look, curve)
        if curve:
            curve.paint(painter, self.place)

    def tooltip_at(self, point: QPointF) -> str:
        if not (curve := self.curve) or not self.body.contains(point):
            return ""
        survey, measure = curve.survey, self.measure
        if curve.c45 and survey.c45 and QLineF(point, curve.c45).length() <= _REACH:
            score = score_text(measure, survey.c45_score(measure))
            return items_html({"C4.5": leaves_text(survey.c45.leaves), f"Validated {noun(measure)}": score})
        place = curve.place_at(point.x())
        return items_html([("Leaves", f"{survey.sizes[place]:,}"), *survey.scores(place, measure)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.LeftButton and (curve := self.curve) and self.body.contains(QPointF(event.pos())):
            self.picked.emit(curve.survey.sizes[curve.place_at(event.pos().x())], True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        curve, is_dragging = self.curve, bool(event.buttons() & Qt.LeftButton)
        is_live = curve and (is_dragging or self.body.contains(QPointF(event.pos())))
        self.setCursor(Qt.SizeHorCursor if is_live else Qt.ArrowCursor)
        if curve and is_dragging and (place := curve.place_at(event.pos().x())) != self.place:
            self.picked.emit(curve.survey.sizes[place], True)

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        sizes = self.survey.sizes if self.survey else []
        steps = _STEPS | {Qt.Key_Home: -len(sizes), Qt.Key_End: len(sizes)}
        if sizes and event.key() in steps:
            self.picked.emit(sizes[min(max(self.place + steps[event.key()], 0), len(sizes) - 1)], False)
        else:
            super().keyPressEvent(event)
