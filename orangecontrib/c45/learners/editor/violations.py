"""Where a tree that was made by hand breaks the constraints."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...common.wording import counted, listed
from ...core.trees.monotone import Direction, ordered_pairs
from ...data.orders import ranks_of
from ...nodes.conditions import format_threshold
from ...nodes.trees import NamedTree, Node
from ..compact.options import CompactOptions

#: Outputs that differ by less than this share of their range are equal but for rounding.
_ROUNDING = 1e-9


class Violation(NamedTuple):
    node: int
    #: The name of the option that is broken.
    option: str
    message: str


def violations_in(
    named: NamedTree, options: CompactOptions, directions: Mapping[int, Direction], outputs: np.ndarray
) -> list[Violation]:
    """`outputs` has, for each of the core's nodes, what the directions are about."""
    found = [Violation(node.number, *each) for node in named.nodes for each in _faults(named, node, options)]
    pairs = ordered_pairs(named.tree, directions)
    gaps = outputs[pairs[:, 0]] - outputs[pairs[:, 1]]
    wrong = np.flatnonzero(gaps > _ROUNDING * np.ptp(outputs))
    worst = {}  # By leaf and column, the leaf that it is most at odds with.
    for lower, higher, column in pairs[wrong[np.argsort(gaps[wrong])]].tolist():
        worst[lower, column], worst[higher, column] = higher, lower
    for (leaf, column), other in worst.items():
        name = listed([named.domain.attributes[column].name])
        message = f"Between this leaf and node {named.numbers[other]}, the prediction moves the wrong way in {name}."
        found.append(Violation(int(named.numbers[leaf]), "monotonic", message))
    return sorted(found)


def _faults(named: NamedTree, node: Node, options: CompactOptions) -> Iterator[tuple[str, str]]:
    if not (variable := node.attribute):
        if node.parent and node.weight < options.min_cases * (1 - _ROUNDING):
            yield "min_cases", f"This leaf has {counted(node.weight, 'case')}, fewer than {options.min_cases:,}."
        return
    name, cut = listed([variable.name]), node.threshold
    if node.depth == options.max_depth:
        yield "max_depth", f"This test makes the tree deeper than {options.max_depth:,}."
    if cut is not None:
        if options.digits and not variable.is_time and float(f"{cut:.{options.digits}g}") != cut:
            digits = counted(options.digits, "significant digit")
            yield "digits", f"The threshold {format_threshold(variable, cut)} of {name} has more than {digits}."
    elif (ranks := ranks_of(variable)) is not None:
        sides = named.tree.branch_maps[named.tree.nodes["map_start"][node.index] :][: len(ranks)]
        placed = (ranks >= 0) & (sides >= 0)
        if np.count_nonzero(np.diff(sides[placed][np.argsort(ranks[placed])])) > 1:
            yield "ordered", f"This test does not cut {name} at one place in its order."
