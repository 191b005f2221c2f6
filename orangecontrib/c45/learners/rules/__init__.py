"""Rule lists: a few rules in order, found by search among the paths of C4.5's trees."""

from .estimator import C45RulesClassifier
from .learner import C45RulesLearner
from .model import C45RulesModel

__all__ = ["C45RulesClassifier", "C45RulesLearner", "C45RulesModel"]
