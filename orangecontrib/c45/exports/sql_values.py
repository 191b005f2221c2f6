"""Names, literals and column readings that mean the same in SQLite and in DuckDB."""

import math
import re
from decimal import Decimal
from fractions import Fraction

from ..common.wording import one_line
from .inputs import Input

_LARGEST_SHIFT = 62  # 2⁶² is the greatest power of two that is an integer literal.

# The two databases share no function that reads a date, so this is the calendar's arithmetic, with years from March.
_SECONDS = """(SELECT (1e6 * (86400 * (365 * y + (y - y % 4) / 4 - (y - y % 100) / 100 + (y - y % 400) / 400
          + (153 * m + 2 - (153 * m + 2) % 5) / 5 + d - 719469)
          + 3600 * CAST('0' || substr(clock, 1, 2) AS BIGINT) + 60 * CAST('0' || substr(clock, 4, 2) AS BIGINT)
          - CASE WHEN zone GLOB '-*' THEN -60 ELSE 60 END
            * (60 * CAST('0' || substr(zone, 2, 2) AS BIGINT) + CAST('0' || substr(zone, 4, 2) AS BIGINT)))
          + round(1e6 * CAST('0' || substr(clock, 7) AS DOUBLE))) / 1e6
        FROM (SELECT CAST(substr(iso, 1, 4) AS BIGINT) - CASE WHEN substr(iso, 6, 2) < '03' THEN 1 ELSE 0 END AS y,
            (CAST(substr(iso, 6, 2) AS BIGINT) + 9) % 12 AS m, CAST(substr(iso, 9, 2) AS BIGINT) AS d,
            replace(substr(iso, 12), ltrim(substr(iso, 12), '0123456789:.'), '') AS clock,
            replace(ltrim(substr(iso, 12), '0123456789:. '), ':', '') AS zone
          FROM (SELECT CASE WHEN {text} GLOB '??:*' THEN '1970-01-01 ' ELSE '' END || {text} AS iso)))"""


def _quoted(text: str, mark: str) -> str:
    if re.search("[\x00\ud800-\udfff]", text):
        raise ValueError(f"SQL cannot hold the text '{one_line(text)}': it has a null or a broken character.")
    return mark + text.replace(mark, mark * 2) + mark


def identifier(name: str) -> str:
    return _quoted(name, '"')


def literal(value: str | float) -> str:
    return _quoted(value, "'") if isinstance(value, str) else repr(value)


def double(value: float) -> str:
    """Without an exponent, DuckDB would read a decimal, and round a column of them to one scale."""
    return repr(value) if "e" in repr(value) else repr(value).removesuffix(".0") + "e0"


def exact_double(value: float) -> str:
    """An expression for the very same float. SQLite reads some decimals, such as 395.281644, one bit off."""
    _, digits, exponent = Decimal(repr(value)).normalize().as_tuple()
    rounding = abs(Fraction(repr(value)) - Fraction(value)) / Fraction(math.ulp(value))
    if len(digits) <= 15 and -22 <= int(exponent) <= 18 - len(digits) and rounding < 0.49:
        return double(value)
    # Whole numbers and powers of two are exact everywhere.
    fraction, power = math.frexp(value)
    whole_shifts, rest = divmod(abs(power - 53), _LARGEST_SHIFT)
    factors = [f"CAST({int(fraction * 2**53)} AS DOUBLE)", str(2**rest), *[str(2**_LARGEST_SHIFT)] * whole_shifts]
    return f"/* {value!r} */ " + (" * " if power > 53 else " / ").join(factors)


def reading(column: str, source: Input, declared_only: bool) -> str:
    """The column as a number or as a category's name, and NULL where it is unknown."""
    text = f"CAST({column} AS TEXT)"
    if source.variable.is_discrete:
        if not declared_only:
            return text
        declared = ", ".join(map(literal, [*source.categories, *source.aliases()]))
        return f"CASE WHEN {text} IN ({declared}) THEN {text} END"
    # A number ends in a digit or is "inf". This leaves out NaN, and the '' or '?' that SQLite would read as 0.
    text = f"trim({text})"
    number = f"WHEN {text} GLOB '*[0-9]' OR {text} GLOB '*[Ii]nf' THEN CAST({column} AS DOUBLE)"
    if not source.variable.is_time:
        return f"CASE {number} END"
    is_iso = f"{text} GLOB '[0-9]???-??-??*' OR {text} GLOB '[0-9]?:??*'"
    return f"CASE WHEN {is_iso} THEN\n      {_SECONDS.format(text=text)}\n      {number} END"
