"""Saving a widget's picture so that the old file stays as it was if anything goes wrong."""

from typing import Any

from Orange.widgets.widget import OWWidget

from ...common.saving import replacing


def _safely(writer: type) -> type:
    def write(filename: str, graph: Any) -> None:
        with replacing(filename) as draft:
            writer.write(str(draft), graph)  # type: ignore[attr-defined]

    # A subclass would register itself as one more of Orange's image formats.
    described = {name: getattr(writer, name) for name in ("DESCRIPTION", "EXTENSIONS", "PRIORITY")}
    return type(writer.__name__, (), described | {"write": staticmethod(write)})


#: The `graph_writers` of a widget with a `graph_name`.
SAFE_GRAPH_WRITERS = [_safely(writer) for writer in OWWidget.graph_writers]
