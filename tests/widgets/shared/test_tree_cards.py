from itertools import combinations

import numpy as np
import pytest
from AnyQt.QtWidgets import QWidget
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from workflow_harness import application

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.widgets.shared.painting import Look
from orangecontrib.c45.widgets.trees.cards import Cards
from orangecontrib.c45.widgets.trees.folding import Folding, lineage


def bushy_tree(seed):
    random, sizes = np.random.RandomState(seed), (2, 2, 3, 3, 5, 9)
    columns = [DiscreteVariable(f"a{at}", tuple(map(str, range(size)))) for at, size in enumerate(sizes)]
    domain = Domain([*columns, ContinuousVariable("x")], DiscreteVariable("y", ("p", "q")))
    X = np.column_stack([random.randint(size, size=300) for size in (*sizes, 20)]).astype(float)
    return C45Learner("none")(Table.from_numpy(domain, X, random.randint(2, size=300))).named_tree


@pytest.fixture(scope="module")
def look():
    application()
    return Look(QWidget())


@given(st.integers(0, 1000))
def test_cards_never_overlap_and_every_node_is_shown_or_counted(look, seed):
    tree, folding, random = bushy_tree(seed), Folding(), np.random.RandomState(seed)
    folding.opened = {node.origin: 4 for node in tree.nodes if node.children and random.rand() < 0.85}
    wanted, cards = tree.nodes[random.randint(len(tree.nodes))], Cards(tree, look, 7, 1)
    folding.reveal([wanted])
    places, bounds = cards.arranged(tree.nodes[0], folding)
    assert wanted in [place.node for place in places if not place.more]
    assert not any(one.intersects(other) for one, other in combinations(map(cards.box, places), 2))
    for place in places:
        assert bounds.contains(cards.box(place)) and all(child.y > place.y for child in place.children)
        if place.children:
            assert sum(len(child.more) or 1 for child in place.children) == len(place.node.children)


@given(st.integers(0, 1000))
def test_what_opens_by_itself_fits(look, seed):
    tree, folding = bushy_tree(seed), Folding()
    (cards := Cards(tree, look, 7, 1)).open_to_fit(folding, 700, 600)
    _, bounds = cards.arranged(tree.nodes[0], folding)
    assert 0 in folding.opened and bounds.width() <= 700 and bounds.height() <= 600


def test_size_counts_a_subtree():
    nodes = bushy_tree(0).nodes
    assert all(node.size == sum(node in lineage(other) for other in nodes) for node in nodes)
