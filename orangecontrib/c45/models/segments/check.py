"""Counts new rows in a model's segments, and sets them beside the training cases."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from Orange.data import Table

from ...common import limits, spelling
from ...common.data_warnings import warn
from ...common.wording import listed
from ...core.sparse import Matrix
from ...data.conversions import convert
from ...data.encoding import checked_values, table_weights
from ...data.series import as_frame, plain
from .kinds import Segments
from .luck import Figures, differing, intervals, stability_index

_OPTIMISTIC = "so the rates are optimistic. Check the model on rows that it has not seen."
#: So many rows, spread over the table, are looked for among the training rows.
_ROWS_PROBED = 10_000


class NewRows(NamedTuple):
    values: Matrix
    #: Each row's class or number, which is NaN where it is unknown.
    targets: np.ndarray
    weights: np.ndarray | None = None
    ids: np.ndarray | None = None

    @classmethod
    def of(cls, model: Any, data: Any) -> "NewRows":
        """From a table or a frame, which may have the target, or from an array."""
        if isinstance(data, Table):
            table = model._admit(data, reads_classes=True).table
            targets = checked_values(table.Y.reshape(-1, 1))[:, 0]
            weights = table_weights(table, "data") if table.has_weights() and len(table) else None
            return cls(model._explained_values(table), targets, weights, table.ids)
        values, target, column = model._explained_values(data), model.domain.class_var, None
        if (frame := as_frame(data)) is not None:
            (place,) = spelling.positions([target.name], list(map(str, frame.columns)))
            column = None if place is None else plain(frame[:, place])
        return cls(values, targets_from(column, target, len(values)))


def targets_from(column: pd.Series | None, target: Any, size: int) -> np.ndarray:
    if column is None:
        return np.full(size, np.nan)
    if len(column) != size:
        raise ValueError(f"There are {size:,} rows, but {len(column):,} values of the target.")
    converted = convert(column, target)
    if converted.fault:
        raise ValueError(f"The target {listed([target.name])} {converted.fault}")
    warn(converted.doubt and f"The target {listed([target.name])} {converted.doubt}")
    return converted.values


@dataclass(frozen=True, eq=False)
class Check:
    #: What `segments` returns.
    frame: pd.DataFrame
    #: By segment, the cases whose target is known.
    known: np.ndarray

    @classmethod
    def of(cls, model: Any, rows: NewRows, target_class: Any = None) -> "Check":
        with np.errstate(divide="ignore", invalid="ignore"):  # What an empty segment lacks is NaN.
            return cls._for_label(model, rows, label_of_interest(model, target_class))

    @classmethod
    def _for_label(cls, model: Any, rows: NewRows, label: int | None) -> "Check":
        segments, target = model._segments, model._term.target
        trained, sober = segments.trained(label)
        cases, known, now, worth = _counted(segments, rows, label, trained.pooled().rates[0])
        before, shares = trained.cases / trained.cases.sum(), cases / cases.sum()
        # Uneven weights are less evidence than they add up to. Those of training are taken to be as uneven.
        evidence = trained._replace(cases=trained.cases * worth)
        if known.any():
            differs = differing(evidence, sober, now, known / known.sum())
        else:
            old, new = Figures(evidence.cases.sum(), before), Figures(cases.sum() * worth, shares)
            differs = differing(old, before, new, (before + shares) / 2)
        (low, high), unit = intervals(now), segments.unit
        has_lift = label is not None or (target.range.low >= 0 and not target.variable.is_time)
        whole = Figures(known, now.rates).pooled().rates[0]
        columns = {
            "segment": np.arange(len(cases)) + 1,
            "condition": segments.conditions,
            "train_cases": trained.cases,
            "train_rate": trained.rates * unit,
            "cases": cases,
            "rate": now.rates * unit,
            "low": low * unit,
            "high": high * unit,
            "lift": now.rates / (whole if has_lift and whole > 0 else np.nan),
            "shift": shares - before,
            "differs": differs,
        }
        frame, (index, meaning) = pd.DataFrame(columns), stability_index(evidence.cases, cases * worth)
        notice = _notice(model, rows, trained, Figures(known, now.rates)) if known.any() else None
        name = None if label is None else target.classes[label]
        frame.attrs = {"target_class": name, "psi": index, "note": meaning, "optimistic": bool(notice)}
        warn(notice)
        return cls(frame, known)

    def gains(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """In training and now: the share of the cases, and of the class or the sum, down the training rates.

        An order by the new rates would flatter the model. There are no curves where there is no lift.
        """
        frame, curves = self.frame, []
        _, ranks = np.unique(-frame["train_rate"], return_inverse=True)  # Equal rates are one step.
        for cases, rates in ((frame["train_cases"], frame["train_rate"]), (self.known, frame["rate"])):
            across, up = (
                np.append(0, np.bincount(ranks, np.nan_to_num(each)).cumsum()) for each in (cases, cases * rates)
            )
            curves.append((across / (across[-1] or 1), up / (up[-1] or 1)))
        return curves if frame["lift"].notna().any() else []


def label_of_interest(model: Any, target_class: Any) -> int | None:
    """That of the class that is given, or the model's own, or else the rarest. A number has none."""
    name, term = model._class_of_interest(target_class), model._term
    if term.target.is_number:
        return None
    if name is None:
        sizes = term.class_weights()
        return int(np.lexsort((-np.arange(len(sizes)), sizes, sizes == 0))[0])
    return int(term.target.label_of(name))


def _counted(
    segments: Segments, rows: NewRows, label: int | None, centre: float
) -> tuple[np.ndarray, np.ndarray, Figures, float]:
    """All cases, those of known target, and their figures as evidence. Last, the evidence in a unit of weight."""
    values, targets, weights, _ = rows
    if not len(values) or (weights is not None and not weights.any()):
        raise ValueError("Every row of the data has a weight of zero." if len(values) else "The data has no rows.")
    if label is None and max(np.fmax.reduce(targets), -np.fmin.reduce(targets)) > limits.MAX_TARGET:
        raise ValueError(f"The target holds a value past {limits.MAX_TARGET:g}. Replace or remove it.")
    squares, worth = weights, 1.0
    if weights is not None:  # As in training, whole weights are copies, and small ones are scaled to a mean of 1.
        squares = weights = weights / min(weights.sum() / np.count_nonzero(weights), 1)
        if (np.rint(weights) != weights).any():
            squares = weights**2
            worth = weights.sum() / squares.sum()
    is_known, size = ~np.isnan(targets), len(segments.conditions)
    outcomes = targets == label if label is not None else targets / segments.unit - centre
    sums, are_known = np.zeros((5, size)), is_known.all()
    for own, places, parts in segments.placed(values):
        weight, square = _times(weights, own, parts), _times(squares, own, None if parts is None else parts**2)
        cases: np.ndarray = np.bincount(places, weight, size)
        sums[0] += cases
        outcome = outcomes[own]
        if not are_known:
            kept = np.flatnonzero(is_known[own])
            places, outcome, weight, square = places[kept], outcome[kept], _times(weight, kept), _times(square, kept)
            cases = np.bincount(places, weight, size)
        weighted = _times(weight, slice(None), outcome)
        sums[1:4] += (
            cases,
            cases if square is None else np.bincount(places, square, size),
            np.bincount(places, weighted, size),
        )
        if label is None:
            sums[4] += np.bincount(places, weighted * outcome, size)
    cases, known, squared, first, second = sums
    evidence, means = np.nan_to_num(known**2 / squared), first / known  # Kish's effective number of cases.
    if label is not None:
        return cases, known, Figures(evidence, means.clip(0, 1)), worth
    return cases, known, Figures(evidence, centre + means, (second / known - means**2).clip(0)), worth


def _times(weights: np.ndarray | None, rows: Any, factors: np.ndarray | None = None) -> Any:
    """None stands for ones, which are much quicker to count."""
    if weights is None:
        return factors
    return weights[rows] if factors is None else weights[rows] * factors


def _notice(model: Any, rows: NewRows, trained: Figures, now: Figures) -> str | None:
    """A stored model has no rows, but knows its training table by the very same figures in every segment."""
    same_cases = np.count_nonzero(now.cases) > 1 and np.allclose(now.cases, trained.cases, 1e-9, 1e-4)
    if same_cases and not (np.abs(now.rates - trained.rates) > 1e-6).any():
        return f"These are the training rows, {_OPTIMISTIC}"
    if model.instances is None or rows.ids is None:
        return None
    is_seen = np.isin(rows.ids[:: len(rows.ids) // _ROWS_PROBED + 1], model.instances.ids)
    return (
        f"{'These' if is_seen.all() else 'Some of these'} are training rows, {_OPTIMISTIC}" if is_seen.any() else None
    )
