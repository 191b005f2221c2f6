"""The nodes of a tree, or the rules of a list, as a DataFrame."""

from typing import Any

import pandas as pd

from ..nodes.clauses import conjunction
from ..nodes.rule_lists import NamedRules
from ..nodes.trees import NamedTree


def tree_frame(tree: NamedTree) -> pd.DataFrame:
    nodes = tree.nodes
    columns: dict[str, Any] = {
        "depth": [node.depth for node in nodes],
        "attribute": pd.Series([node.attribute.name if node.attribute else None for node in nodes], dtype=object),
        "threshold": pd.Series([node.threshold for node in nodes], dtype=float),
    }
    cases = {"cases": [node.weight for node in nodes]}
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
        columns |= {"errors": [node.errors for node in nodes], **links, "class_weights": counts}
        columns["grown_node"] = [node.origin for node in nodes]
        columns["probabilities"] = [tuple(node.outputs.tolist()) for node in nodes]
    return pd.DataFrame(columns).rename_axis("node")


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
    }
    return pd.DataFrame(columns)
