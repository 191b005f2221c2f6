"""A simplification, step by step: the tree after each decision, what became of each grown node, and why.

A node is known throughout by its number: its place in the grown tree's preorder, and its `origin` in any other tree.
"""

import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np

from ..core.c45_pruning.decisions import ACTIONS
from ..core.cases import Sample
from ..core.tolerances import RELATIVE
from ..learners.c45.model import C45Model
from ..learners.c45.stages import replayed
from ..nodes.trees import Node

_ON_A_TIE = ", and on a tie the simpler tree wins"


class Fate(Enum):
    KEPT = "kept"
    PRUNED = "pruned"  # a test that became a leaf
    CUT_OFF = "cut off"  # was below a pruned node
    GRAFTED = "grafted"  # raised to an ancestor's place
    REPLACED = "replaced"  # a test whose place a descendant took
    DISCARDED = "discarded"  # was in another branch of a replaced test

    @property
    def is_gone(self) -> bool:
        return self in (Fate.CUT_OFF, Fate.REPLACED, Fate.DISCARDED)


@dataclass(frozen=True, slots=True)
class Step:
    """A row of `C45Model.decisions`. Steps count from 1, so that step 0 is the grown tree."""

    number: int
    node: int
    cases: float
    as_leaf: float
    as_is: float
    grafted: float
    child: int | None
    action: str

    def figures(self) -> list[str]:
        """The three estimates, with as many digits as it takes to tell them apart."""
        values = [self.as_leaf, self.as_is, self.grafted]
        pairs = [(one, other) for one in range(3) for other in range(one) if _differ(values[one], values[other])]
        for digits in range(2, 13):
            style = f",.{digits}f" if max(abs(self.as_leaf), abs(self.as_is)) >= 0.1 else f".{digits + 1}g"
            texts = [format(value, style) for value in values]
            if all(texts[one] != texts[other] for one, other in pairs):
                break
        return texts


class Stage:
    """The tree after some step, and the fate so far of each grown node."""

    def __init__(self, grown: list[Node], model: C45Model, step: int) -> None:
        self.grown, self.model, self.step = grown, model, step
        #: The nodes that are still there, by number.
        self.nodes = {node.origin: node for node in model.named_tree.nodes}
        #: For each replaced test, the number of the node that now has its place.
        self.heirs: dict[int, int] = {}
        for number in self.nodes:
            above = grown[number].parent
            while above and above.number not in self.nodes:
                self.heirs[above.number] = number
                above = above.parent
        self.fates: list[Fate] = []
        for node in grown:
            self.fates.append(self._fate(node))

    def _fate(self, node: Node) -> Fate:
        if now := self.nodes.get(node.number):
            if node.children and not now.children:
                return Fate.PRUNED
            return Fate.GRAFTED if self.is_raised(node.number) else Fate.KEPT
        if node.number in self.heirs:
            return Fate.REPLACED
        assert node.parent
        return Fate.DISCARDED if self.fates[node.parent.number] in (Fate.REPLACED, Fate.DISCARDED) else Fate.CUT_OFF

    def is_raised(self, number: int) -> bool:
        """Also true of a node that was pruned after it was raised."""
        parent = self.grown[number].parent
        return number in self.nodes and parent is not None and parent.number in self.heirs

    def cause(self, number: int) -> Node:
        """The pruned or replaced node that took a lost one with it. Any other node is its own cause."""
        node = self.grown[number]
        while node.parent and self.fates[node.number] in (Fate.CUT_OFF, Fate.DISCARDED):
            node = node.parent
        return node

    def stand_in(self, number: int) -> Node:
        """The node itself if it is still there, or else the one that has taken over its cases."""
        cause = self.cause(number).number
        return self.nodes[self.heirs.get(cause, cause)]

    def story(self, number: int) -> str:
        """What has become of a node."""
        node, fate = self.grown[number], self.fates[number]
        if fate is Fate.CUT_OFF:
            return f"Cut off when {_test(self.cause(number))} above it was pruned."
        if fate is Fate.DISCARDED:
            return f"Discarded when another branch of {_test(self.cause(number))} was grafted in its place."
        if fate is Fate.REPLACED:
            return f"Replaced by {_test(self.stand_in(number))}, which was raised from below it."
        if node.parent and self.is_raised(number):
            then = ", and then pruned to a leaf" if fate is Fate.PRUNED else ""
            return f"Raised to the place of {_test(node.parent)}, with all of that test's cases{then}."
        if fate is Fate.PRUNED:
            return "Pruned to a leaf."
        return "Still a test." if node.children else "A leaf since the tree was grown, so there is nothing to decide."


class Replay:
    """The steps of a model made with `record=True`. Any other model has only its outcome."""

    def __init__(self, model: C45Model, grown: C45Model | None = None) -> None:
        """`grown` may be the `grown` of the model that this one was simplified from, whose nodes are then reused."""
        self.model = model
        self.grown_model = grown or model.grown
        self.grown = self.grown_model.named_tree.nodes
        self.steps = _steps(model)
        self.outcome = Stage(self.grown, model, len(self.steps))
        self._steps_at: dict[int, list[Step]] = defaultdict(list)
        for step in self.steps:
            self._steps_at[step.node].append(step)
        #: The tree that was built last, and the step that gave it its shape.
        self._latest: tuple[int, C45Model] | None = None
        self.tuning = model.tuning
        #: For telling whether a node's number, and a step's, still mean the same.
        self.grown_checksum = _checksum([(node.depth, round(node.weight), node.label) for node in self.grown])
        self.checksum = _checksum([(self.grown_checksum, step.node, ACTIONS.index(step.action)) for step in self.steps])

    @property
    def can_step(self) -> bool:
        """A graft sends cases down new paths, so the trees in between need the training rows."""
        return bool(self.steps) and len(self.model.instances) > 0

    def decision(self, stage: Stage, number: int) -> Step | None:
        """The latest decision on a node up to a stage."""
        return next((step for step in reversed(self.steps_at(number)) if step.number <= stage.step), None)

    def account(self, stage: Stage, number: int) -> str:
        """Why a node was decided as it was, and what else has become of it."""
        step, fate = self.decision(stage, number), stage.fates[number]
        if step is None:
            is_pending = self.steps_at(number) and fate is Fate.KEPT
            return "Not decided yet." if is_pending else stage.story(number)
        says_all = fate is Fate.KEPT or (fate is Fate.PRUNED and not stage.is_raised(number))
        return self.reason(step) + ("" if says_all else f" {stage.story(number)}")

    def prediction(self, stage: Stage, node: Node) -> str | None:
        """What a leaf of the grown tree or of a stage answers, unless its class shares say it all."""
        tree = (stage.model if stage.nodes.get(node.origin) is node else self.grown_model).named_tree
        probabilities, reason = tree.probabilities(node), node.label_reason
        if node.children or (not reason and np.allclose(probabilities * node.weight, node.counts)):
            return None
        label, likeliest = node.label, int(probabilities.argmax())
        start = f"Predicts {tree.classes[label]} (probability {probabilities[label]:.1%})"
        if not reason:
            return f"{start}."
        return f"{start} {reason}, though {tree.classes[likeliest]} is more probable ({probabilities[likeliest]:.1%})."

    def steps_at(self, number: int) -> list[Step]:
        """The decisions on a node. There are several if it was in a subtree that was grafted."""
        return self._steps_at.get(number, [])

    def after(self, step: int) -> Stage:
        if step == len(self.steps):
            return self.outcome
        if not self.can_step or not 0 <= step < len(self.steps):
            raise ValueError(f"The tree after step {step} cannot be shown.")
        changed = next((each.number for each in reversed(self.steps[:step]) if each.action != "keep"), 0)
        if self._latest is None or self._latest[0] != changed:
            fit = self.model._fit
            assert fit.record
            tree = replayed(fit.grown, fit.record.decisions[:changed], self._growing, fit.options)
            self._latest = changed, self.model._with_fit(replace(fit, tree=tree, record=None))
        return Stage(self.grown, self._latest[1], step)

    @cached_property
    def _growing(self) -> Sample:
        return self.model._fit.growing_cases(self.model._admit(self.model.instances).sample)

    def reason(self, step: Step) -> str:
        """Why the winner won, in a sentence."""
        leaf, as_is, grafted = step.figures()
        slack = self.model.options.method.slack
        rivals = {"prune": ("a leaf", step.as_leaf, leaf), "keep": ("the subtree as it is", step.as_is, as_is)}
        if step.child is not None:
            rivals["graft"] = f"raising the branch {self._branch(step)}", step.grafted, grafted
        name, value, figure = rivals.pop(step.action)
        if self.model.options.pruning == "cost" and any(_differ(value, other[1]) < 0 for other in rivals.values()):
            return f"Pruned, because all its leaves predict one class, though a leaf's estimate ({leaf}) is higher."
        beaten = [f"{other} ({text})" for other, theirs, text in rivals.values() if _differ(value, theirs) > 0]
        tied = [other for other, theirs, _ in rivals.values() if not _differ(value, theirs)]
        lower = [f"{other} ({text})" for other, theirs, text in rivals.values() if _differ(value, theirs) < 0]
        clauses = [f"lower than that of {' and of '.join(beaten)}"] if beaten else []
        if tied:
            clauses.append(f"the same as that of {' and of '.join(tied)}" + ("" if lower else _ON_A_TIE))
        if lower:
            clauses.append(
                f"higher than that of {' and of '.join(lower)}, "
                f"but by no more than the {slack:g} that C4.5 allows in favour of the simpler tree"
            )
        verdict = {"prune": "Pruned", "keep": "Kept", "graft": "Grafted"}[step.action]
        return f"{verdict}, because the estimate of {name} ({figure}) is {'; and '.join(clauses)}."

    def _branch(self, step: Step) -> str:
        """The branch of the step's node that holds its best child, which earlier grafts may have raised."""
        assert step.child is not None
        node = self.grown[step.child]
        while node.parent and node.parent.number != step.node:
            node = node.parent
        return f"“{node.condition}”"


def _steps(model: C45Model) -> list[Step]:
    frame = model.decisions
    if frame is None:
        return []
    columns = [frame[name].tolist() for name in ("node", "cases", "as_leaf", "as_is", "grafted")]
    children = [None if child < 0 else child for child in frame["child"].fillna(-1).tolist()]
    return list(map(Step, range(1, len(frame) + 1), *columns, children, frame["action"].tolist()))


def _checksum(numbers: list[tuple[int, int, int]]) -> int:
    return zlib.crc32(np.array(numbers, "<i8").tobytes())


def _differ(ours: float, theirs: float) -> int:
    """1 if theirs is higher, -1 if it is lower, and 0 for what the simplifier takes as a tie."""
    margin = RELATIVE * max(abs(ours), abs(theirs))
    return int(theirs - ours > margin) - int(ours - theirs > margin)


def _test(node: Node) -> str:
    return f"the test on {node.attribute.name}" if node.attribute else "a leaf"
