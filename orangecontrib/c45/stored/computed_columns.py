"""What a JSON model has in place of a column that Orange had computed."""

from dataclasses import dataclass

import numpy as np
from Orange.data import Table, Variable

from ..common.data_warnings import warn


@dataclass(frozen=True)
class ColumnByName:
    """The `compute_value` of a column that was computed when a JSON model was saved. Pickles hold this class.

    Versions 1 and 2 let such a column keep its source's name, so a plain column of that name may be either.
    """

    plain: Variable

    def __call__(self, data: Table) -> np.ndarray:
        name = self.plain.name
        source = data.domain[name] if name in data.domain else None  # noqa: SIM401 (a Domain has no get)
        if source is None:
            return np.full(len(data), np.nan)
        if not source.is_primitive() or source.is_discrete != self.plain.is_discrete:
            raise ValueError(f"'{name}' was computed before training. Prepare the data in the same way first.")
        if source.compute_value is None:
            warn(f"'{name}' was computed before training, and is taken as already prepared.")
        column = data.get_column(source)
        return self.plain.get_mapper_from(source)(column) if source.is_discrete else column
