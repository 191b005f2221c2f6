"""Release 8's last step for subset tests, which needs the tree as simplifying has left it."""

import numpy as np

from ..runtime.jit import kernel
from ..tree import SUBSETS


def narrow_subsets(nodes: np.ndarray, branch_maps: np.ndarray) -> np.ndarray:
    """Narrows each test's last branch to the values that can reach it, and drops the branch if none can.

    Changes the nodes, which must have their parents set, and returns the new maps.
    """
    narrowed = branch_maps.copy()
    _narrow(nodes, narrowed)
    return narrowed


@kernel
def _narrow(nodes: np.ndarray, branch_maps: np.ndarray) -> None:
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
