"""Carries out recorded decisions on a grown tree, and counts its cases again. Nothing is estimated or decided."""

import numpy as np

from ..cases import Sample, copied
from ..runtime.jit import ZERO, kernel
from ..runtime.progress import ignore
from ..trees.route import move_on
from ..trees.tree import LEAF, Tree, make_leaf
from .counting import count_cases, relabel
from .decisions import GRAFT, PRUNE
from .narrowing import finished_tree
from .work import Work, call_children, has_turn, new_work, turns


def tree_after(grown: Tree, decisions: np.ndarray, growing: Sample, costs: np.ndarray | None) -> Tree:
    """The tree as those decisions, the first ones of a record, left it."""
    nodes, places = copied(grown.nodes), np.argsort(grown.nodes["origin"])
    # A label survives a tie, so it depends on the past.
    for number, label in dict(decisions[["node", "label"]].tolist()).items():
        nodes["label"][places[number]] = label
    pruned = places[decisions["node"][decisions["action"] == PRUNE]]
    for name, value in {"kind": LEAF, "attribute": -1, "first_child": 0, "n_children": 0}.items():
        nodes[name][pruned] = value
    for number, child in decisions[decisions["action"] == GRAFT][["node", "child"]].tolist():
        place, parent = places[number], nodes["parent"][places[number]]
        nodes[place], places[child] = nodes[places[child]], place
        nodes["parent"][place] = parent
        nodes["parent"][nodes["first_child"][place] :][: nodes["n_children"][place]] = place
    return recounted(grown._replace(nodes=nodes), growing, costs)


def recounted(tree: Tree, growing: Sample, costs: np.ndarray | None = None) -> Tree:
    """The same tests, with the weights and labels that the cases give them. A test that none reaches is dropped."""
    work = new_work(tree, growing, None, costs)
    for _ in turns(work, ignore):
        _recount(work)
    return finished_tree(work)


@kernel
def _recount(work: Work) -> None:
    walk, cursor = work.walk, work.cursor[0]
    while has_turn(work):
        index, node = cursor.index, walk.nodes[cursor.index]
        count_cases(work, index)
        relabel(work, index)
        if node.weight == 0:
            make_leaf(node)
        cursor.index = move_on(walk, index, ZERO) if node.kind == LEAF else call_children(walk, index)[0]
