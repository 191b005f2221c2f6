"""What each method charges for a leaf: `estimate(counts, label, parameters)`, beside the maker of its parameters.

The functions are plain Python. They are compiled when a method is first used.
"""

import math
from typing import Any

import numpy as np

from ..cases import Sample
from ..trees.tree import BINARY, SUBSETS, THRESHOLD, Tree

# Release 8 interpolates in this table instead of taking the exact normal quantile, and published sizes rest on that.
_CONFIDENCES = (0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1)
_DEVIATIONS = (4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0)


def no_parameters(_: Any, sample: Sample) -> np.ndarray:
    return np.empty(0)


def errors(counts: np.ndarray, label: int, parameters: np.ndarray) -> float:
    return max(counts.sum() - counts[label], 0.0)


def error_based_parameters(confidence: float, sample: Sample) -> np.ndarray:
    return np.array([math.log(confidence), np.interp(confidence, _CONFIDENCES, _DEVIATIONS) ** 2])


def error_based(counts: np.ndarray, label: int, parameters: np.ndarray) -> float:
    log_confidence, z2 = parameters[0], parameters[1]
    n = counts.sum()
    if n <= 0:
        return 0.0
    wrong = n - counts[label]
    # Below one error, the extra errors are interpolated between those at none and at one.
    e = wrong if wrong >= 0.9999 else 1.0
    extra_at_none = n * (1 - math.exp(log_confidence / n)) if wrong < 0.9999 else 0.0
    if wrong < 1e-6:
        return max(wrong, 0.0) + extra_at_none
    f = e + 0.5
    if f >= n * (1 - 1e-10):
        extra = 0.67 * (n - e)
    else:
        extra = n * (f + z2 / 2 + math.sqrt(z2 * (f * (1 - f / n) + z2 / 4))) / (n + z2) - e
    return wrong + (extra if wrong >= 0.9999 else extra_at_none + wrong * (extra - extra_at_none))


def never_falls(estimate: Any, parameters: Any) -> bool:
    """Whether adding cases to a leaf never lowers its estimate. Below the table's confidences, one error can."""
    return estimate is errors or (estimate is error_based and bool(parameters[0] >= math.log(_CONFIDENCES[1])))


def minimum_error_parameters(m: float, sample: Sample) -> np.ndarray:
    return np.append(m * sample.class_weights() / sample.weight(), m)


def minimum_error(counts: np.ndarray, label: int, parameters: np.ndarray) -> float:
    n, m = counts.sum(), parameters[-1]
    most = 0.0
    for other in range(len(counts)):
        most = max(most, counts[other] + parameters[other])
    return n * max(n + m - most, 0.0) / (n + m) if n > 0 else 0.0


def cost_complexity_parameters(alpha: float, sample: Sample) -> np.ndarray:
    return np.array([alpha * sample.weight()])


def cost_complexity(counts: np.ndarray, label: int, parameters: np.ndarray) -> float:
    return max(counts.sum() - counts[label], 0.0) + parameters[0]


def description_length_parameters(_: Any, sample: Sample) -> np.ndarray:
    return np.array([sample.classes_present() / 2])


def description_length(counts: np.ndarray, label: int, parameters: np.ndarray) -> float:
    """One bit to say that this is a leaf, and the Krichevsky-Trofimov code for its cases' classes."""
    n, half = counts.sum(), parameters[0]
    # The exact length: the usual expansion in log n turns negative in a small leaf with many classes.
    nats = math.lgamma(n + half) - math.lgamma(half)
    for count in counts:
        if count > 0:
            nats -= math.lgamma(count + 0.5) - math.lgamma(0.5)
    return 1 + max(nats, 0.0) / math.log(2)


def test_lengths(tree: Tree, sample: Sample) -> np.ndarray:
    """The bits for each node's test: one to say that it is a test, then the attribute, then its parameters."""
    nodes = tree.nodes
    kind, n_values = nodes["kind"], np.maximum(nodes["n_values"], 1)
    cuts = np.ones(len(sample.n_values) + 1)
    for attribute in np.unique(nodes["attribute"][kind == THRESHOLD]):
        distinct = np.unique(sample.values[sample.rows, attribute])
        cuts[attribute] = max(len(distinct[~np.isnan(distinct)]) - 1, 1)
    parameters = np.select(
        [kind == THRESHOLD, kind == BINARY, kind == SUBSETS],
        [np.log2(cuts[nodes["attribute"]]), np.log2(n_values), n_values * np.log2(np.maximum(nodes["n_children"], 1))],
    )
    return 1 + math.log2(max(len(sample.n_values), 1)) + parameters


def k_norm_parameters(k: int, sample: Sample) -> np.ndarray:
    """The prior's wrong and right cases. Half a wrong case for each other class would swamp the leaves of many."""
    return np.array([k, 0.5, 1 - 1 / sample.classes_present()])


def k_norm(counts: np.ndarray, label: int, parameters: np.ndarray) -> float:
    n, prior = counts.sum(), parameters[1] + parameters[2]
    wrong = max(n - counts[label], 0.0) + parameters[1]
    moment = 1.0
    for step in range(int(parameters[0])):
        moment *= (wrong + step) / (n + prior + step)
    return n * moment


def expected_cost_parameters(costs: np.ndarray, sample: Sample) -> np.ndarray:
    return np.append(costs.T, sample.classes_present())


def expected_cost(counts: np.ndarray, label: int, parameters: np.ndarray) -> float:
    """The parameters are the cost matrix, with a row for each label, and the number of classes that have cases."""
    n, cost = counts.sum(), 0.0
    for actual in range(len(counts)):
        cost += (counts[actual] + 1) * parameters[label * len(counts) + actual]
    return n * cost / (n + parameters[-1])


ALL = (errors, error_based, minimum_error, cost_complexity, description_length, k_norm, expected_cost)
