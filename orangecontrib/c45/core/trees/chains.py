"""Shortcuts for predicting. A chain tests one category after another, and a table answers it in one step."""

from typing import NamedTuple

import numpy as np

from ..runtime.jit import inlined, tiered
from .tree import BINARY

#: A chain gets a table only if that takes at most so many entries for each test, so memory follows the tree's size.
_ENTRIES_PER_TEST = 32


class Chains(NamedTuple):
    starts: np.ndarray  # for each node, where the table of the chain that it heads starts in `exits`, or else -1
    exits: np.ndarray  # for each category, the node at which it leaves the chain


def chains_of(nodes: np.ndarray) -> Chains:
    room = _ENTRIES_PER_TEST * np.count_nonzero(nodes["kind"] == BINARY)
    chains = Chains(np.full(len(nodes), -1), np.empty(room, np.int32))
    _fill_tables(nodes, chains)
    return chains


@tiered
def _fill_tables(nodes: np.ndarray, chains: Chains) -> None:
    size = 0
    for head in range(len(nodes)):
        if nodes[head].kind != BINARY or _continues_a_chain(nodes, head):
            continue
        last, length, n_values = head, 1, nodes[head].n_values
        while _continues_a_chain(nodes, nodes[last].first_child + 1):
            last, length = nodes[last].first_child + 1, length + 1
        if n_values > length * _ENTRIES_PER_TEST:
            continue
        for category in range(n_values):
            chains.exits[size + category] = nodes[last].first_child + 1
        for _ in range(length):  # Upwards, so that the first of two tests for one category prevails.
            chains.exits[size + int(nodes[last].threshold)] = nodes[last].first_child
            last = nodes[last].parent
        chains.starts[head] = size
        size += n_values


@inlined
def _continues_a_chain(nodes: np.ndarray, index: int) -> bool:
    node, parent = nodes[index], nodes[max(nodes[index].parent, 0)]
    is_like_parent = node.kind == BINARY and parent.kind == BINARY and node.attribute == parent.attribute
    return is_like_parent and index == parent.first_child + 1
