"""Saving that leaves the old file as it was if anything goes wrong."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
