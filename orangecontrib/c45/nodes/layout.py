"""Where the nodes of a drawn tree stand, on the screen and in a picture. `x` runs across the tree, and `y` along it."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from .trees import Node

#: The two ends of a subtree in each band across the tree, from its root's centre.
Outline = list[tuple[float, float]]


@dataclass(eq=False)
class Place:
    node: Node
    parent: "Place | None"
    #: If there are any, this is not the node's own place, but stands for those of its branches.
    more: Sequence[Node] = ()
    x: float = 0
    y: float = 0
    children: list["Place"] = field(default_factory=list)


def heaviest(nodes: Iterable[Node], count: int) -> list[Node]:
    return heapq.nlargest(count, nodes, key=lambda node: node.weight)


def open_heaviest_first(root: Node, open_test: Callable[[Node], Iterable[Node]]) -> None:
    """Offers each test that has come on show, the heaviest first. `open_test` gives the branches that it shows."""
    waiting = [(0.0, root.number, root)] * bool(root.children)
    while waiting:
        for child in open_test(heapq.heappop(waiting)[2]):
            if child.children:
                heapq.heappush(waiting, (-child.weight, child.number, child))


def lay_out(
    top: Node,
    branches: Callable[[Node], tuple[Sequence[Node], Sequence[Node]]],
    outline_of: Callable[[Place, list[Outline]], Outline],
) -> list[Place]:
    """Each place after its parent.

    `branches` gives those of a node that are shown, and those that share one more place. `outline_of` is given a place
    and the outlines of its children, and sets where these stand from it.
    """
    places = [Place(top, None)]
    for place in places:
        shown, more = ((), ()) if place.more else branches(place.node)
        place.children = [Place(child, place) for child in shown] + [Place(place.node, place, more)] * bool(more)
        places += place.children
    outlines: dict[Place, Outline] = {}
    for place in reversed(places):
        outlines[place] = outline_of(place, [outlines.pop(child) for child in place.children])
    for place in places:
        if place.parent:
            place.x, place.y = place.x + place.parent.x, place.y + place.parent.y
    return places


def side_by_side(places: list[Place], outlines: list[Outline], gap: float) -> Outline:
    """Packs subtrees by their outlines, so that a short one tucks in beside a deep one. Gives the outline of all."""
    merged: Outline = []
    for place, outline in zip(places, outlines, strict=True):
        place.x = max((taken[1] + gap - left for taken, (left, _) in zip(merged, outline, strict=False)), default=0)
        for band, (left, right) in enumerate(outline):
            merged[band : band + 1] = [(merged[band][0] if band < len(merged) else left + place.x, right + place.x)]
    middle = places[-1].x / 2 if places else 0
    for place in places:
        place.x -= middle
    return [(left - middle, right - middle) for left, right in merged]
