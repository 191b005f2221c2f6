"""From Orange's tables to the core's arrays, refusing by cause what cannot be learned from."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse
from Orange.data import Domain, Table

from ..common import limits
from ..core.cases import CONTINUOUS, Sample, as_values
from ..core.sparse import Matrix, Sparse

#: A sparse matrix is quicker made dense if it has so few cells, or stores more than one in so many.
_FEW_CELLS, _SPARSE = 2**18, 8
#: Folds get equal shares of each tenth of a numeric target's values.
_STRATA = 10


def target_problem(domain: Domain, takes_numbers: bool = False) -> str | None:
    """Why a model cannot be learned for this domain's target, if it cannot."""
    subject, noun = ("The learner", "target") if takes_numbers else ("C4.5", "class")
    if not domain.class_vars:
        return f"{subject} needs a {noun}: the data has no target column."
    if len(domain.class_vars) > 1:
        return f"{subject} needs a single {noun}: the data has {len(domain.class_vars)} target columns."
    if not (domain.class_var.is_discrete or takes_numbers):
        return (
            f"C4.5 needs a categorical class: the target '{domain.class_var.name}' is numeric. "
            "Use Compact Tree, which predicts numbers too."
        )
    return None


def output_count(domain: Domain) -> int:
    return len(domain.class_var.values) if domain.has_discrete_class else 1


def value_counts(domain: Domain) -> np.ndarray:
    return np.array(
        [len(column.values) if column.is_discrete else CONTINUOUS for column in domain.attributes], np.int32
    )


def checked_values(matrix: Any) -> Matrix:
    """An array or one of SciPy's sparse matrices, in the core's form."""
    if stays_sparse(matrix):
        rows = scipy.sparse.csr_matrix(matrix, dtype=np.float64, copy=True)
        rows.sum_duplicates()
        if (rows.data == 0).any():  # Looking is much quicker than eliminating.
            rows.eliminate_zeros()
        return Sparse.of(np.diff(rows.indptr), rows.indices, rows.data, np.zeros(rows.shape[1]))
    return as_values(matrix.toarray(order="C") if scipy.sparse.issparse(matrix) else matrix)


def stays_sparse(matrix: Any) -> bool:
    """Refuses a matrix that is too large in the form that suits it."""
    n_rows, n_columns = matrix.shape
    limits.refuse_past(limits.MAX_ROWS, n_rows, "Too many rows")
    size = n_rows * n_columns
    if scipy.sparse.issparse(matrix) and (size > limits.MAX_CELLS or size > max(_FEW_CELLS, _SPARSE * matrix.nnz)):
        limits.refuse_past(limits.MAX_STORED_CELLS, matrix.nnz, "Too many cells that are not zero")
        limits.refuse_past(limits.MAX_SPARSE_COLUMNS, n_columns, "Too many columns")
        return True
    limits.refuse_past(limits.MAX_CELLS, size, "Too many cells (rows × columns)")
    return False


def encode(data: Table, role: str = "data", values_of: Callable[[Any], Matrix] = checked_values) -> Sample:
    """The rows of known target and positive weight. Weights whose mean is below 1 are scaled to mean 1."""
    domain = data.domain
    if problem := target_problem(domain, takes_numbers=True):
        raise ValueError(problem)
    if not len(data):
        raise ValueError(f"The {role} has no rows.")
    stays_sparse(data.X)  # It refuses too large a table before each column is looked at.
    classes = domain.class_var.values if (has_classes := domain.class_var.is_discrete) else ()
    n_classes, n_values = len(classes), value_counts(domain)
    names = tuple(column.name for column in domain.attributes)
    limits.refuse_past(limits.MAX_CLASSES, n_classes, f"Too many classes in '{domain.class_var.name}'")
    if names:
        limits.refuse_past(
            limits.MAX_CATEGORIES, n_values.max(), f"Too many categories in '{names[n_values.argmax()]}'"
        )
    values = values_of(data.X)

    labels = checked_values(data.Y.reshape(-1, 1))[:, 0]
    usable = (labels >= 0) & (labels < n_classes) if has_classes else ~np.isnan(labels)
    if not usable.any():
        raise ValueError(f"The {role} has no labelled rows: '{domain.class_var.name}' is unknown in every row.")
    if data.has_weights():
        weights = table_weights(data, role)
        usable &= weights > 0
        if not usable.any():
            raise ValueError(f"Every labelled row of the {role} has a weight of zero.")
        weights = weights[usable] / min(weights[usable].mean(), 1)
    else:
        weights = np.broadcast_to(1.0, int(usable.sum()))
    rows = np.arange(len(usable), dtype=np.uint32)
    rows, own = (rows, labels) if usable.all() else (rows[usable], labels[usable])
    if has_classes:
        return Sample(values, n_values, n_classes, names, rows, own.astype(np.uint16), weights, classes)
    if np.abs(own).max() > limits.MAX_TARGET:
        what = "an infinite value" if np.isinf(own).any() else f"a value past {limits.MAX_TARGET:g}"
        raise ValueError(f"The target '{domain.class_var.name}' holds {what}. Replace or remove it.")
    return Sample(values, n_values, _STRATA, names, rows, _strata(own, weights), weights, targets=np.array(labels))


def _strata(targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    _, ranks = np.unique(targets, return_inverse=True)
    sizes = np.bincount(ranks, weights)
    below = (sizes.cumsum() - sizes) / sizes.sum()
    return np.minimum((below * _STRATA).round(9), _STRATA - 1).astype(np.uint16)[ranks]


def table_weights(data: Table, role: str) -> np.ndarray:
    weights = np.asarray(data.W, np.float64).reshape(len(data))
    bad = np.flatnonzero(~np.isfinite(weights) | (weights < 0))
    if len(bad):
        raise ValueError(
            f"Row {bad[0] + 1} of the {role} has the weight {weights[bad[0]]:g}. "
            "A weight must be a finite number that is not negative."
        )
    if weights.max() > limits.MAX_TOTAL_WEIGHT or weights.sum() > limits.MAX_TOTAL_WEIGHT:
        raise ValueError(f"The weights of the {role} add up to more than the limit of {limits.MAX_TOTAL_WEIGHT:g}.")
    return weights
