"""What the search lowers: the sum of the leaves' costs and the tests' charges. The unit is about one error."""

import math

import numpy as np

from ..runtime.jit import inlined
from .problem import Problem


@inlined
def leaf_cost(problem: Problem, weight: float, squares: float, heaviest: float) -> float:
    """Half the squared error of the probabilities and half the errors, from the classes' weights."""
    return (
        problem.knobs[3] * (weight - squares / weight) + (1 - problem.knobs[3]) * (weight - heaviest)
        if weight > 0
        else 0.0
    )


@inlined
def weigh(problem: Problem, counts: np.ndarray) -> tuple[float, float]:
    """A node's weight, and its cost as a leaf."""
    weight, squares, heaviest = 0.0, 0.0, 0.0
    for count in counts:
        weight, squares, heaviest = weight + count, squares + count * count, max(heaviest, count)
    return weight, leaf_cost(problem, weight, squares, heaviest)


@inlined
def fill_case_costs(problem: Problem, counts: np.ndarray, weight: float, costs: np.ndarray) -> None:
    """What one case of each class costs at a leaf, as long as its probabilities stay. They add up to `leaf_cost`."""
    squares, label = 0.0, 0
    for each in range(len(counts)):
        squares += (counts[each] / weight) ** 2
        label = each if counts[each] > counts[label] else label
    for each in range(len(counts)):
        costs[each] = problem.knobs[3] * (1 - 2 * counts[each] / weight + squares) + (1 - problem.knobs[3]) * (
            each != label
        )


@inlined
def subset_choices(problem: Problem, column: int, n_listed: int) -> float:
    """The logarithm of the number of subsets that list so many of a column's categories."""
    total, logs = problem.sizes[column], problem.log_factorials
    n_listed = min(n_listed, total)
    return logs[total] - logs[n_listed] - logs[total - n_listed] if total > 2 else 0.0


@inlined
def charge(problem: Problem, column: int, n_listed: int, weight: float, as_leaf: float) -> float:
    """The more tests one was picked from, the more of its gain is luck."""
    if problem.is_subset[column]:
        choices = subset_choices(problem, column, n_listed)
        rate = problem.knobs[4]
    else:
        choices = math.log(max(min(problem.sizes[column], weight) - 1, 1))
        rate = problem.knobs[0]
    beyond = max(choices - problem.knobs[2], 0.0) * problem.is_subset[column]
    return rate * choices + math.sqrt(max(as_leaf, 0.0)) * (
        problem.knobs[1] * math.sqrt(beyond / 0.693) + problem.knobs[5] * math.sqrt(choices + problem.knobs[6])
    )
