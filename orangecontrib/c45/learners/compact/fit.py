"""All that a compact model knows apart from names, and the same as plain values for pickles and JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from Orange.data import Domain

from ...core.trees.moments import N_BINS, Moments, Range
from ...core.trees.tree import Tree
from ...data.encoding import value_counts
from ...stored.trees import from_columns, to_columns
from ...stored.versions import stored_smoothing
from .options import CompactOptions


def leaves_of(tree: Tree) -> int:
    return (len(tree.nodes) + 1) // 2


@dataclass(frozen=True)
class CompactFit:
    options: CompactOptions
    #: The frontier, from the single leaf or from `start` up.
    trees: tuple[Tree, ...]
    #: The place there of the tree that predicts.
    place: int
    #: Each tree's strength of smoothing.
    strengths: tuple[float | None, ...]
    #: By name, a number for each tree: its `loss`, and any validated measures.
    measures: dict[str, list[float]]
    #: The place that "auto" chose.
    chosen: int | None
    #: Only for a number: those of each tree, and the range that their histograms cover.
    moments: tuple[Moments, ...] = ()
    range: Range | None = None
    #: Only under `monotonic`: each tree's [node, output], pooled where they would go the wrong way.
    outputs: tuple[np.ndarray, ...] = ()

    @property
    def tree(self) -> Tree:
        return self.trees[self.place]

    @property
    def smoothing(self) -> float | None:
        return self.strengths[self.place]


def to_state(fit: CompactFit) -> dict[str, Any]:
    trees = [to_columns(tree) for tree in fit.trees]
    for columns, tree, moments in zip(trees, fit.trees, fit.moments, strict=False):
        columns |= {name: each[tree.preorder()] for name, each in moments._asdict().items()}
    for columns, tree, outputs in zip(trees, fit.trees, fit.outputs, strict=False):
        columns["outputs"] = outputs[tree.preorder()]
    return ({"range": list(fit.range)} if fit.range else {}) | {
        "options": fit.options.as_dict(),
        "trees": {str(leaves_of(tree)): columns for tree, columns in zip(fit.trees, trees, strict=True)},
        "leaves": leaves_of(fit.tree),
        "chosen": None if fit.chosen is None else leaves_of(fit.trees[fit.chosen]),
        "smoothing": fit.smoothing,
        "strengths": fit.strengths,
        "measures": fit.measures,
    }


def from_state(state: Mapping[str, Any], domain: Domain) -> CompactFit:
    options = CompactOptions(**dict(state["options"]))
    n_values, n_classes = value_counts(domain), len(domain.class_var.values) if domain.has_discrete_class else N_BINS
    stored = sorted(state["trees"].values(), key=lambda columns: len(columns["kind"]))
    trees = [from_columns(each, n_values, n_classes) for each in stored]
    sizes = [leaves_of(tree) for tree in trees]
    if sizes[0] != (options.start or [None]).count(None) or any(
        smaller == larger for smaller, larger in pairwise(sizes)
    ):
        raise ValueError("its trees do not rise in size from a single leaf, or from its start.")
    if any(((tree.nodes["n_children"] > 0) != (tree.nodes["unknown_way"] > 0)).any() for tree in trees):
        raise ValueError("a test has no branch for unknown values.")
    if len({tree.counts.shape[1] for tree in trees}) > 1:
        raise ValueError("its trees differ in their classes.")
    measures = {
        str(name): np.array(each, float).reshape(len(trees)).tolist() for name, each in state["measures"].items()
    }
    chosen = None if state["chosen"] is None else sizes.index(state["chosen"])
    strengths = tuple(stored_smoothing(options, each) for each, _ in zip(state["strengths"], trees, strict=True))
    if stored_smoothing(options, state["smoothing"]) != strengths[sizes.index(state["leaves"])]:
        raise ValueError("its smoothing is not that of its size.")
    fit = CompactFit(options, tuple(trees), sizes.index(state["leaves"]), strengths, measures, chosen)
    if any("outputs" in columns for columns in stored):
        width = trees[0].counts.shape[1] if domain.has_discrete_class else 0
        fit = replace(fit, outputs=tuple(_read_outputs(*each, width) for each in zip(stored, trees, strict=True)))
    if domain.has_discrete_class:
        return fit
    bounds = Range(*map(float, state["range"]))
    if not 0 <= bounds.span < np.inf or trees[0].counts.shape[1] != N_BINS:
        raise ValueError("the range of its target is wrong.")
    return replace(fit, moments=tuple(map(_read_moments, stored, trees)), range=bounds)


def _read_outputs(columns: Mapping[str, Any], tree: Tree, n_classes: int) -> np.ndarray:
    outputs = np.array(columns["outputs"], float).reshape(len(tree.nodes), n_classes or 1)
    if not np.isfinite(outputs).all() or (n_classes and not np.allclose(outputs.clip(0).sum(axis=1), 1)):
        raise ValueError("an output is out of range.")
    return outputs[np.argsort(tree.preorder())]


def _read_moments(columns: Mapping[str, Any], tree: Tree) -> Moments:
    both = np.array([columns[name] for name in Moments._fields], float).reshape(2, len(tree.nodes))
    if not np.isfinite(both).all() or (both[1] < 0).any():
        raise ValueError("a mean or a deviation is out of range.")
    return Moments(*both[:, np.argsort(tree.preorder())])
