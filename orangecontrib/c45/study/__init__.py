"""The experiments of Ruggieri (2012) and of Hall et al. (2002), on any data, and the stability of a fit."""

from .comparison import Comparison, compare
from .curve import SizeCurve, size_curve
from .refits import stability
from .stability_result import Stability
from .sweep import ConfidenceSweep, sweep_confidence

__all__ = [
    "Comparison",
    "ConfidenceSweep",
    "SizeCurve",
    "Stability",
    "compare",
    "size_curve",
    "stability",
    "sweep_confidence",
]
