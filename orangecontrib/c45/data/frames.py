"""From arrays and DataFrames to the columns and values of an Orange table."""

from collections.abc import Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable, Variable
from Orange.data.util import get_unique_names
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from ..common import limits
from .encoding import dense_values

_EPOCH = pd.Timestamp(0, tz="UTC").as_unit("us")


def as_matrix(X: Any, estimator: Any) -> pd.DataFrame | np.ndarray:
    """A checked DataFrame, or an array of floats if all is numbers."""
    if isinstance(X, list | tuple):
        # NumPy would turn the numbers beside a text into texts.
        X = np.array(X, object) if np.asarray(X).dtype.kind in "US" else X
    if isinstance(X, pd.DataFrame):
        if not X.size:
            raise ValueError(f"X needs at least one row and one column, but its shape is {X.shape}.")
        limits.refuse_past(limits.MAX_CELLS, X.size, "Too many cells (rows × columns)")
        return X
    # scikit-learn 1.6 renamed the keyword.
    finite = "ensure_all_finite" if "ensure_all_finite" in signature(check_array).parameters else "force_all_finite"
    X = check_array(X, accept_sparse="csr", dtype=None, estimator=estimator, input_name="X", **{finite: False})
    return dense_values(X) if scipy.sparse.issparse(X) or X.dtype.kind in "biuf" else pd.DataFrame(X)


@dataclass(frozen=True)
class Columns:
    """What the columns were in training."""

    variables: list[Variable]
    #: By column, the values that the categories stand for. They are matched by value, so 1.0 finds 1.
    categories: dict[int, list[Any]]

    @classmethod
    def of(cls, X: pd.DataFrame | np.ndarray, names: list[str]) -> "Columns":
        if isinstance(X, np.ndarray):
            return cls([ContinuousVariable(name) for name in names], {})
        variables, categories = [], {}
        for at, (name, (_, column)) in enumerate(zip(names, X.items(), strict=True)):
            kind = pd.api.types.infer_dtype(column.dropna() if column.dtype == object else column)
            if kind in ("datetime64", "datetime", "date"):
                variables.append(_time_variable(name, column))
            elif kind in ("categorical", "boolean", "string", "bytes", "period", "interval", "time") or (
                kind.startswith("mixed") and any(isinstance(value, str) for value in column)
            ):
                categories[at] = _categories(name, column)
                variables.append(DiscreteVariable(name, distinct_names(categories[at], f"Column '{name}'")))
            else:
                variables.append(ContinuousVariable(name))
        return cls(variables, categories)

    def encode(self, X: pd.DataFrame | np.ndarray) -> np.ndarray:
        """Floats, with a category as its index, and NaN for what is unknown or unseen."""
        if isinstance(X, np.ndarray) and not self.categories:
            values = X
        else:
            values = np.empty(X.shape)
            for at, (_, column) in enumerate(pd.DataFrame(X).items()):
                values[:, at] = self._encode_column(at, column)
        if np.isinf(values).any():
            name = self.variables[np.isinf(values).any(axis=0).argmax()].name
            raise ValueError(f"Input X contains infinity in column '{name}'. Use NaN for an unknown value.")
        return values

    def _encode_column(self, at: int, column: pd.Series) -> np.ndarray:
        if at in self.categories:
            indices = {value: index for index, value in enumerate(self.categories[at])}
            codes, values = pd.factorize(column)
            return np.array([*(indices.get(value, np.nan) for value in values), np.nan])[codes]
        variable = self.variables[at]
        try:
            if variable.is_time and not pd.api.types.is_numeric_dtype(column):
                column = pd.to_datetime(column, utc=True, format="ISO8601").dt.as_unit("us") - _EPOCH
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


def training_table(
    matrix: pd.DataFrame | np.ndarray,
    header: Sequence[str],
    target: Any,
    classes: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray | None,
) -> tuple[Columns, Table]:
    names = distinct_names((name or f"x{at}" for at, name in enumerate(header)), "The header of X")
    columns = Columns.of(matrix, names)
    target = get_unique_names(names, target if isinstance(target, str) and target else "class")
    domain = Domain(columns.variables, DiscreteVariable(target, distinct_names(classes, "y")))
    return columns, Table.from_numpy(domain, columns.encode(matrix), labels, W=weights)


def encode_classes(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The classes, and each row's index among them, which is NaN where its class is unknown."""
    if isinstance(y, pd.Series):
        known, given = y.notna().to_numpy(), np.asarray(y.dropna())
    else:
        # NumPy would turn a NaN beside texts into the text "nan".
        y = column_or_1d(np.array(y, object) if isinstance(y, list) and pd.isna(y).any() else y, warn=True)
        known = ~pd.isna(y)
        given = y[known]
        if not known.all() and given.dtype == object:
            given = pd.Series(given).infer_objects().to_numpy()
    if not len(given):
        raise ValueError("Input y contains NaN in every row, or is empty: there are no labelled rows.")
    check_classification_targets(given)
    labels = np.full(len(known), np.nan)
    classes, labels[known] = np.unique(given, return_inverse=True)
    return classes, labels


def checked_weights(sample_weight: Any, size: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    weights = np.array(sample_weight, np.float64)
    if weights.ndim and weights.shape != (size,):
        raise ValueError(f"sample_weight must have the shape ({size},), but it has {weights.shape}.")
    checked = np.broadcast_to(weights, size).copy()
    if len(bad := np.flatnonzero(~np.isfinite(checked) | (checked < 0))):
        raise ValueError(f"sample_weight[{bad[0]}] is {checked[bad[0]]:g}. A weight must be finite and not negative.")
    return checked


def distinct_names(values: Any, owner: str) -> list[str]:
    names = pd.Index([str(value) for value in values])
    if names.has_duplicates:
        raise ValueError(f"{owner} has two values that are both written {names[names.duplicated()][0]!r}.")
    return names.tolist()


def _categories(name: str, column: pd.Series) -> list[Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = column.cat.categories.tolist()
    else:
        values = sorted(column.dropna().unique().tolist(), key=str)
    limits.refuse_past(limits.MAX_CATEGORIES, len(values), f"Too many categories in '{name}'")
    return values


def _time_variable(name: str, column: pd.Series) -> TimeVariable:
    moments = pd.to_datetime(column.dropna(), utc=True)
    return TimeVariable(name, have_date=1, have_time=int((moments != moments.dt.normalize()).any()))
