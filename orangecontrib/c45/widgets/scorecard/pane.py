"""The card that stands beside the curve, with the score of the ticked answers and the table of totals below it."""

from AnyQt.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from AnyQt.QtGui import QPainter, QPalette, QResizeEvent, QTextDocument
from AnyQt.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy, QToolButton, QVBoxLayout

from ...exports.card_rows import card_title, how_to_add
from ...exports.scores import score_rows
from ...learners.scorecard.model import ScorecardModel
from ..one_answer import why_one_answer
from ..shared.painting import STRIP, Look, Strip, blend
from ..shared.text import as_html, shortened
from .sheet import Sheet
from .tally import Tally
from .view import CardView

#: In pixels.
_MARGIN, _SCORE_HEADING, _SCORE, _PICTURE = 10, 80, 50, 720
_LONGEST_NOTE = 300
_NO_TESTS = "The card is empty, because of the limit on its tests. Choose a larger size on the curve."


class CardPane(QFrame):
    changed = Signal()

    def __init__(self) -> None:
        self.model: ScorecardModel | None = None
        self.tally: Tally | None = None
        super().__init__(minimumWidth=360)
        self.view = CardView()
        self.view.changed.connect(self._on_changed)
        self.footer = QLabel(wordWrap=True, textFormat=Qt.RichText, margin=_MARGIN, alignment=Qt.AlignTop)
        self.footer.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)
        self.footer.setBackgroundRole(QPalette.Base)
        self.footer.setAutoFillBackground(True)
        self.clear_button = QToolButton(text="Clear", toolTip="Take back all answers (Delete)", clicked=self.view.clear)
        row = QHBoxLayout(heading := Strip(self._paint_heading))
        row.setContentsMargins(0, 0, 6, 0)
        row.addWidget(self.clear_button, 0, Qt.AlignRight)
        column = QVBoxLayout(self, spacing=1)
        column.setContentsMargins(0, 0, 0, 0)
        for part in (heading, self.view, self.footer):
            column.addWidget(part)
        #: The keys of the ticked lines and of the selected one. They outlast a card that lacks those lines.
        self.ticked: list[tuple[object, ...]] = []
        self.selected: tuple[object, ...] | None = None

    def present(self, model: ScorecardModel | None, notice: str) -> None:
        """The notice stands in for a model."""
        self.view.notice, self.model = notice, model
        self.tally = Tally(model._term, self.ticked, self.selected) if model else None
        self.view.present(self.tally)
        self._show_score()

    def _on_changed(self) -> None:
        assert self.tally
        self.ticked = [self.tally.keys[line] for line in self.tally.answers.values()]
        self.selected = self.tally.keys[self.tally.selected] if self.tally.selected else None
        self._show_score()
        self.changed.emit()

    def _show_score(self) -> None:
        self.clear_button.setEnabled(bool(self.tally and (self.tally.answers or self.tally.selected)))
        self.footer.setVisible(self.tally is not None)
        self.footer.setFont(Look(self).text)
        self.footer.setText(self._footer_html(self.width()) if self.tally else "")
        self.footer.setMinimumHeight(0)  # Or else the height for a width could never fall.
        self.footer.setFixedHeight(max(self.footer.heightForWidth(self.width()), 0))
        self.view.viewport().update()
        self.update()

    def _footer_html(self, width: float) -> str:
        assert self.model and self.tally
        card, look, table = self.tally.card, Look(self), self.model.score_table()

        def note(text: str) -> str:
            return f"<div style='color:{look.muted.name()}'>{as_html(shortened(text, _LONGEST_NOTE))}</div>"

        html = f"<div style='font-size:14px;color:{look.ink.name()}'><b>{as_html(self.tally.verdict())}</b></div>"
        if not card.blocks:
            return f"{html}<p style='color:{look.ink.name()}'>{as_html(why_one_answer(self.model) or _NO_TESTS)}</p>"
        html += note(self.tally.progress()) + note(how_to_add(card))
        if table is None:
            return html
        marks, cut_off = list(table.get("cut_off", [False] * len(table))), blend(look.paper, look.green, 0.3).name()
        rows, most = score_rows(card), max(int((width - _SCORE_HEADING - 2 * _MARGIN) // _SCORE), 1)
        lines = ""
        for start in range(0, len(table), most):  # A narrow pane breaks the table.
            for heading, *cells in rows:
                lines += f"<tr><td>{as_html(heading.split()[0])}</td>"
                for cell, is_cut in list(zip(cells, marks, strict=True))[start : start + most]:
                    fill = f"bgcolor='{cut_off}'" * is_cut
                    lines += f"<td align='right' width='{_SCORE - 6}' {fill}>{as_html(cell)}</td>"
                lines += "</tr>"
        looks = f"color:{look.ink.name()};margin:6px 0"
        return (
            f"{html}<table cellspacing='0' cellpadding='3' style='{looks}'>{lines}</table>{note(table.attrs['note'])}"
        )

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._show_score()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self.tally and event.type() in (QEvent.PaletteChange, QEvent.FontChange):
            self._show_score()

    def _paint_heading(self, painter: QPainter, box: QRectF) -> None:
        look, title = Look(self), card_title(self.tally.card) if self.tally else "Scorecard"
        painter.fillRect(box, look.card)
        look.paint_heading(painter, box.adjusted(0, 0, -self.clear_button.width(), 0), title, "", bool(self.tally))

    def _whole(self) -> tuple[Sheet, QTextDocument]:
        assert self.tally
        sheet = Sheet(self.tally, Look(self), _PICTURE)
        width, footer = max(sheet.size.width(), _PICTURE), QTextDocument(defaultFont=sheet.look.text)
        footer.setHtml(self._footer_html(width))
        footer.setDocumentMargin(_MARGIN)
        footer.setTextWidth(width)
        return sheet, footer

    def whole_size(self) -> QSizeF:
        """Whatever is scrolled out of view."""
        sheet, footer = self._whole()
        return footer.size() + QSizeF(0, STRIP + sheet.size.height())

    def paint_whole(self, painter: QPainter, box: QRectF) -> None:
        sheet, footer = self._whole()
        self._paint_heading(painter, QRectF(box.left(), 0, box.width(), STRIP))
        sheet.paint(painter, box.adjusted(0, STRIP, 0, 0), QPointF())
        painter.save()
        painter.translate(box.left(), STRIP + sheet.size.height())
        footer.drawContents(painter)
        painter.restore()
