"""C4.5 as a scikit-learn classifier."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .base.estimator import BaseTreeClassifier
from .fitting.options import Options
from .learner import C45Learner

__all__ = ["C45Classifier"]


class C45Classifier(BaseTreeClassifier):
    """A C4.5 tree for scikit-learn. The parameters are those of `C45Learner`, and are checked by `fit`.

    Categorical, text and Boolean columns are discrete. NaN, None and an unseen category are unknown.
    After `fit` it has `classes_`, `feature_importances_` and `model_`, the `C45Model`, and offers the model's exports.
    """

    LEARNER = C45Learner

    def __init__(
        self,
        pruning: str | Callable[..., float] = Options.pruning,
        *,
        grafting: str = Options.grafting,
        confidence: float | str = Options.confidence,
        min_cases: int = Options.min_cases,
        max_depth: int | None = Options.max_depth,
        criterion: str = Options.criterion,
        splits: str = Options.splits,
        holdout: float = Options.holdout,
        m: float | str = Options.m,
        alpha: float | str = Options.alpha,
        k: int = Options.k,
        costs: Any = Options.costs,
        laplace: bool = Options.laplace,
        random_state: int | np.random.RandomState | None = Options.random_state,
        n_jobs: int | None = None,
        record: bool = Options.record,
        class_weight: Any = Options.class_weight,
        smoothing: float | str | None = Options.smoothing,
        scoring: str = Options.scoring,
    ) -> None:
        self._keep(locals())
