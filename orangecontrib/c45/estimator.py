"""C4.5 as a scikit-learn classifier."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from Orange.data import DiscreteVariable, Domain, Table
from Orange.data.util import get_unique_names
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, column_or_1d, validation
from sklearn.utils.multiclass import check_classification_targets

from .base.exporting import Exports
from .data.frames import Columns, as_matrix, distinct_names
from .fitting.options import OPTION_NAMES
from .learner import C45Learner
from .model import C45Model

__all__ = ["C45Classifier"]


class C45Classifier(Exports, ClassifierMixin, BaseEstimator):
    """A C4.5 tree for scikit-learn. The parameters are those of `C45Learner`, and are checked by `fit`.

    Categorical, text and Boolean columns are discrete. NaN, None and an unseen category are unknown.
    After `fit` it has `classes_`, `feature_importances_` and `model_`, the `C45Model`, and offers the model's exports.
    """

    def __init__(
        self,
        pruning: str | Callable[..., float] = "ebp",
        *,
        grafting: str = "largest",
        confidence: float | str = 0.25,
        min_cases: int = 2,
        max_depth: int | None = None,
        criterion: str = "gain_ratio",
        splits: str = "multiway",
        holdout: float = 0.3,
        m: float | str = "auto",
        alpha: float | str = "auto",
        k: int = 2,
        costs: Any = None,
        laplace: bool = False,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
        record: bool = False,
    ) -> None:
        self.pruning = pruning
        self.grafting = grafting
        self.confidence = confidence
        self.min_cases = min_cases
        self.max_depth = max_depth
        self.criterion = criterion
        self.splits = splits
        self.holdout = holdout
        self.m = m
        self.alpha = alpha
        self.k = k
        self.costs = costs
        self.laplace = laplace
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.record = record

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grows and simplifies the tree. Rows of unknown class are skipped."""
        options = {name: getattr(self, name) for name in OPTION_NAMES}
        if isinstance(self.random_state, np.random.RandomState):
            options["random_state"] = self.random_state.randint(2**31 - 1)
        learner = C45Learner(**options, n_jobs=self.n_jobs)
        matrix = as_matrix(X, self)
        classes, labels = self._encode_classes(y)
        check_consistent_length(matrix, labels)
        weights = _weights(sample_weight, len(labels))
        self.__dict__.pop("model_", None)  # If this fit fails, the old tree must not meet the new columns.
        self._check_columns(X, matrix, reset=True)

        given = getattr(self, "feature_names_in_", [""] * matrix.shape[1])
        names = distinct_names((name or f"x{at}" for at, name in enumerate(given)), "The header of X")
        columns = Columns.of(matrix, names)
        target = y.name if isinstance(y, pd.Series) and isinstance(y.name, str) and y.name else "class"
        class_var = DiscreteVariable(get_unique_names(names, target), distinct_names(classes, "y"))
        data = Table.from_numpy(Domain(columns.variables, class_var), columns.encode(matrix), labels, W=weights)
        model = learner(data)
        model.instances = model.original_data = None  # An estimator keeps no training rows.
        self._columns, self.classes_, self.model_ = columns, classes, model
        return self

    def predict(self, X: Any) -> np.ndarray:
        labels, _ = self._exported.predict(self._values(X))
        return self.classes_[labels.astype(np.intp)]

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._exported.predict(self._values(X))[1]

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the information that the tree's tests gain on the training cases."""
        return self._exported._importances()

    @property
    def _exported(self) -> C45Model:
        validation.check_is_fitted(self)
        return self.model_

    @property
    def _answers(self) -> list[Any]:
        """The labels as `predict` gives them, if they are numbers or truth values."""
        return self.classes_.tolist() if self.classes_.dtype.kind in "biuf" else list(super()._answers)

    def _encode_classes(self, y: Any) -> tuple[np.ndarray, np.ndarray]:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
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

    def _check_columns(self, X: Any, matrix: Any, reset: bool) -> None:
        """Notes or compares the columns' number and names. scikit-learn 1.6 made the method a function."""
        X = X if hasattr(X, "columns") else matrix
        if hasattr(validation, "validate_data"):
            validation.validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            self._validate_data(X, reset=reset, cast_to_ndarray=False)

    def _values(self, X: Any) -> np.ndarray:
        matrix = as_matrix(X, self)
        self._check_columns(X, matrix, reset=False)
        return self._columns.encode(matrix)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The same tags, for scikit-learn 1.5."""
        return {"allow_nan": True, "X_types": ["2darray", "sparse"]}


def _weights(sample_weight: Any, size: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    weights = np.array(sample_weight, np.float64)
    if weights.ndim and weights.shape != (size,):
        raise ValueError(f"sample_weight must have the shape ({size},), but it has {weights.shape}.")
    checked = np.broadcast_to(weights, size).copy()
    if len(bad := np.flatnonzero(~np.isfinite(checked) | (checked < 0))):
        raise ValueError(f"sample_weight[{bad[0]}] is {checked[bad[0]]:g}. A weight must be finite and not negative.")
    return checked
