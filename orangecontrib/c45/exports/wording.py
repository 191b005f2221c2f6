"""How the exports that people read write weights and colour classes."""

import colorsys
import re

from Orange.data import DiscreteVariable

from ..common.wording import counted
from ..nodes import NamedTree, Node

# What a spreadsheet would run. A lone sign or a signed number is harmless, and a common name for a class.
_FORMULA = re.compile(r"'*\s*(?![+-][0-9.]*\Z)([=+@-]|\{=)")
#: Orange's colours for a variable's first categories. The module that has them needs Qt.
_ORANGES = (
    "46befa ed462f aaf22b f5ae32 ffff00 ff00ff 00ffff 8000ff 0080ff "
    "ffdf80 7f6f40 5c2e00 005400 c0c000 007f7f 800000 7f007f"
)


def cell_text(name: str) -> str:
    """An apostrophe is how spreadsheets mark text. A text that starts with a word of ours needs none."""
    return "'" + name if _FORMULA.match(name) else name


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
    leaves = counted(len(reasons), "leaf", "leaves")
    return f"In {leaves} the predicted class is not the most probable one, {reasons[0]}."


def class_colors(target: DiscreteVariable) -> list[list[int]]:
    """The red, green and blue of each class: the variable's own, as the canvas shows them."""
    if hasattr(target, "colors"):  # The canvas adds this property.
        return [list(map(int, color[:3])) for color in target.colors]
    usual, own = _ORANGES.split(), target.attributes.get("colors")
    own = own if isinstance(own, dict) else dict(zip(target.values, own or (), strict=False))
    colors = []
    for index, name in enumerate(target.values):
        if color := own.get(name) or (index < len(usual) and usual[index]):
            colors.append(list(bytes.fromhex(color.removeprefix("#"))))
        else:  # Steps of the golden ratio keep any number of hues apart.
            colors.append([round(255 * part) for part in colorsys.hsv_to_rgb(0.382 * index % 1, 0.6, 0.8)])
    return colors


def subtree_sizes(tree: NamedTree) -> list[int]:
    """In nodes, by each node's number."""
    sizes = [1] * len(tree.nodes)
    for node in reversed(tree.nodes):
        if node.parent:
            sizes[node.parent.number] += sizes[node.number]
    return sizes
