"""The public path of what "auto" chose."""

from .fitting.tuning import Tuning

__all__ = ["Tuning"]
