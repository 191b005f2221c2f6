"""Editing a tree by hand. An edit changes an outline, and all else is counted afresh from that."""

from .editor import TreeEditor

__all__ = ["TreeEditor"]
