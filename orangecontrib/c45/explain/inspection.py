"""Simplifies a model again with a record, and tries the grown and the simplified tree on a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from Orange.data import Table

from ..common.data_warnings import collected, warn
from ..common.option_table import AUTO
from ..core.cases import Sample
from ..core.runtime.progress import Progress, ignore
from ..data.class_weights import BY_COSTS
from ..data.tables import Rows
from ..learners.c45.model import C45Model
from ..learners.c45.options import C45Options
from ..learners.c45.state import AbsentEstimate
from ..learners.editor.counting import error_of
from ..nodes.trees import Node
from .replay import Replay


@dataclass
class Inspection:
    """`cautions` and `notes` are plain sentences for the user."""

    replay: Replay
    #: The simplified model: the given one itself if nothing about it changed.
    model: C45Model
    #: The table, if it fits the model, and the same rows in the model's domain.
    data: Table | None = None
    converted: Table | None = None
    #: The error rates on the table of the grown and of the simplified tree.
    errors: tuple[float, float] | None = None
    is_optimistic: bool = False
    cautions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def rows_at(self, model: C45Model, node: Node) -> Table | None:
        """The table's rows, or without one the training rows, that reach a node of one of the replay's trees."""
        source = self.replay.model.instances if self.data is None else self.data
        if not len(source):
            return None
        rows = model._rows_at(source if self.converted is None else self.converted, [node])
        return source[rows] if len(rows) else None

    def path(self, model: C45Model, row: int) -> dict[int, float]:
        """The numbers of the nodes that a row of the table reaches, each with the fraction that gets there."""
        return {node.origin: part for node, part in model._path_of(self.converted, row).items()}

    def prediction(self, model: C45Model, row: int) -> tuple[str, float]:
        """A row's predicted class, and that class's probability."""
        assert self.converted is not None
        labels, probabilities = model.predict(self.converted.X[row : row + 1])
        return model.domain.class_var.values[int(labels[0])], float(probabilities[0, int(labels[0])])


def inspect(
    model: C45Model, data: Table | None = None, options: Mapping[str, Any] | None = None, progress: Progress = ignore
) -> Inspection:
    """`options` are those of `simplify`. Where they cannot be applied, the model is shown as it is, with a caution."""
    with collected() as cautions:
        return _inspect(model, data, options, progress, cautions)


def _inspect(
    model: C45Model, data: Table | None, options: Mapping[str, Any] | None, progress: Progress, cautions: list[str]
) -> Inspection:
    notes: list[str] = []
    given, model = model, model if data is None else model._with_columns_of(data)
    admitted = None if data is None else _admitted(model, data, cautions)
    tested = _labelled(admitted, cautions, notes) if admitted else None
    converted = admitted.table if admitted else None
    labelled = None if tested is None else converted
    training = model.instances if len(model.instances) else None
    if training is None and admitted and tested is not None and _was_grown_on(model, admitted, data):
        training, model = labelled, model._with_fit(model._fit)
        model.original_data = data  # It has the column of groups, which a stored model's domain lacks.

    own = model.options.changed(record=True)
    wanted = own.changed(**{**(options or {}), "record": True})
    is_same = wanted == own
    if is_same and model.tuning and model.tuning.is_noise:
        notes.append("Auto found that no tree beats a single leaf, so every test is pruned, whatever its estimates.")
    elif is_same and model.tuning:  # Choosing again would take long, and give the same.
        wanted = wanted.changed(**{model.tuning.parameter: model.tuning.chosen})
    if is_same and wanted.smoothing == AUTO:
        wanted = wanted.changed(smoothing=model.smoothing)

    recorded, pruning = model, None
    lacks_cases = wanted.needs_pruning_cases and not (training is not None and _holds_out(model, training))
    if is_same and (wanted.pruning == "none" or model.visits is not None):
        if not len(model.instances) and training is not None:
            recorded = model._with_fit(model._fit)
            recorded.instances = training
    elif training is None:
        cautions.append(
            "The model holds no training rows, so it is shown as it is. "
            "To replay it or to simplify it again, connect the table that it was trained on to Data."
        )
    elif isinstance(wanted.pruning, AbsentEstimate):
        cautions.append(
            f"A stored model does not keep the function '{wanted.pruning.__name__}', so it is shown as it is. "
            "Choose another method to simplify it again."
        )
    elif not is_same and (conflict := _conflict_in(wanted)):
        cautions.append(f"The model is shown as it is. {conflict}")
    elif lacks_cases and labelled is None:
        need = f"Choosing {wanted.method.parameter}" if wanted.is_tuned else f"{wanted.method.title} pruning"
        cautions.append(
            f"{need} needs cases that the tree was not grown on, so the model is shown as it is. "
            "Connect such cases to Data, or train the model with this method, which holds some out."
        )
    else:
        pruning = labelled if lacks_cases else None
        with collected():  # That the rows overlap is said below.
            recorded = model._simplified(model._admit(training), pruning, wanted, None, progress)

    changed = recorded is not model and (pruning is not None or not is_same)
    if changed and own.class_weight == BY_COSTS and wanted.costs != own.costs:
        notes.append("The tree was grown with weights from the model's own costs. The new ones act only on pruning.")
    result = Inspection(Replay(recorded, model.grown), recorded if changed else given, cautions=cautions, notes=notes)
    if is_same:
        result.replay.tuning = model.tuning
    if converted is not None:
        result.data, result.converted = data, converted
    if (rows := training if converted is None else converted) is not None:
        recorded._rows_at(rows[:1], [])  # Compiles now what a click on a node will need.
        recorded._path_of(rows, 0)
    if labelled is not None and tested is not None:
        seen = 0 if training is None else int(np.isin(labelled.ids, training.ids).sum())
        result.errors = error_of(result.replay.grown_model.named_tree, tested), error_of(recorded.named_tree, tested)
        result.is_optimistic = bool(seen) or pruning is not None
        if pruning is not None:
            little = f" The tree was grown on {seen:,} of these rows, so it is pruned too little." if seen else ""
            cautions.append(f"Data serves as the pruning cases, so the error on it is optimistic.{little}")
    return result


def _was_grown_on(model: C45Model, rows: Rows, data: Table | None) -> bool:
    try:
        return model._fit.was_grown_on(model._training_cases(rows, data))
    except ValueError:  # It lacks the groups.
        return False


def _conflict_in(options: C45Options) -> str | None:
    try:
        options.refuse_conflicts()
    except ValueError as refusal:
        return str(refusal)
    return None


def _admitted(model: C45Model, data: Table, cautions: list[str]) -> Rows | None:
    if not len(data):
        cautions.append("Data is not used: it has no rows.")
        return None
    try:
        rows = model.grown._admit(data, reads_classes=True)
        values = rows.values
    except ValueError as refusal:
        cautions.append(f"Data is not used. {refusal}")
        return None
    warn(*model.grown._schema.doubts(values))
    return rows


def _labelled(rows: Rows, cautions: list[str], notes: list[str]) -> Sample | None:
    try:
        skipped = len(rows.table) - len(rows.sample)
    except ValueError as refusal:
        cautions.append(f"Errors cannot be measured. {refusal}")
        return None
    if skipped:
        notes.append(f"The errors leave out {skipped:,} of the rows of Data, whose class is unknown or weight is zero.")
    return rows.sample


def _holds_out(model: C45Model, training: Table) -> bool:
    hold_out = model._fit.hold_out
    return hold_out is not None and hold_out.belongs_to(model._admit(training).sample)
