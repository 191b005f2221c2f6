"""The Explain Rows widget."""

from AnyQt.QtCore import QSize, Qt, QTimer
from AnyQt.QtWidgets import QComboBox, QFrame, QHBoxLayout, QLabel, QSplitter, QTextBrowser, QVBoxLayout
from Orange.base import Model
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import TaskState
from Orange.widgets.widget import Input, Msg, Output

from ..common import data_warnings
from ..common.wording import one_line
from ..explain.one_row import OneRow
from ..explain.rows import ExplainedRows
from ..models.model import BaseModel
from ..nodes.scorecards import NamedCard, PointsTarget
from .explaining.chart import Chart
from .explaining.row_loader import RowLoader
from .explaining.row_table import RowTable
from .explaining.story import story_html
from .shared.painting import Look
from .shared.sql_inputs import takes_sql
from .shared.tasks import TaskWidget, cause_of, progress_of
from .shared.text import as_html, html_items, report_data, report_picture, wrapped

__all__ = ["OWExplainRows"]

_WELCOME = "Connect data, and a model from C4.5, Compact Tree, C4.5 Rules or Scorecard."
#: After so many milliseconds, the last row's explanation gives way to a note. Sooner, it would flicker.
_PATIENCE = 200


def _explain(model: BaseModel, data: Table, state: TaskState) -> tuple[ExplainedRows, Table, list[str]]:
    with data_warnings.collected() as told:
        rows = ExplainedRows.of(model, data, progress_of(state))
        return rows, rows.to_table(), told


class OWExplainRows(TaskWidget):
    name = "Explain Rows"
    description = "See why a tree, a rule list or a scorecard gives each row its prediction, and add the reasons."
    icon = "icons/ExplainRows.svg"
    priority = 35
    keywords = "explain rows, explanation, reason, why, prediction, path, contributions, shap, shapley, c4.5"

    want_control_area = False
    graph_name = "chart.picture"

    class Inputs:
        model = Input("Model", Model)
        data = Input("Data", Table)

    class Outputs:
        data = Output("Data", Table)

    class Error(TaskWidget.Error):
        other_model = Msg(
            "'{}' cannot be explained here.\nConnect a model from C4.5, Compact Tree, C4.5 Rules or Scorecard."
        )

    settings_version = 1
    row: int = Setting(0, schema_only=True)
    #: The class whose probability or points are shown, or None for that of interest, or else the predicted one.
    target: str | None = Setting(None, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.model: BaseModel | None = None
        self.data: Table | None = None
        self.rows: ExplainedRows | None = None
        self.shown: OneRow | None = None
        self.loader = RowLoader(self)
        self.loader.loaded.connect(self._show)
        self.loader.failed.connect(self._say)
        self._slow = QTimer(self, singleShot=True, interval=_PATIENCE, timeout=lambda: self._say("Explaining…"))
        self._lay_out()
        self._say(_WELCOME)

    def _lay_out(self) -> None:
        self.table, self.chart = RowTable(), Chart()
        self.table.chosen.connect(self._choose_row)
        self.heading = QLabel(textFormat=Qt.PlainText, font=Look(self).heading)
        self.targets = QComboBox(sizeAdjustPolicy=QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.targets.setMinimumContentsLength(18)
        self.targets.setToolTip(wrapped("The class whose probability or points the path and the chart give."))
        self.targets.activated.connect(self._choose_target)
        self.story = QTextBrowser(frameShape=QFrame.NoFrame, openLinks=False)
        self.story.document().setDocumentMargin(10)
        top = QHBoxLayout()
        top.setContentsMargins(10, 4, 4, 4)
        top.addWidget(self.heading, 1)
        self._caption = QLabel("Probability of:")
        top.addWidget(self._caption)
        top.addWidget(self.targets)
        pane = QFrame(frameShape=QFrame.StyledPanel)
        column = QVBoxLayout(pane, spacing=1)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(top)
        column.addWidget(below := QSplitter(Qt.Vertical), 1)  # On a small screen, the chart can be dragged shut.
        below.addWidget(self.story)
        below.addWidget(self.chart)
        below.setCollapsible(0, False)
        splitter = QSplitter(Qt.Horizontal, childrenCollapsible=False)
        splitter.addWidget(self.table)
        splitter.addWidget(pane)
        splitter.setSizes([4200, 5800])  # Qt shares the width out in these proportions.
        self.mainArea.layout().addWidget(splitter)

    def sizeHint(self) -> QSize:
        return QSize(1150, 700)

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        self.model = model if isinstance(model, BaseModel) else None
        name = getattr(model, "name", None) or type(model).__name__
        self.Error.other_model(name, shown=model is not None and self.model is None)

    @Inputs.data
    @takes_sql
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def handleNewSignals(self) -> None:
        self.cancel()
        self.loader.cancel()
        self.Error.failed.clear()
        self.Warning.about_data.clear()
        self.rows = None
        self.table.present(None)
        self._list_targets()
        if self.model is None or self.data is None:
            self._say("\n".join(map(str, self.Error.active)) or _WELCOME)
            self.Outputs.data.send(None)
        else:
            self._say("Explaining…")
            self.start(_explain, self.model, self.data)

    def on_done(self, result: tuple[ExplainedRows, Table, list[str]]) -> None:
        self.rows, table, told = result
        self.Warning.about_data("\n".join(told), shown=bool(told))
        self.table.present(self.rows)
        if len(table):
            self.table.choose(self.row if 0 <= self.row < len(table) else 0)
        else:
            self._say("The data has no rows.")
        self.Outputs.data.send(table)

    def on_exception(self, error: Exception) -> None:
        self.Error.failed(cause_of(error))
        self._say(cause_of(error))
        self.Outputs.data.send(None)

    @property
    def _classes(self) -> tuple[str, ...]:
        """Those that have a column of the outputs."""
        term = self.model._term if self.model else None
        return (PointsTarget(term) if isinstance(term, NamedCard) else term).classes if term else ()

    def _list_targets(self) -> None:
        is_card = bool(self.model and isinstance(self.model._term, NamedCard))
        self._caption.setText("Points for:" if is_card else "Probability of:")
        for control in (self._caption, self.targets):
            control.setVisible(not self.model or len(self._classes) > is_card)  # One column of points is no choice.
        self.targets.clear()
        usual = "(the class of interest)" if self.model and self.model._term.target.rated else "(the predicted class)"
        self.targets.addItems([usual, *map(one_line, self._classes)])
        self.targets.setCurrentIndex(self._classes.index(self.target) + 1 if self.target in self._classes else 0)

    def _choose_target(self, index: int) -> None:
        self.target = self._classes[index - 1] if index else None
        if self.shown and self.loader.task is None:
            self._show(self.shown)

    def _label_for(self, shown: OneRow) -> int:
        """The column of the outputs to show."""
        if len(classes := self._classes) < 2:
            return 0
        target, label = shown.rows.target, shown.rows.labels[shown.row]
        wanted = self.target, target.answer(target.told(label)), target.answer(label)
        return next(classes.index(name) for name in wanted if name in classes)

    def _choose_row(self, row: int) -> None:
        assert self.rows
        self.row = row
        self.loader.load(self.rows, row)
        self._slow.start()

    def _say(self, text: str) -> None:
        """In place of a row's explanation."""
        self._slow.stop()
        self.shown = None
        self.heading.clear()
        self.story.setHtml(f'<p style="color: {Look(self).muted.name()}">{as_html(text)}</p>')
        self.chart.present(None)

    def _show(self, shown: OneRow) -> None:
        self._slow.stop()
        self.shown, label = shown, self._label_for(shown)
        self.heading.setText(f"Row {shown.row + 1}")
        self.story.setHtml(story_html(shown, label, Look(self).faint.name()))
        self.chart.present(shown, label)
        self.chart.setVisible(shown.base is not None)

    def send_report(self) -> None:
        if self.rows is None:
            return
        self.report_items(html_items({"Model": self.rows.model.name, "Size": self.rows.model._term.size_text()}))
        report_data(self, "Data", self.data)
        if self.Warning.about_data.is_shown():
            self.report_paragraph(as_html(self.Warning.about_data))
        if self.shown:
            self.report_raw(f"Row {self.shown.row + 1}", story_html(self.shown, self._label_for(self.shown)))
        if self.chart.picture:
            report_picture(self, self.chart.picture)

    def onDeleteWidget(self) -> None:
        self._slow.stop()
        self.loader.shutdown()
        super().onDeleteWidget()
