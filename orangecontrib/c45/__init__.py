"""C4.5 Release 8 decision trees for Orange, with pruning and grafting."""

from . import formats  # noqa: F401  (registers the readers with Orange)
from .common.telling import DataWarning
from .compact import CompactTreeClassifier, CompactTreeLearner, CompactTreeModel
from .estimator import C45Classifier
from .learner import C45Learner
from .loading import from_json
from .model import C45Model
from .rules import C45RulesClassifier, C45RulesLearner, C45RulesModel
from .study import compare, size_curve, sweep_confidence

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
    "DataWarning",
    "compare",
    "from_json",
    "size_curve",
    "sweep_confidence",
]
