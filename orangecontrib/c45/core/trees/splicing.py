"""Joins trees below the leaves of another."""

from collections.abc import Mapping

import numpy as np

from ..cases import copied
from .tree import Tree, compacted

#: What a node without cases is lent of its parent's, so that it answers as the parent does.
_LENT = 1e-12


def loans_to_empty(parents: np.ndarray, weights: np.ndarray) -> list[tuple[int, int, float]]:
    """From the top down: each node without cases, its parent, and the share of the parent's that it gets."""
    empty = np.flatnonzero(weights == 0).tolist()
    return [(node, parents[node], _LENT if weights[parents[node]] else 0.5) for node in empty]


def spliced(top: Tree, parts: Mapping[int, Tree]) -> Tree:
    """The binary `top`, with the parts in place of its leaves. Its other leaves have no cases."""
    pieces, maps = [copied(top.nodes)], [top.branch_maps]
    tallies = [np.zeros((len(top.nodes), next(iter(parts.values())).counts.shape[1]))]
    pieces[0]["weight"] = 0
    for leaf, part in parts.items():
        nodes = copied(part.nodes)
        nodes["first_child"] += sum(map(len, pieces))
        nodes["map_start"] += sum(map(len, maps))
        pieces[0][leaf], tallies[0][leaf] = nodes[0], part.counts[0]
        pieces.append(nodes)
        tallies.append(part.counts)
        maps.append(part.branch_maps)
    nodes, counts = np.concatenate(pieces).astype(top.nodes.dtype), np.concatenate(tallies)
    weights = nodes["weight"]
    for test in np.flatnonzero(top.nodes["n_children"])[::-1].tolist():
        children = slice(first := nodes["first_child"][test], first + 2)
        counts[test], weights[test] = counts[children].sum(axis=0), weights[children].sum()
    for empty, parent, share in loans_to_empty(top.nodes["parent"], weights):
        counts[empty], weights[empty] = share * counts[parent], share * weights[parent]
    return compacted(nodes, counts, np.concatenate(maps), counts.shape[1], grown=True)
