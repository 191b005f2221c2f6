"""Places the cards of a tree. A test with a few branches fans them out below; one with many lists them in a column."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field

from ...nodes import Node
from ..shared.outlines import Outline, side_by_side
from .folding import FIRST_BRANCHES, MOST_FANNED, MOST_LEVELS, Folding

WIDTH, HEIGHT, GAP = 108, 40, 10
#: Subtrees are packed by their outlines, which are taken in horizontal bands of this height.
_BAND = 13
_CARD_BANDS, _LEVEL_BANDS = 4, 7
#: From a column's spine to its branches' labels.
INDENT = 14
_MOST_TRIES = 60


@dataclass(eq=False)
class Place:
    """`x` is the card's centre and `y` its top."""

    node: Node
    parent: "Place | None"
    in_column: bool = False
    #: If not 0, this is no node's card, but stands for that many further branches of `node`.
    more: int = 0
    x: float = 0
    y: float = 0
    children: list["Place"] = field(default_factory=list)

    @property
    def key(self) -> tuple[int, bool]:
        return self.node.origin, bool(self.more)


def lay_out(top: Node, folding: Folding, label_width: Callable[[Node], float]) -> list[Place]:
    """The cards on show, each after its parent."""
    places = [Place(top, None)]
    for place in places:
        if not place.more and place.node.depth - top.depth < MOST_LEVELS - 1:
            shown, in_column = folding.branches(place.node), len(place.node.children) > MOST_FANNED
            place.children = [Place(child, place, in_column) for child in shown]
            if 0 < len(shown) < len(place.node.children):
                place.children.append(Place(place.node, place, in_column, len(place.node.children) - len(shown)))
            places += place.children
    outlines: dict[Place, Outline] = {}
    for place in reversed(places):
        below = [outlines.pop(child) for child in place.children]
        outline = [(-WIDTH / 2, WIDTH / 2)] * _CARD_BANDS
        if below and place.children[0].in_column:
            labels = max(label_width(child.node) for child in place.children if not child.more)
            outline += _column(place.children, below, labels)
        elif below:
            outline += _fan(place.children, below)
        outlines[place] = outline
    for place in places:
        if place.parent:
            place.x += place.parent.x
            place.y += place.parent.y
    return places


def _fan(children: list[Place], outlines: list[Outline]) -> Outline:
    offsets, merged = side_by_side(outlines, GAP)
    for child, offset in zip(children, offsets, strict=True):
        child.x, child.y = offset, _LEVEL_BANDS * _BAND
    return merged[:1] * (_LEVEL_BANDS - _CARD_BANDS) + merged


def _column(children: list[Place], outlines: list[Outline], label_width: float) -> Outline:
    merged: Outline = [(-GAP, GAP)]
    for child, outline in zip(children, outlines, strict=True):
        child.x = INDENT + max(label_width + GAP + WIDTH / 2, -min(left for left, _ in outline))
        child.y = (_CARD_BANDS + len(merged)) * _BAND
        merged += [(-GAP, right + child.x) for _, right in outline]
        if child.children:
            merged.append(merged[-1])
    return merged


def extent(places: list[Place]) -> tuple[float, float, float]:
    """The left, right and bottom edges."""
    across = [place.x for place in places]
    return min(across) - WIDTH / 2, max(across) + WIDTH / 2, max(place.y for place in places) + HEIGHT


def open_to_fit(
    nodes: list[Node], folding: Folding, width: float, height: float, label_width: Callable[[Node], float]
) -> None:
    """Opens the heaviest tests first, as long as the picture, with what is revealed, stays within that size."""
    folding.opened, waiting = {}, [(0.0, 0)] if folding.top is None else []
    for _ in range(_MOST_TRIES):
        if not waiting:
            break
        node = nodes[heapq.heappop(waiting)[1]]
        folding.opened[node.origin] = FIRST_BRANCHES
        left, right, bottom = extent(lay_out(nodes[0], folding, label_width))
        if node.parent and (right - left > width or bottom > height):
            del folding.opened[node.origin]
        for child in folding.branches(node):
            if child.children:
                heapq.heappush(waiting, (-child.weight, child.number))
