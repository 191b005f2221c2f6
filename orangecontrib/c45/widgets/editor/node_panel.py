"""The selected node: each column's best test, the test that is being drafted, and the edits that can be made."""

import math
from copy import copy
from typing import Any

from AnyQt.QtCore import QItemSelection, QModelIndex, Qt, Signal
from AnyQt.QtWidgets import QHBoxLayout, QLabel, QLineEdit, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget
from Orange.data import Table, TimeVariable
from Orange.widgets.utils.concurrent import ConcurrentMixin
from Orange.widgets.utils.itemmodels import PyTableModel

from ...common.wording import counted, one_line
from ...explain import editing
from ...explain.editing import Choices, Draft, Standing, Tried
from ...nodes import Node
from ...nodes.conditions import format_threshold
from ...nodes.targets import Target
from ..controls.fields import Choice
from ..shared.painting import Look, amount
from ..shared.tables import RowsView
from ..shared.tasks import cause_of
from ..shared.text import as_html, shortened, wrapped
from ..sizes.frontier import aim_of
from .categories import Categories
from .moves import GRAFT_FIRST, PRUNE, SPLIT, Moves
from .threshold_plot import ThresholdPlot

_SIDES = {"": "Better branch", "0": "First branch", "1": "Second branch"}
_LONGEST_TITLE = 48


class NodePanel(QWidget, ConcurrentMixin):
    """It looks at the node on a thread of its own, so that looking never cancels an edit or holds back an output."""

    #: The first carries an `Edit`, and the second the most leaves of a regrown subtree.
    edit_asked, regrowth_asked = Signal(object), Signal(int)

    def __init__(self) -> None:
        QWidget.__init__(self)
        ConcurrentMixin.__init__(self)
        self._standing: Standing | None = None
        self._test_data: Table | None = None
        self._node = 0
        self._choices = Choices([], None, [])
        self.draft = Draft("")
        #: The last draft that was tried on this column.
        self._tried: Tried | None = None
        self.heading, self.verdict = self._label(3), self._label(4)
        self.columns = RowsView(selectionMode=RowsView.SingleSelection, wordWrap=False)
        self.columns.setModel(PyTableModel(parent=self))
        self.columns.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.columns.horizontalHeader().setStretchLastSection(True)
        self.columns.selectionModel().selectionChanged.connect(self._on_column)
        self.columns.clicked.connect(self._on_best)
        self.columns.setToolTip(wrapped("The gain is the share of this node's loss that the test removes."))
        self.plot, self.categories, self._charts = ThresholdPlot(), Categories(), QStackedWidget()
        self.plot.dragged.connect(lambda value: self._redraft(threshold=value))
        self.categories.changed.connect(lambda: self._redraft(categories=self.categories.ticked()))
        self.threshold, self.unknown = QLineEdit(placeholderText="Threshold"), Choice(_SIDES)
        self.threshold.textEdited.connect(self._on_typed)
        self.unknown.activated.connect(lambda place: self._redraft(unknown=place - 1 if place else None))
        self._sign, self._unknowns = QLabel("≤"), QLabel()
        self.moves = Moves()
        self.moves.asked.connect(self._on_move)
        self.moves.regrow.clicked.connect(lambda: self.regrowth_asked.emit(self.moves.leaves.value()))
        self._lay_out()

    def _label(self, lines: int) -> QLabel:
        label = QLabel(textFormat=Qt.RichText, alignment=Qt.AlignTop, wordWrap=True)
        label.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)
        label.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 2)
        return label

    def _lay_out(self) -> None:
        for chart in (QWidget(), self.plot, self.categories):
            self._charts.addWidget(chart)
        line, column = QHBoxLayout(), QVBoxLayout(self, spacing=4)
        column.setContentsMargins(4, 0, 0, 0)
        for part in (self._sign, self.threshold, self._unknowns, self.unknown):
            line.addWidget(part)
        self._unknowns.setAlignment(Qt.AlignRight | Qt.AlignVCenter)
        column.addWidget(self.heading)
        column.addWidget(self.columns, 2)
        column.addWidget(self._charts, 3)
        column.addLayout(line)
        column.addWidget(self.verdict)
        column.addWidget(self.moves)

    def suspend(self) -> None:
        """What it shows is about to be out of date."""
        self.cancel()
        self.setEnabled(False)

    def present(self, standing: Standing | None, node: int | None, test_data: Table | None) -> None:
        self.suspend()
        self._standing, self._test_data, self._tried = None, test_data, None
        self.verdict.clear()
        if standing is None or node is None:
            self.heading.setText("Click a node to edit it." if standing else "")
            self.columns.model().wrap([])
            self._charts.setCurrentIndex(0)
            self.moves.forget()
            return
        # An editor remembers its last node's cases, so this thread needs one of its own.
        editor, self._node = copy(standing.editor), node
        self._standing, tree = standing._replace(editor=editor), editor.named_tree
        at, self.plot.digits = tree.nodes[node], editor.options.digits
        title = f"<b>Node {node}:</b> {as_html(shortened(one_line(str(at.condition or 'all cases')), _LONGEST_TITLE))}"
        self._say(self.heading, [title], standing.faults.get(node, []), _cases_text(at, tree.target))
        self.moves.present(at, tree.target, standing.scores, aim_of(editor.options))
        self.start(_look, self._standing, node, test_data)

    def _say(self, label: QLabel, lines: list[str], faults: list[str], otherwise: str = "") -> None:
        """The first fault is shown, and the tooltip has them all."""
        last = f"<font color='{Look(self).amber.name()}'>{as_html(faults[0])}</font>" if faults else as_html(otherwise)
        label.setText("<br/>".join([*lines, last]))
        label.setToolTip(wrapped("\n".join(faults[:10])) if faults else "")

    def on_done(self, result: tuple[Choices | None, Draft, Tried | None]) -> None:
        choices, self.draft, tried = result
        if choices:
            self._show_choices(choices)
        if tried:
            self._show_tried(tried)

    def on_exception(self, error: Exception) -> None:
        self._say(self.verdict, [], [cause_of(error)])

    def _show_choices(self, choices: Choices) -> None:
        rows = [
            [draft.column, "–" if gain is None else f"{gain:.1%}", words.removeprefix(draft.column).strip()]
            for draft, words, gain in choices.candidates
        ]
        self._choices = Choices([], None, [])  # No column is drafted while the table is filled.
        self.columns.model().wrap(rows)
        self.columns.model().setHorizontalHeaderLabels(["Column", "Gain", "Best test"])
        for section, letters in enumerate((16, 9)):
            self.columns.setColumnWidth(section, letters * self.fontMetrics().horizontalAdvance("0"))
        if rows:
            self.columns.selectRow([row[0] for row in rows].index(self.draft.column))
        self._choices = choices
        for move, scores in enumerate(choices.moves, PRUNE):
            self.moves.foresee(move, scores)
        self.setEnabled(True)

    def _show_tried(self, tried: Tried) -> None:
        assert self._standing
        is_new, self._tried, target = self._tried is None, tried, self._standing.editor.named_tree.target
        if is_new:
            is_numeric = tried.variable.is_continuous
            if is_numeric:
                self.plot.present(tried, target)
            else:
                self.categories.present(tried, target, self.draft.categories or ())
            self._charts.setCurrentWidget(self.plot if is_numeric else self.categories)
            for part in (self._sign, self.threshold):
                part.setVisible(is_numeric)
            self._unknowns.setText(f"Unknown ({amount(tried.distribution.unknown.sum())}):")
            self.unknown.set_value("" if self.draft.unknown is None else str(self.draft.unknown))
            self._show_threshold()
        # The middle is left out, since the end may tell of unknown values.
        cut, room = self.fontMetrics().elidedText, int(0.7 * self.width())
        lines = [
            as_html(f"{cut(one_line(words), Qt.ElideMiddle, room)}: {counted(round(cases, 1), 'case')}")
            for words, cases in tried.branches
        ]
        hint = "Drag in the plot, or type a threshold." if tried.variable.is_continuous else "Tick some categories."
        self._say(self.verdict, lines, tried.faults, f"Gain: {tried.gain:.1%}" if lines else hint)
        self.moves.foresee(SPLIT, tried.scores)

    def _show_threshold(self) -> None:
        assert self._tried
        cut = self.draft.threshold
        self.threshold.setText("" if cut is None else format_threshold(self._tried.variable, cut))
        self.plot.set_threshold(cut)

    def _on_column(self, selected: QItemSelection) -> None:
        if selected.indexes():
            self._on_best(selected.indexes()[0])

    def _on_best(self, index: QModelIndex) -> None:
        """Also for the column that is selected already, whose draft may be the node's own test."""
        if self._choices.candidates:
            self._tried, self.draft = None, self._choices.candidates[index.row()][0]
            self.moves.foresee(SPLIT, [])
            self._try()

    def _on_typed(self, text: str) -> None:
        if self._tried:
            try:
                # Parsing changes a variable's format, so a new one does it.
                value = TimeVariable("typed").parse(text) if self._tried.variable.is_time else float(text)
            except ValueError:
                value = math.nan
            self.draft = self.draft._replace(threshold=value if math.isfinite(value) else None)
            self.plot.set_threshold(self.draft.threshold)
            self._try()

    def _redraft(self, **changes: Any) -> None:
        if self._tried:
            self.draft = self.draft._replace(**changes)
            self._show_threshold()
            self._try()

    def _try(self) -> None:
        if standing := self._standing:
            draft, node, test_data = self.draft, self._node, self._test_data
            self.start(lambda _: (None, draft, editing.tried(standing, node, draft, test_data)))

    def _on_move(self, move: int) -> None:
        assert self._standing
        if move == SPLIT:
            if self.draft.threshold is not None or self.draft.categories is not None:
                self.edit_asked.emit(self.draft.at(self._node))
        elif move == PRUNE:
            self.edit_asked.emit(editing.pruning(self._node))
        else:
            child = self._standing.editor.named_tree.nodes[self._node].children[move - GRAFT_FIRST]
            self.edit_asked.emit(editing.grafting(self._node, child.number))


def _cases_text(node: Node, target: Target) -> str:
    if target.is_number:
        return f"{target.evidence([node])}, mean {target.answer(node.mean)}"
    label = target.told(int(node.counts.argmax()))
    return f"{counted(node.weight, 'case')}, {node.counts[label] / node.weight:.1%} of class {target.classes[label]}"


def _look(standing: Standing, node: int, test_data: Table | None, _: object) -> tuple[Choices, Draft, Tried | None]:
    choices = editing.choices_at(standing.editor, node, test_data)
    if not choices.candidates:
        return choices, Draft(""), None
    draft = choices.own or choices.candidates[0][0]
    return choices, draft, editing.tried(standing, node, draft, test_data)
