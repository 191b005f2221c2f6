"""How class weights and costs reach the search, which knows only the weights of cases."""

from typing import NamedTuple, cast

import numpy as np

from ..core.cases import Sample
from ..fitting.class_weights import BY_COSTS, class_factors
from ..fitting.costs import cost_matrix
from .options import CompactOptions


class Stakes(NamedTuple):
    """How much each class and each error counts. None stands for equally."""

    #: What each class's cases are multiplied by: its class weight, times what it costs to miss.
    factors: np.ndarray | None
    #: [actual, predicted], for cases that have been so multiplied. A leaf takes its cheapest class.
    costs: np.ndarray | None

    @classmethod
    def of(cls, options: CompactOptions, sample: Sample) -> "Stakes":
        classes, sizes = sample.classes, sample.class_weights()
        given = class_factors(None if options.class_weight == BY_COSTS else options.class_weight, None, classes, sizes)
        if not options.costs:
            return cls(given, None)
        given = np.ones(len(sizes)) if given is None else given
        by_costs = cast(np.ndarray, class_factors(BY_COSTS, options.costs, classes, sizes * given))
        return cls(given * by_costs, cost_matrix(options.costs, classes) / by_costs[:, None])
