"""One column of later data, as the values of one of a model's variables."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from Orange.data import Table, Variable

from ..common import spelling
from ..common.wording import listed

_EPOCH = pd.Timestamp(0, tz="UTC").as_unit("us")
#: A few unseen categories are to be expected. From so many cells, and such a share, they suggest another spelling.
_MANY_UNSEEN, _LARGE_SHARE = 10, 0.1
_ADVICE = "The CSV File Import widget lets you set a column's type and format."


class Converted(NamedTuple):
    values: np.ndarray
    #: The rest of a sentence that starts with the column's name.
    problem: str | None = None


def series_of(data: Table, source: Variable, wanted: Variable) -> pd.Series:
    column = data.get_column(source)
    if source.is_discrete:
        return pd.Series(pd.Categorical.from_codes(np.nan_to_num(column, nan=-1).astype(int), source.values))
    if source.is_string:
        return pd.Series(column, dtype=object).mask(column == "")
    series = pd.Series(column, dtype=float)
    return series.map(source.repr_val, na_action="ignore") if source.is_time and wanted.is_discrete else series


def convert(column: pd.Series, wanted: Variable, refuses_text: bool = False) -> Converted:
    """What cannot be converted is unknown. With `refuses_text`, a word in place of a number raises instead."""
    if wanted.is_discrete:
        return _as_categories(column, wanted)
    try:
        return Converted(as_numbers(column, wanted), _blank_text(column))
    except (TypeError, ValueError):
        codes, texts = _distinct_texts(column)
        numbers = np.array([*(_read(text, wanted) for text in texts), np.nan])
        unread = [text for text, number in zip(texts, numbers, strict=False) if np.isnan(number)]
        if refuses_text and not spelling.UNKNOWN_MARKS.issuperset(text.strip().casefold() for text in unread):
            raise
    kind = "dates" if wanted.is_time else "numbers"
    problem = f"holds text in place of {kind}, which counts as unknown: {listed(unread)}. {_ADVICE}"
    return Converted(numbers[codes], problem if unread else None)


def as_numbers(column: pd.Series, variable: Variable) -> np.ndarray:
    """Dates and durations become seconds. Raises, naming the column, if any cell is something else."""
    try:
        if variable.is_time and not pd.api.types.is_numeric_dtype(column):
            column = pd.to_datetime(column.astype(object), utc=True, format="ISO8601").dt.as_unit("us") - _EPOCH
        if column.dtype.kind == "m":
            return (column / pd.Timedelta(1, "s").as_unit("us")).to_numpy(np.float64, na_value=np.nan)
        if column.dtype.kind in "cM":
            raise ValueError(f"its type is {column.dtype}")
        if column.dtype == object:
            return np.where(column.isna(), np.nan, column).astype(np.float64)
        return column.astype(np.float64).to_numpy()
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        content = "dates" if variable.is_time else "numbers"
        raise kind(f"Column '{variable.name}' must hold {content}: {error}") from error


def _blank_text(column: pd.Series) -> str | None:
    is_blank = column.dtype == object and len(column) > 1 and column.isna().all()
    return f"has no values, and is not a column of numbers. {_ADVICE}" if is_blank else None


def _read(text: str, variable: Variable) -> float:
    if variable.is_time:
        iso = f"1970-01-01 {text}" if text[2:3] == ":" else text.strip()
        moment = pd.to_datetime(iso, utc=True, format="ISO8601", errors="coerce")
        return np.nan if moment is pd.NaT else moment.timestamp()
    number = spelling.meaning(text)
    return np.nan if isinstance(number, str) else float(str(number))


def _distinct_texts(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each cell's number among the distinct values, or -1 if it is unknown, and those values as text."""
    codes, values = pd.factorize(column)
    return codes, [str(value) for value in values]


def _as_categories(column: pd.Series, wanted: Variable) -> Converted:
    codes, texts = _distinct_texts(column)
    found = np.array([*spelling.positions(texts, wanted.values), None], float)
    is_number = column.dtype.kind in "iuf"
    if column.dtype.kind == "f" and np.isnan(found[:-1]).any():  # 1.100000023841858 is 1.1 in single precision.
        with np.errstate(over="ignore"):
            short = [str(np.float32(text)) if float(np.float32(text)) == float(text) else text for text in texts]
        found = np.where(np.isnan(found), np.array([*spelling.positions(short, wanted.values), None], float), found)
    values = found[codes]
    unseen = [text for text, position in zip(texts, found, strict=False) if np.isnan(position)]
    n_known, n_unseen = np.count_nonzero(codes >= 0), np.count_nonzero(np.isnan(values) & (codes >= 0))
    are_numbers_for_words = is_number and all(isinstance(spelling.meaning(each), str) for each in wanted.values[:100])
    has_none = n_unseen == n_known and (len(unseen) > 1 or (unseen and are_numbers_for_words))
    if not has_none and n_unseen < max(_MANY_UNSEEN, _LARGE_SHARE * n_known):
        return Converted(values)
    return Converted(
        values,
        f"holds {'numbers' if is_number else 'values'} that are not among the model's categories, and these count as "
        f"unknown: {listed(unseen)}. The categories are {listed(wanted.values)}.",
    )
