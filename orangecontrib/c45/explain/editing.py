"""What the Tree Editor widget shows: the tree's quality, a node's options, and what an edit would do.

Each function works on a copy of the editor, so that an edit that is cancelled or only tried leaves no trace.
"""

from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from Orange.data import Table, Variable

from ..common import measures
from ..common.data_warnings import collected, warn
from ..data.costs import cost_matrix
from ..learners.editor import TreeEditor
from ..learners.editor.node_cases import Distribution
from ..nodes.outlines import sides_of

Edit = Callable[[TreeEditor], None]
#: The measures by name: on the data, and then on any test data.
Scores = list[dict[str, float]]


class Draft(NamedTuple):
    """A test that is not yet in the tree. What is None is left to the editor."""

    column: str
    threshold: float | None = None
    categories: list[str] | None = None
    unknown: int | None = None

    def keywords(self) -> dict[str, Any]:
        return {"threshold": self.threshold, "categories": self.categories, "unknown": self.unknown}

    def at(self, node: int) -> Edit:
        return lambda editor: editor.split(node, self.column, **self.keywords())


class Standing(NamedTuple):
    editor: TreeEditor
    scores: Scores
    #: By node, the constraints that it breaks.
    faults: dict[int, list[str]]


class Choices(NamedTuple):
    """What can be done at a node."""

    #: For every column, the best first: its test, that test in words, and its gain. A column may have only its name.
    candidates: list[tuple[Draft, str, float | None]]
    own: Draft | None
    #: After a prune, and after a graft of each child.
    moves: list[Scores]


class Tried(NamedTuple):
    variable: Variable
    distribution: Distribution
    #: The two branches in words, with their cases. Empty if the test is refused or not complete.
    branches: list[tuple[str, float]]
    gain: float = 0
    scores: Scores = []
    #: Why it is refused, or the constraints that it would break.
    faults: list[str] = []


def scores_of(editor: TreeEditor, test_data: Table | None) -> Scores:
    """Test data that does not suit the tree is left out, with a warning."""
    with collected():  # Whatever is amiss with the data was told when the editor was made.
        scores = [_measured(editor, editor.data, "data")]
    try:
        return scores if test_data is None else [*scores, _measured(editor, test_data, "test data")]
    except ValueError as error:
        warn(f"Test Data is not used. {error}")
        return scores


def _measured(editor: TreeEditor, table: Table, role: str) -> dict[str, float]:
    cases = editor.model._admit(table, role, reads_classes=True).sample
    labels, outputs = (each[cases.rows] for each in editor.named_tree.predict(cases.values))
    if cases.targets is not None:
        found = measures.number_measures(cases.targets[cases.rows], labels, cases.weights)
        return {name: found[name] for name in measures.NUMBER_TITLES}
    costs = cost_matrix(editor.options.costs, cases.classes) if editor.options.costs else None
    trial = measures.Trial(cases.labels, labels.astype(int), outputs, cases.weights, costs)
    names = ["error", "balanced_error", "auc"] + ["cost"] * (costs is not None)
    return {name: measures.MEASURES[name](trial) for name in names}


def edited(editor: TreeEditor, edit: Edit) -> TreeEditor:
    edit(editor := copy(editor))
    return editor


def standing_of(editor: TreeEditor, test_data: Table | None) -> Standing:
    faults: dict[int, list[str]] = {}
    for violation in editor.violations():
        faults.setdefault(violation.node, []).append(violation.message)
    return Standing(editor, scores_of(editor, test_data), faults)


def choices_at(editor: TreeEditor, node: int, test_data: Table | None) -> Choices:
    found = {
        row.attribute: (Draft(row.attribute, row.threshold, row.categories), row.condition, row.gain)
        for row in editor.candidates(node).itertuples()
    }
    others = [(Draft(each.name), "", None) for each in editor.domain.attributes if each.name not in found]
    own, edits = None, list[Edit]()
    if test := editor.test_at(node):
        variable = editor.domain[test["column"]]
        ticked = None
        if variable.is_discrete:  # A category that neither side names goes with the unknown values.
            ticked = [name for name, side in zip(variable.values, sides_of(test, variable), strict=True) if not side]
        own = Draft(variable.name, test.get("threshold"), ticked, test["unknown"])
        edits = [pruning(node), *(grafting(node, child.number) for child in editor.named_tree.nodes[node].children)]
    with collected():
        return Choices([*found.values(), *others], own, [scores_of(edited(editor, each), test_data) for each in edits])


def pruning(node: int) -> Edit:
    return lambda editor: editor.prune(node)


def grafting(node: int, child: int) -> Edit:
    return lambda editor: editor.graft(node, child)


def tried(before: Standing, node: int, draft: Draft, test_data: Table | None) -> Tried:
    editor = before.editor
    result = Tried(editor.domain[draft.column], editor.distribution(node, draft.column), [])
    if draft.threshold is None and draft.categories is None:
        return result
    try:
        with collected():
            after = standing_of(edited(editor, draft.at(node)), test_data)
    except ValueError as refusal:
        return result._replace(faults=[str(refusal)])
    top = after.editor.named_tree.nodes[node]
    return result._replace(
        branches=[(str(child.condition), child.weight) for child in top.children],
        gain=editor.gain(node, draft.column, **draft.keywords()),
        scores=after.scores,
        faults=[fault for number in range(node, node + top.size) for fault in after.faults.get(number, [])],
    )


def binned(distribution: Distribution, most: int) -> tuple[np.ndarray, float, np.ndarray]:
    """The bins that have cases: their upper ends, their round width, and their counts. An end belongs to its bin."""
    values = distribution.values
    least = max(values[-1] / most - values[0] / most, np.diff(values).min()) if len(values) > 1 else 1
    power = 10 ** np.floor(np.log10(least))
    width = float(next(power * step for step in (1, 2, 5, 10) if power * step >= least * (1 - 1e-6)))
    ends, starts = np.unique(np.ceil(values / width - 1e-6), return_index=True)
    return ends * width, width, np.add.reduceat(distribution.counts, starts)
