"""C4.5 Release 8 decision trees for Orange, with pruning and grafting."""

from . import formats  # noqa: F401  (registers the readers with Orange)
from .common.data_warnings import DataWarning
from .learners.c45.estimator import C45Classifier
from .learners.c45.learner import C45Learner
from .learners.c45.model import C45Model
from .learners.compact import CompactTreeClassifier, CompactTreeLearner, CompactTreeModel, CompactTreeRegressor
from .learners.editor import TreeEditor
from .learners.loading import from_json
from .learners.rules import C45RulesClassifier, C45RulesLearner, C45RulesModel
from .learners.scorecard import ScorecardClassifier, ScorecardLearner, ScorecardModel, ScorecardRegressor
from .stored.migrations import offer_moved_modules
from .study import compare, size_curve, stability, sweep_confidence

__all__ = [
    "C45Classifier",
    "C45Learner",
    "C45Model",
    "C45RulesClassifier",
    "C45RulesLearner",
    "C45RulesModel",
    "CompactTreeClassifier",
    "CompactTreeLearner",
    "CompactTreeModel",
    "CompactTreeRegressor",
    "DataWarning",
    "ScorecardClassifier",
    "ScorecardLearner",
    "ScorecardModel",
    "ScorecardRegressor",
    "TreeEditor",
    "compare",
    "from_json",
    "size_curve",
    "stability",
    "sweep_confidence",
]


offer_moved_modules()
