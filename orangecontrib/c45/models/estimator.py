"""What every scikit-learn estimator here shares. It makes a table of X and y, and hands that to Orange's learner."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import scipy.sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_consistent_length, validation

from ..common import limits
from ..common.data_warnings import warn
from ..core.runtime.progress import ignore
from ..core.sparse import Matrix
from ..data.costs import renumbering_doubt
from ..data.frames import (
    as_matrix,
    checked_weights,
    encode_classes,
    encode_numbers,
    ordered_columns,
    refuse_infinity,
    training_table,
    with_groups,
)
from ..data.series import as_frame, as_series
from ..data.tables import values_by_position
from .explaining import Explanations
from .segments.check import Check, NewRows, targets_from


class _Estimator(Explanations, BaseEstimator):
    """A kind of estimator names its learner, and has a constructor with that learner's options and `n_jobs`."""

    LEARNER: ClassVar[Any]
    #: The learner's options that it lacks. Groups come with the rows, and so go to `fit`.
    _LACKS: ClassVar[tuple[str, ...]] = ("groups",)
    #: What the target's variable is made from, and each row's value of it.
    _encoded: Callable[[Any], tuple[Any, np.ndarray]]
    n_jobs: int | None

    def _keep(self, arguments: Mapping[str, Any]) -> None:
        """scikit-learn wants the constructor's arguments kept as they are, and checked only by `fit`."""
        self.__dict__.update({name: arguments[name] for name in (*self._option_names(), "n_jobs")})

    def _option_names(self) -> list[str]:
        return [name for name in self.LEARNER.OPTIONS.declared() if name not in self._LACKS]

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None) -> Self:
        """Learns the model. Rows of unknown target are skipped. Rows of equal `groups` stay in one inner fold."""
        options = {name: getattr(self, name) for name in self._option_names()}
        if isinstance(options["random_state"], np.random.RandomState):
            options["random_state"] = options["random_state"].randint(2**31 - 1)
        learner = self.LEARNER(**options, n_jobs=self.n_jobs)
        matrix = as_matrix(X, self)
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        classes, labels = self._encoded(y)
        check_consistent_length(np.empty((matrix.shape[0], 0)), labels)
        weights = checked_weights(sample_weight, len(labels))
        self.__dict__.pop("model_", None)  # If this fit fails, the old model must not meet the new columns.
        self._check_columns(matrix, reset=True)

        names = getattr(self, "feature_names_in_", [""] * matrix.shape[1])
        data = training_table(matrix, names, getattr(y, "name", None), classes, labels, weights)
        # An empty list turns pandas' orders off, since Orange's `table_to_frame` calls every category ordered.
        if "ordered" in options and (options["ordered"] is None or learner.ordered):
            learner.ordered = dict.fromkeys(ordered_columns(matrix, data.domain)) | (learner.ordered or {}) or None
        if groups is not None:
            data = with_groups(data, groups)
            learner.groups = data.domain.metas[0].name
        if options.get("costs") is not None or options.get("class_weight") is not None:
            warn(*(renumbering_doubt(name, getattr(learner, name), classes) for name in ("costs", "class_weight")))
        model = learner._learn(data, ignore)  # What is odd about X has been told in its own terms.
        model.instances = model.original_data = None  # An estimator keeps no training rows.
        self.model_ = model
        if data.domain.has_discrete_class:
            self.classes_ = classes
        return self

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of what the model's tests gain on the training cases."""
        return self._fitted._formula.importances(len(self._fitted.domain.attributes))

    @property
    def _fitted(self) -> Any:
        validation.check_is_fitted(self)
        return self.model_

    @property
    def _exported(self) -> Any:
        return self._fitted

    def _explained_values(self, data: Any) -> Matrix:
        return self._fitted._explained_values(self._values(data))

    def segments(self, X: Any, y: Any = None, target_class: Any = None, *, sample_weight: Any = None) -> pd.DataFrame:
        """As the model's `segments`. Without `y` there are only the shifts."""
        model, values, column = self._fitted, self._explained_values(X), as_series(y)
        if column is None and y is not None:
            column = pd.Series(y if isinstance(y, list) and np.ndim(y) == 1 else validation.column_or_1d(y))
        targets = targets_from(column, model.domain.class_var, len(values))
        return Check.of(
            model, NewRows(values, targets, checked_weights(sample_weight, len(values))), target_class
        ).frame

    def _check_columns(self, matrix: Any, reset: bool) -> None:
        """Notes or compares the columns' number and names. scikit-learn 1.6 made the method a function."""
        frame = as_frame(matrix)
        X = matrix if frame is None else pd.DataFrame(np.empty((0, frame.shape[1])), columns=frame.columns)
        if hasattr(validation, "validate_data"):
            validation.validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            self._validate_data(X, reset=reset, cast_to_ndarray=False)

    def _values(self, X: Any) -> Any:
        matrix = as_matrix(X, self)
        self._check_columns(matrix, reset=False)  # scikit-learn refuses other names, and warns if there are none.
        schema, frame = self.model_._schema, as_frame(matrix)
        if frame is None and schema.domain.has_discrete_attributes():  # Its numbers are the names of categories.
            limits.refuse_past(limits.MAX_CELLS, math.prod(matrix.shape), "Too many cells (rows × columns)")
            frame = as_frame(pd.DataFrame(matrix.toarray() if scipy.sparse.issparse(matrix) else matrix))
        if frame is not None:
            matrix = values_by_position(frame, schema, takes_codes=False)
        return refuse_infinity(matrix, schema.domain.attributes)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The same tags, for scikit-learn 1.5."""
        return {"allow_nan": True, "X_types": ["2darray", "sparse"]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        defaults = self.LEARNER.OPTIONS.defaults()  # An older release knew fewer options.
        super().__setstate__({name: defaults[name] for name in self._option_names()} | state)


class BaseClassifier(ClassifierMixin, _Estimator):
    _encoded = staticmethod(encode_classes)

    def predict(self, X: Any) -> np.ndarray:
        labels, _ = self._fitted.predict(self._values(X))
        return self.classes_[labels.astype(np.intp)]

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._fitted.predict(self._values(X))[1]

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """Minus infinity where the probability is 0, which `smoothing` prevents."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    @property
    def _answers(self) -> list[Any]:
        """The labels as `predict` gives them, if they are numbers or truth values."""
        return self.classes_.tolist() if self.classes_.dtype.kind in "biuf" else list(super()._answers)


class BaseRegressor(RegressorMixin, _Estimator):
    _LACKS = ("groups", "class_weight", "costs", "scoring", "target_class")
    _encoded = staticmethod(encode_numbers)

    def predict(self, X: Any) -> np.ndarray:
        return self._fitted.predict(self._values(X))


def estimator_of(learner: Any, for_number: bool = False) -> Any:
    """The classifier or the regressor that offers an Orange learner to scikit-learn."""
    kinds: list[Any] = (BaseRegressor if for_number else BaseClassifier).__subclasses__()
    return next(kind for kind in kinds if isinstance(learner, kind.LEARNER))
