"""The compact tree: the most accurate binary tree of each size, found by search."""

from .estimator import CompactTreeClassifier, CompactTreeRegressor
from .learner import CompactTreeLearner
from .model import CompactTreeModel

__all__ = ["CompactTreeClassifier", "CompactTreeLearner", "CompactTreeModel", "CompactTreeRegressor"]
