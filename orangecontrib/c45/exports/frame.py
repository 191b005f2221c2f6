"""The nodes as a DataFrame."""

import pandas as pd

from ..nodes import NamedTree


def to_frame(tree: NamedTree) -> pd.DataFrame:
    nodes = tree.nodes
    columns = {
        "depth": ([node.depth for node in nodes], "int64"),
        "attribute": ([node.attribute.name if node.attribute else None for node in nodes], object),
        "threshold": ([node.threshold for node in nodes], "float64"),
        "label": ([tree.classes[node.label] for node in nodes], object),
        "cases": ([node.weight for node in nodes], "float64"),
        "errors": ([node.errors for node in nodes], "float64"),
        "parent": ([node.parent and node.parent.number for node in nodes], "Int64"),
        "condition": ([node.condition and str(node.condition) for node in nodes], object),
        "branches": ([len(node.children) for node in nodes], "int64"),
        "class_weights": ([tuple(node.counts.tolist()) for node in nodes], object),
        "grown_node": ([node.origin for node in nodes], "int64"),
        "probabilities": ([tuple(tree.probabilities(node).tolist()) for node in nodes], object),
    }
    frame = pd.DataFrame({name: pd.Series(values, dtype=kind) for name, (values, kind) in columns.items()})
    return frame.rename_axis("node")
