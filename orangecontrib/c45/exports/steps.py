"""The way of one row through a tree, a rule list or a scorecard, a step at a time."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from Orange.data import Variable

from ..common.wording import as_operand, one_line
from ..core.trees.rule_list import RuleList
from ..nodes.clauses import merged
from ..nodes.conditions import format_threshold
from ..nodes.rule_lists import NamedRules
from ..nodes.scorecards import NamedCard
from ..nodes.terms import Term
from ..nodes.trees import NamedTree, Node
from .card_rows import cells_of

#: The kinds of step: a condition that holds or fails, a test that divides the row, the part of it that takes one of the
#: branches, a rule that does not match, the leaf, rule or total that gives an answer, and a scorecard's base.
HOLDS, FAILS, DIVIDES, PART, PASSED, DECIDES, BASE = "holds", "fails", "divides", "part", "passed", "decides", "base"


class Step(NamedTuple):
    kind: str
    text: str
    #: How far it is indented.
    level: int = 0
    #: What the row has in the column that is tested.
    value: str = ""
    #: Of the leaf or rule that gives an answer: its training cases, and its probabilities or its one number.
    cases: float | None = None
    probabilities: np.ndarray | None = None
    #: In place of those, what a scorecard prints in each column of points.
    points: Sequence[str] = ()


def _is_known(attribute: Variable, value: float) -> bool:
    return 0 <= value < len(attribute.values) if attribute.is_discrete else not math.isnan(value)


def value_text(attribute: Variable, value: float) -> str:
    """A number is exact, since a rounded one may seem to lie on the other side of a threshold."""
    if math.isnan(value):
        return "unknown"
    if not _is_known(attribute, value):
        return "not seen in training"
    return one_line(attribute.str_val(value) if attribute.is_discrete else format_threshold(attribute, float(value)))


def value_caption(attribute: Variable, value: float) -> str:
    """Such as "age = 40" or "age is unknown"."""
    text, is_known = value_text(attribute, value), _is_known(attribute, value)
    return f"{one_line(attribute.name)} {f'= {as_operand(text)}' if is_known else f'is {text}'}"


def _answer_text(model: Term | NamedCard, label: Any) -> str:
    return one_line(as_operand(model.target.answer(label)))


def through_tree(tree: NamedTree, values: np.ndarray) -> Iterator[Step]:
    """A divided row's heaviest part comes first."""
    parts = tree.predictor.fractions(values)
    waiting: list[tuple[Node, int, bool]] = [(tree.nodes[0], 0, False)]
    while waiting:
        node, level, is_part = waiting.pop()
        if test := node.condition:
            text = merged([test])[test.column].worded(signs=True)
            if is_part:
                share = f"{parts[node.index]:.0%}" if parts[node.index] >= 0.01 else "Under 1%"
                yield Step(PART, f"{share} of the row goes the way of {text}", level - 1)
            else:
                yield Step(HOLDS, text, level, value_text(test.attribute, values[test.column]))
        reached = sorted((each for each in node.children if parts[each.index] > 0), key=lambda each: -parts[each.index])
        if not reached:
            text = f"Leaf {node.segment} predicts {_answer_text(tree, node.label)}"
            yield Step(DECIDES, text, level, cases=node.weight, probabilities=node.outputs)
        elif len(reached) > 1 and (test := reached[0].condition):
            text = f"The row is divided at {one_line(test.attribute.name)}"
            yield Step(DIVIDES, text, level, value_text(test.attribute, values[test.column]))
        waiting += [(child, level + (len(reached) > 1), len(reached) > 1) for child in reversed(reached)]


def through_rules(listed: NamedRules, values: np.ndarray) -> Iterator[Step]:
    """A rule that does not match shows only the conditions that fail."""
    row = np.array([values])
    for place, rule in enumerate(listed.rules):
        tests, answer = listed.rule_list.tests_of(place), _answer_text(listed, rule.label)
        failing = [test for test in tests if RuleList.of([[test]]).deciders(row)[0]]
        if failing:
            yield Step(PASSED, f"Rule {rule.number}, for {answer}, does not match")
        else:
            subject = f"Rule {rule.number} matches, and" if tests else "The default rule"
            yield Step(DECIDES, f"{subject} predicts {answer}", cases=rule.weight, probabilities=rule.outputs)
        for test in failing or tests:
            clause = rule.clauses[test.column]
            value = value_text(clause.attribute, values[test.column])
            yield Step(FAILS if failing else HOLDS, clause.worded(signs=True), 1, value)
        if not failing:
            return


def through_card(card: NamedCard, values: np.ndarray) -> Iterator[Step]:
    """The base, the row's answers in each block, and the total."""
    row, lines, cases = np.array([values]), card.lines, float(card.class_weights().sum())
    yield Step(BASE, "Base", cases=cases, points=list(map(card.total_text, card.base)))
    for line in (line for number in card.deciders(row)[0] for line in lines[number - 1].path):
        text, value = f"{one_line(line.attribute.name)}: {line.text}", values[line.question.column]
        points = [] if line.points is None else [cell or "0" for cell in cells_of(card, line.points)]
        yield Step(HOLDS, text, line.depth, value_text(line.attribute, value), line.weight, points=points)
    totals = card.formula.totals(row)
    answer = "" if card.target.is_number else f", which predicts {_answer_text(card, int(card.link(totals)[0][0]))}"
    yield Step(DECIDES, f"Total{answer}", points=list(map(card.total_text, totals[0])))
