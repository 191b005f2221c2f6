"""The box on the tests that growing weighed at the selected node, which are scored in the background."""

import html
from collections.abc import Sequence

from AnyQt.QtCore import QEvent, Qt
from AnyQt.QtWidgets import QLabel
from Orange.widgets.utils.concurrent import ConcurrentMixin

from ...common.wording import counted, one_line
from ...explain.replay import Replay
from ...explain.rivals import Contest, Contests, Rival, Verdict
from ..shared.painting import Look
from ..shared.tasks import cause_of, progress_of
from ..shared.text import as_html

_IN_THE_BOX, _IN_FULL = 5, 25
_HINT = "Click a node to see which other columns came close."


class RivalsBox(QLabel, ConcurrentMixin):
    def __init__(self, width: int) -> None:
        self.contest: Contest | None = None
        QLabel.__init__(self, _HINT, textFormat=Qt.RichText, wordWrap=True)
        ConcurrentMixin.__init__(self)
        self.setFixedWidth(width)
        self._contests: Contests | None = None
        self._number: int | None = None

    def set_replay(self, replay: Replay | None) -> None:
        """Other pruning of the same grown tree changes nothing here."""
        old = self._contests
        if not (replay and old and old.grown is replay.grown_model and old.training is replay.model.instances):
            self.show_node(None)
            self._contests = Contests(replay.grown_model, replay.model.instances) if replay else None

    def show_node(self, number: int | None) -> None:
        if number == self._number:
            return
        self.cancel()
        self._number, self.contest, contests = number, None, self._contests
        self.setToolTip("")
        self.setText(_HINT if number is None else "Scoring the columns…")
        if number is not None and contests:
            node = contests.grown.named_tree.nodes[number]
            self.start(lambda state: contests.at(node, progress_of(state)))

    def on_done(self, contest: Contest) -> None:
        self.contest = contest
        shown = contest.rivals[:_IN_THE_BOX]
        room = self.width() - self.fontMetrics().horizontalAdvance("0.000" * 2) - 36
        rows = [f"<tr><td></td>{_numbers(('Gain', 'Ratio'), 'th')}</tr>"] if shown else []
        for rival in shown:
            test = f" {rival.test}" if rival.test and rival.test[0] in "≤=" else ""
            name = html.escape(self.fontMetrics().elidedText(one_line(rival.name + test), Qt.ElideRight, room))
            name = f"<b>✓</b> {name}" if rival.verdict is Verdict.CHOSEN else name
            rows.append(f"<tr><td style='white-space: nowrap'>{name}</td>{_numbers(_figures(rival))}</tr>")
            if rival.verdict not in (Verdict.CHOSEN, Verdict.OUTSCORED):
                style = f"color: {Look(self).muted.name()}; padding-left: 10px"
                rows.append(f"<tr><td colspan='3' style='{style}'><small>{rival.verdict.value}</small></td></tr>")
        self.setText(_framed(contest, rows, len(shown), "width='100%' cellpadding='1'"))
        self.setToolTip(full_table(contest) if shown else "")

    def on_exception(self, error: Exception) -> None:
        self.setText(as_html(cause_of(error)))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.PaletteChange, QEvent.FontChange) and self.contest:
            self.on_done(self.contest)


def full_table(contest: Contest) -> str:
    """In HTML, with whole names and more columns, for the tooltip and the report."""
    shown = contest.rivals[:_IN_FULL]

    def texts(*cells: str, tag: str = "td") -> str:
        looks = "align='left' style='white-space: nowrap'"
        return "".join(f"<{tag} {looks}>{html.escape(one_line(cell))}</{tag}>" for cell in cells)

    head = texts("Column", "Test", tag="th") + _numbers(("Gain", "Ratio"), "th") + texts("Outcome", tag="th")
    body = [texts(each.name, each.test or "–") + _numbers(_figures(each)) + texts(each.verdict.value) for each in shown]
    rows = [f"<tr>{cells}</tr>" for cells in (head, *body)] if shown else []
    return _framed(contest, rows, len(shown), "cellpadding='3'")


def _figures(rival: Rival) -> list[str]:
    return ["–" if value is None else _figure(value) for value in (rival.gain, rival.gain_ratio)]


def _figure(value: float) -> str:
    return f"{value:.3f}" if value >= 0.01 or value < 0.00005 else f"{value:.4f}"


def _numbers(texts: Sequence[str], tag: str = "td") -> str:
    return "".join(f"<{tag} align='right'>{text}</{tag}>" for text in texts)


def _framed(contest: Contest, rows: list[str], n_shown: int, looks: str) -> str:
    notes = []
    if more := len(contest.rivals) - n_shown:
        notes.append(f"{counted(more, 'more column')}.")
    if contest.average_gain is not None:
        notes.append(f"Average gain: {_figure(contest.average_gain)}")
    remark = f"<p style='margin: 2px'>{as_html(contest.remark)}</p>" if contest.remark else ""
    table = f"<table cellspacing='0' {looks}>{''.join(rows)}</table>" if rows else ""
    return remark + table + (f"<p style='margin: 2px'><i>{' '.join(notes)}</i></p>" if notes else "")
