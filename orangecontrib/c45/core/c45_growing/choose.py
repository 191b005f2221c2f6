"""Chooses a node's test from its attributes' scores."""

from typing import Any

import numpy as np

from ..binning.codes import Codes
from ..cells import Cells, cell
from ..runtime.jit import inlined, kernel
from ..tolerances import ABSOLUTE
from ..trees.tree import LEAF, THRESHOLD
from .problem import Problem
from .splits import SLACK, worth


@inlined
def choose_attribute(problem: Problem, listed: np.ndarray, scores: np.ndarray) -> int:
    """The attribute of the best admissible test, the first on a tie, or -1."""
    least_gain = -np.inf
    if problem.criteria.by_ratio:
        total, count = 0.0, 0
        for attribute in listed:
            if scores[attribute].kind != LEAF and problem.averaged[attribute]:
                total += scores[attribute].gain
                count += 1
        least_gain = total / count - SLACK - ABSOLUTE if count else np.inf
    best, best_worth = -1, -0.5
    for attribute in listed:
        score = scores[attribute]
        if score.kind != LEAF and score.gain >= least_gain:
            value = worth(score.gain, score.split_information, problem.criteria)
            if value > best_worth + ABSOLUTE:
                best, best_worth = int(attribute), value
    return best


@inlined
def threshold_of(score: Any, attribute: int, codes: Codes, values: Cells) -> float:
    """The greatest value in the whole growing set that does not exceed the middle of the gap."""
    examples, low, high = codes.examples[codes.example_starts[attribute] :], score.low, score.high
    lower, upper = cell(values, examples[low], attribute), cell(values, examples[high], attribute)
    # In floats 0.15 may lie past the middle of 0.1 and 0.2.
    middle = lower / 2 + upper / 2 + min(1e-15 * max(abs(lower), abs(upper)), 1e-6 * upper - 1e-6 * lower)
    while high - low > 1:
        code = (low + high) // 2
        if cell(values, examples[code], attribute) <= middle:
            low = code
        else:
            high = code
    return cell(values, examples[low], attribute) + 0.0


@kernel
def find_thresholds(scores: np.ndarray, codes: Codes, values: Cells, thresholds: np.ndarray) -> None:
    for attribute in range(len(scores)):
        if scores[attribute].kind == THRESHOLD:
            thresholds[attribute] = threshold_of(scores[attribute], attribute, codes, values)
