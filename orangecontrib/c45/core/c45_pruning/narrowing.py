"""The last step: the nodes that are left become a tree, with its subset tests narrowed as Release 8 does."""

import numpy as np

from ..cases import copied
from ..runtime.jit import tiered
from ..trees.tree import SUBSETS, Tree, compacted
from .work import Work


def finished_tree(work: Work) -> Tree:
    walk = work.walk
    tree = compacted(walk.nodes, work.counts, walk.branch_maps, walk.n_classes, grown=False)
    if not len(walk.branch_maps):
        return tree
    nodes = copied(tree.nodes)
    _narrow(nodes, walk.branch_maps)
    return compacted(nodes, tree.counts, walk.branch_maps, walk.n_classes, grown=False)


@tiered
def _narrow(nodes: np.ndarray, branch_maps: np.ndarray) -> None:
    """Narrows each test's last branch to the values that can reach it, and drops the branch if none can."""
    for index in range(len(nodes)):
        node = nodes[index]
        if node.kind != SUBSETS:
            continue
        below, above = index, node.parent
        while above >= 0 and nodes[above].attribute != node.attribute:
            below, above = above, nodes[above].parent
        if above < 0:
            continue
        own, upper = branch_maps[node.map_start :], branch_maps[nodes[above].map_start :]
        last, remaining = node.n_children - 1, 0
        for value in range(node.n_values):
            if own[value] == last and upper[value] != below - nodes[above].first_child:
                own[value] = -1
            remaining += int(own[value] == last)
        if not remaining and nodes[node.first_child + last].weight == 0:
            node.n_children = last
