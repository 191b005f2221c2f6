"""Writing a table as ARFF: the features, the meta attributes, and the class last."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta, timezone
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
from Orange.data import Table, TimeVariable, Variable
from Orange.data.io_util import open_compressed

from ..common.saving import replacing
from ..common.wording import listed
from . import builder
from .arff_roles import comments_on
from .arff_tokens import quoted

_CELLS_PER_BATCH = 100_000
_EPOCH, _DAY = datetime(1970, 1, 1, tzinfo=UTC), 86_400
# Before 1583 Java counts by the Julian calendar, and would read another day.
_EARLIEST, _LATEST = (datetime(*day, tzinfo=UTC).timestamp() for day in ((1583, 1, 1), (9999, 12, 31)))


class CannotWrite(OSError, ValueError):
    """Save Data shows an OSError as a message, and any other exception as a crash."""


class _Spelling(NamedTuple):
    #: What follows the name in the header.
    kind: str
    #: Of a known value.
    spell: Callable[[Any], str]


def _number_text(value: float) -> str:
    """The shortest text that reads back as the same float."""
    return repr(value).removesuffix(".0")


_NUMERIC = _Spelling("numeric", _number_text)
_TEXT = _Spelling("string", lambda value: "?" if value is None or value == "" else quoted(str(value)))


class _Part(NamedTuple):
    """Neighbouring columns of the file, from one of the table's arrays. A sparse one is in CSR form."""

    values: Any
    spellings: list[_Spelling]


def write_arff(path: str, table: Table) -> str | None:
    """Returns a caution if the file is one that only Weka can read."""
    domain = table.domain
    variables = [*domain.attributes, *domain.metas, *domain.class_vars]
    if not variables:
        raise CannotWrite("The table has no columns, and an ARFF file needs one.")
    if not all(variable.name for variable in variables):
        raise CannotWrite("A column has no name, and ARFF needs one. Name it with Edit Domain.")
    parts = [
        _part(domain.attributes, table.X),
        _part(domain.metas, table.metas),
        _part(domain.class_vars, table.Y.reshape(len(table), len(domain.class_vars))),
    ]
    spellings = [spelling for part in parts for spelling in part.spellings]
    weights = table.W.reshape(len(table)) if table.has_weights() else np.ones(len(table))
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise CannotWrite("A row's weight is negative, infinite or unknown, and could not be read back.")

    header = [f"@attribute {quoted(each.name)} {its.kind}\n" for each, its in zip(variables, spellings, strict=True)]
    try:
        with replacing(path) as draft, open_compressed(str(draft), "wt", encoding="utf-8", newline="\n") as file:
            file.writelines([f"@relation {quoted(table.name or 'untitled')}\n\n", *comments_on(domain)])
            file.writelines(["\n", *header, "\n@data\n"])
            file.writelines(_lines(parts, weights))
    except UnicodeEncodeError as error:
        raise CannotWrite(f"The table has text that is not valid Unicode: {error.object[error.start]!a}.") from None
    n_rows, n_columns = len(table), len(variables)
    if n_rows * n_columns > builder.MAX_CELLS or n_rows > builder.MAX_ROWS or n_columns > builder.MAX_COLUMNS:
        return "The file was saved, but is too large for Orange's ARFF reader, which fills in the zeros of sparse rows."
    return None


def _part(variables: Sequence[Variable], values: Any) -> _Part:
    if not scipy.sparse.issparse(values):
        columns = zip(variables, values.T, strict=True)
        return _Part(values, [_spelling_of(v, c.astype(float)) if v.is_primitive() else _TEXT for v, c in columns])
    if not all(variable.is_primitive() for variable in variables):
        raise CannotWrite("A sparse matrix holds no text, yet some of the sparse meta attributes are declared as text.")
    rows = scipy.sparse.csr_matrix(values, dtype=float, copy=True)
    rows.sum_duplicates()  # This also sorts each row, as Weka demands.
    rows.eliminate_zeros()
    by_column = rows.tocsc()
    stored = (by_column.data[start:stop] for start, stop in pairwise(by_column.indptr))
    present = (each if len(each) == rows.shape[0] else np.append(each, 0) for each in stored)
    return _Part(rows, list(map(_spelling_of, variables, present)))


def _spelling_of(variable: Variable, values: np.ndarray) -> _Spelling:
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
        return _Spelling("{" + ",".join(names) + "}", lambda value: names[int(value)])
    return _dates(variable, known) if variable.is_time else _NUMERIC


def _dates(variable: TimeVariable, known: np.ndarray) -> _Spelling:
    """Numeric, if Java's dates would change a value."""
    if not (variable.have_date or variable.have_time) or ((known < _EARLIEST) | (known > _LATEST)).any():
        return _NUMERIC
    if (np.round(known * 1000) / 1000 != known).any():
        return _NUMERIC
    offset = variable.timezone.utcoffset(None) or timedelta()
    zone = UTC if offset % timedelta(minutes=1) else timezone(offset)
    clock, precision = ("HH:mm:ss.SSS", "milliseconds") if (known % 1).any() else ("HH:mm:ss", "seconds")

    def moment(value: float) -> datetime:
        return (_EPOCH + timedelta(milliseconds=round(value * 1000))).astimezone(zone)

    def in_full(value: float) -> str:
        text = moment(value).isoformat(timespec=precision)
        return f"'{text[:-3]}{text[-2:]}'"  # The Z of a Java pattern has no colon.

    if not offset and not variable.have_time and not (known % _DAY).any():
        return _Spelling("date yyyy-MM-dd", lambda value: moment(value).date().isoformat())
    if not offset and not variable.have_date and ((known >= 0) & (known < _DAY)).all():
        return _Spelling(f"date '{clock}'", lambda value: f"'{moment(value).time().isoformat(precision)}'")
    # Without a zone Weka would take the computer's own, in which some hours do not exist.
    return _Spelling(f"date \"yyyy-MM-dd'T'{clock}Z\"", in_full)


def _lines(parts: list[_Part], weights: np.ndarray) -> Iterator[str]:
    dense = [part for part in parts if not scipy.sparse.issparse(part.values)]
    is_sparse = len(dense) < len(parts)
    step = max(_CELLS_PER_BATCH // (100 * is_sparse + sum(len(part.spellings) for part in dense)), 1)
    for start in range(0, len(weights), step):
        rows, first = slice(start, start + step), 0
        pieces: list[list[str]] = []
        for part in parts:
            pieces += _sparse_pieces(part, rows, first) if is_sparse else _dense_pieces(part, rows)
            first += len(part.spellings)
        for weight, *cells in zip(weights[rows].tolist(), *pieces, strict=True):
            line = "{" + ",".join(filter(None, cells)) + "}" if is_sparse else ",".join(cells)
            yield f"{line}\n" if weight == 1 else f"{line},{{{_number_text(weight)}}}\n"


def _dense_pieces(part: _Part, rows: slice) -> list[list[str]]:
    """The cells of each column."""
    pieces = []
    for spelling, column in zip(part.spellings, part.values[rows].T, strict=True):
        values, spell = (column if spelling is _TEXT else column.astype(float)).tolist(), spelling.spell
        pieces.append(["?" if value != value else spell(value) for value in values])
    return pieces


def _sparse_pieces(part: _Part, rows: slice, first: int) -> list[list[str]]:
    """Runs of pairs of an index and a value, each with an item for each row."""
    if not scipy.sparse.issparse(part.values):
        # Zeros are written too, since Weka would give a text that is left out another row's.
        return [[f"{at} {cell}" for cell in cells] for at, cells in enumerate(_dense_pieces(part, rows), first)]
    block = part.values[rows]
    pairs = [
        f"{first + at} {'?' if value != value else part.spellings[at].spell(value)}"
        for at, value in zip(block.indices.tolist(), block.data.tolist(), strict=True)
    ]
    return [[",".join(pairs[start:stop]) for start, stop in pairwise(block.indptr.tolist())]]
