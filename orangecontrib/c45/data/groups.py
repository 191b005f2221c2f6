"""The rows that must stay in one fold: those of one person or site, and copies. A twin in training is no fair test."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from Orange.data import Table

from ..common import spelling
from ..common.wording import listed
from ..core.cases import Sample
from ..core.sparse import Matrix, Sparse

_FEWEST_CASES = 20
#: The share of a class's cases that may have a twin beyond those that its columns explain.
_UNEXPLAINED = 0.5
#: So many rows show that most columns do not number the rows.
_ROWS_PROBED = 256


def named_groups(data: Table, name: str, sample: Sample, fewest: int) -> np.ndarray:
    """A number for each row, by its value in that column. A row with no value there is a group of its own."""
    columns = (*data.domain.attributes, *data.domain.metas)
    (place,) = spelling.positions([name], [each.name for each in columns])
    if place is None:
        raise ValueError(f"groups names the column {listed([name])}, but the data has no such feature or meta.")
    cells = pd.Series(data.get_column(columns[place]))
    groups, _ = pd.factorize(cells.mask(cells == "") if columns[place].is_string else cells.astype(float), sort=True)
    if (count := np.count_nonzero(np.unique(groups[sample.rows]) >= 0)) < fewest:
        raise ValueError(f"Too few groups in {listed([name])}: it has {count}, and the folds need {fewest}.")
    return np.where(groups < 0, len(groups) + np.arange(len(groups)), groups)


def copied_groups(sample: Sample) -> np.ndarray | None:
    """A number for each row that its copies share, if rows repeat far more often than their columns explain."""
    if isinstance(sample.values, Sparse):
        columns = np.unique(sample.values.cells.columns).tolist()
    else:
        columns = list(range(sample.values.shape[1]))
    numbering = _numbering_columns(sample, columns)
    columns = [column for column in columns if column not in numbering]
    _, owners = np.unique(_fingerprints(sample, columns), return_inverse=True)
    copies = sample.weights if sample.has_counts() else np.ones(len(sample))
    has_twin = np.bincount(owners, copies)[owners] > 1
    shares = np.bincount(sample.labels, copies * has_twin) / np.bincount(sample.labels, copies).clip(1)
    for label in np.flatnonzero((shares > _UNEXPLAINED) & (np.bincount(sample.labels, copies) >= _FEWEST_CASES)):
        own = sample.labels == label
        if shares[label] - _share_explained(sample.values, sample.rows[own], columns, copies[own]) > _UNEXPLAINED:
            groups = np.zeros(len(sample.values), np.int64)
            groups[sample.rows] = owners
            return groups
    return None


def _numbering_columns(sample: Sample, columns: list[int]) -> set[int]:
    """Those with another whole number or category in each row, which hide that the rows are copies."""

    def are_numbers(cells: np.ndarray) -> np.ndarray:
        return (cells == np.rint(cells)).all(axis=0) & (np.diff(np.sort(cells, axis=0), axis=0) != 0).all(axis=0)

    values, rows = sample.values, sample.rows
    if isinstance(values, Sparse):
        columns = np.flatnonzero(np.bincount(values.cells.columns) >= len(rows) - 1).tolist()
    likely = np.array(columns, np.intp)[are_numbers(values[rows[:_ROWS_PROBED, None], np.array(columns, np.intp)])]
    return {column for column in likely.tolist() if are_numbers(values[rows, column])}


def _fingerprints(sample: Sample, columns: list[int]) -> np.ndarray:
    """Equal for rows that are equal in those columns, and all but surely different for others."""
    prints, values = sample.labels.astype(np.uint64), sample.values
    if isinstance(values, Sparse):
        cells, sums = values.cells, np.zeros(len(values), np.uint64)
        parts = _mixed(_mixed(cells.columns + np.uint64(1)) ^ _mixed(cells.stored.view(np.uint64)))
        np.add.at(sums, values.owners, parts * np.isin(cells.columns, columns))
        return prints + sums[sample.rows]
    for column in columns:
        prints = _mixed(prints ^ values[sample.rows, column].view(np.uint64))
    return prints


def _mixed(bits: np.ndarray) -> np.ndarray:
    bits = bits.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return bits ^ bits >> np.uint64(32)


def _share_explained(values: Matrix, rows: np.ndarray, columns: Iterable[int], copies: np.ndarray) -> float:
    """Of the cases that would have a twin if their columns were independent."""
    chances, cases = np.ones(len(rows)), copies.sum()
    for column in np.intersect1d(values[rows].cells.columns, list(columns)) if isinstance(values, Sparse) else columns:
        _, codes = np.unique(values[rows, column], return_inverse=True)
        chances *= np.bincount(codes, copies)[codes] / cases
        if cases * chances.max() < 1e-6:  # More columns could only lower it.
            break
    return float(np.average(-np.expm1(-cases * chances), weights=copies))
