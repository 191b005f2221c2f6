"""The extent of subtrees. They are packed by their outlines, so that a short one tucks in beside a deep one."""

from ...nodes import Node

#: The left and right ends of a subtree in each horizontal band, from its root's centre.
Outline = list[tuple[float, float]]


def size_of(node: Node) -> int:
    """The number of nodes in a subtree."""
    last = node
    while last.children:
        last = last.children[-1]
    return last.number - node.number + 1


def side_by_side(outlines: list[Outline], gap: float) -> tuple[list[float], Outline]:
    """Each root's offset from the middle of them all, and the outline of the whole."""
    offsets: list[float] = []
    merged: Outline = []
    for outline in outlines:
        offset = max((taken[1] + gap - left for taken, (left, _) in zip(merged, outline, strict=False)), default=0)
        offsets.append(offset)
        for band, (left, right) in enumerate(outline):
            if band < len(merged):
                merged[band] = merged[band][0], right + offset
            else:
                merged.append((left + offset, right + offset))
    middle = offsets[-1] / 2
    return [offset - middle for offset in offsets], [(left - middle, right - middle) for left, right in merged]
