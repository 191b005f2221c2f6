"""What a scorecard and its estimators offer: points, explanations and exports."""

from typing import Any

import numpy as np

from .explaining import Explanations


class CardMethods(Explanations):
    @property
    def base_points(self) -> Any:
        """The points that every row starts with: one number or, past two classes, one for each class."""
        base = self._exported._term.base
        return self._as_points(base if len(base) > 1 else base[0])

    def points(self, data: Any) -> np.ndarray:
        """[rows, blocks] or, past two classes, [rows, blocks, classes]. With `base_points` they add up to the score.

        With two classes the points are for the second. A class without training cases does not count.
        """
        card, values = self._exported._term, self._explained_values(data)
        points = np.empty((len(values), len(card.blocks), len(card.base)))
        for at, block in enumerate(card.blocks):
            points[:, at] = block.outputs_of(values)
        return self._as_points(points if len(card.base) > 1 else points[:, :, 0])

    def _as_points(self, points: Any) -> Any:
        return points.astype(np.float64 if self._exported._term.target.is_number else np.int64)
