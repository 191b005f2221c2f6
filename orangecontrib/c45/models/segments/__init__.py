"""Checks each leaf, rule or band of a model on new data."""
