"""Readers of ARFF and C4.5 files, and a writer of ARFF. Importing the package offers them to Orange."""

from .arff import ArffReader
from .c45 import C45Reader
from .registration import register

__all__ = ["ArffReader", "C45Reader"]

register(ArffReader, C45Reader)
