"""Pickles and JSON files: their versions, their checks, and all that older ones need."""
