"""The tree as a graph in Graphviz's DOT language."""

import re

from ..common.limits import refuse_past
from ..common.wording import one_line
from ..nodes.trees import NamedTree

MAX_NODES = 100_000
MAX_DEPTH = 10_000

_LINE = re.compile(r".{1,60}(?:\Z|, )|.{1,200}(?:\Z|, )?")
#: Graphviz's scanner holds 16 kB of a string, and a line is at most 1 kB.
_LINES_PER_STRING = 10
_MAX_LINES = 500


def to_dot(tree: NamedTree) -> str:
    nodes, advice = tree.tree.nodes, "Prune harder, or limit the depth."
    refuse_past(MAX_NODES, len(nodes), "The tree is too large for Graphviz. Nodes", advice)
    refuse_past(MAX_DEPTH, nodes["depth"].max(), "The tree is too deep for Graphviz. Levels", advice)
    lines = [
        "digraph tree {",
        "  ordering=out",
        '  node [shape=box, style="rounded,filled", fillcolor="#ffffff", color="#666666", fontname=Helvetica]',
        '  edge [color="#666666", arrowhead=none, fontname=Helvetica, fontsize=11]',
    ]
    for node in tree.nodes:
        if node.attribute:
            tally = f"({tree.target.tally(node)})" if tree.target.rated else ""
            lines.append(f"  n{node.number} [label={_label(node.attribute.name, tally)}]")
        else:
            look = f'style=filled, fillcolor="{_tint(*tree.target.tint(node))}"' if node.has_cases else "style=dashed"
            label = _label(tree.target.answer(node.label), f"({tree.target.tally(node)})", node.label_reason or "")
            lines.append(f"  n{node.number} [label={label}, {look}]")
        if node.parent and node.condition:
            branch = _label(f" {node.condition.predicate} ")
            lines.append(f"  n{node.parent.number} -> n{node.number} [label={branch}]")
    return "\n".join([*lines, "}", ""])


def _tint(color: list[int], strength: float) -> str:
    return "#" + "".join(f"{round(255 - 0.6 * strength * (255 - part)):02x}" for part in color)


def _label(*texts: str) -> str:
    """A string that Graphviz shows as it is. Long lines wrap, between a subset's categories if they can."""
    lines = [line for text in texts for part in text.splitlines() for line in _LINE.findall(one_line(part))]
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES:] = ["…"]
    # Graphviz reads entities such as &lt; even in a plain string.
    lines = [re.sub(r"&(?=#?\w*;)", "&amp;", re.sub(r'["\\]', r"\\\g<0>", line)) for line in lines]
    strings = [r"\n".join(lines[at : at + _LINES_PER_STRING]) for at in range(0, len(lines), _LINES_PER_STRING)]
    return '"' + r'\n" + "'.join(strings) + '"'
