"""What a scorecard and its estimators offer: points, explanations and exports."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from Orange.data import Table

from ..common import checks
from ..core.runtime.progress import ignore
from ..exports import frame, scores, text
from ..exports.pmml.of_card import card_pmml
from ..exports.python_card import card_module
from ..exports.sql.of_card import card_query
from ..nodes.card_shapley import card_shapley
from .explaining import Explanations

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class CardMethods(Explanations):
    _query, _pmml, _module = staticmethod(card_query), staticmethod(card_pmml), staticmethod(card_module)

    @property
    def base_points(self) -> Any:
        """The points that every row starts with: one number or, past two classes, one for each class."""
        base = self._exported._term.base
        return self._as_points(base if len(base) > 1 else base[0])

    def points(self, data: Any) -> np.ndarray:
        """[rows, blocks] or, past two classes, [rows, blocks, classes]. With `base_points` they add up to the score.

        With two classes the points are for `target_class`, or else for the second. A class without training cases
        does not count.
        """
        card, values = self._exported._term, self._explained_values(data)
        points = np.empty((len(values), len(card.blocks), len(card.base)))
        for at, block in enumerate(card.blocks):
            points[:, at] = block.outputs_of(values)
        return self._as_points(points if len(card.base) > 1 else points[:, :, 0])

    def _as_points(self, points: Any) -> Any:
        return points.astype(np.float64 if self._exported._term.target.is_number else np.int64)

    def to_frame(self) -> pd.DataFrame:
        """Row 0 is the base, and a row follows for each line. A line that leads to a further question has no points.

        `block` counts from 0, as in `points()`, and `depth` is the number of lines that lead to this one.
        """
        return frame.card_frame(self._exported._term)

    def to_table(self) -> Table:
        """The same rows as an Orange table, where the blocks count from 1."""
        return frame.card_table(self._exported._term)

    def score_table(self) -> pd.DataFrame | None:
        """How totals turn into predictions, which `attrs["note"]` says in words. A number or one class has None.

        Two classes have rows of `total`, the `probability` of the class that the points are for, the `prediction`, and
        a mark at the `cut_off`, from which on the prediction changes. More have the `odds` that a `lead` gives one
        class over another, and in `attrs["handicaps"]` what class weights add to the totals before they are compared.
        """
        return scores.score_table(self._exported._term)

    def to_text(self) -> str:
        """The card, for people to work out by hand."""
        return text.card_text(self._exported._term, self._exported._remark())

    def plot(self, *, max_lines: int = 60, target_class: Any = None, row: Any = None) -> "Figure":
        """The card as a matplotlib figure. A longer card is cut to the blocks that matter most, and says so.

        :param target_class: Of two classes, the one that the points are for.
        :param row: One row, in any form that `explain` takes. Its lines are marked.
        """
        from ..exports.picture.card import draw_card  # Importing matplotlib takes a while.

        most = checks.whole_number("max_lines", max_lines, 1, 400)
        return draw_card(*self._plotted(target_class, row), self._exported._remark(), most)

    def contributions(
        self, data: Any, *, progress_callback: Callable[..., Any] | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Exact Shapley values in points, as `(base[outputs], values[rows, attributes, outputs])`.

        Each column of points is an output, and `base + values.sum(axis=1)` are the rows' totals. This base is the
        average training case's total, and not `base_points`.
        """
        card = self._exported._term
        return card_shapley(card, self._contributing_values(data, len(card.base)), progress_callback or ignore)
