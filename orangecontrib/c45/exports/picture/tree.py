"""A tree from left to right. A path reads as a rule, a branch is as thick as its cases, and the leaves form a table.

Each branch and all below it have a band of their own, and the bends have room that holds no text. So nothing overlaps.
"""

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from ...common.wording import counted, leaves_text
from ...nodes import Condition, NamedTree, Node
from ...nodes.layout import Outline, Place, heaviest, lay_out, open_heaviest_first, side_by_side
from ...nodes.number_trees import NumberTarget
from .lettering import LINE, width_of, wrapped
from .sheet import FAINT, GAP, INK, RULED, Answer, Sheet, name_lines

_BEND, _THICKEST, _THINNEST = 34, 26, 1.2
#: A short condition stays on one line. A long one wraps, and has more room before a leaf.
_SHORT, _WIDEST_CONDITION, _WIDEST_LAST = 150, 210, 340
#: No branch opens to the right of this.
_WIDEST_BODY = 1_500
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠"}


def draw_tree(tree: NamedTree, row: np.ndarray | None, title: str, max_leaves: int) -> Figure:
    return _Drawing(tree, row, max_leaves).figure(f"{tree.target.name}: {title}, {leaves_text(len(tree.leaves))}")


class _Drawing:
    """A place's `x` is the height of the middle of its ribbon."""

    def __init__(self, tree: NamedTree, row: np.ndarray | None, max_leaves: int) -> None:
        self._tree, self._room, self._lines = tree, max_leaves - 1, cache(_lines)
        self._opened: dict[Node, tuple[list[Node], list[Node]]] = {}
        #: Where the bends of a node's children start.
        self._ends = {tree.nodes[0]: 14.0}
        self._answers: dict[Place, Answer] = {}
        #: The part of the row that reaches each node, by its index, and the nodes from its main leaf up to the root.
        self._parts, self._path = None if row is None else tree.predictor.fractions(row), list[Node]()
        node = None if row is None else tree.nodes[tree.deciders(row[None])[0]]
        while node:
            self._path.append(node)
            node = node.parent
        for spare, test in reversed(list(enumerate(self._path[1:]))):
            if not self._open(test, spare):
                break
        open_heaviest_first(tree.nodes[0], self._open)
        self._places = lay_out(tree.nodes[0], lambda node: self._opened.get(node, ((), ())), self._outline_of)

    def _open(self, node: Node, spare: int = 0) -> list[Node]:
        """It leaves room for `spare` more tests, if it can."""
        if node in self._opened:
            return self._opened[node][0]
        if not self._room or self._ends[node] > _WIDEST_BODY:
            return []
        taken, room = set(self._path).intersection(node.children), max(self._room - spare, 1)
        filled = [child for child in node.children if child.weight > 0 or child in taken]
        others = [child for child in filled if child not in taken]
        kept = taken.union(heaviest(others, room - len(taken)) if len(filled) > room + 1 else others)
        shown, more = [each for each in filled if each in kept], [each for each in filled if each not in kept]
        self._opened[node] = shown, more
        self._room -= len(shown) + bool(more) - 1
        self._ends |= {child: self._end_of(Place(child, Place(node, None))) for child in shown}
        return shown

    def _is_marked(self, place: Place) -> bool:
        return self._parts is not None and any(self._parts[node.index] > 0 for node in place.more or [place.node])

    def _text(self, place: Place) -> list[str]:
        if place.more:
            return [f"{len(place.more):,} other branches"]
        return self._lines(place.node.condition, not place.node.children) if place.node.condition else []

    def _start_of(self, place: Place) -> float:
        return self._ends[place.parent.node] if place.parent else 0

    def _end_of(self, place: Place) -> float:
        return self._start_of(place) + _BEND + max(map(width_of, self._text(place)), default=-_BEND + 8) + 6

    def _thickness(self, place: Place) -> float:
        return max(_THICKEST * _weight(place) / self._tree.nodes[0].weight, _THINNEST)

    def _reach(self, place: Place) -> float:
        """From the middle of its ribbon to the top of its text."""
        return self._thickness(place) / 2 + 1 + LINE * len(self._text(place))

    def _outline_of(self, place: Place, below: list[Outline]) -> Outline:
        """It has a single band, since every ribbon runs on to the answers."""
        half = 0.0
        if not place.children:
            self._answers[place] = self._answer(place)
            half = LINE * len(name_lines(self._tree.target, self._answers[place])) / 2
        own = -max(self._reach(place), half) - 2, max(self._thickness(place) / 2, half) + 3
        tops, bottoms = zip(own, *side_by_side(place.children, below, 0), strict=True)
        self._band = min(tops), max(bottoms)  # The root comes last.
        return [self._band]

    def _answer(self, place: Place) -> Answer:
        node, hidden = place.node, place.more or place.node.children
        if not hidden:
            target = self._tree.target
            deviation = target.distance(node.deviation) if target.is_number and node.has_cases else ""
            return Answer(node.counts, node.label, node.label_reason, deviation, node.segment)
        below = (each for top in hidden for each in self._tree.nodes[top.number : top.number + top.size])
        n_leaves = sum(not each.children and each.has_cases for each in below)
        return Answer(np.sum([each.counts for each in hidden], axis=0), f"… {leaves_text(n_leaves)}")

    def figure(self, heading: str) -> Figure:
        sheet, places = Sheet(self._tree.target, list(self._answers.values())), self._places
        width = max(map(self._end_of, places)) + GAP
        for place in places:
            place.x -= self._band[0]
        self._draw_ribbon(sheet, places[0], places[0].x, width)
        for place in places:
            sheet.write(self._start_of(place) + _BEND + 2, place.x - self._reach(place), self._text(place))
            thickness = self._thickness(place)
            edge = top = place.x - thickness / 2
            for child in place.children:
                share = thickness * _weight(child) / place.node.weight
                self._draw_ribbon(sheet, child, edge + share / 2, width)
                edge += share
            if place.children:
                sheet.box(self._end_of(place) - 1.5, top - 2, 3, thickness + 4, FAINT)
            else:
                sheet.draw_answer(width + 3, place.x, self._answers[place])
                if self._is_marked(place):
                    half = LINE * len(name_lines(self._tree.target, self._answers[place])) / 2 + 2
                    sheet.mark(width, place.x - half, sheet.width_with_answers(6), 2 * half)
        return sheet.finish(width + 3, self._band[1] - self._band[0], heading, self._notes())

    def _notes(self) -> list[str]:
        filled = sum(leaf.has_cases for leaf in self._tree.leaves)
        drawn, notes = [each for each in self._answers.values() if each.leaf], []
        shown = sum(bool(each.counts.any()) for each in drawn)
        if self._parts is not None:
            leaf = self._path[0]
            part = "It" if self._parts[leaf.index] > 1 - 1e-9 else "Unknown values divide it, and its largest part"
            notes.append(f"The row's path is marked. {part} ends in leaf {leaf.segment}.")
        if shown < filled:
            hidden = counted(filled - shown, "leaf is", "leaves are")
            notes.append(f"The tree is cut to its heaviest branches: {hidden} not shown.")
        if empty := len(self._tree.leaves) - filled - (len(drawn) - shown):
            notes.append(f"Left out: {leaves_text(empty)} that no training case reaches.")
        if isinstance(target := self._tree.target, NumberTarget):
            low, high = map(target.answer, target.range)
            notes.append(f"The spread is a histogram of a leaf's training cases, from {low} to {high}.")
        return notes

    def _draw_ribbon(self, sheet: Sheet, place: Place, from_y: float, width: float) -> None:
        steps, half = np.linspace(0, 1, 17), self._thickness(place) / 2
        start, end = self._start_of(place), self._end_of(place) if place.children else width
        xs = np.append(start + min(_BEND, end - start) * steps, end)
        ys = np.append(from_y + (place.x - from_y) * steps**2 * (3 - 2 * steps), place.x)
        outline = np.vstack([np.column_stack([xs, ys - half]), np.column_stack([xs, ys + half])[::-1]])
        own, strength = self._tree.target.tint(place.node)
        color = RULED if place.more else 1 - (0.45 + 0.5 * strength) * (1 - np.array(own) / 255)
        is_marked = self._is_marked(place)
        edge = INK if is_marked else color
        sheet.axes.add_artist(
            Polygon(outline, facecolor=color, edgecolor=edge, linewidth=1.3, zorder=1 + is_marked / 9)
        )


def _weight(place: Place) -> float:
    return sum(node.weight for node in place.more or [place.node])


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
