"""A model as text for people: a tree in J48's layout, a rule list with a line for each condition, and a scorecard."""

from collections.abc import Iterator
from itertools import zip_longest

from ..common.limits import refuse_past
from ..common.wording import leaves_text, one_line
from ..nodes.clauses import conjunction
from ..nodes.rule_lists import HOW_TO_READ, NamedRules
from ..nodes.scorecards import NamedCard
from ..nodes.trees import NamedTree
from .card_rows import Row, card_title, groups_of_rows, headings, how_to_add
from .rules import rule_figures
from .scores import decision_note, score_rows

#: The sum of the nodes' depths. Indenting takes four characters a level, so this is 200 MB.
MAX_INDENTS = 50_000_000
#: A scorecard's longer answers go on in the next line, after a comma.
_WIDEST_ANSWER, _WIDEST_KEY = 50, 100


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


def card_text(card: NamedCard, remark: str | None) -> str:
    title, (names, key), scores = card_title(card), headings(card), score_rows(card)
    rows = [["", *names]]
    for group in groups_of_rows(card):
        rows += [each for row in group for each in _card_lines(row)] + [[""]]
    lines = [title, "-" * len(title), how_to_add(card), *_broken(key, _WIDEST_KEY), "", *_aligned(rows, 2 - bool(key))]
    if scores:
        lines += [decision_note(card), "", *_aligned(scores, 2), ""]
    return "\n".join(lines + ([remark, ""] if remark else []))


def _card_lines(row: Row) -> list[list[str]]:
    indent, is_question = "  " * row.level, not row.line and not row.is_base
    *first, last = _broken(row.text.split(", "), _WIDEST_ANSWER) if row.line else [row.text + ":" * is_question]
    return [*([indent + each] for each in first), [indent + last, *row.cells]]


def _broken(items: list[str], width: int) -> list[str]:
    """A list with commas, as lines."""
    lines = items[:1]
    for item in items[1:]:
        lines[-1:] = [f"{lines[-1]}, {item}"] if len(lines[-1] + item) + 2 < width else [f"{lines[-1]},", item]
    return lines


def _aligned(rows: list[list[str]], gap: int) -> list[str]:
    """The first column to the left, and the others to the right. Rows may be short."""
    first, *widths = (max(map(len, column)) for column in zip_longest(*rows, fillvalue=""))
    figures = ("".join(cell.rjust(width + gap) for cell, width in zip(row[1:], widths, strict=False)) for row in rows)
    return [f"{row[0]:{first}} {each}".rstrip() for row, each in zip(rows, figures, strict=True)]
