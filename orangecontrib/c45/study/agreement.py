"""How often two fits give a row the same answer, over the rows that both left out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Answers(NamedTuple):
    """A fit's predictions for the rows that it left out."""

    rows: np.ndarray
    predictions: np.ndarray
    #: How much of each row was left out. It is below 1 only where a row's weight counts several cases.
    parts: np.ndarray


class Pairs:
    """Each answer, paired with the other fits' answers for its row. Those within `tolerance` of it agree."""

    def __init__(self, answers: Sequence[Answers], weights: np.ndarray, tolerance: float) -> None:
        rows, self._predictions, parts = map(np.concatenate, zip(*answers, strict=True))
        own, self._tolerance = weights[rows] * parts, tolerance
        self._all = own * (np.bincount(rows, parts)[rows] - parts)
        self._agreeing = own * (self._weight_near(rows, parts) - parts)

    def _weight_near(self, rows: np.ndarray | int, weights: np.ndarray) -> np.ndarray:
        keys = rows + 1j * self._predictions.astype(float)  # Complex numbers sort by row, and then by prediction.
        order, reach = np.argsort(keys), 1j * self._tolerance
        sums = np.concatenate([[0], weights[order].cumsum()])
        ordered = keys[order]
        return sums[ordered.searchsorted(keys + reach, "right")] - sums[ordered.searchsorted(keys - reach)]

    def agreement(self) -> float:
        return float(_share(self._agreeing.sum(), self._all.sum()))

    def chance(self) -> float:
        """The agreement if the same answers were dealt to the rows at random."""
        return float(_share(self._all @ self._weight_near(0, self._all), self._all.sum() ** 2))

    def by_class(self, n_classes: int) -> dict[str, np.ndarray]:
        """How often each class is predicted, and how often the other fit then predicts it too."""
        labels = self._predictions.astype(np.intp)
        given, agreeing = (np.bincount(labels, each, n_classes) for each in (self._all, self._agreeing))
        return {"predicted": _share(given, given.sum()), "agreement": _share(agreeing, given)}


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.clip(part / np.where(whole > 0, whole, np.nan), 0, 1)
