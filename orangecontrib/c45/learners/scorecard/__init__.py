"""The scorecard: points from a few very small trees, which a person can add up."""

from .estimator import ScorecardClassifier, ScorecardRegressor
from .learner import ScorecardLearner
from .model import ScorecardModel

__all__ = ["ScorecardClassifier", "ScorecardLearner", "ScorecardModel", "ScorecardRegressor"]
