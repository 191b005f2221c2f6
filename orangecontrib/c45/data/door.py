"""The one door by which data gets to the core. `data/frames.py` first makes tables of frames and arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse
from Orange.data import Table

from ..core.cases import Sample
from .encoding import dense_values, encode
from .matching import Schema


@dataclass(frozen=True, eq=False)
class Rows:
    """A table that has been let in. It is encoded when that is first needed, and only once."""

    table: Table
    #: What messages call the table.
    role: str

    @cached_property
    def values(self) -> np.ndarray:
        """Of every row, labelled or not."""
        return dense_values(self.table.X)

    @cached_property
    def sample(self) -> Sample:
        """The cases to learn from or to test on. Raises a ValueError, with the cause, if there are none."""
        return encode(self.table, self.role)


def admit(data: Any, schema: Schema | None = None, role: str = "data") -> Rows:
    """Lets a table in: as it is for training, or with its columns matched to a model's `schema`."""
    if not isinstance(data, Table):
        raise TypeError(f"The {role} must be an Orange.data.Table, not {type(data).__name__}.")
    return Rows(data if schema is None else schema.match(data), role)


def admit_unlabelled(X: Any, schema: Schema) -> np.ndarray:
    """The values of an array to predict for, whose columns are the model's."""
    width = len(schema.domain.attributes)
    if not scipy.sparse.issparse(X):
        X = np.asarray(X)
    if X.ndim != 2 or X.shape[1] != width:
        raise ValueError(f"The model needs rows of {width} values, but the array has the shape {X.shape}.")
    return dense_values(X)
