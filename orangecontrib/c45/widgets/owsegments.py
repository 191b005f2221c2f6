"""The Segments widget."""

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtWidgets import QApplication, QComboBox, QHBoxLayout, QLabel, QSplitter
from Orange.base import Model
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME, create_annotated_table
from Orange.widgets.utils.concurrent import TaskState
from Orange.widgets.widget import Input, Msg, Output

from ..common import data_warnings
from ..common.wording import one_line
from ..explain.segments import CheckedRows
from ..models.model import BaseModel
from ..models.segments.check import label_of_interest
from .segments.plot import SegmentPlot
from .segments.table import SegmentTable
from .shared.sql_inputs import takes_sql
from .shared.tasks import TaskWidget, cause_of, progress_of
from .shared.text import as_html, html_items, report_data, report_picture, report_rows, wrapped

__all__ = ["OWSegments"]

_WELCOME = "Connect a model of this add-on, and data that it was not trained on."
_MOST_REPORTED = 100


def _check(model: BaseModel, data: Table, target: str | None, state: TaskState) -> tuple[CheckedRows, Table, list[str]]:
    with data_warnings.collected() as told:
        checked = CheckedRows.of(model, data, target, progress_of(state))
    return checked, checked.to_table(), told


class OWSegments(TaskWidget):
    name = "Segments"
    description = "Check each leaf, rule or band of a score on new data, and see which differ from training."
    icon = "icons/Segments.svg"
    priority = 36
    keywords = "segments, validation, monitoring, drift, psi, population stability, lift, gains, leaves, bands"

    want_control_area = False
    graph_name = "plot"  # Not its sheet: pyqtgraph's own SVG exporter fails on the paths that newer Qt writes.

    class Inputs:
        data = Input("Data", Table)
        model = Input("Model", Model)

    class Outputs:
        selected_data = Output("Selected Data", Table, default=True)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)
        segments = Output("Segments", Table)

    class Error(TaskWidget.Error):
        other_model = Msg("'{}' has no segments.\nConnect a tree, a rule list or a scorecard of this add-on.")

    settings_version = 1
    #: The class whose rate is shown, or None for the model's own.
    target_class: str | None = Setting(None, schema_only=True)
    #: The selected segments' conditions, since another model gives their numbers to other rows.
    selection: list[str] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self.model: BaseModel | None = None
        self.checked: CheckedRows | None = None
        self.table, self.plot = SegmentTable(), SegmentPlot()
        self.table.chosen.connect(self._keep_selection)
        self.plot.clicked.connect(self._click)
        self.summary = QLabel(_WELCOME, textFormat=Qt.PlainText, wordWrap=True, margin=4)
        self._caption, self.targets = QLabel("Rate of:"), QComboBox(minimumContentsLength=14)
        self.targets.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.targets.setToolTip(wrapped("The class whose share of each segment's cases is shown."))
        self.targets.activated.connect(self._choose_class)
        top, splitter = QHBoxLayout(), QSplitter(Qt.Vertical)
        for part in (self.summary, self._caption, self.targets):
            top.addWidget(part, int(part is self.summary))
        splitter.addWidget(self.table)
        splitter.addWidget(self.plot)
        splitter.setSizes([5000, 5000])
        self.mainArea.layout().addLayout(top)
        self.mainArea.layout().addWidget(splitter, 1)

    def sizeHint(self) -> QSize:
        return QSize(1100, 700)

    @Inputs.data
    @takes_sql
    def set_data(self, data: Table | None) -> None:
        self.data = data

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        self.Error.other_model.clear()
        if model is not None and not isinstance(model, BaseModel):
            self.Error.other_model(getattr(model, "name", None) or type(model).__name__)
            model = None
        self.model = model

    def handleNewSignals(self) -> None:
        self.cancel()
        self.Warning.about_data.clear()
        self.Error.failed.clear()
        classes = self.model._term.classes if self.model else ()
        target = self.target_class if self.target_class in classes else None
        self.targets.clear()
        self.targets.addItems(map(one_line, classes))
        if classes:
            self.targets.setCurrentIndex(label_of_interest(self.model, target))
        for control in (self._caption, self.targets):
            control.setVisible(bool(classes))
        if self.model is None or self.data is None:
            self._finish(None, None, _WELCOME)
        else:
            self._show(None, "Counting…")
            self.start(_check, self.model, self.data, target)

    def on_done(self, result: tuple[CheckedRows, Table, list[str]]) -> None:
        checked, table, told = result
        self.Warning.about_data("\n".join(told), shown=bool(told))
        self._finish(checked, table, checked.summary())

    def on_exception(self, error: Exception) -> None:
        self.Error.failed(cause := cause_of(error))
        self._finish(None, None, cause)

    def _show(self, checked: CheckedRows | None, summary: str) -> None:
        self.checked = checked
        self.summary.setText(summary)
        self.table.present(
            checked, np.flatnonzero(checked.frame["condition"].isin(self.selection)) + 1 if checked else ()
        )
        self.plot.present(checked)

    def _finish(self, checked: CheckedRows | None, table: Table | None, summary: str) -> None:
        self._show(checked, summary)
        self.Outputs.segments.send(table)
        self._send_rows()

    def _choose_class(self, index: int) -> None:
        assert self.model
        self.target_class = self.model._term.classes[index]
        self.handleNewSignals()

    def _click(self, number: int) -> None:
        adds = QApplication.keyboardModifiers() & (Qt.ControlModifier | Qt.ShiftModifier)
        self.table.select({number}.symmetric_difference(self.table.selected() if adds else ()))

    def _keep_selection(self) -> None:
        if self.checked:
            self.selection = self.checked.frame["condition"][[number - 1 for number in self.table.selected()]].tolist()
            self._send_rows()

    def _send_rows(self) -> None:
        numbers, selected, annotated = self.table.selected(), None, None
        self.plot.select(numbers[0] if len(numbers) == 1 else None)
        if self.checked:
            rows = np.flatnonzero(np.isin(self.checked.numbers, numbers))
            selected = self.checked.data[rows] if len(rows) else None
            annotated = create_annotated_table(self.checked.data, rows)
        self.Outputs.selected_data.send(selected)
        self.Outputs.annotated_data.send(annotated)

    def send_report(self) -> None:
        if not (checked := self.checked):
            return
        model, cells = checked.model, self.table.cells
        shown = checked.rate_name if checked.has_target else None
        self.report_items(html_items({"Model": model.name, "Size": model._term.size_text(), "Shown": shown}))
        report_data(self, "Data", self.data)
        self.report_paragraph(as_html("\n".join([checked.summary(), *map(str, self.Warning.active)])))
        report_rows(self, "Segments", self.table.texts(_MOST_REPORTED))
        if len(cells.rows) > _MOST_REPORTED:
            self.report_paragraph(f"These are the first {_MOST_REPORTED} of {len(cells.rows):,} segments.")
        report_picture(self, self.plot.sheet)
