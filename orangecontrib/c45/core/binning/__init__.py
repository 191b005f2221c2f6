"""Replaces each value by its rank in its column, once, so that growing counts and sorts small integers."""

from ..cases import Sample
from ..runtime.threads import Team
from ..sparse import Sparse
from .codes import Codes
from .dense import rank_dense
from .sparse import rank_sparse


def rank_code(sample: Sample, team: Team) -> Codes:
    return rank_sparse(sample, sample.values) if isinstance(sample.values, Sparse) else rank_dense(sample, team)
