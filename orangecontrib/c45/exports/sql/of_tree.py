"""A tree as nested CASEs: one that a person can review, or with sums that divide a row of unknown value."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from ...common.limits import refuse_past
from ...core.tolerances import ABSOLUTE
from ...nodes.trees import NamedTree, Node
from ..routes import divides_rows, entry_count
from .plain import MAX_ENTRIES, case_query, end_of_case, layered, read_table, select, spare_prefix, stacked, subquery
from .request import Request
from .values import double
from .walking import EQUAL_PARTS, MAX_COLUMNS, walking_query

#: SQLite's parser gives up at about twice this depth. In a deeper tree, the largest branch goes on in the same CASE.
_MOST_NESTED = 12
#: The sums for a divided row nest as deep as the tree does, and MySQL's stack is small.
_DEEPEST_DIVIDING = 60

_WHOLE = "An unknown value, or a category that the model has not seen, takes the branch that the model gives it."
_NOT_DIVIDED = (
    "An unknown value, or a category that the model has not seen, takes the branch with the most training cases.",
    "The model itself divides such a row between the branches, so its prediction may differ there.",
)
_DIVIDED = "A row of unknown value is divided between the branches. Each class has a sum for it, and the greatest wins."


def tree_query(tree: NamedTree, request: Request) -> str:
    size = entry_count(tree, tree.answers.labels[:, None])
    is_large = size > MAX_ENTRIES or len(request.inputs) + len(request.keep) > MAX_COLUMNS
    if request.reads_any_type and (divides_rows(tree) or (is_large and not tree.target.is_number)):
        return walking_query(tree, request)
    if divides_rows(tree) and not request.plain:
        return _dividing_query(tree, request)
    _refuse_large(size)
    notes = list(_NOT_DIVIDED) if divides_rows(tree) else [_WHOLE]
    return case_query(request, tree, notes, _Cases(tree, request).labels())


def _dividing_query(tree: NamedTree, request: Request) -> str:
    """For the databases that cannot run the recursive query."""
    nodes = tree.tree.nodes
    n_sums = len(tree.classes) + len(request.probabilities)
    _refuse_large(int(nodes["n_children"] @ nodes["n_values"].clip(2).astype(float)) * (1 + n_sums))
    what, advice = "The tree is too deep to divide rows in this dialect. Levels", "Use plain=True, or limit the depth."
    refuse_past(_DEEPEST_DIVIDING, nodes["depth"].max(), what, advice)
    refuse_past(1_000, n_sums, "Too many classes to divide rows in this dialect", "Use plain=True.")
    cases, dialect, prefix = _Cases(tree, request), request.dialect, spare_prefix(request)
    sums = [f"{prefix}sum{label}" for label in range(len(tree.classes))]
    inner = {f"{prefix}undivided": cases.undivided(tree.nodes[0])}
    inner |= {name: cases.mixed(tree.nodes[0], tree.answers.votes[:, label]) for label, name in enumerate(sums)}
    best = f"GREATEST({', '.join([*sums, sums[0]])}) - {ABSOLUTE}"
    lines = [
        f"  WHEN coalesce({prefix}undivided = {label}, {name} >= {best}) THEN {dialect.literal(request.answers[label])}"
        for label, name in enumerate(sums)
    ]
    results = {"prediction": stacked(["CASE", *lines, "END"])}
    for label, name in enumerate(request.probabilities):
        inner[prefix + name] = f"{dialect.as_float(1.0)} * {cases.mixed(tree.nodes[0], tree.outputs[:, label])}"
        results[name] = prefix + name
    source = read_table(request)
    if "segment" in request.outputs:
        _refuse_large(int(nodes["depth"][nodes["n_children"] == 0].sum()) * max(int(nodes["n_values"].max()), 2))
        most = f"{spare_prefix(request, request.names)}most"
        columns = ["readings.*", f"{cases.greatest_part(tree.nodes[0])} AS {most}"]
        source = source._replace(text=subquery(columns, source.text, "parts", once=True))
        inner[f"{prefix}segment"], results["segment"] = cases.first_leaf(tree.nodes[0], most), f"{prefix}segment"
    return select(request, [_DIVIDED], results, layered(request, source, inner, "sums", once=True))


def _refuse_large(size: int) -> None:
    what = "The tree is too large for this form of query. Nodes and categories"
    refuse_past(MAX_ENTRIES, size, what, "Prune harder, or export it as Python.")


class _Cases:
    def __init__(self, tree: NamedTree, request: Request) -> None:
        self._tree, self._request = tree, request
        self._is_deep = tree.tree.nodes["depth"].max() > _MOST_NESTED

    def labels(self, node: Node | None = None) -> Iterator[str]:
        """The lines of a node's answer. It recurses only into a shallow tree, or into at most half of a deep one."""
        node = node or self._tree.nodes[0]
        if not node.children:
            yield self._answer([node])
            return
        yield "CASE"
        while True:
            unknown = max(node.children, key=lambda child: child.share)
            last = max(node.children, key=lambda child: child.size) if self._is_deep else unknown
            for group in self._groups([child for child in node.children if child is not last]):
                test = self._test(group) if unknown not in group else self._other_than(node, group)
                yield from self._branch(f"WHEN {test} THEN", group)
            if not last.children:
                yield from self._branch("ELSE", [last])
                yield "END"
                return
            node = last  # What is left for ELSE needs no CASE of its own.

    def _branch(self, start: str, group: list[Node]) -> Iterator[str]:
        if group[0].children:
            yield f"  {start}"
            yield from (f"    {line}" for line in self.labels(group[0]))
        else:
            yield f"  {start} {self._answer(group)}"

    def _answer(self, leaves: list[Node]) -> str:
        return end_of_case(self._request, self._tree, leaves)

    def _groups(self, children: list[Node]) -> Iterator[list[Node]]:
        """Leaves of one class share a line, if only the class is asked for."""

        def kind(child: Node) -> tuple[int, int]:
            return (1, child.number) if child.children or not self._request.only_predicts else (0, child.label)

        return (list(group) for _, group in groupby(sorted(children, key=kind), kind))

    def _test(self, branches: list[Node]) -> str:
        """True if the value is known, and takes one of these branches of one test."""
        dialect, conditions = self._request.dialect, [each.condition for each in branches if each.condition]
        column = conditions[0].column
        name, source = dialect.identifier(self._request.names[column]), self._request.inputs[column]
        if (threshold := conditions[0].threshold) is not None:
            return dialect.compared(name, source, conditions[0].operator, threshold)
        values = {value for each in conditions for value in each.values}
        if conditions[0].operator in ("!=", "not in"):
            values = set(range(len(source.categories))) - values
        return self._request.among(column, name, [source.categories[value] for value in sorted(values)])

    def _other_than(self, node: Node, group: list[Node]) -> str:
        return f"({self._test([child for child in node.children if child not in group])}) IS NOT TRUE"

    def undivided(self, node: Node) -> str:
        """The position of the class of a row that reaches one leaf only, and NULL for any other."""
        if not node.children:
            return str(node.label)
        reached = [child for child in node.children if child.share > 0]
        whens = " ".join(f"WHEN {self._test([child])} THEN {self.undivided(child)}" for child in node.children)
        return f"CASE {whens}{f' ELSE {self.undivided(reached[0])}' if len(reached) == 1 else ''} END"

    def mixed(self, node: Node, values: np.ndarray) -> str:
        """For a row that gets here: the sum of its leaves' values, each times the part that reaches the leaf."""
        if not node.children:
            return double(value) if (value := float(values[node.index])) else "0"
        below = {child: self.mixed(child, values) for child in node.children}
        terms = [f"{self._share(child)} * {value}" for child, value in below.items() if value != "0"]
        return f"({' + '.join(terms)})" if terms else "0"

    def _share(self, node: Node) -> str:
        assert node.parent
        others = self._test([each for each in node.parent.children if each is not node])
        return f"CASE WHEN {self._test([node])} THEN 1e0 WHEN {others} THEN 0e0 ELSE {double(node.share)} END"

    def greatest_part(self, node: Node) -> str:
        """Of a row that gets here, the most that reaches one leaf."""
        parts = [f"{self._share(child)} * {self.greatest_part(child)}" for child in node.children]
        return f"GREATEST({', '.join(parts)})" if parts else "1"

    def first_leaf(self, node: Node, most: str, above: Sequence[str] = ()) -> str:
        """The segment of the first leaf here that gets so much of a row, or NULL."""
        if not node.children:
            return f"CASE WHEN {' * '.join(above)} >= {most} - {EQUAL_PARTS} THEN {node.segment} END"
        leaves = (self.first_leaf(child, most, [*above, self._share(child)]) for child in node.children)
        return f"coalesce({', '.join(leaves)})"
