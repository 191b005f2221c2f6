"""The rule list as a scikit-learn classifier."""

from typing import Any

import numpy as np

from ...models.estimator import BaseClassifier
from ...models.exporting import RuleExports
from .learner import C45RulesLearner
from .options import RulesOptions


class C45RulesClassifier(RuleExports, BaseClassifier):
    """A rule list for scikit-learn. The parameters are those of `C45RulesLearner`, and are checked by `fit`.

    Categorical, text and Boolean columns are discrete. NaN, None and an unseen category are unknown.
    After `fit` it has `classes_`, `feature_importances_` and `model_`, the `C45RulesModel`, and offers the model's
    exports and explanations.
    """

    LEARNER = C45RulesLearner

    def __init__(
        self,
        confidence: float = RulesOptions.confidence,
        max_rules: int | None = RulesOptions.max_rules,
        *,
        max_depth: int | None = RulesOptions.max_depth,
        min_cases: int = RulesOptions.min_cases,
        class_weight: Any = RulesOptions.class_weight,
        costs: Any = RulesOptions.costs,
        scoring: str = RulesOptions.scoring,
        smoothing: float | str | None = RulesOptions.smoothing,
        target_class: Any = RulesOptions.target_class,
        ordered: Any = RulesOptions.ordered,
        digits: int | None = RulesOptions.digits,
        random_state: int | np.random.RandomState | None = RulesOptions.random_state,
        n_jobs: int | None = None,
    ) -> None:
        self._keep(locals())

    def rule_count(self) -> int:
        """The number of rules, without the default."""
        return self._fitted.rule_count()

    def condition_count(self) -> int:
        """The number of conditions in all the rules."""
        return self._fitted.condition_count()
