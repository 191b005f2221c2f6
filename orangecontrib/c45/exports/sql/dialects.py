"""How each database spells a name and a comparison, in the queries that compare the columns as they are."""

import re
from collections.abc import Sequence

from ...common import checks
from ...common.wording import one_line
from ...nodes import format_threshold
from ..inputs import Input
from .values import double, exact_double, identifier, literal, reading


class Dialect:
    """Standard SQL, as DuckDB reads it."""

    name, title = "duckdb", "DuckDB"
    #: What does not tell two names apart.
    ignores = "letter case"
    #: Whether `values.reading` and the recursive query work there.
    reads_any_type = True
    #: Whether a truth value is stored as a number, which compares with text and raises no error.
    compares_loosely = False
    #: What stands before a column's name, and after the table's.
    qualifier, alias = "", ""

    def folded(self, name: str) -> str:
        return "".join(letter.lower() if letter.isascii() else letter for letter in name)

    def identifier(self, name: str) -> str:
        return identifier(name, self.name)

    def literal(self, value: str | float) -> str:
        return literal(value, self.name)

    def column(self, name: str) -> str:
        return self.qualifier + self.identifier(name)

    def number(self, value: float) -> str:
        """A long decimal would be rounded twice on its way to a float."""
        return repr(value).removesuffix(".0") if len(repr(value)) <= 16 else double(value)

    def seconds(self, column: str, has_date: bool) -> str:
        return f"EXTRACT(EPOCH FROM {column})"

    def text(self, column: str, source: Input) -> str:
        return column

    def as_number(self, column: str, source: Input) -> str:
        variable = source.variable
        is_moment = variable.is_time and (variable.have_date or variable.have_time)
        return self.seconds(column, bool(variable.have_date)) if is_moment else column

    def compared(self, column: str, source: Input, operator: str, threshold: float) -> str:
        text = f"{self.as_number(column, source)} {operator} {self.number(threshold)}"
        if source.variable.is_time:
            return f"{text} /* {one_line(format_threshold(source.variable, threshold))} */"
        return text

    def spellings(self, source: Input, categories: Sequence[str]) -> list[str]:
        """The categories, and the numbers that stand for them."""
        if not self.compares_loosely:
            return list(categories)
        wanted = set(categories)
        others = [alias for alias, name in source.aliases.items() if name in wanted]
        return [*categories, *(alias for alias in others if re.fullmatch(r"-?\d+(\.\d*[1-9])?", alias))]

    def among(self, column: str, source: Input, categories: Sequence[str]) -> str:
        texts = list(map(self.literal, self.spellings(source, categories)))
        if not texts:
            return "1 = 0"
        return f"{self.text(column, source)} " + (f"= {texts[0]}" if len(texts) == 1 else f"IN ({', '.join(texts)})")


class _SQLite(Dialect):
    name, title, compares_loosely = "sqlite", "SQLite", True
    # SQLite takes a quoted name that it does not find for text, unless a table's name stands before it.
    qualifier, alias = "r.", " AS r"

    def number(self, value: float) -> str:
        exact = exact_double(value)
        return super().number(value) if exact == double(value) else f"({exact})"

    def seconds(self, column: str, has_date: bool) -> str:
        start = 2440587.5 if has_date else 2451544.5  # A time without a date is on the first day of 2000.
        return f"iif(typeof({column}) = 'text', round(86400 * (julianday({column}) - {start}), 3), {column})"

    def text(self, column: str, source: Input) -> str:
        """A column may be declared to ignore letter case."""
        differ_by_case = len({name.lower() for name in source.categories}) < len(source.categories)
        return f'{column} COLLATE "binary"' if differ_by_case else column


class _Postgres(Dialect):
    name, title, reads_any_type, ignores = "postgres", "PostgreSQL", False, "all of a name past 63 bytes"

    def folded(self, name: str) -> str:
        return name.encode(errors="replace")[:63].decode(errors="ignore")


class _MySQL(Dialect):
    name, title, reads_any_type, compares_loosely = "mysql", "MySQL and MariaDB", False, True

    def folded(self, name: str) -> str:
        return name.lower()

    def seconds(self, column: str, has_date: bool) -> str:
        return f"TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {column}) / 1e6" if has_date else f"TIME_TO_SEC({column})"

    def text(self, column: str, source: Input) -> str:
        """MySQL's own comparison ignores letter case, accents and spaces at the end."""
        is_ascii = all(name.isascii() for name in source.categories)
        return f"CAST({column if is_ascii else f'CONVERT({column} USING utf8mb4)'} AS BINARY)"


class _Both(_SQLite):
    """What SQLite and DuckDB both read."""

    title = "SQLite and DuckDB"

    def seconds(self, column: str, has_date: bool) -> str:
        """They share no function that reads a date."""
        raise ValueError("A plain query that tests dates or times differs between databases. Name one with dialect.")


class AlreadyRead(_SQLite):
    """For columns that have been through `values.reading`, which leaves numbers and text."""

    def read(self, name: str, source: Input) -> str:
        return reading(f"source.{self.identifier(name)}", source, declared_only=True)

    def as_number(self, column: str, source: Input) -> str:
        return column

    def text(self, column: str, source: Input) -> str:
        return f'{column} COLLATE "binary"'

    def spellings(self, source: Input, categories: Sequence[str]) -> list[str]:
        wanted = set(categories)
        return [*categories, *(alias for alias, name in source.aliases.items() if name in wanted)]


DIALECTS = {each.name: each for each in (_SQLite(), Dialect(), _Postgres(), _MySQL())}
_OTHER_NAMES = {"postgresql": "postgres", "mariadb": "mysql"}


def dialect_named(name: str | None) -> Dialect:
    if name is None:
        return _Both()
    name = checks.choice("dialect", name, [*DIALECTS, *_OTHER_NAMES], ", or None")
    return DIALECTS[_OTHER_NAMES.get(name, name)]
