"""A rule list as a table, with a row for each rule."""

import numpy as np
from matplotlib.figure import Figure

from ...common.wording import counted
from ...nodes.rule_lists import HOW_TO_READ, NamedRules, Rule
from .lettering import LINE, width_of, wrapped
from .sheet import FAINT, GAP, Answer, Sheet, name_lines

_WIDEST, _PADDING, _AND = 520, 5, "  and  "


def draw_rules(listed: NamedRules, row: np.ndarray | None, max_rules: int) -> Figure:
    *rules, default = listed.rules
    rows = [(str(each.number), _lines(each), _answer(each)) for each in rules[:max_rules]]
    notes = [HOW_TO_READ]
    if hidden := rules[max_rules:]:
        rows.append(("", [], Answer(listed.counts[max_rules:-1].sum(axis=0), f"… {counted(len(hidden), 'rule')}")))
        notes.append(f"The list is cut: {counted(len(hidden), 'rule is', 'rules are')} not shown.")
    rows.append((str(default.segment), ["otherwise" if rules else "always"], _answer(default)))
    marked = None
    if row is not None:
        segment = int(listed.segments_of(row[None])[0])
        marked = "" if max_rules < segment <= len(rules) else str(segment)
        notes.append(f"The row is decided by rule {segment}, which is marked. No rule before it matches.")
    sheet, indent = Sheet(listed.target, [each[2] for each in rows]), width_of(rows[-1][0], True) + GAP
    width, y = indent + max(width_of(line) for each in rows for line in each[1]) + 2 * GAP, 0.0
    sheet.write(indent, -LINE - 6, ["If"], color=FAINT)
    sheet.rule_off(0, -3, width)
    for number, lines, answer in rows:
        height = LINE * max(len(lines), len(name_lines(listed.target, answer)))
        sheet.write(0, y + _PADDING + (height - LINE) / 2, [number] * bool(number), True, color=FAINT)
        sheet.write(indent, y + _PADDING + (height - LINE * len(lines)) / 2, lines)
        sheet.draw_answer(width, y + _PADDING + height / 2, answer)
        if number == marked:
            sheet.mark(-3, y, sheet.width_with_answers(width) + 6, height + 2 * _PADDING)
        y += height + 2 * _PADDING
        sheet.rule_off(0, y, sheet.width_with_answers(width))
    return sheet.finish(width, y, f"{listed.domain.class_var.name}: {listed.size_text()}", notes)


def _answer(rule: Rule) -> Answer:
    return Answer(rule.counts, rule.label, rule.label_reason)


def _lines(rule: Rule) -> list[str]:
    """A line breaks between two conditions, unless one alone is too long."""
    lines: list[str] = []
    for clause in rule.clauses.values():
        text = clause.worded(signs=True)
        if lines and width_of(lines[-1] + _AND + text[:200]) <= _WIDEST:
            lines[-1] += _AND + text
        else:
            lines += wrapped(_AND.lstrip() * bool(lines) + text, _WIDEST, 4)
    return lines
