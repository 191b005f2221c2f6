"""What each node answers. Predicting, the viewers and every export read these arrays, and work nothing out again."""

from typing import NamedTuple

import numpy as np

from ..runtime.jit import tiered
from .tree import Tree


class Answers(NamedTuple):
    #: The class of a case that ends wholly at the node.
    labels: np.ndarray
    #: [node, class]
    probabilities: np.ndarray
    #: [node, class]: what the node adds for a case that is divided between leaves. The greatest sum is its class.
    votes: np.ndarray


def answers_of(
    tree: Tree,
    laplace: np.ndarray | bool = False,
    costs: np.ndarray | None = None,
    factors: np.ndarray | None = None,
    smoothing: float | None = None,
) -> Answers:
    """An empty leaf gives its parent's probabilities. `laplace` adds a case of every class, or of each that it marks.

    With `costs[actual, predicted]` the cheapest class wins, and `factors` weigh the classes. `smoothing` replaces the
    probabilities, and leaves the votes alone so that it changes no prediction.
    """
    weights = tree.nodes["weight"]
    sources = np.where(weights > 0, np.arange(len(weights)), tree.nodes["parent"])
    probabilities = tree.counts.take(sources, axis=0)
    probabilities += laplace
    probabilities /= (weights[sources] + np.broadcast_to(laplace, tree.counts.shape[1]).sum())[:, None]
    votes = probabilities if factors is None else probabilities * (factors / factors.max())
    if costs is not None:
        votes = votes @ (costs / -(costs.max() or 1))
    if smoothing is not None:
        probabilities = np.empty(tree.counts.shape)
        _shrink(tree, float(smoothing), probabilities)
    return Answers(tree.nodes["label"].astype(np.float64), probabilities, votes)


@tiered
def _shrink(tree: Tree, strength: float, probabilities: np.ndarray) -> None:
    """Hierarchical shrinkage (Agarwal et al. 2022): a step down counts the less, the fewer cases it was chosen on."""
    nodes, counts = tree.nodes, tree.counts
    for label in range(counts.shape[1]):
        probabilities[0, label] = counts[0, label] / nodes[0].weight
    for index in range(1, len(nodes)):  # A parent stands before its children.
        weight, parent = nodes[index].weight, nodes[index].parent
        trust = nodes[parent].weight / (nodes[parent].weight + strength)
        for label in range(counts.shape[1]):
            step = counts[index, label] / weight - counts[parent, label] / nodes[parent].weight if weight > 0 else 0.0
            probabilities[index, label] = max(probabilities[parent, label] + trust * step, 0.0)
