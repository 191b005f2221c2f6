"""What the table of rules says of each rule, on the screen and in a report."""

from typing import Any

import numpy as np
from AnyQt.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from AnyQt.QtGui import QColor

from ...common.wording import counted, one_line
from ...nodes.rule_lists import NamedRules, Rule
from ..shared.painting import amount, percent
from ..shared.text import as_html, items_html, shortened, wrapped

#: Each column's heading, and its tooltip.
COLUMNS = {
    "Rule": "The rules are tried in this order.",
    "Conditions": "All of a rule's conditions must hold. A condition on an unknown value does not.",
    "Class": "What the rule predicts. A star marks a class that is not the rule's most probable one.",
    "Cases": "The training cases that the rule decides: it matches them, and no earlier rule does.",
    "Accuracy": "The share of those cases that have the rule's class. On new data, expect less.",
    "Probabilities": "What the model gives to a row that the rule decides.",
}
NUMBER, CONDITIONS, CLASS, CASES, ACCURACY, PROBABILITIES = range(len(COLUMNS))
_LONGEST_CONDITION, _LONGEST_IN_TOOLTIP, _LONGEST_CLASS, _LONGEST_HEADING = 240, 1000, 60, 30
_RATE_TOOLTIP = "The share of those cases that have the class of interest. On new data it may differ."
_CLASSES_IN_CELL, _CLASSES_IN_TOOLTIP, _RULES_IN_REPORT = 3, 20, 200


class RuleCells(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.listed: NamedRules | None = None
        self.rules: list[Rule] = []
        self._columns = list(COLUMNS.items())
        self._classes: list[str] = []
        self._texts: list[list[str]] = []

    def set_rules(self, listed: NamedRules | None) -> None:
        self.beginResetModel()
        self.listed, self.rules = listed, listed.rules if listed else []
        self._columns = list(COLUMNS.items())
        if listed and listed.target.rated:
            self._columns[ACCURACY] = shortened(listed.target.headings[1], _LONGEST_HEADING), _RATE_TOOLTIP
        if listed:
            self._classes = [shortened(one_line(name), _LONGEST_CLASS) for name in listed.classes]
        self._texts = [self._texts_of(rule) for rule in self.rules]
        self.endResetModel()

    def _texts_of(self, rule: Rule) -> list[str]:
        assert self.listed
        at = self.listed.target.interest
        likeliest = self._likeliest(rule, _CLASSES_IN_CELL, least=0.005)
        told = likeliest if at is None else [(self._classes[at], f"{rule.outputs[at]:.1%}")]
        return [
            str(rule.number) if rule.clauses else f"{rule.number} (default)",
            self._conditions(rule, _LONGEST_CONDITION),
            self._classes[rule.label] + " *" * bool(rule.label_reason),
            amount(rule.weight),
            f"{rule.accuracy:.1%}" if at is None else self.listed.target.rate_text(rule.counts),
            ", ".join(f"{share} {name}" for name, share in told),
        ]

    def _conditions(self, rule: Rule, longest: int) -> str:
        lines = [shortened(clause.worded(signs=True), longest) for clause in rule.clauses.values()]
        return "\nand ".join(lines) or ("every other row" if rule.number > 1 else "every row")

    def _likeliest(self, rule: Rule, most: int, least: float = 0) -> list[tuple[str, str]]:
        first, *others = np.argsort(-rule.outputs, kind="stable")[:most]
        labels = [first, *(label for label in others if rule.outputs[label] > least)]
        return [(self._classes[label], percent(rule.outputs[label])) for label in labels]

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.rules)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.DisplayRole) -> Any:
        if orientation != Qt.Horizontal:
            return None
        heading, tooltip = self._columns[section]
        return {Qt.DisplayRole: heading, Qt.ToolTipRole: wrapped(tooltip)}.get(role)

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        rule, column = self.rules[index.row()], index.column()
        if role == Qt.DisplayRole:
            return self._texts[index.row()][column]
        if role == Qt.TextAlignmentRole:
            return _aligned(column)
        if role == Qt.DecorationRole and self.listed and column == (ACCURACY if self.listed.target.rated else CLASS):
            return QColor(*self.listed.target.tint(rule)[0])
        return self._tooltip(rule, column) if role == Qt.ToolTipRole else None

    def _tooltip(self, rule: Rule, column: int) -> str:
        if column in (NUMBER, CONDITIONS):
            return wrapped(self._conditions(rule, _LONGEST_IN_TOOLTIP))
        if column == PROBABILITIES:
            return items_html(self._likeliest(rule, _CLASSES_IN_TOOLTIP))
        chosen = f"\nIt is not the most probable class, and is chosen {rule.label_reason}." * bool(rule.label_reason)
        figures = f"{counted(rule.weight, 'case')}, {counted(rule.errors, 'error')}"
        return wrapped(f"{self._classes[rule.label]}: {figures}.{chosen}")

    def to_html(self) -> str:
        *rules, default = self._texts
        rows = rules[:_RULES_IN_REPORT]
        if hidden := len(rules) - len(rows):
            rows.append(["…", f"{counted(hidden, 'more rule')}, which Tree Export gives", "", "", "", ""])
        style = 'style="text-align: left; vertical-align: top; padding: 3px 8px; border-bottom: 1px solid #ddd"'
        lines = (
            "".join(f"<{tag} {style}>{as_html(text)}</{tag}>" for text in texts)
            for tag, texts in [("th", list(dict(self._columns))), *(("td", texts) for texts in (*rows, default))]
        )
        return f'<table cellspacing="0">{"".join(f"<tr>{line}</tr>" for line in lines)}</table>'


def _aligned(column: int) -> Qt.AlignmentFlag:
    return Qt.AlignVCenter | (Qt.AlignRight if column in (NUMBER, CASES, ACCURACY) else Qt.AlignLeft)
