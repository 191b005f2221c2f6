"""A model as a Python module that needs no package."""

from .rule_list import rules_module
from .tree import MAX_ENTRIES, tree_module

__all__ = ["MAX_ENTRIES", "rules_module", "tree_module"]
