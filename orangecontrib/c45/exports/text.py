"""The tree as indented text, in J48's layout."""

from collections.abc import Iterator

from ..common.limits import refuse_past
from ..common.wording import one_line
from ..nodes import NamedTree
from .wording import leaves_of, other_labels_note, tally

#: The sum of the nodes' depths. Indenting takes four characters a level, so this is 200 MB.
MAX_INDENTS = 50_000_000


def to_text(tree: NamedTree, title: str, remark: str | None) -> str:
    indents = tree.tree.nodes["depth"].sum(dtype=float)
    refuse_past(MAX_INDENTS, indents, "The tree is too deep for text. Levels of indenting", "Use its rules or JSON.")
    title = one_line(title)
    sizes = f"Number of Leaves  : \t{len(leaves_of(tree))}\n\nSize of the tree : \t{len(tree.nodes)}\n"
    notes = [f"{note}\n" for note in (remark, other_labels_note(tree)) if note]
    return "\n".join([title, "-" * len(title), "", *_lines(tree), "", sizes, *notes])


def _lines(tree: NamedTree) -> Iterator[str]:
    for node in tree.nodes:
        answer = "" if node.children else f": {tree.classes[node.label]} ({tally(node)})"
        if node.condition or answer:
            yield "|   " * (node.depth - 1) + one_line(f"{node.condition or ''}{answer}")
