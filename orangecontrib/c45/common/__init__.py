"""Checks of arguments, limits and wording, which every other folder may use."""
