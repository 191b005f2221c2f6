"""The Tree Export widget."""

import base64
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QFontDatabase
from AnyQt.QtWidgets import QApplication, QFormLayout, QHBoxLayout, QLabel, QPlainTextEdit, QStackedWidget, QWidget
from Orange.base import Model
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg, Output

from ..common.saving import replacing
from ..common.wording import counted
from ..exports.columns import computed_note
from ..exports.sql.dialects import DIALECTS
from .controls.fields import Choice
from .export.dialogs import ask_picture_path, ask_text_path
from .export.formats import CARD, FORMATS, PICTURE, RULES, TREE, Exportable, Format, Picture, Result, export, kind_of
from .export.previews import PREVIEW_LINES, PictureView, excerpt
from .shared.tasks import TaskWidget, cause_of
from .shared.text import as_html, html_items, wrapped

__all__ = ["OWTreeExport"]

REPORT_LINES = 200
_DATABASES = {"": "SQLite and DuckDB"} | {name: dialect.title for name, dialect in DIALECTS.items()}
_PLAIN = (
    "The shortest query, which takes no text for a number. "
    "It is one CASE even for a C4.5 tree, which then sends an unknown value down its heaviest branch."
)
#: The setting, which is also the keyword of `plot`, with its label and its least value.
_PICTURE_LIMITS = {
    TREE: ("max_leaves", "Leaves, at most:", 2),
    RULES: ("max_rules", "Rules, at most:", 1),
    CARD: ("max_lines", "Lines, at most:", 1),
}
_EMPTY = "Leave out a tree's rules that no training case reaches, from the Rules format and the Rules output."


class OWTreeExport(TaskWidget):
    name = "Tree Export"
    description = (
        "Copy or save a tree, a rule list or a scorecard as text, SQL, PMML, Python, JSON, a picture and more."
    )
    icon = "icons/TreeExport.svg"
    priority = 40
    keywords = (
        "tree export, c4.5, rules, text, dot, graphviz, sql, pmml, python, json, save, picture, png, svg, pdf, slide"
    )

    class Inputs:
        model = Input("Model", Model)

    class Outputs:
        rules = Output("Rules", Table)

    class Error(TaskWidget.Error):
        not_c45 = Msg(
            "'{}' is not a C4.5 model, a compact tree, a rule list or a scorecard.\n"
            "Connect the Model output of C4.5, Compact Tree, C4.5 Rules, Scorecard or Pruning Inspector."
        )
        refused = Msg("{}")
        not_saved = Msg("'{}' could not be saved: {}")

    class Warning(TaskWidget.Warning):
        computed = Msg("{}")
        no_rules = Msg("There is no table of rules. {}")

    settings_version = 1
    export_format: str = Setting("text")
    omit_empty: bool = Setting(True)
    sql_table: str = Setting("cases")
    sql_key: str = Setting("")
    sql_dialect: str = Setting("")
    sql_plain: bool = Setting(False)
    sql_probability: bool = Setting(False)
    sql_segment: bool = Setting(False)
    max_leaves: int = Setting(40)
    max_rules: int = Setting(20)
    max_lines: int = Setting(60)
    folder: str = Setting("")

    def __init__(self) -> None:
        super().__init__()
        self.model: Exportable | None = None
        self.text = ""
        self.picture: Picture | None = None
        self._owes_rules = False
        self._add_controls()
        self.copy_button = gui.button(self.buttonsArea, self, "Copy", self.copy_to_clipboard, autoDefault=False)
        self.save_button = gui.button(self.buttonsArea, self, "Save…", self._choose_file, autoDefault=False)

        self._about = QLabel(wordWrap=True, textFormat=Qt.PlainText)
        self.preview = QPlainTextEdit(readOnly=True)
        self.preview.setFont(QFontDatabase.systemFont(QFontDatabase.FixedFont))
        self.picture_view, self._previews = PictureView(), QStackedWidget()
        for view in (self.preview, self.picture_view):
            self._previews.addWidget(view)
        self.footer = QLabel(wordWrap=True, textFormat=Qt.PlainText)
        for part in (self._about, self._previews, self.footer):
            self.mainArea.layout().addWidget(part, part is self._previews)
        self._update()

    def _add_controls(self) -> None:
        self.format_index, titles = list(FORMATS).index(self.export_format), [each.title for each in FORMATS.values()]
        gui.radioButtons(self.controlArea, self, "format_index", titles, box="Format", callback=self._choose_format)
        caption = "Leave out rules with no cases"
        gui.checkBox(self.controlArea, self, "omit_empty", caption, "Rules", self._renew_rules, tooltip=wrapped(_EMPTY))

        self._sql_box = self._form("SQL")
        for setting, label, placeholder, tip in (
            ("sql_table", "Table:", "cases", "The table or view that holds the rows to predict."),
            ("sql_key", "Key column:", "none", "A column to give beside each prediction, to tell the rows apart."),
        ):
            edit = gui.lineEdit(None, self, setting, tooltip=tip, placeholderText=placeholder)
            edit.textChanged.connect(self._update)
            self._sql_box.layout().addRow(label, edit)
        self.databases = Choice(_DATABASES)
        self.databases.set_value(self.sql_dialect)
        self.databases.changed.connect(self._choose_database)
        self._sql_box.layout().addRow("Database:", self.databases)
        plain = gui.checkBox(None, self, "sql_plain", "Plain query", callback=self._update, tooltip=wrapped(_PLAIN))
        self._sql_box.layout().addRow(plain)
        added = QHBoxLayout()
        for setting, label, tip in (
            ("sql_probability", "Probabilities", "Add a column for each class, from probability_1 on."),
            ("sql_segment", "Segment", "Add the number, from 1, of each row's leaf, rule or band of the score."),
        ):
            added.addWidget(gui.checkBox(None, self, setting, label, callback=self._update, tooltip=wrapped(tip)))
        self._sql_box.layout().addRow(added)

        self._picture_box = self._form("Picture")
        looks = {"callback": self._update, "keyboardTracking": False, "alignment": Qt.AlignRight}
        for setting, label, least in _PICTURE_LIMITS.values():
            spin = gui.spin(None, self, setting, least, 200, tooltip="A larger model is cut, and says so.", **looks)
            self._picture_box.layout().addRow(label, spin)
        gui.rubber(self.controlArea)

    def _form(self, title: str) -> QWidget:
        form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow, labelAlignment=Qt.AlignLeft)
        return gui.widgetBox(self.controlArea, title, orientation=form)

    def sizeHint(self) -> QSize:
        return QSize(1000, 600)

    @property
    def _format(self) -> Format:
        return FORMATS[self.export_format]

    @property
    def _kind(self) -> str:
        return kind_of(self.model)

    @property
    def _has_classes(self) -> bool:
        return self.model is None or not self.model._term.target.is_number

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        self.clear_messages()
        self.model = model if isinstance(model, Exportable) else None
        if model is not None and self.model is None:
            self.Error.not_c45(getattr(model, "name", None) or type(model).__name__)
        if self.model is None:
            self.Outputs.rules.send(None)
        self._renew_rules()

    def _renew_rules(self) -> None:
        self._owes_rules = self.model is not None
        self._update()

    def _choose_format(self) -> None:
        self.export_format = list(FORMATS)[self.format_index]
        self._update()

    def _choose_database(self) -> None:
        self.sql_dialect = self.databases.value()
        self._update()

    def _update(self, *_: Any) -> None:
        self.cancel()
        for message in (self.Error.refused, self.Error.not_saved, self.Warning.computed):
            message.clear()
        self._fit_controls()
        self._show(Result(), "Connect a tree, a rule list or a scorecard." if self.model is None else "Exporting…")
        if self.model is not None:
            for_rules = self._arguments("rules") if self._owes_rules else None
            self.start(export, self.model, self.export_format, self._arguments(self.export_format), for_rules)

    def _fit_controls(self) -> None:
        kind = self._kind
        for button, each in zip(self.controls.format_index.buttons, FORMATS.values(), strict=True):
            button.setEnabled(kind in each.kinds)
            button.setText(each.title_for(kind))
            button.setToolTip(each.about_for(kind))
        self._about.setText(self._format.about_for(kind))
        self.controls.omit_empty.setEnabled(kind == TREE)
        self._sql_box.setEnabled(self.export_format == "sql")
        self.controls.sql_probability.setEnabled(self._has_classes)
        self._picture_box.setEnabled(self.export_format == PICTURE)
        for own, (setting, _, _) in _PICTURE_LIMITS.items():
            spin = getattr(self.controls, setting)
            spin.setVisible(own == kind)
            self._picture_box.layout().labelForField(spin).setVisible(own == kind)

    def _arguments(self, name: str) -> dict[str, Any]:
        if name == "sql":
            names = {"table": self.sql_table.strip() or "cases", "keep": self.sql_key.strip() or ()}
            added = ["probability"] * (self.sql_probability and self._has_classes) + ["segment"] * self.sql_segment
            return names | {
                "plain": self.sql_plain,
                "dialect": self.sql_dialect or None,
                "outputs": ["prediction", *added],
            }
        if name == PICTURE:
            setting = _PICTURE_LIMITS[self._kind][0]
            return {setting: getattr(self, setting)}
        return {"keep_empty": not self.omit_empty} if name == "rules" and self._kind == TREE else {}

    def on_done(self, result: Result) -> None:
        assert self.model
        self._show(result, result.error)
        self.Error.refused(result.error, shown=bool(result.error))
        if result.text and self._format.predicts:
            note = computed_note(self.model._tested_inputs(all_stored=self.export_format == "json"))
            self.Warning.computed(note, shown=bool(note))
        if self._owes_rules:
            self._owes_rules = False
            self.Warning.no_rules(result.rules_error, shown=bool(result.rules_error))
            self.Outputs.rules.send(result.rules)

    def on_exception(self, error: Exception) -> None:
        self.on_done(Result(error=cause_of(error), rules_error=cause_of(error)))

    def _show(self, result: Result, otherwise: str) -> None:
        self.text, self.picture = result.text, result.picture
        shown, is_cut = excerpt(self.text, PREVIEW_LINES)
        self.preview.setPlainText(shown)
        self.preview.setPlaceholderText(otherwise)
        self._previews.setCurrentWidget(self.picture_view if self.picture else self.preview)
        self.picture_view.set_png(self.picture.png if self.picture else b"")
        for button in (self.copy_button, self.save_button):
            button.setEnabled(bool(self.text or self.picture))
        n_lines, image = self.text.count("\n"), self.picture_view.image
        size = f"{counted(n_lines, 'line')}, {len(self.text):,} characters." if self.text else ""
        size = f"As PNG, it has {image.width():,} × {image.height():,} pixels." if self.picture else size
        self.footer.setText(size + " The preview is cut short; Copy and Save give it all." * is_cut)

    def copy_to_clipboard(self) -> None:
        """Also what Orange's own Copy shortcut calls."""
        if self.picture:
            QApplication.clipboard().setImage(self.picture_view.image)
        elif self.text:
            QApplication.clipboard().setText(self.text)
        else:
            return
        self.footer.setText("Copied to the clipboard.")

    def _choose_file(self) -> None:
        assert self.model
        stem = re.sub(r"\W+", "_", self.model.domain.class_var.name).strip("_")[:50]
        name = f"{stem}_{RULES if self.export_format == 'rules' else self._kind}".lstrip("_")
        start = Path(self.folder or Path.home(), name)
        text, picture = self.text, self.picture  # The model may change behind the dialog.
        if picture and (path := ask_picture_path(self, start)):
            self._save(partial(picture.as_file, path.suffix[1:].lower()), path)
        elif not picture and (path := ask_text_path(self, start, self._format)):
            # Bytes, since Windows would otherwise rewrite a line break inside a quoted name.
            self._save(text.encode, path)

    def _save(self, content: Callable[[], bytes], path: Path) -> None:
        self.Error.not_saved.clear()
        try:
            with replacing(path) as draft:
                draft.write_bytes(content())
        except (OSError, ValueError) as error:
            self.Error.not_saved(path, getattr(error, "strerror", None) or error)
        else:
            self.folder = str(path.parent)
            self.footer.setText(f"Saved as {path.name}.")

    def send_report(self) -> None:
        if self.model is None:
            return
        items = {"Model": self.model.name, "Method": self.model._method, "Size": self.model._term.size_text()}
        database = _DATABASES[self.sql_dialect] if self.export_format == "sql" else None
        self.report_items(html_items(items | {"Format": self._format.title, "Database": database}))
        if self.picture:
            source = f"data:image/png;base64,{base64.b64encode(self.picture.png).decode()}"
            self.report_raw(
                f'<img style="max-width: 100%" width="{self.picture_view.image.width() // 2}" src="{source}"/>'
            )
        elif self.text:
            shown, is_cut = excerpt(self.text, REPORT_LINES)
            self.report_raw(f"<pre>{as_html(shown)}</pre>")
            if is_cut:
                self.report_caption("The export is cut short here.")
