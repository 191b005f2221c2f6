"""A tree from left to right. A path reads as a rule, a branch is as thick as its cases, and the leaves form a table.

Each branch and all below it have a band of their own, and the bends have room that holds no text. So nothing overlaps.
"""

import heapq
from dataclasses import dataclass, field

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from ...common.wording import counted
from ...nodes import Condition, NamedTree, Node
from ..wording import leaves_of
from .lettering import LINE, width_of, wrapped
from .sheet import FAINT, GAP, RULED, Answer, Sheet

_BEND, _THICKEST, _THINNEST = 34, 26, 1.2
#: A short condition stays on one line. A long one wraps, and has more room before a leaf.
_SHORT, _WIDEST_CONDITION, _WIDEST_LAST = 150, 210, 340
#: No branch opens to the right of this.
_WIDEST_BODY = 1_500
_SIGNS = {"<=": "≤", "!=": "≠"}


@dataclass(eq=False)
class _Branch:
    #: One node, or several of one test that are cut off together.
    nodes: list[Node]
    lines: list[str]
    thickness: float
    #: Where its bend starts, and where the bends of its children do.
    start: float
    end: float
    children: list["_Branch"] = field(default_factory=list)
    #: The middle of its ribbon, first from its parent's and then from the top; and its band's reach from there.
    y: float = 0
    above: float = 0
    below: float = 0


def draw_tree(tree: NamedTree, title: str, max_leaves: int) -> Figure:
    branches = _opened(tree, max_leaves)
    ends = {each: _answer(tree, each.nodes) for each in branches if not each.children}
    sheet = Sheet(tree.domain.class_var, list(ends.values()))
    _stack(branches, {each: sheet.height_of(answer) for each, answer in ends.items()})
    root, width = branches[0], max(each.end for each in branches) + GAP
    _draw_ribbon(sheet, root, root.y, root.end if root.children else width)
    for branch in branches:
        sheet.write(branch.start + _BEND + 2, branch.y - _reach(branch), branch.lines)
        edge = branch.y - branch.thickness / 2
        for child in branch.children:
            share = branch.thickness * _weight(child.nodes) / branch.nodes[0].weight
            _draw_ribbon(sheet, child, edge + share / 2, child.end if child.children else width)
            edge += share
        if branch.children:
            sheet.box(branch.end - 1.5, branch.y - branch.thickness / 2 - 2, 3, branch.thickness + 4, FAINT)
        else:
            sheet.draw_answer(width + 3, branch.y, ends[branch])
    heading = f"{tree.domain.class_var.name}: {title}, {counted(len(leaves_of(tree)), 'leaf', 'leaves')}"
    return sheet.finish(width + 3, root.above + root.below, heading, _notes(tree, list(ends.values())))


def _notes(tree: NamedTree, answers: list[Answer]) -> list[str]:
    filled = sum(leaf.weight > 0 for leaf in leaves_of(tree))
    shown, notes = sum(not isinstance(each.label, str) for each in answers), []
    if shown < filled:
        notes.append(
            f"The tree is cut to its heaviest branches: {counted(filled - shown, 'leaf is', 'leaves are')} not shown."
        )
    if empty := len(leaves_of(tree)) - filled:
        notes.append(f"Left out: {counted(empty, 'leaf', 'leaves')} that no training case reaches.")
    return notes


def _weight(nodes: list[Node]) -> float:
    return sum(node.weight for node in nodes)


def _opened(tree: NamedTree, max_leaves: int) -> list[_Branch]:
    """Each after its parent. The heaviest tests open first, for as long as there is room."""

    def branch(nodes: list[Node], start: float) -> _Branch:
        condition, share = nodes[0].condition, _weight(nodes) / tree.nodes[0].weight
        lines = (
            [f"{len(nodes):,} other branches"]
            if len(nodes) > 1
            else _lines(condition, not nodes[0].children)
            if condition
            else []
        )
        end = start + _BEND + max(map(width_of, lines), default=-_BEND + 8) + 6
        return _Branch(nodes, lines, max(_THICKEST * share, _THINNEST), start, end)

    branches, room = [branch(tree.nodes[:1], 0)], max_leaves - 1
    waiting = [(0.0, 0, branches[0])]
    while waiting and room:
        parent = heapq.heappop(waiting)[2]
        if len(parent.nodes) > 1 or not parent.nodes[0].children or parent.end > _WIDEST_BODY:
            continue
        filled = [child for child in parent.nodes[0].children if child.weight > 0]
        rest = sorted(filled, key=lambda child: -child.weight)[room:] if len(filled) > room + 1 else []
        left_out = set(rest)
        groups = [[child] for child in filled if child not in left_out] + [rest] * bool(rest)
        parent.children = [branch(group, parent.end) for group in groups]
        branches, room = branches + parent.children, room - len(groups) + 1
        for child in parent.children:
            heapq.heappush(waiting, (-_weight(child.nodes), child.nodes[0].number, child))
    return branches


def _lines(condition: Condition, is_last: bool) -> list[str]:
    """On one line if it is short, and else with the name above. The words on unknown values are never cut."""
    name, ending = condition.attribute.name, "or unknown"
    operator, _, operand = condition.predicate.partition(" ")
    rest = f"{_SIGNS.get(operator, operator)} {operand}"
    if len(lines := wrapped(f"{name} {rest}", _WIDEST_CONDITION if is_last else _SHORT, 2)) == 1:
        return lines
    width = _WIDEST_LAST if is_last else _WIDEST_CONDITION
    lines = wrapped(rest, width, 3)
    is_cut = condition.or_unknown and lines[-1].endswith("…")
    return wrapped(name, width, 3) + lines + [ending] * is_cut


def _answer(tree: NamedTree, nodes: list[Node]) -> Answer:
    counts = np.sum([node.counts for node in nodes], axis=0)
    if len(nodes) == 1 and not nodes[0].children:
        return Answer(counts, nodes[0].label, tree.label_reason(nodes[0]))
    below = list(nodes)
    for node in below:
        below += node.children
    return Answer(
        counts, f"… {counted(sum(not each.children and each.weight > 0 for each in below), 'leaf', 'leaves')}"
    )


def _reach(branch: _Branch) -> float:
    """From the middle of its ribbon to the top of its text."""
    return branch.thickness / 2 + 1 + LINE * len(branch.lines)


def _stack(branches: list[_Branch], answer_heights: dict[_Branch, float]) -> None:
    for branch in reversed(branches):
        half = answer_heights.get(branch, 0) / 2
        branch.above, branch.below, bottom = max(_reach(branch), half) + 2, max(branch.thickness / 2, half) + 3, 0.0
        for child in branch.children:
            child.y, bottom = bottom + child.above, bottom + child.above + child.below
        if branch.children:
            middle = (branch.children[0].y + branch.children[-1].y) / 2
            branch.above, branch.below = max(branch.above, middle), max(branch.below, bottom - middle)
            for child in branch.children:
                child.y -= middle
    branches[0].y = branches[0].above
    for branch in branches:
        for child in branch.children:
            child.y += branch.y


def _draw_ribbon(sheet: Sheet, branch: _Branch, from_y: float, end: float) -> None:
    """In the colour of its class, and the paler the more it errs."""
    steps, node = np.linspace(0, 1, 17), branch.nodes[0]
    bend = min(_BEND, end - branch.start)
    xs = np.append(branch.start + bend * steps, end)
    ys = np.append(from_y + (branch.y - from_y) * steps**2 * (3 - 2 * steps), branch.y)
    outline = np.vstack(
        [np.column_stack([xs, ys - branch.thickness / 2]), np.column_stack([xs, ys + branch.thickness / 2])[::-1]]
    )
    strength = 0.45 + 0.5 * (1 - node.errors / node.weight) ** 2
    color = RULED if len(branch.nodes) > 1 else 1 - strength * (1 - sheet.colors[node.label])
    sheet.axes.add_artist(Polygon(outline, facecolor=color, edgecolor=color, linewidth=1.3))
