"""Saving that leaves the old file as it was if anything goes wrong."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from Orange.widgets.widget import OWWidget


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` once the block has ended well."""
    target = Path(path).resolve()
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, Path(path).name)
        yield draft
        if not draft.is_file():  # Qt's image writers fail without raising.
            raise OSError("Nothing could be written.")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def _safely(writer: type) -> type:
    def write(filename: str, graph: Any) -> None:
        with replacing(filename) as draft:
            writer.write(str(draft), graph)  # type: ignore[attr-defined]

    # A subclass would register itself as one more of Orange's image formats.
    described = {name: getattr(writer, name) for name in ("DESCRIPTION", "EXTENSIONS", "PRIORITY")}
    return type(writer.__name__, (), described | {"write": staticmethod(write)})


#: For a widget with a `graph_name`: `graph_writers = SAFE_GRAPH_WRITERS`.
SAFE_GRAPH_WRITERS = [_safely(writer) for writer in OWWidget.graph_writers]
