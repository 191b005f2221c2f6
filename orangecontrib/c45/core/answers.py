"""What each node answers. Predicting, the viewers and every export read these arrays, and work nothing out again."""

from typing import NamedTuple

import numpy as np

from .tree import Tree


class Answers(NamedTuple):
    #: The class of a case that ends wholly at the node.
    labels: np.ndarray
    #: [node, class]
    probabilities: np.ndarray
    #: [node, class]: what the node adds for a case that is divided between leaves. The greatest sum is its class.
    votes: np.ndarray


def answers_of(tree: Tree, laplace: bool = False, costs: np.ndarray | None = None) -> Answers:
    """An empty leaf gives its parent's probabilities. With `costs[actual, predicted]`, the cheapest class wins."""
    weights = tree.nodes["weight"]
    sources = np.where(weights > 0, np.arange(len(weights)), tree.nodes["parent"])
    probabilities = tree.counts.take(sources, axis=0)
    probabilities += laplace
    probabilities /= (weights[sources] + laplace * tree.counts.shape[1])[:, None]
    votes = probabilities if costs is None else probabilities @ (costs / -(costs.max() or 1))
    return Answers(tree.nodes["label"].astype(np.float64), probabilities, votes)
