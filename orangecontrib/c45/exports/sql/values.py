"""Names, literals and column readings that mean the same in SQLite and in DuckDB."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from ...common.wording import one_line
from ..inputs import Input

_LARGEST_SHIFT = 62  # 2⁶² is the greatest power of two that is an integer literal.

# The two databases share no function that reads a date, so this is the calendar's arithmetic, with years from March.
_SECONDS = """(SELECT (1e6 * (86400 * (365 * y + (y - y % 4) / 4 - (y - y % 100) / 100 + (y - y % 400) / 400
          + (153 * m + 2 - (153 * m + 2) % 5) / 5 + d - 719469)
          + 3600 * CAST('0' || substr(clock, 1, 2) AS BIGINT) + 60 * CAST('0' || substr(clock, 4, 2) AS BIGINT)
          - CASE WHEN zone GLOB '-*' THEN -1 ELSE 1 END * (3600 * CAST('0' || substr(zone, 2, 2) AS BIGINT)
            + 60 * CAST('0' || substr(zone, 4, 2) AS BIGINT) + CAST('0' || substr(zone, 6, 2) AS BIGINT)))
          + round(1e6 * CAST('0' || substr(clock, 7) AS DOUBLE))) / 1e6
        FROM (SELECT CAST(substr(iso, 1, 4) AS BIGINT) - CASE WHEN substr(iso, 6, 2) < '03' THEN 1 ELSE 0 END AS y,
            (CAST(substr(iso, 6, 2) AS BIGINT) + 9) % 12 AS m, CAST(substr(iso, 9, 2) AS BIGINT) AS d,
            replace(substr(iso, 12), ltrim(substr(iso, 12), '0123456789:.'), '') AS clock,
            replace(ltrim(substr(iso, 12), '0123456789:. '), ':', '') AS zone
          FROM (SELECT CASE WHEN {text} GLOB '??:*' THEN '1970-01-01 ' ELSE '' END || {text} AS iso)))"""

# Reads "1 year 2 months 3 days -04:05:06.7". DuckDB writes 30 days as a month, and 12 of those as a year.
_DURATION = """(SELECT (1e9 * (86400 * days + sign * (3600 * CAST('0' || substr(clock, 1, colon - 1) AS BIGINT)
          + 60 * CAST('0' || substr(clock, colon + 1, 2) AS BIGINT)))
          + sign * round(1e9 * CAST('0' || substr(clock, colon + 4) AS DOUBLE))) / 1e9
        FROM (SELECT days, CASE WHEN rest GLOB '*-*' THEN -1 ELSE 1 END AS sign, trim(rest, ' ,+-') AS clock,
            instr(trim(rest, ' ,+-'), ':') AS colon
          FROM {units}))"""
_UNIT = """(SELECT days + CASE WHEN rest GLOB '*{unit}*'
              THEN {days} * CAST(substr(rest, 1, instr(rest, '{unit}') - 1) AS BIGINT) ELSE 0 END AS days,
            CASE WHEN rest GLOB '*{unit}*' THEN substr(rest, instr(rest, '{unit}') + {length}) ELSE rest END AS rest
          FROM {source})"""

#: DuckDB's types that are neither text nor numbers, by the kind of category that they can hold, if any.
_TYPES = {
    "BOOLEAN": ["BOOLEAN"],
    "TIME": ["TIME", "TIME_NS"],
    "DATE": ["DATE"],
    "TIMESTAMP": ["TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"],
    "": ["INTERVAL", "TIME WITH TIME ZONE", "TIMESTAMP WITH TIME ZONE"],
}


@cache
def _writer(dialect: str) -> Any:
    import sqlglot  # It takes a tenth of a second, which only an export should pay.

    return sqlglot.Dialect.get_or_raise(dialect), sqlglot.exp


def _checked(text: str) -> str:
    if re.search("[\x00\ud800-\udfff]", text):
        raise ValueError(f"SQL cannot hold the text '{one_line(text)}': it has a null or a broken character.")
    return text


def identifier(name: str, dialect: str = "sqlite") -> str:
    writer, expressions = _writer(dialect)
    return writer.generate(expressions.to_identifier(_checked(name), quoted=True), copy=False)


def literal(value: str | float, dialect: str = "sqlite") -> str:
    if not isinstance(value, str):
        return repr(value)
    writer, expressions = _writer(dialect)
    return writer.generate(expressions.Literal.string(_checked(value)), copy=False)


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
    if not source.variable.is_discrete:
        return _number(column, source)
    # The column's own collation may ignore letter case.
    text = f'({_category(column, source)} COLLATE "binary")'
    if not declared_only:
        return text
    return f"CASE WHEN {text} IN ({_listed([*source.categories, *source.aliases])}) THEN {text} END"


def _listed(texts: Iterable[str]) -> str:
    return ", ".join(map(literal, texts))


def _error(source: Input, need: str, text: str) -> str:
    """The databases share no function that raises. DuckDB fails on the cast, and SQLite on the overflow."""
    message = literal(f"The column {source.variable.name} must hold {need}, not ")
    return f"abs(CAST({message} || {text} AS BIGINT) - {2**63 - 1} - 1)"


def _category(column: str, source: Input) -> str:
    """Text as it is, and any other value in the form that `stored_forms` expects."""
    text, kind = f'(CAST({column} AS TEXT) COLLATE "binary")', f"typeof({column})"
    form = f"CASE WHEN {text} GLOB '*.*' AND NOT {text} GLOB '*e*' THEN rtrim(rtrim({text}, '0'), '.') ELSE {text} END"
    form = f"coalesce(nullif({form}, ''), '0')"  # DuckDB can print zero as .000.
    as_text = text
    if not_for_text := [alias for alias in source.aliases if alias not in source.text_aliases]:
        as_text = f"CASE WHEN {text} NOT IN ({_listed(not_for_text)}) THEN {text} END"
    unfit = [name for held, names in _TYPES.items() if held not in source.stored.types for name in names]
    is_lost = f"{kind} IN ({_listed(unfit)})"
    if source.stored.ambiguous:
        is_lost += f" OR {form} IN ({_listed(source.stored.ambiguous)})"
    return (
        f"CASE WHEN {column} IS NULL THEN NULL"
        f"\n        WHEN {kind} IN ('text', 'blob', 'VARCHAR') OR {kind} GLOB 'ENUM*' THEN {as_text}"
        f"\n        WHEN {is_lost}\n          THEN CAST({_error(source, 'text', text)} AS TEXT)"
        f"\n        ELSE {form} END"
    )


def _number(column: str, source: Input) -> str:
    text = f"trim(CAST({column} AS TEXT))"
    cases = []
    if source.variable.is_time:
        cases.append((f"{text} GLOB '[0-9]???-??-??*' OR {text} GLOB '[0-9]?:??*'", _SECONDS.format(text=text)))
    elif source.is_duration:
        cases.append(_duration(text))
    # SQLite would read "3 days", "08:00" or "1,5" as the number that it starts with.
    cases.append((f"{text} GLOB '*[0-9][:, /-]*'", _error(source, "numbers", text)))
    # A number ends in a digit or is "inf". This leaves out NaN, and the '' or '?' that SQLite would read as 0.
    is_number = f"{text} GLOB '*[0-9]' OR {text} GLOB '*[Ii]nf' OR typeof({column}) = 'BOOLEAN'"
    cases.append((is_number, f"CAST({column} AS DOUBLE)"))
    return "CASE " + "\n        ".join(f"WHEN {test} THEN {value}" for test, value in cases) + " END"


def _duration(text: str) -> tuple[str, str]:
    """Whether the text is a duration, and its seconds."""
    test = " OR ".join(f"{text} GLOB '*[0-9]{mark}*'" for mark in (" day", " month", " year", ":[0-9][0-9]:"))
    # DuckDB works a subquery out for every row, whatever the CASE around it says.
    units = f"(SELECT 0 AS days, CASE WHEN {test} THEN replace({text}, 's', '') END AS rest)"
    for unit, days in ((" year", 360), (" month", 30), (" day", 1)):
        units = _UNIT.format(unit=unit, days=days, length=len(unit), source=units)
    return test, _DURATION.format(units=units)
