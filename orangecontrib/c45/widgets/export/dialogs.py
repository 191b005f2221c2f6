"""Asks where to save an export."""

from pathlib import Path

from AnyQt.QtWidgets import QFileDialog, QMessageBox, QWidget

from .formats import Format

_PICTURE_FILTERS = {"PNG image (*.png)": ".png", "SVG drawing (*.svg)": ".svg", "PDF document (*.pdf)": ".pdf"}


def ask_text_path(parent: QWidget, start: Path, chosen: Format) -> Path | None:
    filters = f"{chosen.title} (*.{chosen.extension});;All files (*)"
    path, _ = QFileDialog.getSaveFileName(parent, f"Save {chosen.title}", f"{start}.{chosen.extension}", filters)
    return Path(path) if path else None


def ask_picture_path(parent: QWidget, start: Path) -> Path | None:
    """Its suffix says the kind of file. One that is typed counts for more than the dialog's list."""
    name, kind = QFileDialog.getSaveFileName(parent, "Save Picture", str(start), ";;".join(_PICTURE_FILTERS))
    if not name or Path(name).suffix.lower() in _PICTURE_FILTERS.values():
        return Path(name) if name else None
    path = Path(name + _PICTURE_FILTERS.get(kind, ".png"))
    # The dialog has asked only about the name without its suffix.
    question = "A file of that name and kind exists already. Replace it?"
    return None if path.exists() and QMessageBox.question(parent, "Save Picture", question) != QMessageBox.Yes else path
