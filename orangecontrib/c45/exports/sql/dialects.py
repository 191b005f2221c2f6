"""How each database spells a name and a comparison, and how a query asks it what a column holds."""

import re
from collections.abc import Sequence

from ...common import checks
from ...common.wording import one_line
from ...nodes.conditions import format_threshold
from ..columns import Input
from .values import double, exact_double, identifier, in_hex, literal

#: Tests, each with the value that it leads to.
Cases = list[tuple[str, str]]


class Dialect:
    """What SQLite and DuckDB both read. The methods that take a `column` give SQL about its value."""

    name, title = "sqlite", "SQLite and DuckDB"
    #: What does not tell two names apart.
    ignores = "letter case"
    #: Whether `text_numbers` and the recursive query work there.
    reads_any_type = True
    has_nan = True
    #: Around a column's name and after the table's. SQLite would take a quoted name that it does not find for text.
    qualifier, alias = "t.", " AS t"
    #: The types that are neither text nor numbers, by the kind of category that they can hold, if any.
    types = {
        "BOOLEAN": ["BOOLEAN"],
        "TIME": ["TIME", "TIME_NS"],
        "DATE": ["DATE"],
        "TIMESTAMP": ["TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"],
        "": ["INTERVAL", "TIME WITH TIME ZONE", "TIMESTAMP WITH TIME ZONE"],
    }

    def folded(self, name: str) -> str:
        return "".join(letter.lower() if letter.isascii() else letter for letter in name)

    def identifier(self, name: str) -> str:
        return identifier(name, self.name)

    def literal(self, value: str | float) -> str:
        return literal(value, self.name)

    def column(self, name: str) -> str:
        return self.qualifier + self.identifier(name)

    def number(self, value: float) -> str:
        if self.name == "sqlite" and (exact := exact_double(value)) != double(value):
            return f"({exact})"
        # A long decimal would be rounded twice on its way to a float.
        return repr(value).removesuffix(".0") if len(repr(value)) <= 16 else double(value)

    def as_float(self, value: float) -> str:
        """A constant that makes a float of whatever is computed with it."""
        return double(value)

    def compared(self, reading: str, source: Input, operator: str, threshold: float) -> str:
        text = f"{reading} {operator} {self.number(threshold)}"
        if source.variable.is_time:
            return f"{text} /* {one_line(format_threshold(source.variable, threshold))} */"
        return text

    def among(self, value: str, texts: Sequence[str]) -> str:
        if not texts:
            return "1 = 0"
        listed = ", ".join(map(self.literal, texts))
        return f"{value} " + (f"= {listed}" if len(texts) == 1 else f"IN ({listed})")

    def error(self, message: str, column: str) -> str:
        """A number that fails unless the column is NULL. DuckDB fails on the cast, and SQLite on the overflow."""
        return f"abs(CAST({self.literal(message)} || {self.as_text(column)} AS BIGINT) - {2**63 - 1} - 1)"

    def has_type(self, column: str, types: Sequence[str]) -> str:
        return self.among(f"typeof({column})", types)

    def as_text(self, value: str) -> str:
        return f"CAST({value} AS TEXT)"

    def collated(self, text: str) -> str:
        """The column's own collation may ignore letter case."""
        return f'({text} COLLATE "binary")'

    def text(self, column: str) -> str:
        return self.collated(self.as_text(column))

    def is_text(self, column: str, source: Input) -> str:
        return f"{self.has_type(column, ['text', 'blob', 'VARCHAR'])} OR typeof({column}) GLOB 'ENUM*'"

    def form(self, column: str) -> str:
        """The text of a value that is not text, without zeros at the end of its fraction."""
        text = self.as_text(column)
        trimmed = f"coalesce(nullif(rtrim(rtrim({text}, '0'), '.'), ''), '0')"  # DuckDB can print zero as .000.
        return f"CASE WHEN instr({text}, '.') > 0 AND instr({text}, 'e') = 0 THEN {trimmed} ELSE {text} END"

    def unfit_types(self, column: str, held: set[str]) -> list[str]:
        """Tests for the types that none of these kinds of category can be stored as."""
        unfit = [name for kind, names in self.types.items() if kind not in held for name in names]
        return [self.has_type(column, unfit)] if unfit else []

    def connection_checks(self, column: str, source: Input) -> Cases:
        """Errors for a connection that would garble the categories' names."""
        return []

    def as_double(self, column: str, source: Input) -> str:
        return f"CAST({column} AS DOUBLE)"

    def not_numbers(self, column: str) -> list[str]:
        """Tests for the values that `as_double` would misread and not refuse."""
        return [self.has_type(column, ["text", "blob"])]

    def is_whole(self, column: str) -> str:
        return self.has_type(column, ["integer", "INTEGER", "BIGINT"])

    def is_single(self, column: str) -> str | None:
        """Whether it is a float of 32 bits, if the database has those."""
        return self.has_type(column, ["FLOAT"])

    def typed_seconds(self, column: str, source: Input) -> str | None:
        """A date or a time in seconds, if the database refuses any other type there."""
        return None

    def seconds(self, column: str, source: Input, error: str) -> Cases:
        """Dates, times or durations in seconds, in a column that may also hold numbers."""
        if source.is_duration:
            return []
        raise ValueError("A plain query that tests dates or times differs between databases. Name one with dialect.")


class _SQLite(Dialect):
    title, has_nan, types = "SQLite", False, {}

    def is_text(self, column: str, source: Input) -> str:
        return self.has_type(column, ["text", "blob"])

    def is_single(self, column: str) -> None:
        return None

    def seconds(self, column: str, source: Input, error: str) -> Cases:
        if source.is_duration:
            return []
        # A time without a date is on the first day of 2000.
        shape, start = ("????-??-??*", 2440587.5) if source.variable.have_date else ("??:??*", 2451544.5)
        # julianday keeps only milliseconds, so the fraction comes from the text.
        part = f"CAST(ltrim({column}, '0123456789-: T') AS DOUBLE)"
        micro = f"1e6 * round(86400 * (julianday({column}) - {start}) - {part}) + round(1e6 * {part})"
        return [(f"{column} GLOB '{shape}'", f"coalesce(({micro}) / 1e6, {error})")]


class _DuckDB(Dialect):
    name, title = "duckdb", "DuckDB"

    def is_text(self, column: str, source: Input) -> str:
        return f"{self.has_type(column, ['VARCHAR'])} OR typeof({column}) GLOB 'ENUM*'"

    def not_numbers(self, column: str) -> list[str]:
        return []

    def typed_seconds(self, column: str, source: Input) -> str:
        if source.variable.have_date:
            return f"epoch_us({column}) / 1e6"
        return f"(epoch_us({column}) - 1000000 * EXTRACT(TIMEZONE FROM {column})) / 1e6"


class _Postgres(Dialect):
    name, title, reads_any_type, ignores = "postgres", "PostgreSQL", False, "all of a name past 63 bytes"
    qualifier, alias = "", ""
    types = {
        "BOOLEAN": ["bool"],
        "TIME": ["time"],
        "DATE": ["date"],
        "TIMESTAMP": ["timestamp"],
        "": ["interval", "timetz", "timestamptz"],
    }

    def folded(self, name: str) -> str:
        return name.encode(errors="replace")[:63].decode(errors="ignore")

    def as_float(self, value: float) -> str:
        return f"CAST({double(value)} AS float8)"

    def error(self, message: str, column: str) -> str:
        return f"CAST({self.literal(message)} || {self.as_text(column)} AS integer)"

    def has_type(self, column: str, types: Sequence[str]) -> str:
        kind = f"pg_typeof(coalesce({column}, NULL))"  # That of a domain is then the type beneath it.
        listed = ",".join(types)
        return f"{kind} = " + (f"'{listed}'::regtype" if len(types) == 1 else f"ANY ('{{{listed}}}'::regtype[])")

    def collated(self, text: str) -> str:
        return f'({text} COLLATE "C")'

    def is_text(self, column: str, source: Input) -> str:
        is_string = f"jsonb_typeof(to_jsonb({column})) = 'string'"
        if not source.stored.types and not any(re.search("[0-9]", name) for name in source.categories):
            return is_string
        others = ["bit", *(name for kind, names in self.types.items() if kind != "BOOLEAN" for name in names)]
        return f"{is_string} AND NOT {self.has_type(column, others)}"

    def form(self, column: str) -> str:
        """JSON writes a number without an exponent, and a date in ISO 8601 whatever the session's style."""
        text = f"replace(to_jsonb({column}) #>> '{{}}', 'T', ' ')"
        return f"regexp_replace({text}, '[.]0*$|(?<=[.][0-9]*[1-9])0+$', '')"

    def as_double(self, column: str, source: Input) -> str:
        """An interval has no cast to a number, not even for a branch that it never takes."""
        return f"CAST({self.as_text(column) if source.is_duration else column} AS float8)"

    def not_numbers(self, column: str) -> list[str]:
        return []

    def is_whole(self, column: str) -> str:
        return self.has_type(column, ["integer", "bigint"])

    def is_single(self, column: str) -> str:
        return self.has_type(column, ["real"])

    def typed_seconds(self, column: str, source: Input) -> str:
        return f"CAST(EXTRACT(EPOCH FROM {column}) AS float8)"

    def seconds(self, column: str, source: Input, error: str) -> Cases:
        span = f"CAST({self.as_text(column)} AS interval)"
        return [(self.has_type(column, ["interval", "time"]), self.typed_seconds(span, source))]


class _MySQL(Dialect):
    """It has no function that names a value's type, so the tests go by how the value prints."""

    name, title, reads_any_type, has_nan = "mysql", "MySQL and MariaDB", False, False
    qualifier, alias = "", ""

    def folded(self, name: str) -> str:
        return name.lower()

    def error(self, message: str, column: str) -> str:
        """The overflow's message quotes this expression."""
        return f"~0 + LENGTH(CONCAT({self.literal(message)}, CAST({column} AS BINARY)))"

    def as_text(self, value: str) -> str:
        return f"CONVERT({value} USING utf8mb4)"

    def collated(self, text: str) -> str:
        """MySQL's own comparison ignores letter case, accents and spaces at the end."""
        return f"CAST({text} AS BINARY)"

    def is_text(self, column: str, source: Input) -> str:
        """A BIT has the coercibility of text, but GREATEST makes a number of it."""
        return f"COERCIBILITY({column}) < COERCIBILITY(0) AND CONCAT(GREATEST({column}, {column})) = CONCAT({column})"

    def form(self, column: str) -> str:
        """Adding 0 reads a BIT and drops the padding of ZEROFILL, but would widen a FLOAT's 1.1 and spoil a date."""
        has_fraction = f"LOCATE('.', {column}) > 1 AND NOT LOCATE('e', {column})"
        trimmed = f"TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM {column}))"
        is_whole = f"LOCATE(':', {column}) < 2 AND LOCATE('-', {column}) < 2"
        return f"IF({has_fraction}, {trimmed}, IF({is_whole}, CONCAT({column} + 0), CONCAT({column})))"

    def unfit_types(self, column: str, held: set[str]) -> list[str]:
        shapes = {
            "TIME": f"LOCATE(':', {column}) IN (3, 4, 5)",
            "DATE": f"{column} LIKE '____-__-__'",
            "TIMESTAMP": f"LOCATE(':', {column}) = 14",
        }
        return [test for kind, test in shapes.items() if kind not in held]

    def connection_checks(self, column: str, source: Input) -> Cases:
        if (letter := max("".join(source.categories), default="")).isascii():
            return []
        error = self.error("The connection must be in utf8mb4 to read ", column)
        return [(f"{self.collated(self.literal(letter))} <> {in_hex(letter)}", error)]

    def as_double(self, column: str, source: Input) -> str:
        return f"({column} + 0e0)"

    def not_numbers(self, column: str) -> list[str]:
        """HEX gives the value of a number, and the bytes of anything else."""
        return [f"HEX({column}) = HEX(CONCAT(GREATEST({column}, {column})))"]

    def is_whole(self, column: str) -> str:
        return f"RIGHT({column} * 1.0, 2) = '.0'"

    def is_single(self, column: str) -> str:
        """Any other number reads back from its text."""
        return f"CONCAT({column}) + 0e0 <> {column} + 0e0"

    def seconds(self, column: str, source: Input, error: str) -> Cases:
        if not source.is_duration and source.variable.have_date:
            shape = "^[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:.]+)?$"
            micro = f"TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {column})"
        else:
            # TIME_TO_SEC keeps the fraction in MariaDB, and drops it in MySQL.
            shape, sign = "^-?[0-9]+:[0-9:.]+$", f"IF(LEFT({column}, 1) = '-', -1, 1)"
            micro = f"(1e6 * TRUNCATE(TIME_TO_SEC({column}), 0) + {sign} * MICROSECOND({column}))"
        return [(f"{self.as_text(column)} REGEXP '{shape}'", f"{micro} / 1e6")]


DIALECTS = {each.name: each for each in (_SQLite(), _DuckDB(), _Postgres(), _MySQL())}
_OTHER_NAMES = {"postgresql": "postgres", "mariadb": "mysql"}


def dialect_named(name: str | None) -> Dialect:
    if name is None:
        return Dialect()
    name = checks.choice("dialect", name, [*DIALECTS, *_OTHER_NAMES], ", or None")
    return DIALECTS[_OTHER_NAMES.get(name, name)]
