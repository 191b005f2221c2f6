"""A tree that divides rows, or is too large for a CASE, as one query for SQLite and DuckDB.

Nested CASEs cannot divide a row between branches, and SQLite's parser gives up on them within a few dozen levels.
So the query lists the nodes as rows, and walks all cases down them with a recursive join.
It names each long list once only, because SQLite copies the list for every mention.
"""

from collections.abc import Iterable
from typing import Any

from ...common.limits import refuse_past
from ...core.tolerances import ABSOLUTE
from ...nodes.trees import NamedTree, Node
from ..columns import computed_note
from ..routes import entry_count, routes, votes
from .readings import reading
from .request import Request
from .values import comment, double, exact_double, identifier, literal

MAX_ENTRIES = 500_000
#: SQLite allows 2,000 columns in a result, and the row's number takes one.
MAX_COLUMNS = 1_999
#: SQLite's estimate of a list's length overflows at 32,768, and it then joins by scanning.
_ROWS_PER_LIST = 5_000
#: Two leaves get the same part of a row if it differs by less.
EQUAL_PARTS = 5e-13

_QUERY = """\
SELECT {outputs}
FROM (
  {note}WITH RECURSIVE
  -- The columns that the tree tests. NULL is unknown.
  {p}cases AS MATERIALIZED (
    SELECT {readings}
    FROM {table} AS source),
  {p}classes(label, prediction) AS ({classes}),
  -- In preorder. "attribute" is the number of a column above. Branch 0 of a threshold is <=, and branch 1 is >.
  -- A case of unknown value sends the part "share" down each branch, and is then "divided".
  {p}nodes(node, parent, branch, share, divided, attribute, threshold, otherwise, label) AS MATERIALIZED ({nodes}),
  -- The branch of each category. Any other takes its node's branch "otherwise", where -1 means unknown.
  {p}categories(node, category, branch) AS MATERIALIZED ({categories}),
  -- What a leaf adds to each class of a divided case. A case that is not divided gets its leaf's label.
  {p}votes(node, label, vote) AS MATERIALIZED ({votes}),
  {p}steps AS MATERIALIZED (
    SELECT parent, CASE known WHEN 1 THEN branch ELSE -1 END AS branch,
      CASE known WHEN 1 THEN 1e0 ELSE share END AS share,
      CASE known WHEN 1 THEN 0 ELSE divided END AS divided, node, attribute, threshold, otherwise, label
    FROM {p}nodes CROSS JOIN (SELECT 0 AS known UNION ALL SELECT 1) WHERE known = 1 OR share > 0),
  -- Every case starts above the root, and ends where "attribute" is 0.
  {p}walk(id, part, divided, node, attribute, threshold, otherwise, label) AS (
    SELECT id, 1e0, 0, -1, -1, 0e0, -1, 0 FROM {p}cases
    UNION ALL
    SELECT w.id, w.part * s.share, w.divided | s.divided, s.node, s.attribute, s.threshold, s.otherwise, s.label
    FROM {p}walk AS w
    JOIN {p}cases AS c ON c.id = w.id
    LEFT JOIN {p}categories AS k ON k.node = w.node AND k.category = {category} COLLATE "binary"
    JOIN {p}steps AS s ON s.parent = w.node AND s.branch = coalesce(
      CAST({number} > w.threshold AS INTEGER),
      k.branch,
      CASE WHEN w.otherwise < 0 THEN -1 WHEN {category} IS NULL THEN -1 ELSE w.otherwise END)
    WHERE w.attribute <> 0),
  {p}ends AS (
    SELECT id, coalesce(v.label, w.label) AS label, part * coalesce(vote, 1) AS vote
    FROM {p}walk AS w LEFT JOIN {p}votes AS v ON v.node = CASE divided WHEN 1 THEN w.node ELSE -1 END
    WHERE attribute = 0),
  {p}scores AS (
    SELECT id, label, sum(vote) AS score, max(sum(vote)) OVER (PARTITION BY id) AS best
    FROM {p}ends GROUP BY id, label),
  {p}answers AS (SELECT id, min(label) AS label FROM {p}scores WHERE score >= best - {tie} GROUP BY id){details}
  SELECT id, {results}{kept} FROM {p}answers JOIN {p}classes USING (label){details_from}{kept_from}
) AS answers
ORDER BY answers.id
"""
_DETAILS = """,
  -- A divided case mixes its leaves' probabilities, and has the segment that gets most of it.
  {p}leaves(node, segment{names}) AS MATERIALIZED ({leaves}),
  {p}details AS (
    SELECT id, min(CASE WHEN part >= most - {tie} THEN segment END) AS segment{sums}
    FROM (SELECT id, part, l.*, max(part) OVER (PARTITION BY id) AS most
      FROM {p}walk AS w JOIN {p}leaves AS l ON l.node = w.node) AS parts
    GROUP BY id)"""


def walking_query(tree: NamedTree, request: Request) -> str:
    keep, inputs, advice = request.keep, request.inputs, "Prune harder, or export it as Python."
    width = len(inputs) + len(keep) + len(request.results) - 1
    refuse_past(MAX_COLUMNS, width, "The tree is too wide for SQL. Columns read", advice)
    size = entry_count(tree, tree.answers.votes) + tree.tree.nodes.size * len(request.probabilities)
    refuse_past(MAX_ENTRIES, size, "The tree is too large for SQL. Nodes, categories and votes", advice)

    numbers = {column: number for number, column in enumerate(inputs, 1)}
    negated = {node.condition.column for node in tree.nodes if node.condition and node.condition.operator == "!="}
    readings = ["row_number() OVER () AS id"]
    for column, source in inputs.items():
        value = reading(request, column, f"source.{identifier(request.names[column])}")
        if column in negated:  # "Any other category" must not take in a value that is none.
            value = f"CASE WHEN {request.among(column, value, source.categories)} THEN {value} END"
        readings.append(f"{value} AS a{numbers[column]}")
    readings += [f"source.{identifier(name)} AS kept{at}" for at, name in enumerate(keep)]
    discrete = [numbers[column] for column, source in inputs.items() if source.variable.is_discrete]
    # The query's own tables must not hide the user's.
    prefix = "tree_" if request.dialect.folded(request.table[-1]).startswith("c45_") else "c45_"
    notes = filter(None, [*request.legend, computed_note(inputs)])
    return _QUERY.format(
        p=prefix,
        note="".join(f"{comment(note)}\n  " for note in notes),
        table=".".join(map(identifier, request.table)),
        outputs=", ".join([*(f"kept{at} AS {identifier(name)}" for at, name in enumerate(keep)), *request.results]),
        results=", ".join(request.results),
        details="" if request.only_predicts else _details(tree, request.probabilities, prefix),
        details_from="" if request.only_predicts else f" JOIN {prefix}details USING (id)",
        kept="".join(f", kept{at}" for at in range(len(keep))),
        kept_from=f" JOIN {prefix}cases USING (id)" if keep else "",
        readings=",\n      ".join(readings),
        classes=_rows((label, literal(answer)) for label, answer in enumerate(request.answers)),
        nodes=_rows(_node_rows(tree, numbers)),
        categories=_rows([*_category_rows(tree, request)] or [(-2, "''", -1)]),
        votes=_rows((leaf.number, at, double(vote)) for leaf in tree.leaves for at, vote in votes(tree, leaf).items()),
        category=_tested_value(discrete, "TEXT"),
        number=_tested_value(sorted(set(numbers.values()) - set(discrete)), "DOUBLE"),
        tie=ABSOLUTE,
    )


def _details(tree: NamedTree, names: list[str], prefix: str) -> str:
    rows = ((leaf.number, leaf.segment, *map(double, leaf.outputs[: len(names)].tolist())) for leaf in tree.leaves)
    listed, sums = "".join(f", {name}" for name in names), "".join(f", sum(part * {name}) AS {name}" for name in names)
    return _DETAILS.format(p=prefix, names=listed, leaves=_rows(rows), sums=sums, tie=EQUAL_PARTS)


def _rows(rows: Iterable[tuple[Any, ...]]) -> str:
    lines = [f"\n    ({', '.join(map(str, row))})" for row in rows]
    lists = ["VALUES" + ",".join(lines[at : at + _ROWS_PER_LIST]) for at in range(0, len(lines), _ROWS_PER_LIST)]
    return lists[0] if len(lists) == 1 else "\n    UNION ALL ".join(f"SELECT * FROM ({each})" for each in lists)


def _branches(node: Node) -> dict[Node, int]:
    return {child: branch for branch, child in enumerate(node.children)}


def _node_rows(tree: NamedTree, numbers: dict[int, int]) -> Iterable[tuple[Any, ...]]:
    places = {tree.nodes[0]: (-1, 0, 0)}
    for node in tree.nodes:
        parent, branch, divided = places.pop(node)
        divides = int(sum(child.share > 0 for child in node.children) > 1)
        places.update({child: (node.number, at, divides) for child, at in _branches(node).items()})
        last = node.children[-1].condition if node.children else None
        attribute, otherwise = (numbers[last.column], 1 if last.operator == "!=" else -1) if last else (0, -1)
        threshold = "0e0" if node.threshold is None else exact_double(node.threshold)
        yield node.number, parent, branch, double(node.share), divided, attribute, threshold, otherwise, node.label


def _category_rows(tree: NamedTree, request: Request) -> Iterable[tuple[Any, ...]]:
    spelled = {source.variable.name: source.spellings for source in request.inputs.values()}
    for node in tree.nodes:
        if node.attribute:
            branches = _branches(node)
            for category, child in routes(node)[0].items():
                for spelling in spelled[node.attribute.name][category]:
                    yield node.number, literal(spelling), branches[child]


def _tested_value(numbers: list[int], kind: str) -> str:
    """The value, among the columns of one kind, that the walk's node tests."""
    if not numbers:
        return f"CAST(NULL AS {kind})"
    return "CASE w.attribute " + " ".join(f"WHEN {number} THEN c.a{number}" for number in numbers) + " END"
