"""Saves widgets and workflows as small PNG files."""

from pathlib import Path

from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QImage, QPainter
from AnyQt.QtTest import QTest
from Orange.data import DiscreteVariable, Domain, Table
from Orange.widgets.utils import state_summary  # noqa: F401  # fills the widgets' status bars
from orangecanvas import styles
from orangecanvas.document.schemeedit import SchemeEditWidget
from PIL import Image
from workflow_harness import application, registry

DOC = Path(__file__).resolve().parents[1]


def set_up():
    application().setStyle("Fusion")


def save_widget(widget, name, size=None, folder="widgets/images"):
    """Writes doc/<folder>/<name>.png."""
    widget.show()
    if size:
        widget.resize(*size)
    QTest.qWait(800)  # The status bar's animations end.
    _save(widget.grab(), DOC / folder / f"{name}.png")
    widget.hide()


def save_canvas(flow, name, folder="images"):
    """Writes a picture of a `Workflow`, as the canvas draws it."""
    editor = SchemeEditWidget()
    editor.setStyleSheet(styles.style_sheet("orange.qss")[0])
    editor.setRegistry(registry())
    editor.setScheme(flow.scheme)
    editor.show()
    editor.scene().clearSelection()
    editor.scene().clearFocus()
    QTest.qWait(800)
    area = editor.scene().itemsBoundingRect().adjusted(-15, -15, 15, 15)
    image = QImage(area.size().toSize(), QImage.Format_RGB32)
    image.fill(Qt.white)
    painter = QPainter(image)
    painter.setRenderHints(QPainter.Antialiasing | QPainter.TextAntialiasing)
    editor.scene().render(painter, QRectF(image.rect()), area)
    painter.end()
    editor.hide()
    _save(image, DOC / folder / f"{name}.png")


def name_heart_classes(flow):
    """The file calls its classes 0 and 1, which would tell a reader of the picture nothing."""
    for link in flow.scheme.find_links(sink_node=flow.node("Test and Score")):
        flow.scheme.remove_link(link)
    heart = Table("heart_disease")
    named = Domain(heart.domain.attributes, DiscreteVariable("heart disease", ("healthy", "ill")))
    flow["File"].Outputs.data.send(Table.from_numpy(named, heart.X, heart.Y))
    flow.run()


def _save(picture, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(str(path))
    with Image.open(path) as image:
        small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    small.save(path, optimize=True)
    print(path.relative_to(DOC.parent))
