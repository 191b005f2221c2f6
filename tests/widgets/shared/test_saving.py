import pytest
from AnyQt.QtWidgets import QGraphicsScene, QGraphicsView
from orangewidget.io import PngFormat

from orangecontrib.c45.common.saving import replacing
from orangecontrib.c45.widgets.shared.saving import SAFE_GRAPH_WRITERS


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "tree.png"
    path.write_bytes(b"old")
    path.chmod(0o640)
    return path


def test_the_new_file_takes_the_old_ones_place_and_mode(old):
    mode = old.stat().st_mode
    with replacing(old) as draft:
        draft.write_bytes(b"new")
        assert old.read_bytes() == b"old"
    assert (old.read_bytes(), old.stat().st_mode, list(old.parent.iterdir())) == (b"new", mode, [old])


def test_a_picture_replaces_the_old_file_only_if_it_was_written(ui, old, monkeypatch):
    (writer,) = (writer for writer in SAFE_GRAPH_WRITERS if ".png" in writer.EXTENSIONS)
    scene = QGraphicsScene()
    scene.addRect(0, 0, 20, 20)
    view = QGraphicsView(scene)

    def half_write(filename, _):
        with open(filename, "wb") as file:
            file.write(b"half")
        raise OSError("The disk is full.")

    for failing in (half_write, lambda *_: None):
        with monkeypatch.context() as patch, pytest.raises(OSError):
            patch.setattr(PngFormat, "write", failing)
            writer.write(str(old), view.scene())
        assert (old.read_bytes(), list(old.parent.iterdir())) == (b"old", [old])
    writer.write(str(old), view.scene())
    assert old.read_bytes().startswith(b"\x89PNG")
