"""Every example workflow runs to its end, with no error or warning, has its notes in sight, and is in the manual."""

from itertools import combinations
from pathlib import Path

import pytest
from AnyQt.QtCore import QRectF
from orangecanvas.canvas.items import TextAnnotation
from orangecanvas.canvas.scene import CanvasScene
from workflow_harness import EXAMPLES, Workflow

#: What Orange's window shows of the canvas at first, beside the toolbox.
IN_SIGHT = QRectF(0, 0, 720, 660)
GETTING_STARTED = Path(__file__).parents[2] / "doc" / "getting-started.md"


def assert_notes_can_be_read(scheme):
    scene = CanvasScene()
    notes = [item for item in map(scene.add_annotation, scheme.annotations) if isinstance(item, TextAnnotation)]
    for note in notes:
        assert IN_SIGHT.contains(note.geometry()), note.toPlainText()
        assert note.document().size().height() <= note.size().height(), note.toPlainText()
    assert not any(one.geometry().intersects(other.geometry()) for one, other in combinations(notes, 2))


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.ows")))
def test_example_runs(name):
    with Workflow(EXAMPLES / name) as flow:
        assert flow.messages() == {}
        assert flow.scheme.title and flow.scheme.description
        assert flow.scheme.title in GETTING_STARTED.read_text(encoding="utf-8")
        assert_notes_can_be_read(flow.scheme)
        manager = flow.scheme.signal_manager
        # A viewer's selection may be empty, but every widget with links coming in gets something.
        for sink in {link.sink_node for link in flow.scheme.links}:
            links = flow.scheme.find_links(sink_node=sink)
            values = [value for link in links for value in manager.link_contents(link).values()]
            is_selection = all("Selected" in link.source_channel.name for link in links)
            assert is_selection or any(value is not None for value in values), sink.title
