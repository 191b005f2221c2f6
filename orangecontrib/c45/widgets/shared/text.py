"""Keeps users' names and values as text where Orange or Qt would read them as HTML."""

import html
from collections.abc import Iterable, Mapping
from typing import Any

from Orange.data import Table
from Orange.widgets.report import describe_data
from Orange.widgets.widget import OWWidget
from orangewidget.utils.messages import _BoundMsg

Items = Mapping[str, Any] | Iterable[tuple[str, Any]]


def as_html(value: Any) -> str:
    """For a report, a tooltip or a label."""
    text = str(value)
    escaped = html.escape(text, quote=False).replace("\n", "<br/>")
    # Qt takes a string for HTML only if it has a tag.
    return text if escaped == text else f"<span>{escaped}</span>"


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


class _TextMessage(_BoundMsg):
    """The message bar shows `str(message)` as plain text, but the canvas shows `formatted` as HTML."""

    _text = ""

    @property
    def formatted(self) -> str:
        return as_html(self._text)

    @formatted.setter
    def formatted(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


def keep_messages_as_text(widget: OWWidget) -> None:
    """Call once in `__init__`. The widget's errors, warnings and notes then take users' text unescaped."""
    for group in widget.message_groups:
        for message in vars(group).values():
            if isinstance(message, _BoundMsg):
                message.__class__ = _TextMessage
