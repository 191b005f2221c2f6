"""Weka's ARFF files.

liac-arff has no dates or row weights, and SciPy's reader has no strings or sparse rows and drops weights silently.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from Orange.data import Table
from Orange.data.io import FileFormat

from ..common import data_warnings, guessed_targets
from .arff_roles import read_roles
from .arff_tokens import separated_tokens, token_text, weka_tokens
from .arff_writer import write_arff
from .builder import TableBuilder, count_rows, declare
from .columns import CategoryColumn, Cell, Column, DateColumn, NumberColumn, TextColumn
from .separators import WrongSeparator, read_with_one_separator, separator_counts, without_padding
from .source import Fault, Line, Source, shown

# Weka takes any run of commas and white space as one separator, which would close up an empty cell.
_WEKA_IF_NO_EMPTY_CELL, _WEKA = "Weka's, if no cell looks empty", "Weka's"
_NEEDS_TOKENIZER = re.compile(r"""['"%{}]""")
_DEFAULT_DATE_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"


class ArffReader(FileFormat):
    """Reads and writes dense and sparse ARFF. Unless comments state the roles, the last attribute is the class."""

    EXTENSIONS = (".arff",)
    DESCRIPTION = "Weka ARFF"
    SUPPORT_COMPRESSED = True
    SUPPORT_SPARSE_DATA = True

    @classmethod
    def write_file(cls, filename: str, data: Table) -> None:
        caution = write_arff(str(filename), data)
        if caution and "Orange.widgets.data.owsave" in data_warnings.callers():
            # Save Data shows no warnings. An OSError's text is the only message that a writer can give it.
            raise OSError(caution)
        data_warnings.warn(caution)

    def read(self) -> Table:
        source = Source(self.filename, comment="%")
        declared, n_header_lines, data_line = _read_header(source)
        roles, is_guessed = read_roles(source, declared, data_line)
        columns = list(declared.values())
        n_rows = count_rows(source, len(columns), n_header_lines)

        def rows() -> Iterator[Line]:
            return islice(source.lines(), n_header_lines, None)

        def read_with(separator: str) -> Table:
            builder = TableBuilder(source, columns, n_rows, roles)
            for number, text in rows():
                try:
                    _add_row(builder, number, text, columns, separator)
                except Fault as fault:
                    raise builder.error(number, fault) from None
            return builder.table()

        counts = separator_counts(rows())
        seen = {separator: count for separator, count in counts.items() if count}
        # A separator that is only at the ends of rows may be mere trailing space, so it comes after Weka's.
        table = read_with_one_separator(read_with, {_WEKA_IF_NO_EMPTY_CELL: 0.5, **seen, _WEKA: 0.5, **counts}, columns)
        if is_guessed:
            guessed_targets.remember(table)
        return table


def _read_header(source: Source) -> tuple[dict[str, Column], int, int]:
    """The columns, how many of the source's lines declare them, @data included, and the number of that line."""
    columns: dict[str, Column] = {}
    number = 1
    for count, (number, text) in enumerate(source.lines(), 1):
        try:
            keyword, *rest = weka_tokens(text) or [""]
            match keyword.lower():
                case "@relation" if not columns:
                    pass
                case "@attribute":
                    declare(columns, _column(rest))
                case "@data" if not columns:
                    raise Fault("no @attribute line comes before @data")
                case "@data" if rest:
                    raise Fault("the rows must start on the line after @data")
                case "@data":
                    return columns, count, number
                case _:
                    expected = "@attribute or @data" if columns else "@relation or @attribute"
                    raise Fault(f"expected {expected}, not {shown(text)}; start a title or comment with %")
        except Fault as fault:
            raise source.error(number, fault) from None
    raise source.error(number, "the file ends with no @data line")


def _column(tokens: list[str]) -> Column:
    if len(tokens) < 2 or tokens[0] == "{":
        raise Fault("@attribute needs a name and a type")
    name, kind, rest = token_text(tokens[0]), token_text(tokens[1]), tokens[2:]
    match kind.lower():
        case "numeric" | "real" | "integer":
            return NumberColumn(name)
        case "string":
            return TextColumn(name)
        case "date":
            pattern = rest[: rest.index("{")] if "{" in rest else rest  # braces hold the attribute's weight
            return DateColumn(name, " ".join(map(token_text, pattern)) or _DEFAULT_DATE_FORMAT)
        case "{":
            return CategoryColumn(name, _declared_values(name, rest))
        case "relational":
            raise Fault(f"{shown(name)} is relational (a table in each cell), which an Orange table cannot hold")
    raise Fault(
        f"{shown(kind)} is not a type; use numeric, string, date or {{a list}}, and quote a name that has spaces"
    )


def _declared_values(name: str, tokens: list[str]) -> list[str]:
    if "}" not in tokens:
        raise Fault(f"the values of {shown(name)} need a closing }} on the same line; quote a value that has a %")
    values = [token_text(token) for token in tokens[: tokens.index("}")]]
    if repeated := [value for value, count in Counter(values).items() if count > 1]:
        raise Fault(f"{shown(name)} declares the value {shown(repeated[0])} twice; quote a value that has spaces")
    return values


def _add_row(builder: TableBuilder, number: int, text: str, columns: Sequence[Column], separator: str) -> None:
    if separator == _WEKA_IF_NO_EMPTY_CELL and _may_have_empty_cell(text):
        raise WrongSeparator
    as_weka = separator in (_WEKA_IF_NO_EMPTY_CELL, _WEKA)
    if as_weka and text.isascii() and not _NEEDS_TOKENIZER.search(text):
        tokens = text.replace(",", " ").split()
        if len(tokens) == len(columns):
            builder.add_row(number, [None if token == "?" else token for token in tokens] if "?" in text else tokens)
            return
    tokens = weka_tokens(text) if as_weka or text.lstrip().startswith("{") else separated_tokens(text, separator)
    if not tokens:
        return
    weight = None
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        weight, tokens = _weight(tokens[-2]), tokens[:-3]
    if tokens[0] == "{":
        builder.add_sparse_row(number, _sparse_cells(tokens, len(columns)))
    elif "{" in tokens or "}" in tokens:
        raise Fault("braces go around a sparse row or a weight at the row's end; quote a value that has them")
    elif as_weka:
        builder.add_row(number, list(map(_cell, tokens)))
    else:
        builder.add_row(number, _spreadsheet_cells(tokens, columns))
    if weight is not None:
        builder.weigh_last_row(weight)


def _may_have_empty_cell(text: str) -> bool:
    bare = text.replace(" ", "")
    if "\t" in bare and ("\t\t" in bare or "\t%" in bare or "\t" in (bare[0], bare[-1])):
        return True
    bare = bare.replace("\t", "")
    return ",," in bare or ",%" in bare or "," in (bare[0], bare[-1])


def _spreadsheet_cells(tokens: list[str], columns: Sequence[Column]) -> list[Cell]:
    """A spreadsheet may quote every cell, so "?" and "" are unknown in a column that has no such value."""
    tokens = without_padding(tokens, len(columns), empty=("", '""'))
    cells = list(map(_cell, tokens))
    for index, (token, column) in enumerate(zip(tokens, columns, strict=False)):
        if token in ('"?"', '""') and not column.accepts(token[1:-1]):
            cells[index] = None
    return cells


def _sparse_cells(tokens: list[str], n_columns: int) -> list[tuple[int, Cell]]:
    inner = tokens[1:-1]
    if tokens[-1] != "}" or len(inner) % 2 or "{" in inner or "}" in inner:
        raise Fault("a sparse row must be pairs of an index and a value, closed by }")
    cells: dict[int, Cell] = {}
    for token, value in zip(inner[::2], inner[1::2], strict=True):
        if not token.isdecimal() or len(token) > 9 or (index := int(token)) >= n_columns:
            raise Fault(f"the index {shown(token)} of a sparse row is not a whole number from 0 to {n_columns - 1}")
        if index in cells:
            raise Fault(f"the sparse row has the index {index} twice")
        cells[index] = _cell(value)
    return list(cells.items())


def _weight(token: str) -> float:
    try:
        weight = float(token_text(token))
    except ValueError:
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise Fault(f"the row's weight {shown(token)} is not a finite number of 0 or more")
    return weight


def _cell(token: str) -> Cell:
    return None if token in ("?", "") else token_text(token)
