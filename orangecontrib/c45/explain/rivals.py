"""The tests that growing weighed at a node. A model does not keep them, so the grower scores the node again."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from Orange.data import Table

from ..common.wording import counted, listed
from ..core.c45_growing.grow import scores_at_root
from ..core.c45_growing.problem import Problem, growing_problem
from ..core.c45_growing.splits import SLACK
from ..core.cases import CONTINUOUS, Sample
from ..core.runtime.progress import Progress, ignore
from ..core.runtime.threads import Team
from ..core.tolerances import ABSOLUTE, RELATIVE
from ..core.trees.tree import BINARY, LEAF, THRESHOLD
from ..data.class_weights import weighted
from ..learners.c45.model import C45Model
from ..learners.c45.stages import factors_for, growing_criteria
from ..nodes.conditions import Condition, format_threshold
from ..nodes.trees import Node

_OTHER_ROWS = "The tests cannot be scored, because the model's rows or class weights are not those it was grown with."


class Verdict(Enum):
    CHOSEN = "Chosen"
    UNDONE = "Best, but it saved no errors"
    TIED = "Tied, and an earlier column wins"
    OUTSCORED = "Scored lower"
    LOW_GAIN = "Its gain is below the average"
    LOPSIDED = "Nearly all cases take one branch"
    MANY_VALUES = "It has too many categories"
    NO_CUT = "No cut has enough cases and gain"
    FEW_CASES = "No two branches have enough cases"
    CONSTANT = "It has one value here, or none"


@dataclass(frozen=True)
class Rival:
    """A column's best test. The three last fields are None if it has none."""

    name: str
    verdict: Verdict
    test: str | None = None
    #: In bits, and for a threshold less the cost of naming it.
    gain: float | None = None
    gain_ratio: float | None = None


@dataclass(frozen=True)
class Contest:
    """`rivals` has the winner, then the others by falling score, and last the columns that have no test."""

    rivals: tuple[Rival, ...] = ()
    #: The gain that a test needs, if tests are chosen by gain ratio.
    average_gain: float | None = None
    #: Why the node is a leaf, or why nothing is known.
    remark: str = ""


class Contests:
    """Scores the nodes of one grown tree on request. `training` is the table that the model was trained on."""

    def __init__(self, grown: C45Model, training: Table) -> None:
        self.grown, self.training = grown._with_columns_of(training), training
        self._posed: tuple[Sample, np.ndarray | None, Problem] | None = None

    def at(self, node: Node, progress: Progress = ignore) -> Contest:
        if remark := self._why_no_search(node):
            return Contest(remark=remark)
        if not len(self.training):
            return Contest(remark="To see the tests, connect the table that the model was trained on to Data.")
        lost = [each.name for each in self.grown.domain.attributes if each.is_discrete and not each.values]
        if lost and self.grown._recipe is None:  # The learner's preprocessors had made them.
            return Contest(remark=f"The tests cannot be scored, since the stored model has not kept {listed(lost)}.")
        sample, factors, problem = self._posed = self._posed or self._pose(progress)
        cases = _cases_at(sample, node, progress)
        counts = cases.class_weights()
        real = counts if factors is None else counts / factors
        if not np.allclose(real[: len(node.counts)], node.counts):
            return Contest(remark=_OTHER_ROWS)
        if np.count_nonzero(counts) < 2 or counts.sum() < 2 * problem.criteria.min_cases * (1 - RELATIVE):
            return Contest(
                remark=f"A leaf, since a test needs two branches of {counted(problem.criteria.min_cases, 'case')}."
            )
        return self._judged(node, *scores_at_root(problem, cases, progress), problem)

    def _why_no_search(self, node: Node) -> str | None:
        if node.children:
            return None
        if np.count_nonzero(node.counts) < 2:
            return "A leaf, since its cases are of one class." if node.weight else "A leaf, since no case reaches it."
        return "A leaf, since the depth is limited." if node.depth == self.grown.options.max_depth else None

    def _pose(self, progress: Progress) -> tuple[Sample, np.ndarray | None, Problem]:
        options, recipe = self.grown.options, self.grown._recipe
        if recipe:  # Simplifying again may have changed the costs, from which class weights can come.
            options = options.changed(costs=recipe.costs)
        sample = self.grown._fit.growing_cases(self.grown._training_cases(self.grown._admit(self.training)))
        factors = factors_for(options, sample)
        sample = weighted(sample, factors)
        # Each node is scored as the root of a stump.
        criteria = growing_criteria(options, sample, self.grown._fit.counts_empty_classes)._replace(max_depth=1)
        with Team(1, progress) as team:
            return sample, factors, growing_problem(sample, criteria, team)

    def _judged(self, node: Node, scores: np.ndarray, thresholds: np.ndarray, problem: Problem) -> Contest:
        """Follows `choose_attribute`, which gives the winner but no reasons."""
        by_ratio, has_test = problem.criteria.by_ratio, scores["kind"] != LEAF
        gains, information = scores["gain"], scores["split_information"]
        ratios = gains / np.where(information > 0, information, np.inf)
        worths = np.where(has_test, ratios if by_ratio else gains, -np.inf)
        averaged = gains[has_test & problem.averaged]
        average = float(averaged.mean()) if by_ratio and len(averaged) else None

        def fault(column: int) -> Verdict | None:
            if not has_test[column]:
                if not scores["varies"][column]:
                    return Verdict.CONSTANT
                return Verdict.NO_CUT if problem.n_values[column] == CONTINUOUS else Verdict.FEW_CASES
            if not by_ratio:
                return None
            if average is None:
                return Verdict.MANY_VALUES
            if gains[column] < average - SLACK - ABSOLUTE:
                return Verdict.LOW_GAIN
            return Verdict.LOPSIDED if information[column] <= SLACK else None

        faults, winner = list(map(fault, range(len(scores)))), None
        for column, found in enumerate(faults):
            if not found and (winner is None or worths[column] > worths[winner] + ABSOLUTE):
                winner = column
        attributes = self.grown.domain.attributes
        if node.children and (winner is None or attributes[winner] is not node.attribute):
            return Contest(remark=_OTHER_ROWS)

        def rival(column: int) -> Rival:
            name, verdict = attributes[column].name, faults[column]
            if column == winner:
                verdict = Verdict.CHOSEN if node.children else Verdict.UNDONE
            elif not verdict:
                verdict = Verdict.TIED if worths[column] >= worths[winner] - ABSOLUTE else Verdict.OUTSCORED
            if not has_test[column]:
                return Rival(name, verdict)
            test = self._test(column, scores[column], float(thresholds[column]))
            return Rival(name, verdict, test, max(float(gains[column]), 0), max(float(ratios[column]), 0))

        order = sorted(range(len(scores)), key=lambda column: (column != winner, -worths[column]))
        cause = "no test is admissible" if winner is None else "the subtree below it made no fewer errors"
        return Contest(tuple(map(rival, order)), average, "" if node.children else f"A leaf, since {cause}.")

    def _test(self, column: int, score: np.record, threshold: float) -> str:
        attribute = self.grown.domain.attributes[column]
        if score.kind == THRESHOLD:
            return f"≤ {format_threshold(attribute, threshold)}"
        return f"= {attribute.values[score.low]}" if score.kind == BINARY else f"{score.n_children:,} branches"


def _cases_at(sample: Sample, node: Node, progress: Progress) -> Sample:
    """A case of unknown value is divided between the branches as the known ones are."""
    for condition in node.path():
        progress(0)
        column = sample.values[sample.rows, condition.column]
        unknown = np.isnan(column)
        taken = _meets(condition, column) & ~unknown
        share = sample.weights[taken].sum() / (sample.weights[~unknown].sum() or 1)
        sample = sample.reweighted(sample.weights * np.where(unknown, share, taken))
    return sample


def _meets(condition: Condition, column: np.ndarray) -> np.ndarray:
    if condition.threshold is not None:
        return (column > condition.threshold) == (condition.operator == ">")
    return np.isin(column, condition.values, invert=condition.operator == "!=")
