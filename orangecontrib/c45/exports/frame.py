"""The nodes of a tree, the rules of a list, or the lines of a scorecard, as a DataFrame."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

from ..common.wording import cell_text
from ..nodes.clauses import conjunction
from ..nodes.rule_lists import NamedRules
from ..nodes.scorecards import NamedCard
from ..nodes.targets import Outcome, Target
from ..nodes.trees import NamedTree


def tree_frame(tree: NamedTree) -> pd.DataFrame:
    nodes = tree.nodes
    columns: dict[str, Any] = {
        "depth": [node.depth for node in nodes],
        "attribute": pd.Series([node.attribute.name if node.attribute else None for node in nodes], dtype=object),
        "threshold": pd.Series([node.threshold for node in nodes], dtype=float),
    }
    cases = {"cases": [node.weight * node.has_cases for node in nodes]}
    links = {
        "parent": pd.Series([node.parent and node.parent.number for node in nodes], dtype="Int64"),
        "condition": pd.Series([node.condition and str(node.condition) for node in nodes], dtype=object),
        "branches": [len(node.children) for node in nodes],
    }
    counts = [tuple(node.counts.tolist()) for node in nodes]
    if tree.target.is_number:
        moments = {"mean": [node.mean for node in nodes], "deviation": [node.deviation for node in nodes]}
        columns |= {"label": [node.label for node in nodes], **cases, **moments, **links, "histogram": counts}
    else:
        columns |= {"label": pd.Series([tree.classes[node.label] for node in nodes], dtype=object), **cases}
        columns |= {"errors": [node.errors * node.has_cases for node in nodes], **links, "class_weights": counts}
        columns["grown_node"] = [node.origin for node in nodes]
        columns["probabilities"] = [tuple(node.outputs.tolist()) for node in nodes]
    columns["segment"] = pd.Series([node.segment for node in nodes], dtype="Int64")
    return pd.DataFrame(columns | _rates(tree.target, nodes)).rename_axis("node")


def rules_frame(listed: NamedRules) -> pd.DataFrame:
    rules = listed.rules
    columns = {
        "rule": [rule.number for rule in rules],
        "condition": pd.Series([conjunction(rule.clauses) or None for rule in rules], dtype=object),
        "conditions": [len(rule.clauses) for rule in rules],
        "label": pd.Series([listed.classes[rule.label] for rule in rules], dtype=object),
        "cases": [rule.weight for rule in rules],
        "errors": [rule.errors for rule in rules],
        "accuracy": [rule.accuracy for rule in rules],
        "class_weights": [tuple(rule.counts.tolist()) for rule in rules],
        "probabilities": [tuple(rule.outputs.tolist()) for rule in rules],
        "segment": [rule.segment for rule in rules],
    }
    return pd.DataFrame(columns | _rates(listed.target, rules))


def _rates(target: Target, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    return {"rate": [target.rate(each.counts) for each in outcomes]} if target.rated else {}


def card_frame(card: NamedCard) -> pd.DataFrame:
    lines, none = card.lines, np.full(len(card.base), np.nan)
    columns = {
        "block": pd.Series([None, *(at for at, block in enumerate(card.blocks) for _ in block.lines)], dtype="Int64"),
        "attribute": pd.Series([None, *(line.attribute.name for line in lines)], dtype=object),
        "answer": pd.Series([None, *(line.text for line in lines)], dtype=object),
        "condition": pd.Series([None, *(line.condition for line in lines)], dtype=object),
        "depth": [0, *(line.depth for line in lines)],
        "cases": [card.class_weights().sum(), *(line.weight for line in lines)],
    }
    points = np.array([card.base, *(none if line.points is None else line.points for line in lines)])
    return pd.DataFrame(columns | dict(zip(card.column_names("points"), points.T, strict=True))).rename_axis("line")


def card_table(card: NamedCard) -> Table:
    """Points for dates are in the card's own unit, and their base counts from 1970."""
    frame, (unit, size) = card_frame(card), card.target.unit_of_points
    names = card.column_names(f"Points in {unit}s" if unit else "Points")
    points = frame[card.column_names("points")].to_numpy() / size
    figures = [frame["cases"], frame["block"].fillna(-1) + 1, frame["depth"], frame.index]
    texts = frame[["condition", "attribute", "answer"]].fillna({"condition": "Base"}).fillna("")
    decimals = max(-card.card.exponent, 0)
    variables = [ContinuousVariable(name, decimals) for name in names] + [ContinuousVariable("Cases")]
    variables += [ContinuousVariable(name, 0) for name in ("Block", "Depth", "Line")]
    domain = Domain(variables, metas=[StringVariable(name.capitalize()) for name in texts])
    metas = np.array([list(map(cell_text, row)) for row in texts.to_numpy()], object)
    table = Table.from_numpy(domain, np.column_stack([points, *figures]).astype(float), metas=metas)
    table.name = "Scorecard"
    return table
