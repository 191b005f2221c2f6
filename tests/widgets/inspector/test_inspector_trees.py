"""The Pruning Inspector's two drawn trees: moving about, unfolding, marks and the saved picture."""

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QImage, QPainter, QPalette
from AnyQt.QtTest import QTest
from awkward_tables import alternating
from inspector_driver import COMMUTE, Bench, table_of
from Orange.data import DiscreteVariable

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.explain.replay import Fate
from orangecontrib.c45.widgets.inspector.trees import GROWN


@pytest.fixture
def bench(ui):
    return Bench(ui)


def test_the_keyboard_walks_the_tree(bench):
    widget, visited = bench.send(model=C45Learner()(COMMUTE)), []
    for key in (Qt.Key_Down, Qt.Key_Down, Qt.Key_Right, Qt.Key_Up):
        QTest.keyClick(widget.trees.views[GROWN], key)
        visited.append(widget.selection[1])
    assert visited == [0, 1, 12, 0]
    QTest.keyClick(widget.trees.views[GROWN], Qt.Key_Space)
    assert bench.shown(GROWN) == {0}


def test_a_wide_test_unfolds_on_demand(bench):
    values = np.repeat(np.arange(40), 3 + np.arange(40))
    column = DiscreteVariable("town", tuple(f"t{at}" for at in range(40)))
    bench.send(model=C45Learner()(table_of(column, values, values % 2)))
    bench.show()
    assert bench.shown(GROWN) == {0, 37, 38, 39, 40}
    for count in (25, 41):
        drawing = bench.drawing(GROWN)
        bench.click(GROWN, drawing.card(next(place for place in drawing.places if place.more)))
        assert len(bench.shown(GROWN)) == count
    drawing = bench.drawing(GROWN)
    bench.click(GROWN, drawing.handle(drawing.places[0]))
    assert bench.shown(GROWN) == {0}


def test_a_very_deep_tree_is_shown_a_stretch_at_a_time(bench):
    model = C45Learner()(alternating(1050))
    assert model.grown.depth() > 1000
    widget = bench.send(model=model)
    bench.show()
    bench.press("first")
    deepest = widget.stage.grown[bench.press("next").selection[1]]
    assert deepest.depth > 1000 and deepest.origin in bench.shown(GROWN) and len(bench.shown(GROWN)) < 70
    top = bench.drawing(GROWN).places[0].node
    bench.click(GROWN, bench.drawing(GROWN).way_up())
    assert bench.drawing(GROWN).places[0].node.depth < top.depth and top.origin in bench.shown(GROWN)


def test_fates_differ_without_colour(bench):
    widget = bench.send(model=C45Learner()(COMMUTE))
    drawing, shapes = bench.drawing(GROWN), []
    look = drawing.look
    look.amber = look.green = look.muted = look.ink
    for fate in Fate:
        widget.stage.fates[1] = fate
        box = drawing.card(drawing.place_of(1)).adjusted(-2, -12, 8, 2)
        image = QImage(box.size().toSize(), QImage.Format_Grayscale8)
        image.fill(Qt.white)
        with QPainter(image) as painter:
            painter.translate(-box.topLeft())
            drawing.paint(painter, box)
        assert image not in shapes
        shapes.append(image)


def test_the_trees_follow_the_palette(bench):
    widget = bench.send(model=C45Learner()(COMMUTE))
    palette = widget.palette()
    palette.setColor(QPalette.Base, Qt.black)
    palette.setColor(QPalette.Text, Qt.white)
    widget.trees.setPalette(palette)
    assert bench.drawing(GROWN).look.ink.lightness() == 255


@pytest.mark.parametrize("extension", [".png", ".svg", ".pdf"])
def test_the_picture_is_saved_with_both_trees(bench, tmp_path, monkeypatch, extension):
    widget, path = bench.send(model=C45Learner()(COMMUTE)), tmp_path / f"trees{extension}"
    (writer,) = [writer for writer in widget.graph_writers if extension in writer.EXTENSIONS]
    monkeypatch.setattr("orangewidget.utils.filedialogs.open_filename_dialog_save", lambda *_: (str(path), writer, ""))
    monkeypatch.setattr("orangewidget.utils.saveplot.QSettings.setValue", lambda *_: None)
    widget.save_graph()
    assert path.stat().st_size > 5000
    if extension == ".svg":
        text = path.read_text(encoding="utf-8")
        assert (text.count(">snow<"), text.count(">rain<")) == (1, 2)
