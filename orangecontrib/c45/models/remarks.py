"""Why a model is not what its user may have expected, in plain sentences."""

from typing import Any

import numpy as np

from ..common.wording import listed
from ..nodes.scorecards import NamedCard
from ..nodes.terms import Term

ONE_LEAF = "The tree is a single leaf"
#: A class with less than this share of the cases is what error alone tends to give up.
_RARE = 1 / 3
#: With fewer cases than so many times min_cases, that limit rules out many of the tests.
_FEW = 5


def why_other_labels(options: Any, by_costs: bool) -> str:
    """Why a leaf may predict another class than its most probable one. The words follow "because"."""
    if by_costs:
        return "of the costs"
    return "of the class weights" if options.class_weight else "smoothing changes only the probabilities"


def one_answer(what: str, term: Term | NamedCard, options: Any, why: str, remedy: str) -> str:
    """A learner's own cause and remedy, unless the data or the limit on depth allows nothing else."""
    sizes, label, is_number = term.class_weights(), term.first_label(), term.target.is_number
    start = f"{what}, which predicts {listed([term.target.answer(label)])} for every row."
    if term.target.span == 0 if is_number else np.count_nonzero(sizes) == 1:
        return f"{start}\nAll the training cases {'have one value' if is_number else 'are of one class'}."
    if not term.domain.attributes:
        return f"{start}\nThe data has no features to test."
    if options.max_depth == 0:
        return f"{start}\nThe depth is limited to 0. Raise max_depth."
    if not is_number and options.class_weight is None and sizes[sizes > 0].min() < _RARE * sizes.sum():
        remedy = f'class_weight="balanced" if a rare class matters, or {remedy}'
    return f"{start}\n{why} Try {remedy}."


def why_no_test(term: Term | NamedCard, options: Any) -> tuple[str, str]:
    """The cause and the remedy. min_cases is blamed only if it was raised, or is large for so few cases."""
    least, usual = options.min_cases, type(options).min_cases
    if least > usual or (least > 1 and term.class_weights().sum() < _FEW * least):
        return "No test gains more than luck would, and leaves enough cases on both sides.", "a smaller min_cases"
    return "No test gains more than luck would.", "other features, or more rows"


def one_class(what: str, labels: np.ndarray, term: Term, options: Any) -> str | None:
    """For a model whose tests never change the class. The labels are those of `what`: its leaves or its rules."""
    if len(labels) < 2 or (labels != labels[0]).any():
        return None
    start = f"All {len(labels):,} {what} predict {listed([term.target.answer(labels[0].item())])}."
    if options.class_weight or options.costs:
        return f"{start}\nOnly their probabilities differ. To find another class, raise its cost or its weight."
    return f'{start}\nOnly their probabilities differ. To find another class, set costs or class_weight="balanced".'
