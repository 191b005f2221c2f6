"""The Tree Editor widget."""

from collections.abc import Callable
from functools import partial

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import QAction, QFormLayout, QLabel, QSplitter
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg

from ..common.option_table import AUTO
from ..common.wording import listed
from ..explain.editing import Edit, Standing, edited, standing_of
from ..learners.compact.learner import CompactTreeLearner
from ..learners.compact.model import CompactTreeModel
from ..learners.compact.options import CHOOSING, CLASSES, SIZE, CompactOptions
from ..learners.editor import TreeEditor
from ..models.tree_model import BaseTreeModel
from ..nodes.outlines import Outline, outline_of
from ..precompile import parts
from .controls.learner_widget import run_fitter
from .controls.search_widget import SearchWidget
from .editor.moves import quality_html
from .editor.node_panel import NodePanel
from .editor.pane import EditedTree
from .shared.sql_inputs import takes_sql
from .shared.tasks import cause_of
from .shared.text import Items, as_html, html_items, report_data, report_picture, wrapped

__all__ = ["OWTreeEditor"]

_WELCOME = "Connect data to build a tree by hand.\nConnect a tree as well to change that one."
_SEARCH_ON = "The Learner output always keeps your tests. Without this, it only counts the leaves again."
_START_OVER = "Go back to the tree on the input, or to a single leaf. Undo brings your edits back."

#: The settings `outline`, `base` and `selected`.
_Step = tuple[Outline | None, Outline | None, int | None]


class OWTreeEditor(SearchWidget):
    name = "Tree Editor"
    description = "Build or change a tree by hand: split, prune, graft, or have the search regrow a branch."
    icon = "icons/TreeEditor.svg"
    priority = 16
    keywords = "tree editor, interactive tree, manual, policy, split, prune, graft, subtree raising, regression tree"

    COMPILED, LEARNER = parts.FOR_COMPACT_TREES, CompactTreeLearner
    SWITCHES = {"max_depth": "limit_depth"}
    UNSHOWN, WINDOW = ("max_leaves", "smoothing"), QSize(1440, 800)
    OUTCOME_ROOM, REMARK_ROOM = (1, 44), (4, 44)

    graph_name = "pane.picture"

    class Inputs:
        data = Input("Data", Table, default=True)
        test_data = Input("Test Data", Table)
        tree = Input("Tree", BaseTreeModel)

    class Warning(SearchWidget.Warning):
        refused = Msg("The tree stays as it was. {}")
        other_tree = Msg("Your edits were not made on the tree at the input.\nPress Start Over to edit that one.")
        idle = Msg("Some tests of {} divide no cases of this data.\nThey are passed over, and kept for other data.")
        broken = Msg("The tree breaks a constraint.\nSelect a node that is marked with ! to see which.")

    class Information(SearchWidget.Information):
        rewritten = Msg(
            "The C4.5 tree was rewritten with binary tests.\n"
            "Unknown values now take one branch, so some predictions may differ."
        )

    #: The edited tree, or None while the widget follows its Tree input. No input ever changes it.
    outline: Outline | None = Setting(None, schema_only=True)
    #: The tree that was at the input when the edits began.
    base: Outline | None = Setting(None, schema_only=True)
    selected: int | None = Setting(0, schema_only=True)
    searches_on: bool = Setting(True)
    monotonic: dict[str, int] | None = Setting(None, schema_only=True)
    min_cases: int = Setting(CompactOptions.min_cases)
    max_depth: int = Setting(4)
    limit_depth: bool = Setting(False)
    random_state: int = Setting(CompactOptions.random_state)
    scoring: str = Setting(CompactOptions.scoring)
    max_leaves, smoothing = 1, AUTO

    model: CompactTreeModel | None

    def __init__(self) -> None:
        self.test_data: Table | None = None
        self.tree: BaseTreeModel | None = None
        self._given: Outline | None = None
        #: What is on show.
        self.standing: Standing | None = None
        # The history is the widget's, since each new table or option needs a new editor.
        self._past: list[_Step] = []
        self._future: list[_Step] = []
        #: The node of the edit that is under way.
        self._edited: int | None = None
        super().__init__()

    def add_main_layout(self) -> None:
        box = gui.widgetBox(self.controlArea, "Tree", orientation=QFormLayout())
        self.quality = QLabel(textFormat=Qt.RichText)
        box.layout().addRow(self.quality)
        self.add_outcome(box)
        for group in (SIZE, CLASSES):
            self.add_options(group)
        self.add_constraints()
        box = self.add_options(CHOOSING)
        box.setTitle("Learner output")
        caption, tip = "Search on below the leaves", wrapped(_SEARCH_ON)
        switch = gui.checkBox(None, self, "searches_on", caption, callback=self.update_learner, tooltip=tip)
        box.layout().insertRow(0, switch)
        gui.rubber(self.controlArea)
        self.suit_target()

        self.pane, self.panel, splitter = EditedTree(), NodePanel(), QSplitter(childrenCollapsible=False)
        self.pane.view.chosen.connect(self.select)
        self.panel.edit_asked.connect(lambda edit: self._edit(lambda _: edit))
        self.panel.regrowth_asked.connect(self.regrow)
        for part in (self.pane, self.panel):
            splitter.addWidget(part)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([660, 440])
        self.mainArea.layout().addWidget(splitter)

    def add_bottom_buttons(self) -> None:
        button = partial(gui.button, self.buttonsArea, self, autoDefault=False)
        self.undo_button, self.redo_button = button("Undo", self.undo), button("Redo", self.redo)
        self.start_over_button = button("Start Over", self.start_over, tooltip=wrapped(_START_OVER))
        for each, usual, other in (
            (self.undo_button, QKeySequence.Undo, []),
            (self.redo_button, QKeySequence.Redo, ["Ctrl+Y", "Ctrl+Shift+Z"]),
        ):
            keys = dict.fromkeys([*(key.toString() for key in QKeySequence.keyBindings(usual)), *other])
            self.addAction(action := QAction(self, triggered=each.click))
            action.setShortcuts(list(map(QKeySequence, keys)))
            each.setToolTip(action.shortcut().toString(QKeySequence.NativeText))
        super().add_bottom_buttons()
        self.apply_button.hide()  # An edit is counted and sent at once.

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        super().set_data(data)

    @Inputs.test_data
    @takes_sql
    def set_test_data(self, data: Table | None) -> None:
        self.test_data, self.model = data, None

    @Inputs.tree
    def set_tree(self, tree: BaseTreeModel | None) -> None:
        self.tree, self._given = tree, outline_of(tree.named_tree) if tree else None
        self.learner = self.model = None

    def create_learner(self) -> CompactTreeLearner:
        options, start = self.chosen_options(), self.outline or self._given or [None]
        if not self.searches_on:
            options["max_leaves"] = start.count(None)
            options.pop("scoring", None)  # It has no size to choose.
        return CompactTreeLearner(**options, start=start)

    def fitter(self) -> Callable[..., Standing]:
        start, options, test_data = self.outline or self.tree, self.chosen_options(), self.test_data
        return lambda data, _: standing_of(TreeEditor(data, start, **options), test_data)

    def update_model(self) -> None:
        self._edited = None
        self.Warning.refused.clear()
        super().update_model()

    def _edit(self, make: Callable[[Callable[..., None]], Edit]) -> None:
        """`make` gives the edit of the selected node, given a progress callback."""
        if self.standing and self.model and self.task is None:
            editor, test_data, self._edited = self.standing.editor, self.test_data, self.selected
            self.Warning.refused.clear()
            self.pane.view.setFocus()  # A text field would take the keys of Undo for itself.
            self.start(run_fitter, lambda _, progress: standing_of(edited(editor, make(progress)), test_data), None)
            self._show_state("Editing…")

    def regrow(self, max_leaves: int) -> None:
        node = self.selected or 0
        self._edit(lambda progress: lambda editor: editor.regrow(node, max_leaves, progress))

    def model_from(self, result: Standing) -> CompactTreeModel:
        if self._edited is not None and self.standing and result.editor.outline != self.standing.editor.outline:
            base = self._given if self.outline is None else self.base
            self._past.append(self._step)
            self.outline, self.base, self.selected, self._future = result.editor.outline, base, self._edited, []
            self.update_learner()
        self.standing, self._edited = result, None
        result.editor.model._listener = self._key
        return result.editor.model

    def on_exception(self, error: Exception) -> None:
        if self._edited is not None:
            self.Warning.refused(cause_of(error))
            self._give_up_edit()
        else:
            self.Error.cannot_fit(cause_of(error) + "\nYour edits are kept." * (self.outline is not None))
            self._finish()

    def _cancel_or_refit(self) -> None:
        if self._edited is None:
            super()._cancel_or_refit()
        else:
            self.cancel()
            self._give_up_edit()

    def _give_up_edit(self) -> None:
        self._edited = None
        self._show_outcome()

    @property
    def _step(self) -> _Step:
        return self.outline, self.base, self.selected

    def _go_to(self, step: _Step, way_back: list[_Step]) -> None:
        way_back.append(self._step)
        self.outline, self.base, self.selected = step
        self.settings_changed()

    def undo(self) -> None:
        if self._edited is not None:
            self._cancel_or_refit()
        elif self._past:
            self._go_to(self._past.pop(), self._future)

    def redo(self) -> None:
        if self._future:
            self._go_to(self._future.pop(), self._past)

    def start_over(self) -> None:
        self._future = []
        self._go_to((None, None, 0), self._past)

    def select(self, node: int | None) -> None:
        if self.task is None:
            self.selected = node
            self._present()
            self._send_rows()

    def _selected_rows(self) -> np.ndarray | None:
        return self.standing.editor.rows(self.selected) if self.standing and self.selected is not None else None

    def _show_state(self, text: str) -> None:
        super()._show_state(text)
        self.undo_button.setEnabled(bool(self._past) or self._edited is not None)
        self.redo_button.setEnabled(bool(self._future))
        self.start_over_button.setEnabled(self.outline is not None)
        self.Warning.other_tree(shown=self.outline is not None and self._given not in (None, self.base, self.outline))
        if self.task is None:
            self.standing = self.standing if self.model else None
            self._tell_of_tree()
            self._present()
        else:  # The last tree stays in sight, since the next is usually a moment away.
            self.panel.suspend()
            self.pane.view.notice = "Counting…"

    def _tell_of_tree(self) -> None:
        standing = self.standing
        idle = list(dict.fromkeys(test["column"] for test in standing.editor.idle_tests)) if standing else []
        self.Warning.idle(listed(idle), shown=bool(idle))
        self.Warning.broken(shown=bool(standing and standing.faults))
        self.Information.rewritten(shown=bool(standing and standing.editor.is_rewritten))
        self.quality.setText(quality_html(standing.editor.named_tree.target, standing.scores) if standing else "")
        if self.model and self.selected is not None and self.selected >= self.model.node_count():
            self.selected = 0

    def _present(self) -> None:
        self.pane.present(self.standing, self.selected, self.notice(_WELCOME))
        self.panel.present(self.standing, self.selected, self.test_data)

    def outcome_items(self) -> Items:
        assert self.model
        return {"Size": self.model.named_tree.size_text()}

    def outcome_details(self) -> Items:
        return []

    def outcome_remark(self) -> str | None:
        """A single leaf is where editing starts, and needs no excuse."""
        return super().outcome_remark() if self.model and self.model.depth() else None

    def report_model(self) -> None:
        super().report_model()
        if self.standing:
            self.report_raw("Quality", self.quality.text())
            faults = [(f"Node {node}", fault) for node, each in self.standing.faults.items() for fault in each]
            self.report_items("Broken constraints", html_items(faults))
            if self.Information.rewritten.is_shown():
                self.report_paragraph(as_html(self.Information.rewritten))
            report_picture(self, self.pane.picture)

    def send_report(self) -> None:
        super().send_report()
        report_data(self, "Test Data", self.test_data)

    def onDeleteWidget(self) -> None:
        self.panel.shutdown()
        super().onDeleteWidget()
