"""Ranks a sparse table, in time and memory that depend on its stored cells alone."""

import numpy as np

from ...common import limits
from ..cases import CONTINUOUS, Sample
from ..sparse import Sparse
from .codes import Codes, refuse_infinity


def rank_sparse(sample: Sample, values: Sparse) -> Codes:
    """Ranks all the columns in one sort. A column's blank counts as a value only if one of the rows has it."""
    cells, width, is_discrete = values.cells, values.shape[1], sample.n_values != CONTINUOUS
    at = values.positions(sample.rows)
    blank = np.flatnonzero(np.bincount(cells.columns[at], minlength=width) < len(sample))
    columns, found = np.append(cells.columns[at], blank), np.append(cells.stored[at], cells.blanks[blank])
    if len(infinite := columns[np.isinf(found) & ~is_discrete[columns]]):
        refuse_infinity(sample.names[infinite.min()])
    order = np.lexsort((found, columns))
    columns, found = columns[order], found[order]
    is_known, is_new = ~np.isnan(found), np.ones(len(found), bool)
    is_new[1:] = (columns[1:] != columns[:-1]) | (found[1:] != found[:-1])
    is_new &= is_known
    sizes = np.bincount(columns[is_new], minlength=width)
    starts = np.cumsum(sizes) - sizes
    examples = np.append(values.owners[at], np.full(len(blank), len(values), np.uint32))[order[is_new]]

    ranks, n_values = np.empty(len(found), np.uint32), sample.n_values[columns]
    categories = np.where((found >= 0) & (found < n_values), found, n_values)
    ranks[order] = np.where(n_values == CONTINUOUS, np.cumsum(is_new) - is_known - starts[columns], categories)
    stored, blanks = np.zeros(len(cells.stored), np.uint32), np.zeros(width, np.uint32)
    stored[at], blanks[blank] = ranks[: len(at)], ranks[len(at) :]
    sizes = np.where(is_discrete, sample.n_values, sizes).astype(np.int64)
    limits.refuse_past(limits.MAX_COUNTS, sizes.sum(), "Too many categories and distinct numbers in all the columns")
    key_starts = (np.cumsum(sizes + 1) - sizes - 1).astype(np.uint32)
    keys = key_starts, np.repeat(np.arange(width, dtype=np.uint32), sizes + 1)
    return Codes(values.holding(stored, blanks).cells, sizes, examples, starts, np.ones(width, bool), *keys)
