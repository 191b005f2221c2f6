"""C4.5 as a scikit-learn classifier."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...models.estimator import BaseClassifier
from ...models.explaining import TreeExplanations
from ...models.exporting import TreeExports
from .learner import C45Learner
from .options import C45Options


class C45Classifier(TreeExports, TreeExplanations, BaseClassifier):
    """A C4.5 tree for scikit-learn. The parameters are those of `C45Learner`, and are checked by `fit`.

    Categorical, text and Boolean columns are discrete. NaN, None and an unseen category are unknown.
    After `fit` it has `classes_`, `feature_importances_` and `model_`, the `C45Model`, and offers the model's exports.
    """

    LEARNER = C45Learner

    def __init__(
        self,
        pruning: str | Callable[..., float] = C45Options.pruning,
        *,
        grafting: str = C45Options.grafting,
        confidence: float | str = C45Options.confidence,
        min_cases: int = C45Options.min_cases,
        max_depth: int | None = C45Options.max_depth,
        criterion: str = C45Options.criterion,
        splits: str = C45Options.splits,
        holdout: float = C45Options.holdout,
        m: float | str = C45Options.m,
        alpha: float | str = C45Options.alpha,
        k: int = C45Options.k,
        costs: Any = C45Options.costs,
        laplace: bool = C45Options.laplace,
        random_state: int | np.random.RandomState | None = C45Options.random_state,
        n_jobs: int | None = None,
        record: bool = C45Options.record,
        class_weight: Any = C45Options.class_weight,
        smoothing: float | str | None = C45Options.smoothing,
        scoring: str = C45Options.scoring,
        target_class: Any = C45Options.target_class,
    ) -> None:
        self._keep(locals())
