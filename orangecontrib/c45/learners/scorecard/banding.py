"""Counts the training cases in the bands of every card, in one pass, since a model keeps no rows."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...core.cases import Sample
from ...core.trees.card import DOUBLING, Card, probabilities_of
from ...data.class_weights import Stakes
from ...nodes.bands import Bands
from ...nodes.number_trees import NumberTarget
from ..searches.cuts import shape_of

N_BANDS = 10
#: So many rows stay in the processor's cache while every card is tried on them.
_ROWS_AT_ONCE = 2**15
#: Where there are more totals than this, neighbours are counted together.
_MOST_TOTALS = 4096


def bands_of(
    cards: Sequence[Card], sample: Sample, number: NumberTarget | None, stakes: Stakes, check_in: Callable[[], None]
) -> tuple[Bands, ...]:
    tallies = [_Tally(card, sample.n_classes, number, stakes) for card in cards]
    # Most blocks are those of the card before, with other points.
    shapes = {shape_of(block): block for card in cards for block in card.blocks}
    for start in range(0, len(sample), _ROWS_AT_ONCE):
        part = sample.where(slice(start, start + _ROWS_AT_ONCE))  # type: ignore[arg-type]
        rows = part.rows.astype(np.intp)
        ends = {shape: block.ends_of(sample.values, rows) for shape, block in shapes.items()}
        sums = [np.array(part.weights)]
        if number and part.targets is not None:
            shares = number.range.shares(part.targets[rows].clip(*number.range))
            sums += [part.weights * shares, part.weights * shares**2]
        for tally in tallies:
            tally.add(ends, part.labels, sums)
        check_in()
    return tuple(tally.bands() for tally in tallies)


class _Tally:
    """One card's training cases at each total or, past two classes, at each predicted class."""

    def __init__(self, card: Card, n_classes: int, number: NumberTarget | None, stakes: Stakes) -> None:
        self._number, self._stakes = number, stakes
        self._step = 10.0**card.exponent * (number.unit_of_points[1] if number else 1)
        given = [np.array([end.points for end in block.ends()]) for block in card.blocks]
        self._base = sum((each.min(axis=0) for each in given), card.base)
        points = [np.rint((each - each.min(axis=0)).T / self._step) for each in given]
        #: For each block: its shape, and its points in steps above its least, as [column of points, end].
        self._blocks = [
            (shape_of(block), each.astype(np.intp)) for block, each in zip(card.blocks, points, strict=True)
        ]
        most = int(sum(each.max() for each in points))
        self._width = most // _MOST_TOTALS + 1
        size = len(card.base) if len(card.base) > 1 else most // self._width + 1
        self._sums = np.zeros((size, 3 if number else n_classes))

    def add(self, ends: dict[Any, np.ndarray], labels: np.ndarray, sums: list[np.ndarray]) -> None:
        totals = np.zeros((len(self._base), len(labels)), np.intp)
        for shape, points in self._blocks:
            for total, own in zip(totals, points, strict=True):
                total += own.take(ends[shape], mode="clip")
        if len(totals) > 1:
            scores = (totals.T + self._base) * (math.log(2) / DOUBLING)
            places = self._stakes.best_labels(probabilities_of(scores, len(totals)))
        else:
            places = totals[0] // self._width if self._width > 1 else totals[0]
        size, width = self._sums.shape
        if self._number:
            self._sums += np.transpose([np.bincount(places, each, size) for each in sums])
        else:
            self._sums += np.bincount(places * width + labels, sums[0], size * width).reshape(size, width)

    def bands(self) -> Bands:
        if len(self._base) > 1:
            return Bands(np.empty(0), self._sums)
        weights = self._sums[:, 0] if self._number else self._sums.sum(axis=1)
        taken = np.flatnonzero(weights)
        # A total belongs to the tenth in which the middle of its cases lies. A very common total is a band alone.
        middles = (weights.cumsum() - weights / 2)[taken] / weights.sum()
        lasts = taken[np.flatnonzero(np.diff(np.floor(middles * N_BANDS + 1e-9).clip(max=N_BANDS - 1)))]
        figures = np.add.reduceat(self._sums, np.append(0, lasts + 1))
        if self._number:
            (low, _), span = self._number.range, self._number.span
            means, squares = figures[:, 1:].T / figures[:, 0]
            figures[:, 1], figures[:, 2] = low + span * means, span * np.sqrt((squares - means**2).clip(0))
        return Bands(self._base[0] + ((lasts + 1) * self._width - 1) * self._step, figures)
