"""What a user should know about a table that a tree can be learned from, though perhaps not as they expect."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.sparse
from Orange.data import Table, Variable

from ..common.spelling import UNKNOWN_MARKS
from ..common.wording import listed

#: With fewer rows than this, a category per row is no sign of an ID.
_FEWEST_ID_ROWS = 10
_ROWS_READ = 1000
#: A number as people write it: with a sign, a currency, separators, an exponent or a percent sign.
_NUMBER = r"[-+−]?[$€£]? ?[-+]?(?:\d[\d.,'\s]*|[.,]\d+)(?:[eE][-+]?\d+)? ?[%$€£]?"


def class_names(data: Table | None) -> tuple[str, ...] | None:
    return tuple(data.domain.class_var.values) if data is not None and data.domain.has_discrete_class else None


def warnings_about(data: Table) -> list[str]:
    """Each warning is a short first line, and perhaps advice on further lines."""
    skipped = _unlabelled_rows(data)
    return ([skipped] if skipped else []) + warnings_about_columns(data)


def warnings_about_columns(data: Table) -> list[str]:
    return [warning for warning in (*misread_numbers(data), _no_features(data), _id_columns(data)) if warning]


def misread_numbers(data: Table) -> tuple[str | None, ...]:
    """The warnings that a script gets too."""
    return _text_for_features(data), _numbers_as_categories(data)


def note_about(data: Table) -> str | None:
    """Names the text columns that are labels or remarks, as far as one can tell."""
    lost = _lost_features(data)
    names = [column.name for column in data.domain.metas if column.is_string and column not in lost]
    return f"Text columns are not used: {listed(names)}." if names else None


def skipped_pruning_rows(pruning_data: Table) -> str | None:
    return _unlabelled_rows(pruning_data, "pruning rows")


def repeated_rows(data: Table, pruning_data: Table) -> str | None:
    if repeated := np.isin(pruning_data.ids, data.ids).sum():
        return (
            f"{repeated} of the {len(pruning_data)} pruning rows are also training rows. "
            "The tree has seen them, so it will be pruned too little."
        )
    return None


def _unlabelled_rows(data: Table, rows: str = "rows") -> str | None:
    if (target := data.domain.class_var) is None:
        return None
    count = np.count_nonzero(np.isnan(data.get_column(target)))
    if not 0 < count < len(data):
        return None
    verb, what = "is" if count == 1 else "are", "class" if target.is_discrete else "target"
    return f"{count:,} of the {len(data):,} {rows} {verb} skipped: the {what} is unknown."


def share_of_numbers(texts: Sequence[str]) -> float:
    filled = pd.Series(texts[:_ROWS_READ], dtype=object).dropna().astype(str).str.strip()
    filled = filled[filled != ""]
    return float(filled.str.fullmatch(_NUMBER).mean()) if len(filled) else 0.0


def _lost_features(data: Table) -> list[Variable]:
    """The text columns that hold mostly numbers, or all of them if the table has no features."""
    texts = [column for column in data.domain.metas if column.is_string]
    if not data.domain.attributes or scipy.sparse.issparse(data.metas):
        return [] if data.domain.attributes else texts
    head = data[:_ROWS_READ] if texts else data
    return [column for column in texts if share_of_numbers(head.get_column(column)) >= 0.5]


def _text_for_features(data: Table) -> str | None:
    if names := [column.name for column in _lost_features(data)]:
        return (
            f"A tree cannot use text columns: {listed(names)}.\n"
            "Decimal commas, marks such as N/A or a title row make Orange read numbers as text.\n"
            "The CSV File Import widget lets you set the number format, the header row and each column's type."
        )
    return None


def _no_features(data: Table) -> str | None:
    if not data.domain.attributes and not _lost_features(data):
        return (
            "The data has no features.\n"
            "If its file has a title row or another separator, open it with the CSV File Import widget."
        )
    return None


def _numbers_as_categories(data: Table) -> str | None:
    def is_misread(column: Variable) -> bool:
        # Orange reads plain numbers as numbers, so where they are categories, someone meant them to be.
        values = column.values[:_ROWS_READ]
        numbers = [value for value in values if value.strip().casefold() not in UNKNOWN_MARKS]
        is_formatted = len(numbers) < len(values) or any(mark in value for value in values for mark in ",%$€£")
        return is_formatted and len(numbers) > 2 and share_of_numbers(numbers) >= 0.8

    if names := [column.name for column in data.domain.attributes if column.is_discrete and is_misread(column)]:
        return (
            f"Numbers are taken as unordered categories in {listed(names)}.\n"
            "If they are quantities, set the column's type and number format in the CSV File Import widget."
        )
    return None


def _id_columns(data: Table) -> str | None:
    def is_id(column: Variable) -> bool:
        if not column.is_discrete or len(column.values) < max(_FEWEST_ID_ROWS, 0.3 * len(data)):
            return False
        values = data.get_column(column)
        known = values[~np.isnan(values)]
        return len(known) >= _FEWEST_ID_ROWS and len(np.unique(known)) >= 0.9 * len(known)

    if names := [column.name for column in data.domain.attributes if is_id(column)]:
        return (
            f"{listed(names)} {'looks like an ID' if len(names) == 1 else 'look like IDs'}, "
            "with a category for nearly every row.\n"
            "Such a column says nothing about new cases. Make it a meta attribute in the Select Columns widget."
        )
    return None
