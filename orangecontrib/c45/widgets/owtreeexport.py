"""The Tree Export widget."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QFontDatabase
from AnyQt.QtWidgets import QApplication, QFileDialog, QLabel, QPlainTextEdit
from Orange.base import Model
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..base.tree_model import BaseTreeModel
from ..exports.inputs import computed_note
from ..model import C45Model
from .shared.saving import replacing
from .shared.tasks import cause_of
from .shared.text import AsText, as_html, html_items

__all__ = ["OWTreeExport"]


class _Format(NamedTuple):
    title: str
    extension: str
    about: str
    predicts: bool = False


#: By the name of the model's method, less "to_".
_FORMATS = {
    "text": _Format("Text", "txt", "The tree as C4.5 and J48 print it. A leaf shows (cases/errors)."),
    "rules": _Format("Rules", "txt", "A rule for each leaf, with the conditions on each attribute merged."),
    "dot": _Format("Graphviz DOT", "dot", "A graph to draw with Graphviz: dot -Tsvg tree.dot"),
    "sql": _Format("SQL", "sql", "A query for SQLite or DuckDB that predicts each row of a table.", True),
    "python": _Format("Python", "py", "A module with predict(row) that needs no package.", True),
    "json": _Format("JSON", "json", "The model without its training rows, for its class's from_json.", True),
}

# Qt lays text out on the GUI thread, and slowly if a line is long.
PREVIEW_LINES = 2000
PREVIEW_WIDTH = 1000
REPORT_LINES = 200


def _excerpt(text: str, n_lines: int) -> tuple[str, bool]:
    """The first lines, each cut short, and whether that leaves anything out."""
    *lines, rest = text.split("\n", n_lines)
    shown = [line if len(line) <= PREVIEW_WIDTH else line[:PREVIEW_WIDTH] + " …" for line in lines]
    return "\n".join(shown + ["…"] * bool(rest)), bool(rest) or shown != lines


@dataclass
class _Result:
    text: str = ""
    error: str = ""
    rules: Table | None = None
    rules_error: str = ""


def _export(model: BaseTreeModel, name: str, arguments: dict[str, Any], with_rules: bool, state: TaskState) -> _Result:
    """A format that is refused still leaves the rules, and the other way round."""
    result = _Result()
    try:
        result.text = getattr(model, f"to_{name}")(**arguments)
    except ValueError as error:
        result.error = cause_of(error)
    try:
        if with_rules and not state.is_interruption_requested():
            result.rules = model.to_rule_table()
    except ValueError as error:
        result.rules_error = cause_of(error)
    return result


class OWTreeExport(OWWidget, ConcurrentWidgetMixin):
    name = "Tree Export"
    description = "Copy or save a C4.5 tree or a compact tree as text, rules, Graphviz DOT, SQL, Python or JSON."
    icon = "icons/TreeExport.svg"
    priority = 40
    keywords = "tree export, c4.5, rules, text, dot, graphviz, sql, python, json, save"

    class Inputs:
        model = Input("Model", Model)

    class Outputs:
        rules = Output("Rules", Table)

    class Error(AsText, OWWidget.Error):
        not_c45 = Msg(
            "'{}' is not a C4.5 model or a compact tree.\n"
            "Connect the Model output of C4.5, Compact Tree or Pruning Inspector."
        )
        refused = Msg("{}")
        not_saved = Msg("'{}' could not be saved: {}")

    class Warning(AsText, OWWidget.Warning):
        computed = Msg("{}")
        no_rules = Msg("There is no table of rules. {}")

    settings_version = 1
    export_format: str = Setting("text")
    sql_table: str = Setting("cases")
    sql_key: str = Setting("")
    folder: str = Setting("")

    def __init__(self) -> None:
        OWWidget.__init__(self)
        ConcurrentWidgetMixin.__init__(self)
        self.model: BaseTreeModel | None = None
        self.text = ""
        self._owes_rules = False

        titles, tips = [each.title for each in _FORMATS.values()], [each.about for each in _FORMATS.values()]
        self.format_index = list(_FORMATS).index(self.export_format)
        gui.radioButtons(
            self.controlArea, self, "format_index", titles, tooltips=tips, box="Format", callback=self._choose_format
        )
        self._sql_box = gui.vBox(self.controlArea, "SQL")
        for setting, label, placeholder, tip in (
            ("sql_table", "Table:", "cases", "The table or view that holds the rows to predict."),
            ("sql_key", "Key column:", "none", "A column to give beside each prediction, to tell the rows apart."),
        ):
            edit = gui.lineEdit(self._sql_box, self, setting, label, tooltip=tip, placeholderText=placeholder)
            edit.textChanged.connect(self._update)
        gui.rubber(self.controlArea)
        self.copy_button = gui.button(self.buttonsArea, self, "Copy", self.copy_to_clipboard, autoDefault=False)
        self.save_button = gui.button(self.buttonsArea, self, "Save…", self._choose_file, autoDefault=False)

        self._about = QLabel(wordWrap=True, textFormat=Qt.PlainText)
        self.preview = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.NoWrap)
        self.preview.setFont(QFontDatabase.systemFont(QFontDatabase.FixedFont))
        self.footer = QLabel(wordWrap=True, textFormat=Qt.PlainText)
        for part in (self._about, self.preview, self.footer):
            self.mainArea.layout().addWidget(part)
        self._update()

    def sizeHint(self) -> QSize:
        return QSize(900, 520)

    @property
    def _format(self) -> _Format:
        return _FORMATS[self.export_format]

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        self.clear_messages()
        self.model = model if isinstance(model, BaseTreeModel) else None
        if model is not None and self.model is None:
            self.Error.not_c45(getattr(model, "name", None) or type(model).__name__)
        self._owes_rules = self.model is not None
        if self.model is None:
            self.Outputs.rules.send(None)
        self._update()

    def _choose_format(self) -> None:
        self.export_format = list(_FORMATS)[self.format_index]
        self._update()

    def _update(self, *_: Any) -> None:
        self.cancel()
        for message in (self.Error.refused, self.Error.not_saved, self.Warning.computed):
            message.clear()
        self._about.setText(self._format.about)
        self._sql_box.setEnabled(self.export_format == "sql")
        self._show("", "Connect a C4.5 model or a compact tree." if self.model is None else "Exporting…")
        if self.model is not None:
            sql = {"table": self.sql_table.strip() or "cases", "keep": self.sql_key.strip() or ()}
            arguments = sql if self.export_format == "sql" else {}
            self.start(_export, self.model, self.export_format, arguments, self._owes_rules)

    def on_done(self, result: _Result) -> None:
        assert self.model
        self._show(result.text, result.error)
        self.Error.refused(result.error, shown=bool(result.error))
        if result.text and self._format.predicts:
            note = computed_note(self.model._tested_inputs(all_stored=self.export_format == "json"))
            self.Warning.computed(note, shown=bool(note))
        if self._owes_rules:
            self._owes_rules = False
            self.Warning.no_rules(result.rules_error, shown=bool(result.rules_error))
            self.Outputs.rules.send(result.rules)

    def on_exception(self, error: Exception) -> None:
        self.on_done(_Result(error=cause_of(error), rules_error=cause_of(error)))

    def _show(self, text: str, otherwise: str) -> None:
        self.text = text
        excerpt, is_cut = _excerpt(text, PREVIEW_LINES)
        self.preview.setPlainText(excerpt)
        self.preview.setPlaceholderText(otherwise)
        self.copy_button.setEnabled(bool(text))
        self.save_button.setEnabled(bool(text))
        n_lines = text.count("\n")
        size = f"{n_lines:,} line{'s' * (n_lines != 1)}, {len(text):,} characters." if text else ""
        self.footer.setText(size + " The preview is cut short; Copy and Save give it all." * is_cut)

    def copy_to_clipboard(self) -> None:
        """Also what Orange's own Copy shortcut calls."""
        if self.text:
            QApplication.clipboard().setText(self.text)
            self.footer.setText("Copied to the clipboard.")

    def _choose_file(self) -> None:
        assert self.model
        title, extension = self._format.title, self._format.extension
        stem = re.sub(r"\W+", "_", self.model.domain.class_var.name).strip("_")[:50]
        name = f"{stem}_{'rules' if self.export_format == 'rules' else 'tree'}.{extension}".lstrip("_")
        text, start = self.text, str(Path(self.folder or Path.home(), name))  # The model may change behind the dialog.
        path, _ = QFileDialog.getSaveFileName(self, f"Save {title}", start, f"{title} (*.{extension});;All files (*)")
        if path:
            self._save(text, Path(path))

    def _save(self, text: str, path: Path) -> None:
        self.Error.not_saved.clear()
        try:
            with replacing(path) as draft:
                # Bytes, since Windows would otherwise rewrite a line break inside a quoted name.
                draft.write_bytes(text.encode())
        except (OSError, ValueError) as error:
            self.Error.not_saved(path, getattr(error, "strerror", None) or error)
        else:
            self.folder = str(path.parent)
            self.footer.setText(f"Saved as {path.name}.")

    def send_report(self) -> None:
        if self.model is None:
            return
        size = f"{self.model.node_count():,} nodes, {self.model.leaf_count():,} leaves"
        method = self.model.options.method_name if isinstance(self.model, C45Model) else "Compact tree"
        items = {"Model": self.model.name, "Method": method, "Size": size}
        self.report_items(html_items(items | {"Format": self._format.title}))
        if self.text:
            excerpt, is_cut = _excerpt(self.text, REPORT_LINES)
            self.report_raw(f"<pre>{as_html(excerpt)}</pre>")
            if is_cut:
                self.report_caption("The export is cut short here.")

    def onDeleteWidget(self) -> None:
        self.shutdown()
        super().onDeleteWidget()
