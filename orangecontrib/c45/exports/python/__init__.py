"""A model as a Python module that needs no package."""

from .rule_list import rules_module
from .tree import tree_module

__all__ = ["rules_module", "tree_module"]
