"""A node's class weights, and the label that they give it: the paper's `most_freq`."""

import numpy as np

from ..runtime.jit import helper, inlined, wide
from ..tolerances import RELATIVE, at_most
from ..trees.route import add_class_weights, cases_at, heaviest_class
from .work import Work


@helper
def count_cases(work: Work, index: int) -> bool:
    """Counts the classes of the node's cases. Returns whether they are the ones that it had when last counted."""
    counts, cases, new = work.counts[index], cases_at(work.walk, index), work.new_counts
    placed, summary = work.walk.spans[index].placed, work.summaries[index]
    same, summary.n_cases = summary.n_cases == len(cases), len(cases)
    work.cursor[0].effort += len(cases) - placed + len(counts)
    if placed and placed == len(cases):
        return same
    for label in range(len(counts)):
        new[label] = counts[label] if placed else 0.0
    add_class_weights(cases[placed:], new)
    # A graft only ever adds cases to a node, or shifts the weights of those that are divided.
    weight = 0.0
    for label in range(len(counts)):
        same = same and abs(counts[label] - new[label]) <= 1e-3 * RELATIVE * new[label]
        counts[label] = new[label]
        weight += new[label] if label < work.walk.n_classes else 0.0
    work.walk.nodes[index].weight = weight
    return same


@inlined
def relabel(work: Work, index: int) -> None:
    """A node that no growing case reaches takes its parent's label."""
    nodes, node = work.walk.nodes, work.walk.nodes[index]
    work.cursor[0].visits += 1
    if node.weight > 0:
        node.label = label_for(work.counts[index], wide(node.label), work)
    else:
        node.label = nodes[node.parent].label


@helper
def label_for(counts: np.ndarray, old: int, work: Work) -> int:
    """The heaviest class of the growing cases, or the cheapest. On a tie the old label stays."""
    growing = counts[: work.walk.n_classes]
    if len(work.costs):
        return _cheapest_class(growing, work.costs, old, work.spare_counts)
    return heaviest_class(growing, old)


@helper
def _cheapest_class(counts: np.ndarray, costs: np.ndarray, old: int, totals: np.ndarray) -> int:
    for label in range(len(counts)):
        totals[label] = costs[-1, label]
    for actual in range(len(counts)):
        if counts[actual] > 0:
            for label in range(len(counts)):
                totals[label] += counts[actual] * costs[actual, label]
    best = old
    for label in range(len(counts)):
        if not at_most(totals[best], totals[label]):
            best = label
    return best
