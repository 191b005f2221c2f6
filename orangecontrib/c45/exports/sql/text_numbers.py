"""Numbers, moments and durations from their text, in SQL that both SQLite and DuckDB read."""

from ..columns import Input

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
          FROM (SELECT CASE WHEN {text} GLOB '??:*' THEN '1970-01-01 ' || {text}
            WHEN {text} GLOB '????-??-??*' THEN {text} END AS iso)))"""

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


def spelled_seconds(text: str, source: Input) -> list[tuple[str, str]]:
    """Whether the text is a moment or a duration that the column may hold, and then its seconds."""
    if source.variable.is_time:
        shapes = " OR ".join(f"{text} GLOB '{shape}'" for shape in ("????-??-??", "????-??-?????:??*", "??:??*"))
        # Any other letter, as in PM or CET, would change the meaning.
        is_iso = f"({shapes}) AND ltrim(replace({text}, 'UTC', ''), '0123456789+-:. TZ') = ''"
        return [(is_iso, _SECONDS.format(text=text))]
    return [_duration(text)] if source.is_duration else []


def is_garbled(column: str, text: str) -> str:
    """SQLite would read "3 days", "1,5" or "1-2" as the number that it starts with, and "$5" or "inf" as 0."""
    signs = " OR ".join(f"{text} GLOB '{pattern}'" for pattern in ("*[0-9.][-+]*", "*.*.*", "[eE]*"))
    return (
        f"typeof({column}) NOT IN ('real', 'integer', 'DOUBLE', 'BIGINT')"  # This only saves time.
        f" AND (typeof({column}) = 'blob' OR typeof({column}) = 'text' AND {text} GLOB '*[Ii]nf'"
        f" OR {text} GLOB '*[0-9]*' AND (ltrim({text}, '0123456789+-.eE') <> '' OR {signs}))"
    )


def is_word(column: str, text: str) -> str:
    """Such as NaN, or the '' and '?' that SQLite would read as 0."""
    return f"NOT ({text} GLOB '*[0-9]*' OR {text} GLOB '*[Ii]nf' OR typeof({column}) = 'BOOLEAN')"


def _duration(text: str) -> tuple[str, str]:
    """Whether the text is a duration, and its seconds."""
    test = " OR ".join(f"{text} GLOB '*[0-9]{mark}*'" for mark in (" day", " month", " year", ":[0-9][0-9]:"))
    # DuckDB works a subquery out for every row, whatever the CASE around it says.
    units = f"(SELECT 0 AS days, CASE WHEN {test} THEN replace({text}, 's', '') END AS rest)"
    for unit, days in ((" year", 360), (" month", 30), (" day", 1)):
        units = _UNIT.format(unit=unit, days=days, length=len(unit), source=units)
    return test, _DURATION.format(units=units)
