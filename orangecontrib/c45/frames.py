"""Estimators that 0.1.0 stored name this path."""

__all__ = ["Columns"]


class Columns:
    """Such an estimator kept its columns in one of these. They are now read from its model."""
