"""The figures and sentences beside the trees, which the report repeats."""

import html
from collections.abc import Sequence

import numpy as np

from ...common.wording import counted
from ...explain.inspection import Inspection
from ...explain.replay import Replay, Stage
from ...learners.c45.model import C45Model
from ..one_answer import why_one_answer
from ..pruning import LABELS, value_text
from ..shared.painting import percent
from ..shared.text import as_html, shortened

_MOST_UNKNOWNS = 4


def titles(replay: Replay, stage: Stage) -> list[tuple[str, str]]:
    def size(model: C45Model) -> str:
        return f"{counted(model.node_count(), 'node')}, {counted(model.leaf_count(), 'leaf', 'leaves')}"

    options = replay.model.options
    title = "Not simplified" if options.pruning == "none" else f"Simplified by {options.method_name}"
    if stage is not replay.outcome:
        title = f"After step {stage.step:,}" if stage.step else "Before the first step"
    return [("Grown tree", size(replay.grown_model)), (title, size(stage.model))]


def overview(replay: Replay) -> str:
    if replay.model.options.pruning == "none":
        return "This tree is not simplified. Choose a pruning method to see what it would do."
    if remark := why_one_answer(replay.model):
        return f"{remark}\nClick a node to see what became of it."
    if not replay.steps:
        return "Click a node to see its classes and what became of it."
    actions = [step.action for step in replay.steps]
    return (
        f"{counted(len(actions), 'decision')}: {actions.count('keep'):,} to keep a test, "
        f"{actions.count('prune'):,} to prune and {actions.count('graft'):,} to graft.\n"
        "Click a node to see why, or play the decisions in order."
    )


def chosen_value(replay: Replay) -> list[tuple[str, str]]:
    tuning = replay.tuning
    return [(f"{LABELS[tuning.parameter]}, as chosen", value_text(tuning.parameter, tuning.chosen))] if tuning else []


def comparison(inspection: Inspection | None) -> str:
    """An HTML table of the trees before and after."""
    models = [inspection.replay.grown_model, inspection.replay.model] if inspection else []
    measures = {"Nodes": C45Model.node_count, "Leaves": C45Model.leaf_count, "Depth": C45Model.depth}
    rows = {name: [f"{measure(model):,}" for model in models] for name, measure in measures.items()}
    errors = [f"{error:.2%}" for error in inspection.errors or ()] if inspection else []
    rows["Error on Data" + "*" * bool(inspection and inspection.is_optimistic)] = errors
    notes = [f"{label}: {value}" for label, value in chosen_value(inspection.replay)] if inspection else []
    if models and (empty := sum(not leaf.weight for leaf in models[1].named_tree.leaves)):
        notes.append(f"No case reaches {empty:,} of the {rows['Leaves'][1]} leaves. Tree Viewer counts the rest.")
    if inspection and inspection.is_optimistic:
        notes.append("* Optimistic: these rows, or some of them, shaped the tree.")
    return _table(rows) + "".join(f"<p style='margin: 3px 2px'><i>{note}</i></p>" for note in notes)


def row_account(inspection: Inspection, stage: Stage, row: int, paths: Sequence[dict[int, float]]) -> str:
    """In HTML: a row's class, what each tree makes of it, and the unknown values that divide it."""
    assert inspection.converted is not None
    trees = [(inspection.replay.grown_model, dict(enumerate(stage.grown))), (stage.model, stage.nodes)]
    predictions = [inspection.prediction(model, row) for model, _ in trees]
    reached = [[nodes[number] for number in path] for (_, nodes), path in zip(trees, paths, strict=True)]
    rows = {
        "Predicted": [shortened(label, 10) for label, _ in predictions],
        "Probability": [percent(probability) for _, probability in predictions],
        "Leaves reached": [f"{sum(not node.children for node in nodes):,}" for nodes in reached],
    }
    instance = inspection.converted[row]
    tested = dict.fromkeys(node.attribute for nodes in reached for node in nodes if node.attribute)
    unknown = [attribute.name for attribute in tested if np.isnan(instance[attribute])]
    notes = [f"Actual class: {'unknown' if np.isnan(instance.get_class()) else instance.get_class()}"]
    if unknown:
        more = " and more" * (len(unknown) > _MOST_UNKNOWNS)
        notes.append(f"Unknown, so the row is divided: {', '.join(unknown[:_MOST_UNKNOWNS])}{more}")
    after = "Simplified" if stage is inspection.replay.outcome else f"Step {stage.step:,}"
    return _table(rows, after) + "".join(f"<p style='margin: 3px 2px'>{as_html(note)}</p>" for note in notes)


def _table(rows: dict[str, list[str]], after: str = "Simplified") -> str:
    lines = [f"<tr><td></td><th align='right'>Grown</th><th align='right'>{after}</th></tr>"]
    for name, values in rows.items():
        cells = "".join(f"<td align='right'>{html.escape(value)}</td>" for value in values or "––")
        lines.append(f"<tr><td style='white-space: nowrap'>{name}</td>{cells}</tr>")
    return f"<table width='100%' cellspacing='0' cellpadding='2'>{''.join(lines)}</table>"
