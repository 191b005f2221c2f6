"""Stored estimators name this path."""

from .data.frames import Columns

__all__ = ["Columns"]
