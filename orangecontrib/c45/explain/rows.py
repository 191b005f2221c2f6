"""A table with each row's prediction, its leaf or rule, and its reason."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names

from ..core.sparse import Matrix
from ..data.encoding import output_count
from ..models.model import BaseModel
from ..nodes.targets import Target

#: Progress is reported, and the work can be cancelled, after so many rows, or so many rows × classes.
_ROWS_AT_ONCE, _CELLS_AT_ONCE = 10_000, 5_000_000


@dataclass(frozen=True, eq=False)
class ExplainedRows:
    model: BaseModel
    data: Table
    #: In the model's own columns.
    values: Matrix
    labels: np.ndarray
    #: Of the predicted classes. A number has none.
    probabilities: np.ndarray | None
    #: A leaf's number as in `to_frame()`, or a rule's as people read it.
    deciders: np.ndarray
    reasons: np.ndarray

    @classmethod
    def of(cls, model: BaseModel, data: Table, progress: Callable[[float], None]) -> "ExplainedRows":
        values = model._explained_values(data)
        is_number = model._term.target.is_number
        kinds = float if is_number else int, float, int, object
        labels, probabilities, deciders, reasons = (np.empty(len(values), kind) for kind in kinds)
        step = min(_ROWS_AT_ONCE, _CELLS_AT_ONCE // output_count(model.domain))
        for start in range(0, len(values), step):
            progress(start / len(values))
            part = slice(start, start + step)
            labels[part], of_classes = model._checked_predict(values[part])
            if not is_number:
                probabilities[part] = of_classes[np.arange(len(of_classes)), labels[part]]
            deciders[part] = model._term.deciders(values[part]) + model._term.FIRST_NUMBER
            reasons[part] = model._reasons(values[part], labels[part])
        return cls(model, data, values, labels, None if is_number else probabilities, deciders, reasons)

    @property
    def target(self) -> Target:
        return self.model._term.target

    @property
    def decider_name(self) -> str:
        return self.model._term.NOUN

    def to_table(self) -> Table:
        """The data with more metas. A reason starts with a word of ours, so no spreadsheet runs it."""
        data, domain = self.data, self.data.domain
        every = [
            ("Prediction", self.target.variable_named, self.labels.astype(float)),
            ("Probability", ContinuousVariable, self.probabilities),
            (self.decider_name, partial(ContinuousVariable, number_of_decimals=0), self.deciders.astype(float)),
            ("Reason", StringVariable, self.reasons),
        ]
        names, makers, columns = zip(*(each for each in every if each[2] is not None), strict=True)
        added = tuple(make(name) for make, name in zip(makers, get_unique_names(domain, list(names)), strict=True))
        metas = np.empty((len(data), len(domain.metas) + len(added)), object)
        own = data.metas.toarray() if hasattr(data.metas, "toarray") else data.metas
        metas[:, : len(domain.metas)] = own
        for at, column in enumerate(columns, len(domain.metas)):
            metas[:, at] = column
        wider = Domain(domain.attributes, domain.class_vars, domain.metas + added)
        weights = data.W if data.has_weights() else None
        table = Table.from_numpy(wider, data.X, data.Y, metas, weights, data.attributes, data.ids)
        table.name = data.name
        return table
