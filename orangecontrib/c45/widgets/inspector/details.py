"""The panel on the selected node: its classes, its three estimates, why the winner won, and the formula of a leaf."""

from dataclasses import dataclass

from AnyQt.QtCore import QRectF, Qt, Signal
from AnyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPalette, QResizeEvent
from AnyQt.QtWidgets import QFrame, QHBoxLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from ...data.class_weights import BY_COSTS
from ...explain.replay import Fate, Replay, Stage, Step
from ...explain.working import Working, working
from ...nodes.trees import Node
from ..shared.painting import Look, amount, blend, percent, write
from ..shared.text import as_html, items_html
from .marks import colour_of

_ROWS = 5
_MOST_LINKS = 8
_LONG_EQUATION = 100
#: A narrower panel has no room for the text beside both sets of bars.
_ROOM_FOR_ALL = 660
_LINES, _LINES_IF_NARROW = 11.3, 14


@dataclass(frozen=True)
class Bar:
    name: str
    length: float
    text: str
    #: None for a neutral one.
    colour: QColor | Fate | None = None
    is_strong: bool = False


class Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.footnote = "", ""
        self.bars: list[Bar] = []
        self.setMinimumWidth(190)

    def present(self, title: str, bars: list[Bar], footnote: str = "") -> None:
        self.title, self.bars, self.footnote = title, bars, footnote
        self.setToolTip(items_html((bar.name, bar.text) for bar in bars))
        self.setAccessibleName(title)
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        look, plain, bold = Look(self), self.font(), QFont(self.font())
        bold.setBold(True)
        metrics, width = QFontMetricsF(bold), self.width()
        pitch = self.height() / (_ROWS + 1)
        names = min(max((metrics.horizontalAdvance(bar.name) for bar in self.bars), default=0) + 2, 0.4 * width)
        texts = max((metrics.horizontalAdvance(bar.text) for bar in self.bars), default=0) + 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.Antialiasing)
            write(painter, QRectF(0, 0, width, pitch), self.title, bold, look.muted, Qt.AlignLeft)
            for row, bar in enumerate(self.bars, 1):
                top, font = row * pitch, bold if bar.is_strong else plain
                write(painter, QRectF(0, top, names, pitch), bar.name, font, look.ink, Qt.AlignLeft)
                write(painter, QRectF(width - texts, top, texts, pitch), bar.text, font, look.ink, Qt.AlignRight)
                track = QRectF(names + 8, top + pitch / 2 - 4, max(width - names - texts - 16, 0), 8)
                filled = QRectF(track.left(), track.top(), track.width() * bar.length, track.height())
                colour = colour_of(look, bar.colour) if isinstance(bar.colour, Fate) else bar.colour or look.line
                painter.setPen(Qt.NoPen)
                for box, brush in ((track, blend(look.paper, look.ink, 0.07)), (filled, colour)):
                    painter.setBrush(brush)
                    painter.drawRoundedRect(box, 3, 3)
            foot = QRectF(0, (len(self.bars) + 1) * pitch, width, pitch)
            write(painter, foot, self.footnote, plain, look.muted, Qt.AlignLeft)


class Details(QFrame):
    step_asked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.StyledPanel)
        self.setBackgroundRole(QPalette.Base)
        self.setAutoFillBackground(True)
        self.classes, self.estimates = Bars(), Bars()
        self.text = QLabel(wordWrap=True, textFormat=Qt.RichText, alignment=Qt.AlignTop)
        self.text.setTextInteractionFlags(Qt.TextBrowserInteraction)
        self.text.linkActivated.connect(lambda link: self.step_asked.emit(int(link)))
        scroll = QScrollArea(widgetResizable=True, frameShape=QFrame.NoFrame)
        scroll.setBackgroundRole(QPalette.Base)
        scroll.setWidget(self.text)
        self.text.setContentsMargins(0, 3, 0, 0)  # In line with the bars' titles.
        self.working: Working | None = None
        self.formula = QLabel(wordWrap=True, textFormat=Qt.RichText, textInteractionFlags=Qt.TextSelectableByMouse)
        row, column = QHBoxLayout(spacing=22), QVBoxLayout(self, spacing=4)
        column.setContentsMargins(12, 8, 8, 8)
        column.addLayout(row, 1)
        column.addWidget(self.formula)
        for part, stretch in ((self.classes, 5), (self.estimates, 5), (scroll, 9)):
            row.addWidget(part, stretch)
        self._set_lines(_LINES)
        self.say("")

    def _set_lines(self, lines: float) -> None:
        self.setFixedHeight(round(lines * self.fontMetrics().lineSpacing()) + 18)

    def _show_bars(self) -> None:
        is_crowded = bool(self.estimates.bars) and self.width() < _ROOM_FOR_ALL
        self.classes.setVisible(bool(self.classes.bars) and not is_crowded)
        self.estimates.setVisible(bool(self.estimates.bars))
        self.formula.setVisible(self.working is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._set_lines(_LINES_IF_NARROW if self.width() < _ROOM_FOR_ALL else _LINES)
        self._show_bars()

    def say(self, text: str) -> None:
        """Shows a remark in place of a node."""
        for bars in (self.classes, self.estimates):
            bars.present("", [])
        self.working = None
        self._show_bars()
        self.text.setAlignment(Qt.AlignCenter)
        self.text.setText(as_html(text))

    def present(self, replay: Replay, stage: Stage, node: Node) -> None:
        steps = replay.steps_at(node.origin)
        step = replay.decision(stage, node.origin)
        self.classes.present(f"Classes of {amount(node.weight)} cases", _class_bars(stage, node))
        if step:
            options = replay.model.options
            is_weighted = options.class_weight and (options.class_weight, options.pruning) != (BY_COSTS, "cost")
            title = f"{'Weighted estimates' if is_weighted else 'Estimates'} ({options.method.unit})"
            footnote = f"At step {step.number:,}, with {amount(step.cases)} cases"
            self.estimates.present(title, _estimate_bars(step), footnote)
        else:
            self.estimates.present("", [])
        self.working = working(replay, node, step) if step or not node.children else None
        if shown := self.working:
            *sides, result = shown.equation.split(" = ")
            sums = ("<br/>= " if len(shown.equation) > _LONG_EQUATION else " = ").join(sides)
            self.formula.setText(f"<b>As a leaf:</b> {as_html(shown.given)}.<br/>{sums}&nbsp;=&nbsp;<b>{result}</b>")
        self._show_bars()
        conditions = [str(condition) for condition in node.path()]
        where = " › ".join(["…"] * (len(conditions) > 2) + conditions[-2:]) or "The root"
        lines = [f"<b>{as_html(where)}</b>", as_html(replay.account(stage, node.origin))]
        if prediction := replay.prediction(stage, node):
            lines.insert(1, as_html(prediction))
        if steps and replay.can_step:
            links = [f"<a href='{step.number}'>step {step.number:,}</a> ({step.action})" for step in steps]
            lines.append("Replay " + ", ".join(["…"] * (len(links) > _MOST_LINKS) + links[-_MOST_LINKS:]))
        self.text.setAlignment(Qt.AlignTop)
        self.text.setText("".join(f"<p style='margin: 3px 0'>{line}</p>" for line in lines))


def _class_bars(stage: Stage, node: Node) -> list[Bar]:
    names, colours = stage.model.named_tree.classes, stage.model.named_tree.target.colors
    labels = list(range(len(names)))
    if len(labels) > _ROWS:
        labels.sort(key=lambda label: -node.counts[label])
    room = _ROWS - (len(labels) > _ROWS)

    def bar(name: str, weight: float, colour: QColor | None = None, is_label: bool = False) -> Bar:
        share = weight / (node.weight or 1)
        return Bar(name, share, f"{amount(weight)} ({percent(share)})", colour, is_label)

    bars = [
        bar(names[label], float(node.counts[label]), QColor(*colours[label]), label == node.label)
        for label in labels[:room]
    ]
    if others := labels[room:]:
        bars.append(bar(f"{len(others)} others", float(node.counts[others].sum())))
    return bars


def _estimate_bars(step: Step) -> list[Bar]:
    values = [step.as_leaf, step.as_is, 0 if step.child is None else step.grafted]
    texts, longest = step.figures(), max(map(abs, values)) or 1
    if step.child is None:
        texts[2] = "not tried"
    choices = (("As a leaf", "prune", Fate.PRUNED), ("As it is", "keep", Fate.KEPT), ("Grafted", "graft", Fate.GRAFTED))
    bars = []
    for (name, action, fate), value, text in zip(choices, values, texts, strict=True):
        won = action == step.action
        bars.append(Bar(name, abs(value) / longest, "✓ " * won + text, fate if won else None, won))
    return bars
