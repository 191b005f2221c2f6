"""All that is shown of one row: its path and, for a tree or a scorecard, what each column contributes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..common.wording import counted
from ..core.tolerances import ABSOLUTE
from ..exports.steps import Step, value_caption
from ..models.card_methods import CardMethods
from ..models.tree_model import BaseTreeModel
from .rows import ExplainedRows


class Bar(NamedTuple):
    """One change of a probability, a number or a total of points."""

    caption: str
    start: float
    end: float


class OneRow(NamedTuple):
    rows: ExplainedRows
    row: int
    steps: list[Step]
    #: As `contributions` gives them for this row. A rule list has neither.
    base: np.ndarray | None = None
    contributions: np.ndarray | None = None

    @classmethod
    def of(cls, rows: ExplainedRows, row: int, progress: Callable[..., None]) -> "OneRow":
        steps = rows.model._steps(rows.values[row])
        if not isinstance(rows.model, BaseTreeModel | CardMethods):
            return cls(rows, row, steps)
        base, contributions = rows.model.contributions(rows.values[row][None], progress_callback=progress)
        return cls(rows, row, steps, base, contributions[0])

    def bars(self, label: int, most: int) -> list[Bar]:
        """From the base to a column of the outputs, the largest change first. The smallest are summed in one."""
        assert self.base is not None and self.contributions is not None
        changes, least = self.contributions[:, label], ABSOLUTE * self.rows.outputs.span
        order = np.argsort(-np.abs(changes), kind="stable")[: np.count_nonzero(np.abs(changes) > least)]
        named, others = (order, order[:0]) if len(order) <= most else np.split(order, [most - 1])
        parts = [(self._caption(column), changes[column]) for column in named]
        if len(others):
            parts.append((counted(len(others), "other column"), changes[others].sum()))
        bars, end = [], float(self.base[label])
        for caption, change in parts:
            bars.append(Bar(caption, end, end := end + float(change)))
        return bars

    def _caption(self, column: int) -> str:
        return value_caption(self.rows.model.domain.attributes[column], self.rows.values[self.row, column])
