"""A table with each row's prediction, its leaf, rule or total, and its reason."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy.sparse
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names

from ..core.sparse import Matrix
from ..data.encoding import output_count
from ..models.model import BaseModel
from ..nodes.scorecards import NamedCard, PointsTarget
from ..nodes.targets import Target
from ..nodes.terms import Term

#: Progress is reported, and the work can be cancelled, after so many rows, or so many rows × classes.
_ROWS_AT_ONCE, _CELLS_AT_ONCE = 10_000, 5_000_000


def _deciders(term: Term | NamedCard, values: Matrix, labels: np.ndarray) -> np.ndarray | int:
    if isinstance(term, Term):
        return term.segments_of(values)
    if term.target.is_number:
        return 0
    columns = term.scored.searchsorted(labels) if len(term.scored) > 1 else 0
    return term.formula.totals(values)[np.arange(len(values)), columns]


@dataclass(frozen=True, eq=False)
class ExplainedRows:
    model: BaseModel
    data: Table
    #: In the model's own columns.
    values: Matrix
    labels: np.ndarray
    #: Of the class of interest, or else of the predicted classes. A number has none.
    probabilities: np.ndarray | None
    #: The number of a leaf or a rule, from 1, or a scorecard's total. Past two classes
    #: that is the predicted class's. For a number it is the prediction itself, and so is None.
    deciders: np.ndarray | None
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
                probabilities[part] = of_classes[np.arange(len(of_classes)), model._term.target.told(labels[part])]
            deciders[part] = _deciders(model._term, values[part], labels[part])
            reasons[part] = model._reasons(values[part], labels[part])
        kept = None if is_number and isinstance(model._term, NamedCard) else deciders
        return cls(model, data, values, labels, None if is_number else probabilities, kept, reasons)

    @property
    def target(self) -> Target:
        return self.model._term.target

    @property
    def is_scored(self) -> bool:
        return isinstance(self.model._term, NamedCard)

    @property
    def outputs(self) -> Target:
        """Words what a row's path and contributions give: a scorecard's points, or else what is predicted."""
        return PointsTarget(self.model._term) if self.is_scored and not self.target.is_number else self.target

    @property
    def probability_name(self) -> str:
        at = self.target.interest
        return "Probability" if at is None else f"Probability of {self.target.classes[at]}"

    @property
    def decider_name(self) -> str:
        return self.model._term.NOUN

    def to_table(self) -> Table:
        """The data with more metas. A reason starts with a word of ours, so no spreadsheet runs it."""
        data, domain = self.data, self.data.domain
        deciders = None if self.deciders is None else self.deciders.astype(float)
        every = [
            ("Prediction", self.target.variable_named, self.labels.astype(float)),
            (self.probability_name, ContinuousVariable, self.probabilities),
            (self.decider_name, partial(ContinuousVariable, number_of_decimals=0), deciders),
            ("Reason", StringVariable, self.reasons),
        ]
        names, makers, columns = zip(*(each for each in every if each[2] is not None), strict=True)
        added = tuple(make(name) for make, name in zip(makers, get_unique_names(domain, list(names)), strict=True))
        metas = np.empty((len(data), len(domain.metas) + len(added)), object)
        own = data.metas.toarray() if scipy.sparse.issparse(data.metas) else data.metas
        metas[:, : len(domain.metas)] = own
        for at, column in enumerate(columns, len(domain.metas)):
            metas[:, at] = column
        wider = Domain(domain.attributes, domain.class_vars, domain.metas + added)
        weights = data.W if data.has_weights() else None
        table = Table.from_numpy(wider, data.X, data.Y, metas, weights, data.attributes, data.ids)
        table.name = data.name
        return table
