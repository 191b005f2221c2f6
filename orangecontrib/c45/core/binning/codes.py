"""The ranked table."""

from typing import NamedTuple, NoReturn

import numpy as np

from ..cells import Cells


class Codes(NamedTuple):
    matrix: Cells
    sizes: np.ndarray  # of each attribute: how many codes are known values. The next code means unknown.
    examples: np.ndarray  # a row that holds each continuous value, at example_starts[attribute] + code
    example_starts: np.ndarray
    has_repeats: np.ndarray  # whether two rows may share a known value of the attribute
    #: Only for a sparse table: a cell's key is key_starts[attribute] + code, and each key has its attribute.
    key_starts: np.ndarray
    key_columns: np.ndarray


def refuse_infinity(name: str) -> NoReturn:
    raise ValueError(f"The column '{name}' holds an infinite value. Replace or remove it.")
