"""C4.5's own tree for the rows of a compact model: the point that a frontier is held against."""

from typing import NamedTuple

import numpy as np

from ..common.checks import thread_count
from ..common.measures import MEASURES
from ..core.cases import Sample
from ..core.runtime.progress import Progress, ignore, part_of
from ..data.class_weights import BY_COSTS
from ..data.tables import admit
from ..learners.c45.candidates import tester
from ..learners.c45.options import C45Options
from ..learners.c45.stages import factors_for, pruned_tree
from ..learners.compact.model import CompactTreeModel
from ..tuning.curves import Judge, curves_of
from ..tuning.folds import cross_validate
from ..tuning.trials import TestedTree


class Yardstick(NamedTuple):
    #: Of the tree for all the rows, empty leaves included.
    leaves: int
    #: By cross-validation, under the names of the frontier's columns. A measure that no fold has is NaN.
    measures: dict[str, float]


def c45_beside(model: CompactTreeModel, progress: Progress = ignore) -> Yardstick:
    """C4.5 with its defaults, but smoothed as the frontier is, with the model's class weights or else its costs."""
    given, threads = model.options, thread_count(None)
    sample = admit(model.instances).grouped(given.groups, 0, model.original_data)
    options = C45Options(class_weight=BY_COSTS if given.costs else given.class_weight, costs=given.costs)

    def in_fold(growing: Sample, testing: Sample, threads: int, progress: Progress) -> TestedTree:
        return tester(options, testing)(pruned_tree(growing, options, threads, progress))

    whole = pruned_tree(sample, options, threads, part_of(progress, 0, 0.25))
    folds = cross_validate(sample, in_fold, given.random_state, threads, part_of(progress, 0.25, 1))
    curves = curves_of([folds], Judge.of(options, sample, factors_for(options, sample))) if folds else {}
    means = {name: float(curves[name][0]) if folds else np.nan for name in MEASURES}
    return Yardstick(int(np.count_nonzero(whole.nodes["n_children"] == 0)), means)
