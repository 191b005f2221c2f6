"""A model as text for people: a tree in J48's layout, and a rule list with a line for each condition."""

from collections.abc import Iterator

from ..common.limits import refuse_past
from ..common.wording import leaves_text, one_line
from ..nodes.clauses import conjunction
from ..nodes.rule_lists import HOW_TO_READ, NamedRules
from ..nodes.trees import NamedTree
from .rules import rule_figures

#: The sum of the nodes' depths. Indenting takes four characters a level, so this is 200 MB.
MAX_INDENTS = 50_000_000


def tree_text(tree: NamedTree, title: str, remark: str | None) -> str:
    indents = tree.tree.nodes["depth"].sum(dtype=float)
    refuse_past(MAX_INDENTS, indents, "The tree is too deep for text. Levels of indenting", "Use its rules or JSON.")
    title = one_line(title)
    sizes = f"Number of Leaves  : \t{len(tree.leaves)}\n\nSize of the tree : \t{len(tree.nodes)}\n"
    notes = [f"{note}\n" for note in (remark, other_labels_note(tree)) if note]
    return "\n".join([title, "-" * len(title), "", *_lines(tree), "", sizes, *notes])


def _lines(tree: NamedTree) -> Iterator[str]:
    for node in tree.nodes:
        answer = "" if node.children else f": {tree.target.answer(node.label)} ({tree.target.tally(node)})"
        if node.condition or answer:
            yield "|   " * (node.depth - 1) + one_line(f"{node.condition or ''}{answer}")


def other_labels_note(tree: NamedTree) -> str | None:
    if not (reasons := [leaf.label_reason for leaf in tree.leaves if leaf.label_reason]):
        return None
    return f"In {leaves_text(len(reasons))} the predicted class is not the most probable one, {reasons[0]}."


def rules_text(listed: NamedRules, remark: str | None) -> str:
    title, target = f"Rule list: {listed.size_text()}", listed.target
    lines = [title, "-" * len(title), HOW_TO_READ, ""]
    for rule in listed.rules:
        conditions = [f"Rule {rule.number}", "  IF   " + conjunction(rule.clauses, "\n  AND  ")]
        answer = f"{target.equation(rule.label)}  ({rule_figures(target, rule)})"
        lines += [*conditions, f"  THEN {answer}", ""] if rule.clauses else ["Default", f"  ELSE {answer}", ""]
    return "\n".join(lines + ([remark, ""] if remark else []))
