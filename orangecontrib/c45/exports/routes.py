"""What SQL, Python and PMML share: where each value leads, and a leaf's numbers in short form."""

import numpy as np

from ..core.trees.tree import SUBSETS
from ..nodes.clauses import Clause
from ..nodes.scorecards import Block, Line, NamedCard
from ..nodes.trees import NamedTree, Node


def divides_rows(tree: NamedTree) -> bool:
    nodes = tree.tree.nodes
    return bool(((nodes["n_children"] > 0) & (nodes["unknown_way"] == 0)).any())


def routes(node: Node) -> tuple[dict[str, Node], Node | None]:
    """For a discrete test: the child for each category named, and the child for the other categories, if any."""
    named, others = {}, None
    for child in node.children:
        assert child.condition
        if child.condition.operator == "!=":
            others = child
        elif child.condition.operator != "not in":  # Such a branch gets its categories as it gets the unknown.
            named.update({child.condition.attribute.values[value]: child for value in child.condition.values})
    return named, others


def condensed(line: np.ndarray) -> tuple[float, dict[int, float]]:
    """A node's number for each class, as the least and the others by class. Most classes of a leaf share the least."""
    others = np.flatnonzero(line > line.min())
    return float(line.min()), dict(zip(others.tolist(), line[others].tolist(), strict=True))


def votes(tree: NamedTree, leaf: Node) -> dict[int, float]:
    """By class, what a whole case adds at the leaf, less what all classes get. The greatest sum is the answer."""
    least, others = condensed(tree.answers.votes[leaf.index])
    # The first class wins a tie, even at zero.
    return ({0: 0.0} if least or not others else {}) | {label: vote - least for label, vote in others.items()}


def entry_count(tree: NamedTree, table: np.ndarray) -> int:
    """The nodes, the categories of subsets and the leaves' condensed lines: what an export's length grows with."""
    nodes = tree.tree.nodes
    is_leaf = nodes["n_children"] == 0
    numbers = (table > table.min(axis=1, keepdims=True)).sum(axis=1)[is_leaf].sum()
    return int(len(nodes) + numbers + nodes["n_values"][nodes["kind"] == SUBSETS].sum())


def choices(block: Block, above: Line | None) -> list[tuple[Line, Clause | None]]:
    """The answers to the question below a line. That for unknown values comes last, and takes all that is left."""
    lines = [line for line in block.lines if line.parent is above]
    last = lines.pop(lines[0].question.of_unknown)
    return [*((line, _clause(line)) for line in lines), (last, None)]


def _clause(line: Line) -> Clause:
    question = line.question
    if line.attribute.is_discrete:
        return Clause(line.attribute, among=frozenset(np.flatnonzero(question.of_category == line.branch).tolist()))
    ends = [None, *question.cuts.tolist(), None]
    return Clause(line.attribute, ends[line.branch], ends[line.branch + 1])


def card_entries(card: NamedCard) -> int:
    """The lines, and the categories of each question."""
    return len(card.lines) + sum(len(line.question.of_category) for line in card.lines if not line.branch)


def real_costs(card: NamedCard) -> np.ndarray:
    """[actual, predicted], among the classes that have cases. To 15 digits, they are those that were given."""
    factors, costs = card.stakes
    assert costs is not None
    real = costs if factors is None else costs * factors[:, None]
    return np.array([[float(f"{cost:.15g}") for cost in row] for row in real])
