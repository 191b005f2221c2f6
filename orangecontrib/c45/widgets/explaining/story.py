"""A row's reason and its path as HTML, for the screen and for a report."""

from ...common.wording import counted, one_line
from ...explain.one_row import OneRow
from ...exports import steps
from ...exports.steps import Step
from ...nodes.targets import Target
from ..shared.painting import amount
from ..shared.text import as_html, shortened

#: Of a longer path, so many steps are shown from its start and from its end.
FIRST_STEPS, LAST_STEPS = 150, 50
_DEEPEST, _LONGEST_STEP, _LONGEST_VALUE, _LONGEST_REASON = 10, 300, 40, 3000
#: The colours suit a light and a dark background.
_MARKS = {
    steps.HOLDS: '<span style="color: #2e9e5b">✓</span> ',
    steps.FAILS: '<span style="color: #e0524a">✗</span> ',
    steps.PART: "→ ",
}


def story_html(shown: OneRow, label: int, ruled: str = "#eeeeee") -> str:
    """`label` is the column of the outputs that is given for each leaf or rule, and `ruled` the colour behind those."""
    rows, path = shown.rows, shown.steps
    target = rows.outputs
    if target.classes:
        last = ("Points for {}" if rows.is_scored else "P({})").format(
            shortened(one_line(target.classes[label]), _LONGEST_VALUE)
        )
    else:
        unit = target.unit_of_points[0]
        last = ("Points" + f" in {unit}s" * bool(unit)) if rows.is_scored else "Prediction"
    if (hidden := len(path) - FIRST_STEPS - LAST_STEPS) > 1:
        gap = Step(steps.PASSED, f"… {counted(hidden, 'step')} left out …")
        path = [*path[:FIRST_STEPS], gap, *path[-LAST_STEPS:]]
    first = {"Rule": "Rules tried", "Total": "Lines taken"}.get(rows.decider_name, "Path")
    head = _cells("th", first, "This row", "Cases", as_html(last))
    lines = "".join(_line(step, target, label, ruled) for step in path)
    reason = as_html(shortened(rows.reasons[shown.row], _LONGEST_REASON))
    looks = 'width="99%" cellspacing="0" cellpadding="3" style="margin-top: 10px"'  # At 100%, Qt adds a scroll bar.
    return f"<p>{reason}</p><table {looks}><tr>{head}</tr>{lines}</table>"


def _line(step: Step, target: Target, label: int, ruled: str) -> str:
    text, value = as_html(shortened(step.text, _LONGEST_STEP)), as_html(shortened(step.value, _LONGEST_VALUE))
    tag = {steps.DECIDES: "b", steps.DIVIDES: "i"}.get(step.kind, "span")
    indent = 16 * min(step.level, _DEEPEST)
    text = f'<div style="margin-left: {indent}px">{_MARKS.get(step.kind, "")}<{tag}>{text}</{tag}></div>'
    figure = step.points[label] if step.points else ""
    figure = figure if step.probabilities is None else target.output_text(step.probabilities[label])
    cells = _cells("td", text, value, "" if step.cases is None else amount(step.cases), figure)
    return f'<tr bgcolor="{ruled}">{cells}</tr>' if step.kind == steps.DECIDES else f"<tr>{cells}</tr>"


def _cells(tag: str, *texts: str) -> str:
    sides = ("left", "left", "right", "right")
    return "".join(f'<{tag} align="{side}">{text}</{tag}>' for text, side in zip(texts, sides, strict=True))
