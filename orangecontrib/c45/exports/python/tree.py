"""The tree as a Python module that needs no package.

Python refuses 100 levels of indenting, and nested `if`s cannot divide a row. So the module lists the nodes and loops.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...common.limits import refuse_past
from ...common.wording import one_line
from ...core.tolerances import ABSOLUTE
from ...nodes.trees import NamedTree, Node
from ..routes import condensed, entry_count, routes
from ..tested_columns import Input
from .reading import module

#: Python needs several kilobytes for each while it compiles the module.
MAX_ENTRIES = 350_000

_FUNCTIONS = '''

def _leaves(row):
    """Each leaf that the row reaches, with the part of the row that gets there."""
    _check(row)
    leaves, waiting, values = [], [(0, 1.0)], {{}}
    while waiting:
        number, part = waiting.pop()
        node = NODES[number]
        if "label" in node:
            leaves.append((node, part))
            continue
        name = node["column"]
        if name not in values:
            values[name] = _read(row, name)
        if values[name] is None:
            child = None
        elif "threshold" in node:
            child = node["<="] if _at_most(values[name], node["threshold"]) else node[">"]
        else:
            child = node["="].get(values[name], node.get("else"))
        if child is None:
            waiting.extend((each, part * share) for each, share in node["shares"].items())
        else:
            waiting.append((child, part))
    return leaves


def _mix(leaves, key):
    """For each class, the sum over the leaves, by their parts of the row."""
    sums, added = [0.0] * len(CLASSES), 0.0
    for leaf, part in leaves:
        least, others = leaf.get(key, leaf["probabilities"])
        added += part * least
        for label, value in others.items():
            sums[label] += part * (value - least)
    return [each + added for each in sums]


def predict_proba(row):
    """The probability of each class."""
    return dict(zip(CLASSES, _mix(_leaves(row), "probabilities")))


def predict(row):
    """The label of the row's leaf. If unknown values divide the row, the best class, and the first on a tie."""
    leaves = _leaves(row)
    if len(leaves) == 1:
        return CLASSES[leaves[0][0]["label"]]
    merits = _mix(leaves, "votes")
    best = max(merits)
    return next(name for name, merit in zip(CLASSES, merits) if merit >= best - {tie})
'''


def tree_module(tree: NamedTree, inputs: dict[int, Input], answers: Sequence[Any]) -> str:
    _, probabilities, votes = tree.answers
    tables = {"probabilities": probabilities} | ({} if votes is probabilities else {"votes": votes})
    size = max(entry_count(tree, table) for table in tables.values())
    what = "The tree is too large for a Python module. Nodes, categories and probabilities"
    refuse_past(MAX_ENTRIES, size, what, "Prune harder, or save it as JSON.")
    constants = [
        "# A test leads to other nodes, or to all its 'shares' if the value is unknown. Classes go by their position.",
        "# A leaf's 'probabilities' are a pair: the least of them, and those of the classes that have more.",
        *["# Its 'votes', in the same form, decide the class of a row that is divided."] * ("votes" in tables),
        "NODES = {",
        *_node_lines(tree, tables),
        "}",
    ]
    return module("decision tree", inputs, answers, constants, _FUNCTIONS.format(tie=ABSOLUTE))


def _node_lines(tree: NamedTree, tables: dict[str, np.ndarray]) -> Iterable[str]:
    for node in tree.nodes:
        remark = ""
        if not node.children:
            remark = f"  # {one_line(tree.classes[node.label])}"
        elif node.attribute and node.attribute.is_time:
            remark = f"  # {one_line(str(node.children[0].condition))}"
        yield f"    {node.number}: {_entry(node, tables)!r},{remark}"


def _entry(node: Node, tables: dict[str, np.ndarray]) -> dict[str, Any]:
    if not node.attribute:
        return {"label": node.label} | {key: condensed(table[node.index]) for key, table in tables.items()}
    entry: dict[str, Any] = {"column": node.attribute.name}
    if node.threshold is not None:
        entry |= {"threshold": node.threshold, "<=": node.children[0].number, ">": node.children[1].number}
    else:
        named, others = routes(node)
        entry["="] = {category: child.number for category, child in named.items()}
        if others:
            entry["else"] = others.number
    return entry | {"shares": {child.number: child.share for child in node.children if child.share > 0}}
