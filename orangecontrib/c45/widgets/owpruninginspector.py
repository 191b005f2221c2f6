"""The Pruning Inspector widget."""

from typing import Any

from AnyQt.QtCore import QSignalBlocker, QSize, Qt
from AnyQt.QtWidgets import QLabel, QSpinBox
from Orange.base import Model
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import TaskState
from Orange.widgets.widget import Input, Msg, Output

from ..explain.inspection import Inspection, inspect
from ..explain.relearning import learner_of
from ..explain.replay import Stage
from ..learners.c45.learner import C45Learner
from ..learners.c45.model import C45Model
from ..learners.compact.model import CompactTreeModel
from ..learners.rules.model import C45RulesModel
from ..nodes.trees import Node
from ..precompile import background, parts
from .inspector import facts, report
from .inspector.controls import Controls
from .inspector.details import Details
from .inspector.rivals_box import RivalsBox, full_table
from .inspector.stage_loader import StageLoader
from .inspector.stepper import Stepper
from .inspector.trees import GROWN, SIMPLIFIED, Sight, Trees
from .pruning import Pruning
from .shared.sql_inputs import takes_sql
from .shared.tasks import TaskWidget, cause_of, progress_of

__all__ = ["OWPruningInspector"]

_WELCOME = "Connect the Model output of a C4.5 widget to see how its tree was simplified."


def _inspect(
    model: C45Model, data: Table | None, options: dict[str, Any], bookmark: dict[str, Any], state: TaskState
) -> tuple[Inspection, Stage]:
    inspection = inspect(model, data, options, progress_of(state))
    replay = inspection.replay
    resumes = replay.can_step and bookmark.get("replay") == replay.checksum
    return inspection, replay.after(bookmark["step"]) if resumes else replay.outcome


class OWPruningInspector(TaskWidget):
    name = "Pruning Inspector"
    description = "See a C4.5 tree before and after pruning and grafting, and why each decision was taken."
    icon = "icons/PruningInspector.svg"
    priority = 30
    keywords = "pruning inspector, tree viewer, grafting, subtree raising, replay, explain"

    class Inputs:
        model = Input("Model", Model)
        data = Input("Data", Table)
        pruning = Input("Pruning", Pruning)

    class Outputs:
        model = Output("Model", C45Model, dynamic=False)
        selected_data = Output("Selected Data", Table)
        learner = Output("Learner", C45Learner, dynamic=False)

    class Error(TaskWidget.Error):
        other_model = Msg("'{}' is not a C4.5 model. Connect the Model output of the C4.5 widget.")
        searched = Msg(
            "A {} is found by search, so it has no pruning to show.\n"
            "See it in {}, or connect the Model output of the C4.5 widget."
        )

    class Warning(TaskWidget.Warning):
        cautions = Msg("{}")

    class Information(TaskWidget.Information):
        notes = Msg("{}")
        about_learner = Msg("{}")

    graph_name = "trees.picture"

    settings_version = 1
    edits: dict[str, Any] = Setting({}, schema_only=True)
    #: The step and the selection, each with a checksum of what it belongs to.
    bookmark: dict[str, Any] = Setting({}, schema_only=True)
    shows_row: bool = Setting(False, schema_only=True)
    row: int = Setting(1, schema_only=True)
    changes_only: bool = Setting(False)

    def __init__(self) -> None:
        super().__init__()
        self.model: Model | None = None
        self.data: Table | None = None
        self.pruning: Pruning | None = None
        self.inspection: Inspection | None = None
        self.stage: Stage | None = None
        #: A side and a node's number.
        self.selection: tuple[int, int] | None = None
        self._follows_steps = False
        self.loader = StageLoader(self)
        self.loader.loaded.connect(self._on_stage)
        self.loader.failed.connect(lambda error: self.Error.failed(cause_of(error)))
        self._add_controls()
        self._add_main_area()
        self._clear()
        # Left to itself, Qt opens a window on at most two thirds of the screen, which crowds the trees.
        self.resize(self.sizeHint().boundedTo(self.screen().availableSize() * 0.92))

    def _add_controls(self) -> None:
        self.options = Controls(self.edits)
        self.options.changed.connect(self._on_edit)
        gui.vBox(self.controlArea, "Pruning").layout().addWidget(self.options)
        self.comparison, self.row_account = (QLabel(textFormat=Qt.RichText) for _ in range(2))
        for label in (self.comparison, self.row_account):  # Their texts must not change the width of the controls.
            label.setWordWrap(True)
            label.setFixedWidth(33 * self.fontMetrics().horizontalAdvance("0"))
        gui.vBox(self.controlArea, "Before and after").layout().addWidget(self.comparison)
        box = gui.vBox(self.controlArea, "Path of a row")
        self._row_line = gui.hBox(box)
        gui.checkBox(self._row_line, self, "shows_row", "Follow row", callback=self._present)
        self.row_box = QSpinBox(minimum=1, maximum=2**31 - 1, keyboardTracking=False, alignment=Qt.AlignRight)
        self.row_box.valueChanged.connect(self._on_row)
        self._row_line.layout().addWidget(self.row_box)
        box.layout().addWidget(self.row_account)
        self.rivals = RivalsBox(self.comparison.width())
        gui.vBox(self.controlArea, "Tests tried at the node").layout().addWidget(self.rivals)
        gui.rubber(self.controlArea)

    def _add_main_area(self) -> None:
        self.trees, self.stepper, self.details = Trees(), Stepper(), Details()
        for part, stretch in ((self.trees, 1), (self.stepper, 0), (self.details, 0)):
            self.mainArea.layout().addWidget(part, stretch)
        self.trees.chosen.connect(self.select)
        self.stepper.changes_only.setChecked(self.changes_only)
        self.stepper.changes_only.toggled.connect(lambda on: setattr(self, "changes_only", on))
        self.stepper.moved.connect(self._on_step)
        self.details.step_asked.connect(self.stepper.go_to)

    def sizeHint(self) -> QSize:
        return QSize(1320, 780)

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        self.model = model

    @Inputs.data
    @takes_sql
    def set_data(self, data: Table | None) -> None:
        self.data = data

    @Inputs.pruning
    def set_pruning(self, pruning: Pruning | None) -> None:
        self.pruning = pruning

    def handleNewSignals(self) -> None:
        self.options.set_inputs(self.model if isinstance(self.model, C45Model) else None, self.pruning)
        self._start()

    def _on_edit(self) -> None:
        self.edits = self.options.edits
        self._start()

    def _start(self) -> None:
        self.cancel()
        self.loader.cancel()
        self.stepper.pause()
        self.Error.clear()
        if isinstance(self.model, C45Model):
            self.Information.compiling(shown=not background.is_compiled(parts.FOR_C45))
            self.start(_inspect, self.model, self.data, self.options.options(), self.bookmark)
            return
        self._clear()
        if isinstance(self.model, CompactTreeModel):
            self.Error.searched("compact tree", "Compact Tree or Tree Viewer")
        elif isinstance(self.model, C45RulesModel):
            self.Error.searched("rule list", "C4.5 Rules")
        elif self.model is not None:
            self.Error.other_model(getattr(self.model, "name", "") or type(self.model).__name__)

    def _clear(self) -> None:
        self.inspection = self.stage = self.selection = None
        self.clear_messages()
        self.trees.clear()
        self.rivals.set_replay(None)
        self.stepper.set_steps((), 0)
        self.comparison.setText(facts.comparison(None))
        self._present()
        self.Outputs.model.send(None)
        self.Outputs.learner.send(None)
        self.Outputs.selected_data.send(None)

    def on_exception(self, error: Exception) -> None:
        self.loader.cancel()
        self._clear()
        self.Error.failed(cause_of(error))

    def on_done(self, result: tuple[Inspection, Stage]) -> None:
        self.loader.cancel()
        previous, (inspection, stage) = self.inspection, result
        self.inspection, self.stage, replay = inspection, stage, inspection.replay
        is_same_tree = previous is not None and previous.replay.grown_checksum == replay.grown_checksum
        if not is_same_tree:
            self.trees.clear()
        self.clear_messages()
        self.Warning.cautions("\n".join(inspection.cautions), shown=bool(inspection.cautions))
        self.Information.notes("\n".join(inspection.notes), shown=bool(inspection.notes))
        self.stepper.set_steps(replay.steps if replay.can_step else (), stage.step)
        self.comparison.setText(facts.comparison(inspection))
        if replay.tuning and replay.tuning.parameter == "confidence":
            self.options.show_confidence(replay.tuning.chosen)
        self.rivals.set_replay(replay)
        learner, remark = learner_of(inspection.model)
        self.Information.about_learner(remark, shown=bool(remark))
        if previous is None or previous.model is not inspection.model:
            self.Outputs.model.send(inspection.model)
            self.Outputs.learner.send(learner)
        kept = self.bookmark.get("node") if self.bookmark.get("grown") == replay.grown_checksum else None
        self.select(kept and (kept[0] if kept[1] in stage.nodes else GROWN, kept[1]))

    def _on_step(self, step: int) -> None:
        if self.inspection:
            self.loader.load(self.inspection.replay, step)

    def _on_stage(self, stage: Stage) -> None:
        assert self.inspection
        self.Error.failed.clear()
        self.stage = stage
        number = self.inspection.replay.steps[stage.step - 1].node if stage.step else None
        self.select(None if number is None else (SIMPLIFIED if number in stage.nodes else GROWN, number), by_step=True)

    def _on_row(self, row: int) -> None:
        self.row = row
        self.shows_row = True
        self._present()

    def select(self, selection: tuple[int, int] | None, by_step: bool = False) -> None:
        if not self.inspection or not self.stage:
            return
        replay, self.selection, self._follows_steps = self.inspection.replay, selection, by_step
        self.bookmark = {
            "grown": replay.grown_checksum,
            "node": selection,
            "replay": replay.checksum,
            "step": self.stage.step,
        }
        self._present()
        self.rivals.show_node(selection[1] if selection else None)
        node, rows = self._selected_node(), None
        if selection and node:
            rows = self.inspection.rows_at(replay.grown_model if selection[0] == GROWN else self.stage.model, node)
        self.Outputs.selected_data.send(rows)

    def _selected_node(self) -> Node | None:
        if not self.selection or not self.stage:
            return None
        side, number = self.selection
        return self.stage.grown[number] if side == GROWN else self.stage.nodes[number]

    def _present(self) -> None:
        paths = self._present_row()
        if not self.inspection or not self.stage:
            self.details.say(_WELCOME)
            return
        replay, stage = self.inspection.replay, self.stage
        grown, titles = replay.grown_model.named_tree, facts.titles(replay, stage)
        self.trees.present(Sight(grown, stage, titles, paths, self.selection, self._follows_steps), True)
        if node := self._selected_node():
            self.details.present(replay, stage, node)
        else:
            self.details.say(facts.overview(replay))

    def _present_row(self) -> list[dict[int, float]]:
        inspection, stage = self.inspection, self.stage
        n_rows = len(inspection.data) if inspection and inspection.data is not None else 0
        self._row_line.setEnabled(n_rows > 0)
        with QSignalBlocker(self.row_box):
            self.row_box.setMaximum(n_rows or self.row)
            self.row_box.setValue(self.row)
        if not (inspection and stage and n_rows and self.shows_row):
            hint = "Tick the box" if n_rows else "Connect Data"
            self.row_account.setText(f"{hint} to see a row's way through both trees.")
            return [{}, {}]
        row = self.row_box.value() - 1
        paths = [inspection.path(model, row) for model in (inspection.replay.grown_model, stage.model)]
        self.row_account.setText(facts.row_account(inspection, stage, row, paths))
        return paths

    def send_report(self) -> None:
        if not self.inspection or not self.stage:
            return
        report.add_trees(self, self.inspection, self.trees)
        if node := self._selected_node():
            report.add_node(self, self.inspection.replay, self.stage, node, self.details)
            if self.rivals.contest:
                self.report_raw("Tests tried at the node", full_table(self.rivals.contest))
        if self.shows_row and self.inspection.data is not None:
            self.report_raw(f"Row {self.row_box.value():,}", self.row_account.text())

    def onDeleteWidget(self) -> None:
        self.stepper.pause()
        self.loader.cancel()
        self.loader.shutdown()
        self.rivals.shutdown()
        super().onDeleteWidget()
