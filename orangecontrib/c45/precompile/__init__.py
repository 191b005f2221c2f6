"""Compiles the core ahead of its use. `python -m orangecontrib.c45.precompile` compiles all of it."""
