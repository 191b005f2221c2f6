"""From arrays and DataFrames to the columns and values of an Orange table."""

import math
from collections.abc import Sequence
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
from ..common.data_warnings import warn
from ..common.wording import listed
from .conversions import as_moments, as_numbers
from .diagnoses import share_of_numbers
from .encoding import checked_values, stays_sparse
from .series import as_frame, as_series, plain


def as_matrix(X: Any, estimator: Any) -> Any:
    """A checked DataFrame or, if all is numbers, an array of floats or a sparse matrix."""
    if isinstance(X, list | tuple):
        # NumPy would turn the numbers beside a text into texts.
        X = np.array(X, object) if np.asarray(X).dtype.kind in "US" else X
    if (frame := as_frame(X)) is not None:
        if not all(frame.shape):
            raise ValueError(f"X needs at least one row and one column, but its shape is {frame.shape}.")
        limits.refuse_past(limits.MAX_CELLS, math.prod(frame.shape), "Too many cells (rows × columns)")
        return frame
    # scikit-learn 1.6 renamed the keyword.
    finite = "ensure_all_finite" if "ensure_all_finite" in signature(check_array).parameters else "force_all_finite"
    X = check_array(X, accept_sparse="csr", dtype=None, estimator=estimator, input_name="X", **{finite: False})
    if scipy.sparse.issparse(X) and stays_sparse(X):
        return scipy.sparse.csr_matrix(X, dtype=np.float64)
    if scipy.sparse.issparse(X) or X.dtype.kind in "biuf":
        return X if X.dtype == np.float32 and not scipy.sparse.issparse(X) else checked_values(X)
    return as_frame(pd.DataFrame(X))


def _variable_and_values(name: str, column: pd.Series) -> tuple[Variable, np.ndarray]:
    kind = pd.api.types.infer_dtype(column.dropna() if column.dtype == object else column)
    if kind in ("categorical", "boolean", "string", "bytes", "interval") or (
        kind.startswith("mixed") and any(isinstance(value, str) for value in column)
    ):
        categories = _categories(name, column)
        indices, (codes, values) = {value: index for index, value in enumerate(categories)}, pd.factorize(column)
        variable = DiscreteVariable(name, distinct_names(categories, f"Column '{name}'"))
        if kind != "categorical" and len(categories) > 2 and share_of_numbers(variable.values) > 0.5:
            warn(
                f"The column {listed([name])} holds numbers as text, so each is taken as a category. "
                "If they are quantities, convert it with pandas.to_numeric. If not, give it the type 'category'."
            )
        return variable, np.array([*(indices[value] for value in values), np.nan])[codes]
    if kind in ("datetime64", "datetime", "date", "period", "time"):
        moments = as_moments(column.dropna())
        has_time = kind == "time" or bool((moments != moments.dt.normalize()).any())
        variable = TimeVariable(name, have_date=int(kind != "time"), have_time=int(has_time))
    else:
        variable = ContinuousVariable(name)
    if kind.startswith("timedelta"):  # SQL then reads a duration's text as seconds.
        variable.attributes["duration"] = True
    return variable, as_numbers(column, variable)


def refuse_infinity(values: Any, variables: Sequence[Variable]) -> Any:
    is_sparse = scipy.sparse.issparse(values)
    if (is_infinite := np.isinf(values.data if is_sparse else values)).any():
        name = variables[values.indices[is_infinite].min() if is_sparse else is_infinite.any(axis=0).argmax()].name
        raise ValueError(f"Input X contains infinity in column '{name}'. Use NaN for an unknown value.")
    return values


def training_table(
    matrix: Any,
    header: Sequence[str],
    target: Any,
    classes: np.ndarray | Variable,
    labels: np.ndarray,
    weights: np.ndarray | None,
) -> Table:
    names = distinct_names((name or f"x{at}" for at, name in enumerate(header)), "The header of X")
    if (frame := as_frame(matrix)) is None:
        variables, values = [ContinuousVariable(name) for name in names], matrix
    else:
        variables, values = [], np.empty(matrix.shape)
        for at, name in enumerate(names):
            variable, values[:, at] = _variable_and_values(name, plain(frame[:, at]))
            variables.append(variable)
    is_number = isinstance(classes, Variable)
    name = get_unique_names(names, target if isinstance(target, str) and target else "y" if is_number else "class")
    if isinstance(classes, Variable):
        domain = Domain(variables, classes.copy(name=name))
    else:
        domain = Domain(variables, DiscreteVariable(name, distinct_names(classes, "y")))
    return Table.from_numpy(domain, refuse_infinity(values, variables), labels, W=weights)


def ordered_columns(matrix: Any, domain: Domain) -> list[str]:
    """The names, in the training table, of pandas' ordered categories."""
    if (frame := as_frame(matrix)) is None:
        return []
    types = {each.name: plain(frame[:1, at]).dtype for at, each in enumerate(domain.attributes) if each.is_discrete}
    return [name for name, kind in types.items() if getattr(kind, "ordered", False)]


def with_groups(data: Table, groups: Any) -> Table:
    """The table with a meta that numbers each row's group."""
    cells = series if (series := as_series(groups)) is not None else np.asarray(groups, object)
    if cells.shape != (len(data),):
        raise ValueError(f"groups must have the shape ({len(data)},), but it has {cells.shape}.")
    codes, _ = pd.factorize(cells, sort=True)
    domain = data.domain
    wider = Domain(domain.attributes, domain.class_vars, [ContinuousVariable(get_unique_names(domain, "groups"))])
    return Table.from_numpy(wider, data.X, data.Y, np.where(codes < 0, np.nan, codes)[:, None], data.W)


def encode_classes(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The classes, and each row's index among them, which is NaN where its class is unknown."""
    if (series := as_series(y)) is not None:
        known, given = series.notna().to_numpy(), np.asarray(series.dropna().infer_objects())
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


def encode_numbers(y: Any) -> tuple[Variable, np.ndarray]:
    """A variable in the target's format, and its values. Dates and durations are in seconds."""
    series = as_series(y)
    series = pd.Series(column_or_1d(y, warn=True)).infer_objects() if series is None else series
    if series.isna().all():
        raise ValueError("Input y contains NaN in every row, or is empty: there are no labelled rows.")
    variable, values = _variable_and_values("y", series.astype(float) if series.dtype == bool else series)
    if variable.is_discrete:
        raise ValueError("y must hold numbers, not text or categories. Use the classifier for those.")
    if np.isinf(values).any():
        raise ValueError(f"Input y contains infinity. Replace or remove it in the target {series.name or 'y'!r}.")
    return variable, values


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
