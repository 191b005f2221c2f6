"""Keeps users' names and values as text where Orange or Qt would read them as HTML."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import Any

from Orange.data import Table
from Orange.widgets.report import describe_data
from Orange.widgets.widget import OWWidget

Items = Mapping[str, Any] | Iterable[tuple[str, Any]]


def as_html(value: Any) -> str:
    """For a report, a tooltip or a label."""
    text = str(value)
    escaped = html.escape(text, quote=False).replace("\n", "<br/>")
    # Qt takes a string for HTML only if it has a tag.
    return text if escaped == text else f"<span>{escaped}</span>"


def wrapped(tooltip: str) -> str:
    """Qt breaks the lines of a tooltip only if it is HTML."""
    return f"<p>{as_html(tooltip)}</p>"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def html_items(items: Items) -> list[tuple[str, str]]:
    """For `report_items`. An item whose value is None is left out."""
    pairs = items.items() if isinstance(items, Mapping) else items
    return [
        (as_html(label), ("Yes" if value else "No") if isinstance(value, bool) else as_html(value))
        for label, value in pairs
        if value is not None
    ]


def items_html(items: Items) -> str:
    """A line for each item, for a tooltip."""
    return "<br/>".join(f"<nobr><b>{label}:</b> {value}</nobr>" for label, value in html_items(items))


def report_data(widget: OWWidget, title: str, data: Table | None) -> None:
    """Orange's own `report_data` does not escape the columns' names."""
    if data is not None:
        widget.report_items(title, html_items(item for item in describe_data(data).items() if item[1] is not False))


def report_rows(widget: OWWidget, title: str, rows: Iterable[Iterable[str]], header_columns: int = 0) -> None:
    """The first row has the headings. Orange's own `report_table` escapes nothing."""
    widget.report_table(as_html(title), [list(map(as_html, row)) for row in rows], 1, header_columns)


def report_picture(widget: OWWidget, picture: Any, title: str = "") -> None:
    """Orange's own `report_plot` lets a wide picture run off the page."""
    start = len(widget.report_html)
    widget.report_plot(title, picture)
    before, added = widget.report_html[:start], widget.report_html[start:]
    widget.report_html = before + re.sub(r'<img(?: style="([^"]*)")?', r'<img style="max-width: 100%; \1"', added)


class _Shown:
    """A message for its two readers: the message bar shows `str()` as text, and the canvas `formatted` as HTML."""

    def __init__(self, message: Any) -> None:
        self.message, self.group, self.tb = message, message.group, message.tb
        self.formatted = as_html(message)

    def __str__(self) -> str:
        return str(self.message)

    def __eq__(self, other: object) -> bool:
        return self.message is getattr(other, "message", other)

    def __hash__(self) -> int:
        return id(self.message)


class _ShownMessages(list[_Shown]):
    def __contains__(self, message: object) -> bool:
        return any(each.message is message for each in self)


class AsText:
    """The first base of a widget's `Error`, `Warning` or `Information`, whose messages may then hold users' text."""

    def _shown(self) -> list[_Shown]:
        return _ShownMessages(map(_Shown, super().active))  # type: ignore[misc]

    active: Any = property(_shown)
