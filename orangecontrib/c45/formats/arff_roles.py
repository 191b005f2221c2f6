"""What Orange knows about columns and ARFF cannot declare, kept in comments that Weka ignores.

The features are listed too, so that a column that was removed by hand can be told from one that was renamed.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from Orange.data import Domain, TimeVariable, Variable

from .arff_tokens import quoted, token_text, weka_tokens
from .builder import Roles
from .columns import Cell, Column, DateColumn, NumberColumn, TextColumn
from .source import Fault, Source, shown

_COMMENT = re.compile(r"\s*orange-(features|targets|metas|time)\s*:(.*)", re.IGNORECASE | re.DOTALL)
#: By whether a time column shows a date, and a time of day.
_TIME_KINDS = {(1, 1): "both", (1, 0): "date", (0, 1): "clock", (0, 0): "seconds"}


class _Listing(NamedTuple):
    role: str
    line: int


def comments_on(domain: Domain) -> Iterator[str]:
    for role, variables in (("features", domain.attributes), ("targets", domain.class_vars), ("metas", domain.metas)):
        yield " ".join([f"% orange-{role}:", *(quoted(each.name) for each in variables)]) + "\n"
    for each in (*domain.variables, *domain.metas):
        if each.is_time:
            kind = _TIME_KINDS[bool(each.have_date), bool(each.have_time)]
            yield f"% orange-time: {quoted(each.name)} {kind} {_zone_text(each.timezone)}\n"


def read_roles(source: Source, columns: dict[str, Column], data_line: int) -> tuple[Roles, bool]:
    """The roles, and whether the target is only a guess. A stated time replaces its column in `columns`."""
    listings: dict[str, _Listing] = {}
    states_targets = False
    for line, text in source.comments(data_line):
        if not (match := _COMMENT.fullmatch(text)):
            continue
        try:
            role, words = match[1].lower(), list(map(token_text, weka_tokens(match[2])))
            states_targets |= role == "targets"
            if role == "time":
                _make_time(columns, words)
                continue
            for name in words:
                if listings.setdefault(name, _Listing(role, line)).role != role:
                    raise Fault(f"the comments list {shown(name)} among both the {listings[name].role} and the {role}")
                if role == "targets" and isinstance(columns.get(name), TextColumn):
                    raise Fault(f"the comment makes {shown(name)} a target, but it is a string; declare its values")
        except Fault as fault:
            raise source.error(line, fault) from None
    _refuse_renamed(source, columns, listings)

    def having(role: str) -> list[Column]:
        return [column for name, column in columns.items() if name in listings and listings[name].role == role]

    last = next(reversed(columns.values()))
    is_guessed = not states_targets and last.name not in listings
    return Roles.of(list(columns.values()), [last] if is_guessed else having("targets"), having("metas")), is_guessed


def _refuse_renamed(source: Source, columns: dict[str, Column], listings: dict[str, _Listing]) -> None:
    """As a feature, a renamed target or meta attribute could give the answer away to a learner."""
    new = [name for name, column in columns.items() if name not in listings and not isinstance(column, TextColumn)]
    for name, (role, line) in listings.items():
        if new and role != "features" and name not in columns:
            cause = f"the comment lists {shown(name)} among the {role}, but it is not declared, and {shown(new[0])} is"
            raise source.error(line, f"{cause} in no list; rename {shown(name)} in the comment too, or remove it there")


def _make_time(columns: dict[str, Column], words: list[str]) -> None:
    kinds = {word: kind for kind, word in _TIME_KINDS.items()}
    if len(words) != 3 or words[1] not in kinds:
        raise Fault(f"orange-time needs a column's name, one of {', '.join(kinds)}, and a zone")
    name, kind, zone = words
    if isinstance(column := columns.get(name), NumberColumn | DateColumn):
        columns[name] = _TimeColumn(column, kinds[kind], _zone_of(zone))


def _zone_text(zone: tzinfo) -> str:
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)  # in zoneinfo and in pytz
    return quoted(name) if name else datetime.now(zone).strftime("%z")


def _zone_of(text: str) -> tzinfo:
    try:
        return (datetime.strptime(text, "%z").tzinfo or UTC) if text.startswith(("+", "-")) else ZoneInfo(text)
    except (ValueError, KeyError, OSError):
        raise Fault(f"{shown(text)} is not a known time zone; write an offset such as +0100") from None


class _TimeColumn(Column):
    """A column of dates, or of numbers of seconds, and how Orange shows it."""

    def __init__(self, declared: Column, kind: tuple[int, int], zone: tzinfo) -> None:
        super().__init__(declared.name)
        self._declared, self._kind, self._zone = declared, kind, zone

    def parse(self, cell: Cell) -> float | str:
        return self._declared.parse(cell)

    def parse_all(self, cells: Sequence[Cell]) -> Sequence[float | str] | np.ndarray:
        return self._declared.parse_all(cells)

    def variable(self, values: np.ndarray) -> Variable:
        variable = TimeVariable(self.name, have_date=self._kind[0], have_time=self._kind[1])
        variable.timezone = self._zone
        return variable
