"""How much of an export is shown, and the view of a picture."""

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QImage, QPixmap, QResizeEvent
from AnyQt.QtWidgets import QLabel, QScrollArea

# Qt lays text out on the GUI thread, and slowly if a line is long.
PREVIEW_LINES = 2000
PREVIEW_WIDTH = 1000
#: A picture has two pixels to a point. Past this scale its letters would be huge.
_MOST_SCALE = 0.65


def excerpt(text: str, n_lines: int) -> tuple[str, bool]:
    """The first lines, each cut short, and whether that leaves anything out."""
    *lines, rest = text.split("\n", n_lines)
    shown = [line if len(line) <= PREVIEW_WIDTH else line[:PREVIEW_WIDTH] + " …" for line in lines]
    return "\n".join(shown + ["…"] * bool(rest)), bool(rest) or shown != lines


class PictureView(QScrollArea):
    """Fits a picture to its width, since a figure that the edge cuts would read as another."""

    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignCenter)
        self.image, self._label = QImage(), QLabel()
        self.setWidget(self._label)
        self.viewport().setStyleSheet("background: white")  # as the picture's own paper, in any theme

    def set_png(self, png: bytes) -> None:
        self.image = QImage.fromData(png, "PNG")
        self._label.clear()
        self._label.resize(0, 0)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        # Room is always left for the scroll bar, which would otherwise come and go without end.
        room = self.maximumViewportSize().width() - self.verticalScrollBar().sizeHint().width()
        width = int(min(max(room, 1), _MOST_SCALE * self.image.width()))
        if width and width != self._label.width():
            ratio = self.devicePixelRatioF()
            pixmap = QPixmap.fromImage(self.image.scaledToWidth(round(width * ratio), Qt.SmoothTransformation))
            pixmap.setDevicePixelRatio(ratio)
            self._label.setPixmap(pixmap)
            self._label.resize(width, round(pixmap.height() / ratio))
