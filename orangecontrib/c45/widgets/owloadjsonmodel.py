"""The Load JSON Model widget."""

from pathlib import Path
from typing import Any

from AnyQt.QtCore import QSize, Qt, QTimer
from AnyQt.QtWidgets import QComboBox, QFileDialog, QLabel, QSizePolicy
from Orange.base import Model
from Orange.widgets import gui
from Orange.widgets.utils.concurrent import TaskState
from Orange.widgets.utils.filedialogs import RecentPathsWComboMixin
from Orange.widgets.widget import Msg, Output

from ..common.wording import counted, listed, one_line
from ..learners.loading import from_json
from ..models.model import BaseModel
from .shared.tasks import TaskWidget, cause_of
from .shared.text import as_html, html_items, shortened

__all__ = ["OWLoadJSONModel"]

_WELCOME = "Choose a JSON file that Tree Export or a script has saved."
_LONGEST = 300


def _load(path: Path, _: TaskState) -> BaseModel:
    if path.suffix.lower() == ".pkcls":
        raise ValueError("It is a pickled model. Open it with Orange's Load Model.")
    return from_json(path.read_bytes())


class OWLoadJSONModel(TaskWidget, RecentPathsWComboMixin):
    name = "Load JSON Model"
    description = "Open a tree, a rule list or a scorecard that was saved as JSON."
    icon = "icons/LoadJSONModel.svg"
    priority = 45
    keywords = "load json model, open, import, file, tree, rules, scorecard, c4.5"

    want_main_area = False
    buttons_area_orientation = None

    class Outputs:
        model = Output("Model", Model)

    class Error(TaskWidget.Error):
        unreadable = Msg("'{}' could not be opened.\n{}")

    class Warning(TaskWidget.Warning):
        computed = Msg(
            "The model tests columns that were computed before training: {}.\n"
            "Give it rows that were prepared in the same way."
        )

    settings_version = 1

    def __init__(self) -> None:
        TaskWidget.__init__(self)
        RecentPathsWComboMixin.__init__(self)
        self.model: BaseModel | None = None
        row = gui.hBox(self.controlArea, "File")
        self.file_combo.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.file_combo.setMinimumContentsLength(30)
        self.file_combo.activated[int].connect(self.select_file)
        row.layout().addWidget(self.file_combo, 1)
        self.browse_button = gui.button(row, self, "Open…", self.browse, autoDefault=False)
        self.reload_button = gui.button(row, self, "Reload", self.reload, autoDefault=False)
        self.about = QLabel(wordWrap=True, textFormat=Qt.RichText, alignment=Qt.AlignTop)
        self.about.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Expanding)
        self.about.setMinimumHeight(6 * self.fontMetrics().lineSpacing())
        gui.vBox(self.controlArea, "Model").layout().addWidget(self.about)
        # The canvas takes outputs only once the widget is made.
        self._soon = QTimer(self, singleShot=True, interval=0, timeout=self.reload)
        self._soon.start()

    def sizeHint(self) -> QSize:
        return QSize(520, 250)

    def browse(self) -> None:
        start = self.last_path() or str(Path.home())
        path, _ = QFileDialog.getOpenFileName(self, "Open JSON Model", start, "JSON (*.json);;All files (*)")
        if path:
            self.add_path(path)
            self.reload()

    def select_file(self, n: int) -> None:
        super().select_file(n)
        self.reload()

    def reload(self) -> None:
        self._soon.stop()
        self.clear_messages()
        self.set_file_list()  # Not every version of Orange's mixin does this by itself.
        self.model, path = None, self.last_path()
        self.reload_button.setEnabled(bool(path))
        self.about.setText("Reading…" if path else _WELCOME)
        if path:
            self.start(_load, Path(path))

    def on_done(self, model: BaseModel) -> None:
        self.model = model
        self.about.setText("<br/>".join(f"<b>{label}:</b> {text}" for label, text in html_items(self._items(model))))
        computed = [each.variable.name for each in model._tested_inputs().values() if each.variable.compute_value]
        self.Warning.computed(listed(computed), shown=bool(computed))
        self.Outputs.model.send(model)

    def on_exception(self, error: Exception) -> None:
        cause = f"{error.strerror}." if isinstance(error, OSError) and error.strerror else cause_of(error)
        self.Error.unreadable(Path(self.last_path()).name, shortened(cause, _LONGEST))
        self.about.setText(as_html(self.Error.unreadable))  # The message bar has room for its first line only.
        self.Outputs.model.send(None)

    @staticmethod
    def _items(model: BaseModel) -> dict[str, str]:
        target = model._term.target
        kind = "is a number" if target.is_number else f"has {counted(len(target.classes), 'class', 'classes')}"
        items = {
            "Name": model.name,
            "Method": model._method,
            "Size": model._term.size_text(),
            "Predicts": f"{target.name}, which {kind}",
            "Tests": listed([each.variable.name for each in model._tested_inputs().values()]) or "no column",
        }
        return {label: shortened(one_line(text), _LONGEST) for label, text in items.items()}

    def workflowEnvChanged(self, key: str, value: Any, oldvalue: Any) -> None:
        """Once the workflow is saved, a file in its folder is kept by its path from there."""
        self.update_file_list(key, value, oldvalue)

    def send_report(self) -> None:
        if self.model:
            self.report_items(html_items({"File": self.last_path()} | self._items(self.model)))

    def onDeleteWidget(self) -> None:
        self._soon.stop()
        super().onDeleteWidget()
