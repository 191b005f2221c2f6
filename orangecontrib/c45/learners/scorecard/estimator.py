"""The scorecard as a scikit-learn classifier and regressor."""

import copy
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ...models.card_methods import CardMethods
from ...models.estimator import BaseClassifier, BaseRegressor
from .learner import ScorecardLearner
from .options import ScorecardOptions


class _WithFrontier(CardMethods):
    LEARNER: ClassVar[Any] = ScorecardLearner
    _fitted: Any
    model_: Any
    set_params: Any

    @property
    def frontier_(self) -> pd.DataFrame:
        """The model's `frontier`."""
        return self._fitted.frontier

    def with_tests(self, tests: int) -> Self:
        """A fitted copy that predicts with the frontier's best card of at most so many tests."""
        model, other = self._fitted.with_tests(tests), copy.copy(self)
        other.model_ = model
        return other.set_params(max_tests=model.test_count())


class ScorecardClassifier(_WithFrontier, BaseClassifier):
    """A scorecard for scikit-learn. The parameters are those of `ScorecardLearner`, and are checked by `fit`.

    After `fit` it has `classes_`, `feature_importances_`, `frontier_` and `model_`, the `ScorecardModel`, and offers
    the model's points and exports.
    """

    def __init__(
        self,
        max_tests: int | str = ScorecardOptions.max_tests,
        *,
        max_depth: int = ScorecardOptions.max_depth,
        min_cases: int = ScorecardOptions.min_cases,
        class_weight: Any = ScorecardOptions.class_weight,
        costs: Any = ScorecardOptions.costs,
        scoring: str = ScorecardOptions.scoring,
        target_class: Any = ScorecardOptions.target_class,
        monotonic: Any = ScorecardOptions.monotonic,
        ordered: Any = ScorecardOptions.ordered,
        digits: int | None = ScorecardOptions.digits,
        random_state: int | np.random.RandomState | None = ScorecardOptions.random_state,
        n_jobs: int | None = None,
    ) -> None:
        self._keep(locals())


class ScorecardRegressor(_WithFrontier, BaseRegressor):
    """A scorecard for a number. It is like `ScorecardClassifier`, less what is for classes."""

    def __init__(
        self,
        max_tests: int | str = ScorecardOptions.max_tests,
        *,
        max_depth: int = ScorecardOptions.max_depth,
        min_cases: int = ScorecardOptions.min_cases,
        monotonic: Any = ScorecardOptions.monotonic,
        ordered: Any = ScorecardOptions.ordered,
        digits: int | None = ScorecardOptions.digits,
        random_state: int | np.random.RandomState | None = ScorecardOptions.random_state,
        n_jobs: int | None = None,
    ) -> None:
        self._keep(locals())
