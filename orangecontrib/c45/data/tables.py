"""All data gets to the core through here. `frames.py` first makes a table of an estimator's training data."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse
from Orange.data import Table, Variable

from ..common.data_warnings import warn
from ..common.wording import listed
from ..core.cases import Sample
from ..core.sparse import Matrix
from .downloading import downloaded
from .encoding import checked_values, encode
from .groups import copied_groups, named_groups
from .matching import Matcher, Schema
from .series import Frame, as_frame

#: To explain a row, a category that the model lacks has this value. It counts as unknown, but is not blank.
UNSEEN = -1.0


@dataclass(frozen=True, eq=False)
class Rows:
    """A table that `admit` has checked. It is encoded when that is first needed, and only once."""

    table: Table
    #: What messages call the table.
    role: str
    schema: Schema | None = None
    #: By variable, the cells that are unknown because the model lacks their category.
    unseen: dict[Variable, np.ndarray] = field(default_factory=dict)

    @cached_property
    def values(self) -> Matrix:
        """Of every row, labelled or not."""
        return _values(self.table.X, self.schema)

    @cached_property
    def sample(self) -> Sample:
        """The cases to learn from or to test on. Raises a ValueError, with the cause, if there are none."""
        return encode(self.table, self.role, lambda _: self.values)

    def grouped(self, name: str | None, fewest: int, given: Table | None = None) -> Sample:
        """The sample with its groups: by the column of that name, or else its copies.

        The column is read from the table as it was `given`, unless preprocessing has changed the rows.
        """
        if name is None:
            return self._with_copies
        source = given if given is not None and np.array_equal(given.ids, self.table.ids) else self.table
        return replace(self.sample, groups=named_groups(source, name, self.sample, fewest))

    @cached_property
    def _with_copies(self) -> Sample:
        groups = copied_groups(self.sample)
        return self.sample if groups is None else replace(self.sample, groups=groups)


def admit(data: Any, schema: Schema | None = None, role: str = "data", reads_classes: bool = False) -> Rows:
    """The table as it is for training, or with its columns matched to a model's `schema`."""
    if not isinstance(data, Table):
        raise TypeError(f"The {role} must be an Orange.data.Table, not {type(data).__name__}.")
    data = downloaded(data, role)
    if schema is None or data.domain is schema.domain:
        return Rows(data, role, schema)
    matcher = Matcher(schema, role, reads_classes)
    table = matcher.table(data)
    warn(*matcher.doubts)
    return Rows(table, role, schema, matcher.unseen)


def admit_unlabelled(X: Any, schema: Schema) -> Matrix:
    """The values to predict for. Columns go by name if they have names, and else by position."""
    width, unseen = len(schema.domain.attributes), {}
    if isinstance(X, Table):
        rows = admit(X, schema)
        X, unseen = rows.table.X, rows.unseen
    elif (frame := as_frame(X)) is not None and any(isinstance(name, str) for name in frame.columns):
        matcher = Matcher(schema, "data")
        X, unseen = matcher.named_frame(frame), matcher.unseen
        warn(*matcher.doubts)
    elif frame is not None and frame.shape[1] == width:
        X = values_by_position(frame, schema, takes_codes=True)
    X = X if scipy.sparse.issparse(X) else np.asarray(X)
    if X.ndim != 2 or X.shape[1] != width:
        raise ValueError(f"The model needs rows of {width} values, but the array has the shape {X.shape}.")
    values = _values(_marked(X, unseen, schema), schema)
    warn(*schema.doubts(values))
    return values


def values_by_position(frame: Frame, schema: Schema, takes_codes: bool) -> np.ndarray:
    matcher = Matcher(schema, "data")
    values = matcher.frame(frame, schema.domain.attributes, range(frame.shape[1]), takes_codes)
    warn(*matcher.doubts)
    return _marked(values, matcher.unseen, schema)


def _marked(X: Any, unseen: dict[Variable, np.ndarray], schema: Schema) -> Any:
    columns = {schema.domain.index(each): unseen[each] for each in schema.tested if each in unseen} if unseen else {}
    X = X if not columns else X.tocsr(copy=True) if scipy.sparse.issparse(X) else X.copy()
    for column, cells in columns.items():
        X[np.flatnonzero(cells), column] = UNSEEN
    return X


def _values(X: Any, schema: Schema | None) -> Matrix:
    if schema is None:
        return checked_values(X)
    values, uncertain = schema.rounding.undo(checked_values(X), X.dtype == np.float32)
    if uncertain:
        warn(
            f"Values of {listed([schema.domain.attributes[column].name for column in uncertain])} seem to be in single "
            "precision (float32), which is too coarse to tell on which side of a threshold some of them lie."
        )
    return values
