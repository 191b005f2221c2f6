"""Why a model is not what its user may have expected, in plain sentences."""

from typing import Any

import numpy as np

from ..common.wording import listed
from ..nodes.terms import Term

ONE_LEAF = "The tree is a single leaf"
#: A class with less than this share of the cases is what error alone tends to give up.
_RARE = 1 / 3


def why_other_labels(options: Any, by_costs: bool) -> str:
    """Why a leaf may predict another class than its most probable one. The words follow "because"."""
    if by_costs:
        return "of the costs"
    return "of the class weights" if options.class_weight else "smoothing changes only the probabilities"


def one_answer(what: str, term: Term, options: Any, why: str, remedy: str) -> str:
    """A learner's own cause and remedy, unless the data or the limit on depth allows nothing else."""
    sizes = term.class_weights()
    start = f"{what}, which predicts {listed([term.target.answer(int(term.labels[0]))])} for every row."
    if np.count_nonzero(sizes) == 1:
        return f"{start}\nAll the training cases are of one class."
    if not term.domain.attributes:
        return f"{start}\nThe data has no features to test."
    if options.max_depth == 0:
        return f"{start}\nThe depth is limited to 0. Raise max_depth."
    if options.class_weight is None and sizes[sizes > 0].min() < _RARE * sizes.sum():
        remedy = f'class_weight="balanced" if a rare class matters, or {remedy}'
    return f"{start}\n{why} Try {remedy}."
