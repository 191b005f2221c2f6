"""Trees and rule lists with their names: the one reading of the core's arrays behind every export and view."""

from .conditions import Condition, format_threshold
from .trees import NamedTree, Node

__all__ = ["Condition", "NamedTree", "Node", "format_threshold"]
