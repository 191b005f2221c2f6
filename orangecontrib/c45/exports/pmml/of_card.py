"""A scorecard as a Scorecard for each column of points. For classes, a last model turns the totals into an answer."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from ...core.tolerances import RELATIVE
from ...core.trees.card import DOUBLING
from ...nodes.scorecards import Block, Line, NamedCard
from ..routes import card_entries, choices, real_costs
from .document import Document, element, number_output, refuse_large
from .expressions import apply, best_class, joined, over, term, tests_of, weighted_sum


def card_pmml(card: NamedCard, document: Document) -> str:
    refuse_large(card_entries(card) * len(card.base) + len(card.present) ** 2)
    if card.target.is_number:
        return document.text(_scorecard(card, document, 0, document.outputs()))
    names = [f"score({card.classes[label]})" for label in card.scored] if len(card.base) > 1 else ["score"]
    scores = list(map(document.spare, names))
    models = [_scorecard(card, document, at, element("Output", number_output(name))) for at, name in enumerate(scores)]
    models.append(_link(card, document, scores))
    segments = [element("Segment", element("True"), model, id=at) for at, model in enumerate(models, 1)]
    chain = element("Segmentation", *segments, multipleModelMethod="modelChain")
    model = element("MiningModel", document.schema(document.inputs), chain, functionName="classification")
    return document.text(model, f"{DOUBLING} points double the odds.")


def _scorecard(card: NamedCard, document: Document, column: int, outputs: Element) -> Element:
    def characteristic(name: str, ends: list[tuple[list[Element], float]]) -> Element:
        lines = [element("Attribute", joined("and", tests), partialScore=points) for tests, points in ends]
        return element("Characteristic", *lines, name=name)

    blocks = [
        characteristic(f"block {at}", [(tests, points[column]) for tests, points in _ends(block, None, document)])
        for at, block in enumerate(card.blocks, 1)
    ]
    listed = element("Characteristics", *blocks or [characteristic("no block", [([], 0)])])  # PMML wants one.
    parts = document.schema(document.inputs, predicts=card.target.is_number), outputs, listed
    return element("Scorecard", *parts, functionName="regression", initialScore=card.base[column], useReasonCodes=False)


def _ends(block: Block, above: Line | None, document: Document) -> Iterator[tuple[list[Element], np.ndarray]]:
    """The lines that give points. The first whose tests all hold decides."""
    for line, clause in choices(block, above):
        own = tests_of(clause, document.inputs[line.question.column]) if clause else []
        for tests, points in _ends(block, line, document) if line.points is None else [([], line.points)]:
            yield [*own, *tests], points


def _link(card: NamedCard, document: Document, scores: list[str]) -> Element:
    present, by_class = card.present.tolist(), dict(zip(card.scored.tolist(), scores, strict=True))
    totals: list[str | float] = [by_class.get(label, 0) for label in present]
    most = document.derive("greatest score", over("max", totals))
    powers = [apply("pow", 2, apply("/", apply("-", total, most), DOUBLING)) for total in totals]
    odds = [document.derive(f"odds {label + 1}", power) for label, power in zip(present, powers, strict=True)]
    whole = document.derive("all odds", over("sum", odds))
    shares = {label: apply("/", own, whole) for label, own in zip(present, odds, strict=True)}
    if card.stakes.costs is None:
        weights = np.diag(np.ones(len(odds)) if card.stakes.factors is None else card.stakes.factors)
    else:
        weights = -real_costs(card)
    merits = {label: weighted_sum(column, odds) for label, column in zip(present, weights.T.tolist(), strict=True)}
    root = element("Node", element("True"), *best_class(document, merits, relative=RELATIVE), id="top")
    outputs = document.outputs([shares.get(label, term(0)) for label in range(len(card.classes))])
    parts = document.schema([], computed=scores), outputs, *document.transformations(), root
    return element("TreeModel", *parts, functionName="classification")
