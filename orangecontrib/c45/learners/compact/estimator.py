"""The compact tree as a scikit-learn classifier and regressor."""

import copy
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ...models.estimator import BaseClassifier, BaseRegressor
from ...models.explaining import TreeExplanations
from ...models.exporting import TreeExports
from .learner import CompactTreeLearner
from .options import CompactOptions


class _WithFrontier(TreeExports, TreeExplanations):
    LEARNER: ClassVar[Any] = CompactTreeLearner
    _fitted: Any
    model_: Any
    set_params: Any

    @property
    def frontier_(self) -> pd.DataFrame:
        """The model's `frontier`."""
        return self._fitted.frontier

    def with_leaves(self, leaves: int) -> Self:
        """A fitted copy that predicts with the frontier's best tree of at most so many leaves."""
        model, other = self._fitted.with_leaves(leaves), copy.copy(self)
        other.model_ = model
        return other.set_params(max_leaves=leaves)


class CompactTreeClassifier(_WithFrontier, BaseClassifier):
    """A compact tree for scikit-learn. The parameters are those of `CompactTreeLearner`, and are checked by `fit`.

    Categorical, text and Boolean columns are discrete. NaN, None and an unseen category are unknown.
    After `fit` it has `classes_`, `feature_importances_`, `frontier_` and `model_`, the `CompactTreeModel`, and offers
    the model's exports.
    """

    def __init__(
        self,
        max_leaves: int | str = CompactOptions.max_leaves,
        *,
        max_depth: int | None = CompactOptions.max_depth,
        min_cases: int = CompactOptions.min_cases,
        class_weight: Any = CompactOptions.class_weight,
        costs: Any = CompactOptions.costs,
        scoring: str = CompactOptions.scoring,
        smoothing: float | str | None = CompactOptions.smoothing,
        target_class: Any = CompactOptions.target_class,
        monotonic: Any = CompactOptions.monotonic,
        ordered: Any = CompactOptions.ordered,
        digits: int | None = CompactOptions.digits,
        start: Any = CompactOptions.start,
        random_state: int | np.random.RandomState | None = CompactOptions.random_state,
        n_jobs: int | None = None,
    ) -> None:
        self._keep(locals())


class CompactTreeRegressor(_WithFrontier, BaseRegressor):
    """A compact tree for a number. It is like `CompactTreeClassifier`, less what is for classes.

    Dates and durations in `y` are predicted in seconds.
    """

    def __init__(
        self,
        max_leaves: int | str = CompactOptions.max_leaves,
        *,
        max_depth: int | None = CompactOptions.max_depth,
        min_cases: int = CompactOptions.min_cases,
        smoothing: float | str | None = CompactOptions.smoothing,
        monotonic: Any = CompactOptions.monotonic,
        ordered: Any = CompactOptions.ordered,
        digits: int | None = CompactOptions.digits,
        start: Any = CompactOptions.start,
        random_state: int | np.random.RandomState | None = CompactOptions.random_state,
        n_jobs: int | None = None,
    ) -> None:
        self._keep(locals())
