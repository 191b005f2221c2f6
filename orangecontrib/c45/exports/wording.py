"""How the exports that people read write weights and colour classes."""

import colorsys

from ..nodes import NamedTree, Node


def weight_text(weight: float) -> str:
    return repr(round(weight, 2))


def tally(node: Node) -> str:
    """`cases/errors`, or just the cases if there are no errors, as J48 has it."""
    return weight_text(node.weight) + (f"/{weight_text(node.errors)}" if node.errors > 1e-6 else "")


def leaves_of(tree: NamedTree) -> list[Node]:
    return [node for node in tree.nodes if not node.children]


def other_labels_note(tree: NamedTree) -> str | None:
    reasons = [reason for leaf in leaves_of(tree) if (reason := tree.label_reason(leaf))]
    if not reasons:
        return None
    leaves = "1 leaf" if len(reasons) == 1 else f"{len(reasons):,} leaves"
    return f"In {leaves} the predicted class is not the most probable one, {reasons[0]}."


def class_colors(tree: NamedTree) -> list[list[int]]:
    """The red, green and blue of each class. Steps of the golden ratio keep any number of hues apart."""
    hues = [(0.55 + 0.382 * index) % 1 for index in range(len(tree.classes))]
    return [[round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.7, 0.92)] for hue in hues]
