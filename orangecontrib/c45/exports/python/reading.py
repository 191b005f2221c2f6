"""The start of every exported module: its classes, its columns, and how it reads a row."""

from collections.abc import Sequence
from typing import Any

from ..tested_columns import Input, computed_note

_HEADER = '''\
"""A {noun}, exported by Orange3-C45.

predict(row) gives the class, and predict_proba(row) each class's probability. A row maps column names to values.
It must have each name in COLUMNS. None, NaN and a category that the model has not seen are unknown.
"""
'''

_TIME = '''

def _seconds(value):
    """A date, a time or ISO 8601 text as seconds since 1970. One that names no time zone is in UTC."""
    text = str(value).strip().replace("Z", "+00:00")
    moment = datetime.fromisoformat("1970-01-01 " + text if text[2:3] == ":" else text)
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()
'''

_READ_TIME = """\
    if kind == "time" and hasattr(value, "start_time"):  # a period of pandas
        return _seconds(value.start_time)
    if kind == "time" and (":" in text or text.count("-") > 1 and "e" not in text):
        return _seconds(value)
"""

_FUNCTIONS = '''

def _category(name, text):
    """The category that a number, a truth value or a time stands for."""
    form = text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text.lower()
    if form in AMBIGUOUS.get(name, ()):
        raise ValueError(f"{{name!r}} must be text, since several of its categories read as {{text}}.")
    return ALIASES.get(name, {{}}).get(form, form)


def _single(number):
    if not 1e-37 < abs(number) < 3e38:
        return number
    step = 2.0 ** (int(number.hex().partition("p")[2]) - 23)
    return round(number / step) * step


def _at_most(value, limit):
    """As a float of 32 bits 0.6 is 0.60000002. If either number has been one, both are compared as such."""
    if value <= limit:
        return True
    was_single = any(_single(each) == each and each % 2**-10 for each in (value, limit))
    return was_single and _single(value) == _single(limit)


def _check(row):
    absent = [name for name in COLUMNS if name not in row]
    if absent:
        raise ValueError(f"The row lacks {{absent}}. If a value is unknown, give it as None.")


def _read(row, name):
    """The row's number or category for a column, or None if it is unknown."""
    value, kind = row[name], COLUMNS[name]
    text = str(value)
    if isinstance(kind, set):
        if not isinstance(value, str):
            text = None if text in UNKNOWN else text if text in kind else _category(name, text)
        return text if text in kind else None
    if text.strip() in UNKNOWN:
        return None
{read_time}    try:
        if hasattr(value, "total_seconds"):
            value = value / type(value)(seconds=1)
        elif type(value).__name__ == "timedelta64":
            value = value / type(value)(1, "s")
        number = float(value)
    except (TypeError, ValueError):
        raise ValueError(f"{{name!r}} must be a number or None, not {{value!r}}.") from None
    return number if number == number else None
'''


def module(noun: str, inputs: dict[int, Input], answers: Sequence[Any], constants: list[str], functions: str) -> str:
    """The `functions` must call `_check(row)`, and may then call `_read(row, name)` and `_at_most`."""
    has_time = any(source.variable.is_time for source in inputs.values())
    aliases = {source.variable.name: source.aliases for source in inputs.values() if source.aliases}
    ambiguous = {source.variable.name: found for source in inputs.values() if (found := source.stored.ambiguous)}
    note = computed_note(inputs)
    lines = [
        _HEADER.format(noun=noun),
        *(["from datetime import datetime, timezone", ""] if has_time else []),
        *([f"# {note}", ""] if note else []),
        f"CLASSES = {list(answers)!r}",
        "UNKNOWN = {'', '?', 'None', 'nan', 'NaN', 'NaT', 'NA', 'N/A', '<NA>'}",
        "",
        "COLUMNS = {",
        *(f"    {source.variable.name!r}: {_kind(source)}," for source in inputs.values()),
        "}",
        "# How categories read when they come as numbers, truth values or times.",
        f"ALIASES = {aliases!r}",
        f"AMBIGUOUS = {ambiguous!r}",
        "",
        *constants,
    ]
    reading = _TIME * has_time + _FUNCTIONS.format(read_time=_READ_TIME * has_time)
    return "\n".join(lines) + "\n" + reading + functions


def _kind(source: Input) -> str:
    if source.variable.is_discrete:
        return "{" + ", ".join(map(repr, source.categories)) + "}"
    return repr("time" if source.variable.is_time else "number")
