"""C4.5's .names file, which declares the classes and then the attributes, and those forms of C5.0's that fit it."""

import re
from collections.abc import Iterator

from Orange.data.util import get_unique_names

from .builder import declare
from .columns import CategoryColumn, Cell, Column, DateColumn, NumberColumn, OpenCategoryColumn, TextColumn
from .source import Fault, Source, shown

_Entry = tuple[int, str | None, list[str]]

# A name ends at a comma, a colon, a comment, the line's end, or a period that is followed by no more of the name.
_NAME = re.compile(r"((?:[^\\,:|.]++|\\.?|\.(?=[^\s|]))*+)([,:.]|\|.*|$)")
_ESCAPE = re.compile(r"\\(.)")
_DISCRETE = re.compile(r"discrete\s*(\d{1,9})")
_FORMULA = re.compile(r"=(\s+[^\s,]|[^,]*$)")  # C4.5 reads `sign:=,<` as a list
_DATE_FORMATS = {"date": "yyyy-MM-dd", "time": "HH:mm:ss", "timestamp": "yyyy-MM-dd HH:mm:ss"}
_SELECTIONS = ("attributes excluded", "attributes included")

AS_PLAIN_CSV = "to read the rows with no declarations, use the CSV File Import widget"


def read_names(source: Source) -> tuple[list[Column], int]:
    """The columns in the order of a row, and the place of the class among them."""
    entries = _entries(source)
    first_line, name, classes = next(entries, (1, None, []))
    if name is not None:
        raise source.error(first_line, _misplaced_first(name, classes, entries))
    if not classes:
        raise source.error(1, _not_a_declaration("no classes are declared"))
    # C5.0 may name the attribute that is the class, where C4.5 lists the classes.
    target = classes[0] if len(classes) == 1 else None
    columns: dict[str, Column] = {}
    for line, name, values in entries:
        try:
            if name is None:
                raise _not_a_declaration(f"expected 'attribute: values', not {shown(', '.join(values))}")
            if name.lower() in _SELECTIONS:
                _select(columns, values, name.lower() == "attributes included", target)
            else:
                declare(columns, _column(name, values))
        except Fault as fault:
            raise source.error(line, fault) from None
    if target not in columns:
        return [*columns.values(), CategoryColumn(get_unique_names(list(columns), "class"), classes)], len(columns)
    if isinstance(columns[target], TextColumn):
        raise source.error(first_line, f"the target {shown(target)} is declared as a label or ignored")
    return list(columns.values()), list(columns).index(target)


def clean_name(text: str) -> str:
    """A name as C4.5 compares it: escapes resolved, and runs of white space made one space."""
    return " ".join(_ESCAPE.sub(r"\1", text).split())


def _entries(source: Source) -> Iterator[_Entry]:
    """Each `name: value, value` or bare list, with its first line. A list goes on after a line that ends in a comma."""
    first_line, name = 0, None
    values: list[str] = []
    for line, text in source.lines():
        for match in _NAME.finditer(text):
            word, delimiter = clean_name(match[1]), match[2][:1]
            if not word and (delimiter in ("", "|") or not first_line):
                continue
            first_line = first_line or line
            if delimiter == ":":
                if name is not None or values:
                    cause = f"the colon after {shown(word)} is inside a list; end the list with a period, or write \\:"
                    raise source.error(line, _not_a_declaration(cause))
                if _FORMULA.match(text, match.end()):
                    cause = f"{shown(word)} is defined by a formula (C5.0's :=), which is not computed"
                    raise source.error(line, f"{cause}; remove it, and add the column with Orange's Formula widget")
                name = word
                continue
            values += [word] if word else []
            if delimiter != ",":
                yield first_line, name, list(dict.fromkeys(values))
                first_line, name, values = 0, None, []
    if first_line:
        yield first_line, name, list(dict.fromkeys(values))


def _column(name: str, values: list[str]) -> Column:
    if values and values[0].lower().startswith("[ordered]"):
        cause = f"{shown(name)} is [ordered], as in C5.0, but C4.5's categories have no order"
        raise Fault(f"{cause}; remove [ordered] to read them as plain categories")
    if len(values) > 1:
        return CategoryColumn(name, values)
    kind = "".join(values)
    if kind.lower() == "continuous":
        return NumberColumn(name)
    if kind.lower() in ("ignore", "label"):
        return TextColumn(name)
    if kind.lower() in _DATE_FORMATS:
        return _MomentColumn(name, _DATE_FORMATS[kind.lower()])
    if match := _DISCRETE.fullmatch(kind.lower()):
        return OpenCategoryColumn(name, int(match[1]))
    raise _not_a_declaration(
        f"{shown(name)} must be continuous, ignore, label, date, time, timestamp, discrete N "
        f"or a list of two or more values, not {shown(kind)}"
    )


class _MomentColumn(DateColumn):
    def parse(self, cell: Cell) -> float:
        return super().parse(cell and cell.replace("/", "-"))  # C5.0 takes either between the parts of a date


def _select(columns: dict[str, Column], listed: list[str], included: bool, target: str | None) -> None:
    """Apply C5.0's `attributes included` or `attributes excluded`. What is left out is read as `ignore` is."""
    if unknown := [name for name in listed if name not in columns]:
        raise Fault(f"{shown(unknown[0])} is included or excluded, but is not declared above")
    for name in columns.keys() - listed if included else listed:
        if name != target:
            columns[name] = TextColumn(name)


def _misplaced_first(name: str, values: list[str], later: Iterator[_Entry]) -> Fault:
    """Why a file cannot start with `name: values`."""
    thresholds = all(re.fullmatch(r"[-+.\deE]+", value) for value in values)
    if thresholds and any(other == name for _, other, _ in later):
        cause = f"the target {shown(name)} is cut into classes at thresholds, as in C5.0, which is not done here"
        return Fault(f"{cause}; remove the thresholds, and cut it with Orange's Discretize widget")
    return _not_a_declaration(f"expected the list of classes before the attribute {shown(name)}")


def _not_a_declaration(cause: str) -> Fault:
    return Fault(f"{cause}. If this file is a description in prose, it is not a C4.5 names file; {AS_PLAIN_CSV}")
