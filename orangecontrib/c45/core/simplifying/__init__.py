"""Simplifies a grown tree by Ruggieri's procedures. Start at `simplify`."""
