"""A tree as a TreeModel, and a rule list as one with a branch for each rule."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from ...common.limits import refuse_past
from ...core.tolerances import ABSOLUTE
from ...nodes.rule_lists import HOW_TO_READ, NamedRules
from ...nodes.targets import Outcome
from ...nodes.trees import NamedTree, Node
from ..routes import divides_rows, routes
from .document import Document, element, refuse_large
from .expressions import among, apply, best_class, compared, joined, over, term, tests_of, weighted_sum

#: XML parsers limit nesting, libxml2 to 256 levels.
MAX_DEPTH = 200
_DIVIDED = "A row of unknown value is divided between the branches. The derived fields hold its part at each node."


def tree_pmml(tree: NamedTree, document: Document) -> str:
    rows = tree.tree.nodes
    refuse_past(MAX_DEPTH, rows["depth"].max(), "The tree is too deep for PMML. Levels", "Limit its depth.")
    refuse_large(len(rows) * (1 + len(tree.classes)) + int(rows["n_values"].sum()))
    root = _subtree(tree.nodes[0], element("True"), document)
    if not divides_rows(tree):
        return document.text(_model(document, root, "defaultChild"))
    # PMML's own "weightedConfidence" knows no costs and no rule for ties. JPMML refuses it, and PyPMML applies it to
    # one level only. So the file does the arithmetic, and a row that is not divided takes the tree.
    parts = _parts(tree, document)
    reached = document.derive("leaves reached", over("sum", [apply("threshold", part, 0) for part in parts]))
    leaves = [leaf.index for leaf in tree.leaves]
    sums = [document.derive("mixed", weighted_sum(column, parts)) for column in tree.outputs[leaves].T.tolist()]
    votes = [weighted_sum(column, parts) for column in tree.answers.votes[leaves].T.tolist()]
    merits = map(term, sums) if tree.answers.votes is tree.outputs else votes
    choice = best_class(document, dict(enumerate(merits)), absolute=ABSOLUTE)
    divided = element(
        "Node", compared(reached, "greaterThan", 1), *choice, id="divided", defaultChild=choice[0].get("id")
    )
    top = element("Node", element("True"), divided, root, id="top", defaultChild=0)
    return document.text(_model(document, top, "defaultChild", list(map(term, sums))), _DIVIDED)


def rules_pmml(listed: NamedRules, document: Document) -> str:
    """A RuleSetModel has no probabilities."""
    flat = listed.rule_list
    refuse_large(len(listed.labels) * len(listed.classes) + len(flat.tests) + int(flat.members.sum()))
    root = element("Node", element("True"), id=0)
    for rule in listed.rules:
        tests = [test for column, clause in rule.clauses.items() for test in tests_of(clause, document.inputs[column])]
        root.append(_node(rule, joined("and", tests), document))
    return document.text(_model(document, root, "none"), HOW_TO_READ)


def _model(document: Document, root: Element, strategy: str, probabilities: Sequence[Element] | None = None) -> Element:
    parts = document.schema(document.inputs), document.outputs(probabilities), *document.transformations(), root
    return element("TreeModel", *parts, functionName=document.function, missingValueStrategy=strategy)


def _node(outcome: Outcome, test: Element, document: Document) -> Element:
    score = outcome.label if document.target.is_number else document.answers[outcome.label]
    node = element("Node", test, id=outcome.number, score=score, recordCount=outcome.weight)
    for answer, count, share in zip(document.answers, outcome.counts.tolist(), outcome.outputs.tolist(), strict=False):
        node.append(element("ScoreDistribution", value=answer, recordCount=count, probability=share))
    return node


def _subtree(node: Node, test: Element, document: Document) -> Element:
    made = _node(node, test, document)
    if node.children:
        default = max(node.children, key=lambda child: child.share)
        made.set("defaultChild", str(default.number))
        for child, own in zip(node.children, _tests(node, default, document), strict=True):
            made.append(_subtree(child, own, document))
    return made


def _tests(node: Node, default: Node, document: Document) -> Iterator[Element]:
    """For each branch. A category that has none goes where an unknown value does."""
    assert default.condition
    source = document.inputs[default.condition.column]
    if node.threshold is not None:
        return (compared(source.variable.name, each, node.threshold) for each in ("lessOrEqual", "greaterThan"))
    (named, others), taken = routes(node), {child: set[str]() for child in node.children}
    for category in source.categories:
        taken[named.get(category) or others or default].add(category)
    return (among(source, categories) for categories in taken.values())


def _parts(tree: NamedTree, document: Document) -> list[str]:
    """The fields that hold the part of a row that reaches each leaf."""
    names: dict[Node, str] = {}
    for node in tree.nodes[1:]:
        share = _share(node, document)
        part = apply("*", names[node.parent], share) if node.parent in names else share
        names[node] = document.derive(f"part at node {node.number}", part)
    return [names[leaf] for leaf in tree.leaves]


def _share(node: Node, document: Document) -> Element:
    """How much of what reaches its parent goes on to the node."""
    assert node.condition and node.parent
    source, condition = document.inputs[node.condition.column], node.condition
    name = source.variable.name

    def is_category(category: str) -> Element:
        return element("NormDiscrete", field=name, value=category, mapMissingTo=0)

    if condition.threshold is not None:
        known = apply("threshold", name, condition.threshold)
    elif condition.operator == "!=":
        known = is_category(source.categories[condition.values[0]])
    else:
        named, others = routes(node.parent)
        takers = {category: named.get(category, others) for category in source.categories}
        shares = {category: 1 if taker else node.share for category, taker in takers.items() if taker in (node, None)}
        known = weighted_sum(shares.values(), map(is_category, shares))
    known = apply("-", 1, known) if condition.operator in ("<=", "!=") else known
    return apply("if", apply("isMissing", name), node.share, known)
