"""A model as HTML for a notebook, with no script and no style sheet."""

from html import escape

from ..common.wording import counted, leaves_text, one_line
from ..nodes.rule_lists import HOW_TO_READ, NamedRules
from ..nodes.scorecards import NamedCard
from ..nodes.targets import Outcome, Target
from ..nodes.trees import NamedTree, Node
from .card_rows import Row, card_title, groups_of_rows, headings, how_to_add
from .rules import rule_figures, sentences
from .scores import decision_note, score_rows
from .text import other_labels_note

MAX_NODES = 400
MAX_DEPTH = 30
_OPEN_NODES = 40
_LEGEND_CLASSES = 30
_MOST_RULES = 100

_INDENT = "margin-left:.3em;padding-left:1.2em;border-left:1px solid #8886"
_FAINT = "opacity:.65"
_BAR = "display:inline-block;position:relative;width:3.5em;height:.8em;vertical-align:middle;background:#8883"
_RULED = "border-top:1px solid #999;"
_TABLE = '<table style="border-collapse:collapse;table-layout:auto">{}</table>'


def tree_html(tree: NamedTree, title: str, remark: str | None) -> str:
    shown = [tree.nodes[0]]
    for node in shown:  # Breadth first, so that a cut takes the deepest nodes.
        if node.depth < MAX_DEPTH:
            shown += node.children[: MAX_NODES - len(shown)]
    ranks = {node: rank for rank, node in enumerate(shown)}
    is_small = len(tree.nodes) <= _OPEN_NODES

    html: dict[Node, str] = {}
    for node in reversed(shown):
        line = _line(tree, node)
        if not node.children:
            html[node] = f'<div style="padding-left:1.05em">{line}</div>'
            continue
        parts = [html.pop(child) for child in node.children if child in ranks]
        if hidden := len(node.children) - len(parts):
            parts.append(f'<div style="{_FAINT}">… {counted(hidden, "branch", "branches")} not shown</div>')
        is_open = is_small or not node.parent or ranks.get(node.children[-1], MAX_NODES) < _OPEN_NODES
        summary = f'<summary style="display:list-item;cursor:pointer">{line}</summary>'
        html[node] = f'<details{" open" * is_open}>{summary}<div style="{_INDENT}">{"".join(parts)}</div></details>'

    size = f"{counted(len(tree.nodes), 'node')}, {leaves_text(len(tree.leaves))}"
    if len(shown) < len(tree.nodes):
        size += f". The top {len(shown)} nodes are shown; to_text() has all"
    notes = (note for note in (remark, other_labels_note(tree)) if note)
    footer = "".join(f'<div style="white-space:normal">{paragraph_text(note)}</div>' for note in notes)
    return (
        f'<div style="line-height:1.6;white-space:nowrap">'
        f'<div><b>{html_text(title)}</b> <span style="{_FAINT}">{size}.</span></div>'
        f"{_legend(tree.target)}{html[shown[0]]}{footer}</div>"
    )


def _legend(target: Target) -> str:
    keys = target.legend()
    legend = [_chip(color) + html_text(name) for name, color in keys]
    legend[_LEGEND_CLASSES:] = ["…"] * (len(keys) > _LEGEND_CLASSES)
    legend[:0] = [f"{html_text(target.headings[1])}:"] * bool(target.rated)
    return f'<div style="margin-bottom:.4em;white-space:normal">{" &ensp;".join(legend)}</div>'


def _chip(color: list[int]) -> str:
    return f'<span style="color:#{bytes(color).hex()}">■</span>&nbsp;'


def _key(target: Target, outcome: Outcome) -> str:
    """Its rate's colour, where there is a class of interest."""
    return _chip(target.tint(outcome)[0]) if target.rate_text(outcome.counts) else ""


def rules_html(listed: NamedRules, remark: str | None) -> str:
    *rules, default = sentences(listed)
    faint = f'<span style="{_FAINT}">{{}}</span>'.format
    items = [
        f"<li>{_key(listed.target, rule)}{html_text(text)} {faint(html_text(rule_figures(listed.target, rule)))}</li>"
        for rule, text, _ in (*rules[:_MOST_RULES], default)
    ]
    if hidden := len(rules[_MOST_RULES:]):
        items.insert(-1, f"<li>{faint(f'{hidden:,} more; to_text() has all')}</li>")
    title = f"<b>Rule list</b> {faint(f'{listed.size_text()}. {HOW_TO_READ}')}"
    title += _legend(listed.target) if listed.target.rated else ""
    return f"<div>{title}<ol>{''.join(items)}</ol>{paragraph_text(remark or '')}</div>"


def card_html(card: NamedCard, remark: str | None) -> str:
    """Plain paragraphs and tables, which a widget's report can show too."""
    (names, key), scores = headings(card), score_rows(card)
    rows = [_table_row("", names, "th")]
    rows += [_card_row(row, len(names)) for group in groups_of_rows(card) for row in group]
    parts = [f"<b>{html_text(card_title(card))}</b>", html_text(how_to_add(card)), html_text(", ".join(key))]
    html = "".join(f"<p>{part}</p>" for part in parts if part) + _TABLE.format("".join(rows))
    if scores:
        html += f"<p>{html_text(decision_note(card))}</p>"
        html += _TABLE.format("".join(_table_row(html_text(first), cells) for first, *cells in scores))
    return f"<div>{html}{f'<p>{paragraph_text(remark)}</p>' if remark else ''}</div>"


def paragraph_text(text: str) -> str:
    return html_text(" ".join(text.splitlines()))


def _card_row(row: Row, n_columns: int) -> str:
    text = "&#160;" * 4 * row.level + (html_text(row.text) if row.line else f"<b>{html_text(row.text)}</b>")
    cells = row.cells or [""] * n_columns
    return _table_row(text, cells) if row.level else _table_row(text, cells, looks=_RULED)


def _table_row(first: str, cells: list[str], tag: str = "td", looks: str = "") -> str:
    """Only `first` is HTML already."""
    cell = f'<{tag} style="padding:1px 6px;{looks}text-align:{{}}">{{}}</{tag}>'.format
    return f"<tr>{cell('left', first)}{''.join(cell('right', html_text(each)) for each in cells)}</tr>"


def html_text(text: str) -> str:
    # A dollar sign or a backslash in an element of its own cannot start one of the notebook's formulas.
    return escape(one_line(text)).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def _line(tree: NamedTree, node: Node) -> str:
    slices = "".join(
        f'<span style="position:absolute;bottom:0;left:{left:.1%};width:{width:.1%};height:{height:.0%};'
        f'background:#{bytes(color).hex()}"></span>'
        for left, width, height, color in tree.target.bars(node.counts, 0.01)
    )
    bar = f'<span style="{_BAR}">{slices}</span>'
    answer = "" if node.children else f": <b>{html_text(tree.target.answer(node.label))}</b>"
    leaf = "" if node.children else f" Leaf {node.segment}"
    tally = f'<span style="{_FAINT}">({html_text(tree.target.tally(node))}){leaf}</span>'
    return f"{bar} {_key(tree.target, node)}{html_text(str(node.condition or 'All cases'))}{answer} {tally}"
