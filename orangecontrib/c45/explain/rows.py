"""A table with each row's prediction, its leaf or rule, and its reason."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names

from ..common.wording import cell_text
from ..core.sparse import Matrix
from ..models.model import BaseModel

#: Progress is reported, and the work can be cancelled, after so many rows, or so many rows × classes.
_ROWS_AT_ONCE, _CELLS_AT_ONCE = 10_000, 5_000_000


@dataclass(frozen=True, eq=False)
class ExplainedRows:
    model: BaseModel
    data: Table
    #: In the model's own columns.
    values: Matrix
    labels: np.ndarray
    probabilities: np.ndarray
    #: A leaf's number as in `to_frame()`, or a rule's as people read it.
    deciders: np.ndarray
    reasons: np.ndarray

    @classmethod
    def of(cls, model: BaseModel, data: Table, progress: Callable[[float], None]) -> "ExplainedRows":
        values = model._explained_values(data)
        labels, probabilities, deciders, reasons = (np.empty(len(values), kind) for kind in (int, float, int, object))
        step = min(_ROWS_AT_ONCE, _CELLS_AT_ONCE // len(model.domain.class_var.values))
        for start in range(0, len(values), step):
            progress(start / len(values))
            part = slice(start, start + step)
            labels[part], of_classes = model._checked_predict(values[part])
            probabilities[part] = of_classes[np.arange(len(of_classes)), labels[part]]
            deciders[part] = model._term.deciders(values[part]) + model._term.FIRST_NUMBER
            reasons[part] = model._reasons(values[part], labels[part])
        return cls(model, data, values, labels, probabilities, deciders, reasons)

    @property
    def decider_name(self) -> str:
        return self.model._term.NOUN

    def to_table(self) -> Table:
        """The data with four more metas. A reason starts with a word of ours, so no spreadsheet runs it."""
        data, domain = self.data, self.data.domain
        names = get_unique_names(domain, ["Prediction", "Probability", self.decider_name, "Reason"])
        prediction = DiscreteVariable(names[0], list(map(cell_text, self.model._term.classes)))
        colors = zip(prediction.values, self.model._term.target.colors, strict=False)
        prediction.attributes["colors"] = {name: f"#{bytes(color).hex()}" for name, color in colors}
        added = (
            prediction,
            ContinuousVariable(names[1]),
            ContinuousVariable(names[2], number_of_decimals=0),
            StringVariable(names[3]),
        )
        metas = np.empty((len(data), len(domain.metas) + len(added)), object)
        own = data.metas.toarray() if hasattr(data.metas, "toarray") else data.metas
        metas[:, : len(domain.metas)] = own
        columns = (self.labels.astype(float), self.probabilities, self.deciders.astype(float), self.reasons)
        for at, column in enumerate(columns, len(domain.metas)):
            metas[:, at] = column
        wider = Domain(domain.attributes, domain.class_vars, domain.metas + added)
        weights = data.W if data.has_weights() else None
        table = Table.from_numpy(wider, data.X, data.Y, metas, weights, data.attributes, data.ids)
        table.name = data.name
        return table
