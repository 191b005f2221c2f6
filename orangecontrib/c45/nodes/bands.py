"""A scorecard's segments: bands of its total or, past two classes, the classes that it predicts."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..common.wording import one_line
from ..core.sparse import Matrix

if TYPE_CHECKING:
    from .scorecards import NamedCard


class Bands(NamedTuple):
    """As they are stored."""

    #: The greatest total of each band but the last. Past two classes there are none.
    edges: np.ndarray
    #: By band: the training cases of each class or, for a number, their weight, mean and standard deviation.
    figures: np.ndarray


class NamedBands:
    """They are numbered from 1: from the least total up, or in the order of the classes that have training cases."""

    def __init__(self, card: "NamedCard", bands: Bands, sign: int) -> None:
        """The `sign` is -1 if the card's points are for the first of two classes, which turns the bands round."""
        self._card, self.stored = card, bands
        self.edges: np.ndarray = bands.edges if sign > 0 else -1 - bands.edges[::-1]
        self.figures = bands.figures[::sign]
        self.are_classes = len(card.base) > 1
        #: Half a point above each edge. Totals are compared with these, since a sum of decimals is not exact.
        self.cuts = self.edges + 10.0**card.card.exponent * card.target.unit_of_points[1] / 2

    def numbers_of(self, values: Matrix) -> np.ndarray:
        card, totals = self._card, self._card.formula.totals(values)
        if self.are_classes:
            return card.present.searchsorted(card.link(totals)[0]) + 1
        return self.cuts.searchsorted(totals[:, 0]) + 1

    def conditions(self) -> list[str]:
        card = self._card
        if self.are_classes:
            return [one_line(f"predicted {card.classes[at]}") for at in card.present]
        edges = [card.total_text(edge) for edge in self.edges.tolist()]
        lows, highs = ["", *(f"over {edge}" for edge in edges)], [*(f"up to {edge}" for edge in edges), ""]
        spans = (", ".join(filter(None, ends)) for ends in zip(lows, highs, strict=True))
        return [f"total {span}" if span else "any total" for span in spans]
