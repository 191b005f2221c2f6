"""The buttons that edit a node, each beside what it would do to the tree's quality."""

from collections.abc import Sequence

from AnyQt.QtCore import Qt, Signal
from AnyQt.QtWidgets import QGridLayout, QLabel, QPushButton, QSizePolicy, QSpinBox, QWidget

from ...explain.editing import Scores
from ...nodes import Node
from ...nodes.targets import Target
from ...study.measures import more_is_better
from ..controls.fields import Choice
from ..shared.painting import Look
from ..shared.text import wrapped
from ..sizes.frontier import TITLES, score_text

SPLIT, PRUNE, GRAFT_FIRST, GRAFT_SECOND = range(4)
_GRAFTING = "Subtree raising (grafting)"


def measure_text(target: Target, measure: str, value: float) -> str:
    is_duration = measure == "rmse" and target.unit_for(value)[0]
    return target.distance(value) if is_duration else score_text(measure, value)


def quality_html(target: Target, scores: Scores) -> str:
    def row(title: str, cells: Sequence[str]) -> str:
        return f"<tr><td><b>{title}</b></td>{''.join(f'<td align=right>&nbsp;{cell}</td>' for cell in cells)}</tr>"

    rows = [row("", ["<b>Data</b><br/>(optimistic)", "<b>Test Data</b>" + "<br/>(none)" * (len(scores) == 1)])]
    for name in scores[0]:
        rows.append(row(TITLES[name], [*(measure_text(target, name, each[name]) for each in scores), "–"][:2]))
    return f"<table width='100%'>{''.join(rows)}</table>"


class Moves(QWidget):
    asked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._target: Target | None = None
        self._now: Scores = []
        self._after: dict[int, Scores] = {}
        self._aim = ""
        self.measure = Choice({})
        self.measure.changed.connect(self._show_effects)
        self.buttons = [
            QPushButton(title, autoDefault=False, clicked=lambda _, move=move: self.asked.emit(move))
            for move, title in enumerate(["Split", "Prune", "Graft", "Graft"])
        ]
        self.effects = [[QLabel(alignment=Qt.AlignCenter) for _ in range(2)] for _ in self.buttons]
        self.regrow = QPushButton("Regrow", autoDefault=False)
        self.regrow.setToolTip(wrapped("Replace this node and all below it by the best subtree that the search finds."))
        self.leaves = QSpinBox(minimum=2, maximum=256, value=4, prefix="up to ", suffix=" leaves")
        self.buttons[PRUNE].setToolTip("Make this node a leaf.")

        grid = QGridLayout(self, spacing=3)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.measure, 0, 0)
        for column, title in enumerate(["Data (optimistic)", "Test Data"], 1):
            grid.addWidget(QLabel(title, alignment=Qt.AlignCenter), 0, column)
        for row, button, labels in zip((1, 2, 4, 5), self.buttons, self.effects, strict=True):
            for column, part in enumerate([button, *labels]):
                part.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)  # Their words must not move the plot.
                grid.addWidget(part, row, column)
                grid.setColumnStretch(column, 1)
        grid.addWidget(QLabel(f"{_GRAFTING}:"), 3, 0, 1, 3)
        grid.addWidget(self.regrow, 6, 0)
        grid.addWidget(self.leaves, 6, 1)

    def present(self, node: Node, target: Target, now: Scores, aim: str) -> None:
        """The measure that the user chose stays, until the options aim at another."""
        self._target, self._now, self._after = target, now, {}
        wanted, self._aim = self.measure.value() if aim == self._aim else aim, aim
        self.measure.offer({name: TITLES[name] for name in now[0]}, wanted)
        self.buttons[SPLIT].setText("Change Test" if node.children else "Split")
        for side, button in enumerate(self.buttons[GRAFT_FIRST:]):
            child = node.children[side] if node.children else None
            button.setText(f"Graft node {child.number}" if child else "Graft")
            tip = child and f"Put the branch {child.condition} in this node's place, and send all its cases down it."
            button.setToolTip(wrapped(tip) if tip else "")
        self._show_effects()

    def forget(self) -> None:
        self._after = {}
        self._show_effects()

    def foresee(self, move: int, after: Scores) -> None:
        self._after[move] = after
        self._show_effects()

    def _show_effects(self, *_: object) -> None:
        name, look = self.measure.value(), Look(self)
        for move, labels in enumerate(self.effects):
            after = self._after.get(move, [])
            self.buttons[move].setEnabled(bool(after))
            for side, label in enumerate(labels):
                if not self._target or side >= min(len(after), len(self._now)):
                    label.setText("–")
                    continue
                old, new = self._now[side][name], after[side][name]
                was, becomes = (measure_text(self._target, name, value) for value in (old, new))
                colour = look.green if (new > old) == more_is_better(name) else look.amber
                shown = becomes if was == becomes else f"<b><font color='{colour.name()}'>{becomes}</font></b>"
                label.setText(f"{was} → {shown}")
