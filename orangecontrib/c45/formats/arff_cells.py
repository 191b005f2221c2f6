"""How a column is declared in an ARFF file, and how its values are spelled there."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone
from typing import Any, NamedTuple

import numpy as np
from Orange.data import TimeVariable, Variable

from ..common.wording import listed

_BARE = re.compile(r"[A-Za-z0-9_.+-]+")
_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), 127)} | str.maketrans(
    {"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
)
_EPOCH, _DAY = datetime(1970, 1, 1, tzinfo=UTC), 86_400
# Before 1583 Java counts by the Julian calendar, and would read another day.
_EARLIEST, _LATEST = (datetime(*day, tzinfo=UTC).timestamp() for day in ((1583, 1, 1), (9999, 12, 31)))


class CannotWrite(OSError, ValueError):
    """Save Data shows an OSError as a message, and any other exception as a crash."""


class Spelling(NamedTuple):
    #: What follows the name in the header.
    kind: str
    #: Of a known value.
    spell: Callable[[Any], str]


def quoted(text: str) -> str:
    return text if _BARE.fullmatch(text) else f"'{text.translate(_ESCAPES)}'"


def number(value: float) -> str:
    """The shortest text that reads back as the same float."""
    return repr(value).removesuffix(".0")


NUMERIC = Spelling("numeric", number)
TEXT = Spelling("string", lambda value: "?" if value is None or value == "" else quoted(str(value)))


def spelling_of(variable: Variable, values: np.ndarray) -> Spelling:
    """For a column of numbers, categories or times, all of whose values are among `values`."""
    known, name = values[~np.isnan(values)], listed([variable.name])
    if np.isinf(known).any():
        raise CannotWrite(
            f"{name} has an infinite value, which could not be read back. Replace it, or make it unknown."
        )
    if variable.is_discrete:
        if ((known < 0) | (known >= len(variable.values)) | (known % 1 != 0)).any():
            raise CannotWrite(f"{name} has a value that is none of its categories.")
        names = list(map(quoted, variable.values))
        return Spelling("{" + ",".join(names) + "}", lambda value: names[int(value)])
    return _dates(variable, known) if variable.is_time else NUMERIC


def _dates(variable: TimeVariable, known: np.ndarray) -> Spelling:
    """Numeric, if Java's dates would change a value."""
    if not (variable.have_date or variable.have_time) or ((known < _EARLIEST) | (known > _LATEST)).any():
        return NUMERIC
    if (np.round(known * 1000) / 1000 != known).any():
        return NUMERIC
    offset = variable.timezone.utcoffset(None) or timedelta()
    zone = UTC if offset % timedelta(minutes=1) else timezone(offset)
    clock, precision = ("HH:mm:ss.SSS", "milliseconds") if (known % 1).any() else ("HH:mm:ss", "seconds")

    def moment(value: float) -> datetime:
        return (_EPOCH + timedelta(milliseconds=round(value * 1000))).astimezone(zone)

    def in_full(value: float) -> str:
        text = moment(value).isoformat(timespec=precision)
        return f"'{text[:-3]}{text[-2:]}'"  # The Z of a Java pattern has no colon.

    if not offset and not variable.have_time and not (known % _DAY).any():
        return Spelling("date yyyy-MM-dd", lambda value: moment(value).date().isoformat())
    if not offset and not variable.have_date and ((known >= 0) & (known < _DAY)).all():
        return Spelling(f"date '{clock}'", lambda value: f"'{moment(value).time().isoformat(precision)}'")
    # Without a zone Weka would take the computer's own, in which some hours do not exist.
    return Spelling(f"date \"yyyy-MM-dd'T'{clock}Z\"", in_full)
