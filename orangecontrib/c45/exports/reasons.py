"""Why a row gets its prediction, in plain sentences."""

from dataclasses import replace
from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from ..common.wording import joined, one_line
from ..core.sparse import Matrix
from ..core.trees import tracing
from ..core.trees.rule_list import RuleList, Test
from ..core.trees.tree import MULTIWAY
from ..data.tables import UNSEEN
from ..nodes.clauses import Clause, merged
from ..nodes.rule_lists import NamedRules, Rule
from ..nodes.scorecards import NamedCard
from ..nodes.terms import Term
from ..nodes.trees import NamedTree, Node

#: A sentence names at most so many columns or rules.
_MOST_NAMED = 5
#: Why a value can count as unknown, said of one value and of several.
_BLANK = "is unknown", "are unknown"
_UNSEEN = "was not seen in training", "were not seen in training"
_RARE = "was too rare in training, or not seen there", "were too rare in training, or not seen there"

#: Columns, each with one of those causes.
Unknown = tuple[tuple[int, tuple[str, str]], ...]


def cause_of(value: float) -> tuple[str, str]:
    """Of a value that has counted as unknown."""
    return _BLANK if np.isnan(value) else _UNSEEN if value == UNSEEN else _RARE


def tree_reasons(tree: NamedTree, values: Matrix, labels: np.ndarray, rare: dict[int, np.ndarray]) -> list[str]:
    """`rare` marks, by column, the rows whose category had next to no training rows."""

    @cache
    def reason(leaf: int, label: Any, unknown: Unknown, n_leaves: int, percent: int) -> str:
        node = tree.nodes[tree.numbers[leaf]]
        if n_leaves == 1:
            return _undivided(tree, node, unknown)
        return _divided(tree, node, label, unknown, n_leaves, percent)

    reasons, columns = list[str](), tree.tree.nodes["attribute"]
    # A branch of a category's own shows how few cases it had.
    pooling = np.where(tree.tree.nodes["kind"] == MULTIWAY, -1, columns)
    for visits in tracing.visits_of(tree.tree, values, np.arange(len(values))):
        ends, unknown = tracing.ends_of(tree.tree, visits, tree.numbers), dict[int, dict[int, tuple[str, str]]]()
        met = visits[visits["is_unknown"] != 0]
        rows, tested = met["row"], columns[met["node"]]
        for row, column, value in zip(rows.tolist(), tested.tolist(), values[rows, tested].tolist(), strict=True):
            unknown.setdefault(row, {})[column] = cause_of(value)
        percents = np.rint(100 * ends.parts).astype(int)
        for leaf, n_leaves, percent in zip(ends.leaves.tolist(), ends.counts.tolist(), percents.tolist(), strict=True):
            row = len(reasons)
            reasons.append(reason(leaf, labels[row].item(), tuple(unknown.get(row, {}).items()), n_leaves, percent))
        for column, marks in rare.items():
            asked = visits["row"][(pooling[visits["node"]] == column) & (visits["is_unknown"] == 0)]
            note_rare(tree, reasons, np.unique(asked[marks[asked]]), column)
    return reasons


def note_rare(model: Term | NamedCard, reasons: list[str], rows: np.ndarray, column: int) -> None:
    name = one_line(model.domain.attributes[column].name)
    for row in rows.tolist():
        reasons[row] += f" The value of {name} was rare in training, or not seen there."


def _undivided(tree: NamedTree, leaf: Node, unknown: Unknown) -> str:
    clauses = merged(leaf.path())
    known = [replace(each, or_unknown=False).text for at, each in clauses.items() if at not in dict(unknown)]
    cause = f" because {joined(known)}" if known else "" if clauses else ", as for every row"
    sentences = [f"{predicted(tree, leaf.label)}{cause}."]
    if unknown:
        branches = joined([_branch_text(clauses[column]) for column, _ in unknown])
        sentences.append(f"{are_unknown(tree, unknown)}, so the row went the way of {branches}.")
    sentences.append(_cases_behind(tree, leaf, leaf.label))
    return " ".join(sentences + chosen(leaf.label_reason))


def _divided(tree: NamedTree, leaf: Node, label: Any, unknown: Unknown, n_leaves: int, percent: int) -> str:
    path = leaf.path()
    certain = next(at for at, test in enumerate(path) if test.column in dict(unknown))
    known, rest = (joined([each.text for each in merged(part).values()]) for part in (path[:certain], path[certain:]))
    cause = f", because {known}" if known else ""
    return (
        f"{predicted(tree, label)} by {n_leaves:,} leaves together{cause}. "
        f"{are_unknown(tree, unknown)}, so the row was divided between the branches as the training cases were. "
        f"The largest part, {f'{percent}%' if percent else 'under 1%'}, went the way of {rest}. "
        f"{_cases_behind(tree, leaf, label)}"
    )


def predicted(model: Term | NamedCard, label: Any) -> str:
    return f"Predicted {model.target.equation(label)}"


def _branch_text(clause: Clause) -> str:
    return f"the rows with no {one_line(clause.attribute.name)}" if clause.is_only_unknown else clause.text


def are_unknown(model: Term | NamedCard, unknown: Unknown) -> str:
    names: dict[tuple[str, str], list[str]] = {}
    for column, cause in unknown:
        names.setdefault(cause, []).append(one_line(model.domain.attributes[column].name))
    parts = [f"value{'s' * (len(each) > 1)} of {_few(each)} {cause[len(each) > 1]}" for cause, each in names.items()]
    return "The " + ", and the ".join(parts)


def _few(names: list[str]) -> str:
    return joined(
        names if len(names) <= _MOST_NAMED else [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1:,} more"]
    )


def _cases_behind(tree: NamedTree, leaf: Node, label: Any) -> str:
    node = leaf
    while node.parent and not node.has_cases:
        node = node.parent
    if node is leaf:
        return tree.target.support(leaf, label, f"at leaf {leaf.segment}")
    above = tree.target.support(node, label, "at the last test" + " that had any" * (node is not leaf.parent))
    return f"No training case came this way, to leaf {leaf.segment}. {above}"


def chosen(label_reason: str | None) -> list[str]:
    return [f"It is not the most probable class, and was chosen {label_reason}."] if label_reason else []


def rule_reasons(listed: NamedRules, values: Matrix, rare: dict[int, np.ndarray]) -> list[str]:
    plain, deciders = [_by_rule(listed, rule) for rule in listed.rules], listed.deciders(values)
    reasons = [plain[decider] for decider in deciders.tolist()]
    for row, blocked in blocked_rules(listed, values, deciders).items():
        unknown = tuple({column: cause_of(values[row][column]) for each in blocked.values() for column in each}.items())
        rules = f"rule{'s' * (len(blocked) > 1)} {_few([str(place + 1) for place in blocked])}"
        reasons[row] += f" {are_unknown(listed, unknown)}, so {rules} could not apply."
    for column, marks in rare.items():
        first = next(place for place, rule in enumerate(listed.rules) if column in rule.clauses)
        note_rare(listed, reasons, np.flatnonzero(marks & (deciders >= first)), column)
    return reasons


def _by_rule(listed: NamedRules, rule: Rule) -> str:
    if rule.clauses:
        conditions = joined([clause.text for clause in rule.clauses.values()])
        cause = f"by rule {rule.number}{', the first that matches,' * (rule.number > 1)} because {conditions}"
    else:
        cause = "by default, because no rule matches"
    cases = listed.target.support(rule, rule.label, "decided in this way")
    return " ".join([f"{predicted(listed, rule.label)} {cause}.", cases, *chosen(rule.label_reason)])


def blocked_rules(listed: NamedRules, values: Matrix, deciders: np.ndarray) -> dict[int, dict[int, list[int]]]:
    """By row and by the place of a rule before its own: the unknown columns that alone keep that rule from matching."""
    found: dict[int, dict[int, list[int]]] = {}
    rows = np.arange(len(values))
    for place in range(listed.rule_list.n_rules):
        rows, tests = rows[deciders[rows] > place], listed.rule_list.tests_of(place)
        left = rows
        for test in tests:
            left = left[_is_unknown(values, left, test) | (RuleList.of([[test]]).deciders(values, left) == 0)]
        marks = np.transpose([_is_unknown(values, left, test) for test in tests])
        for row, marked in zip(left.tolist(), marks.tolist(), strict=True):
            found.setdefault(row, {})[place] = [test.column for test in compress(tests, marked)]
    return found


def _is_unknown(values: Matrix, rows: np.ndarray, test: Test) -> np.ndarray:
    cells = values[rows, test.column]
    return np.isnan(cells) if test.members is None else ~((cells >= 0) & (cells < len(test.members)))
