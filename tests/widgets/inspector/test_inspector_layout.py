from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.widgets.inspector.folding import Folding
from orangecontrib.c45.widgets.inspector.layout import HEIGHT, WIDTH, extent, lay_out, open_to_fit
from orangecontrib.c45.widgets.shared.outlines import size_of


def bushy_tree(seed):
    random, sizes = np.random.RandomState(seed), (2, 2, 3, 3, 5, 9)
    columns = [DiscreteVariable(f"a{at}", tuple(map(str, range(size)))) for at, size in enumerate(sizes)]
    domain = Domain([*columns, ContinuousVariable("x")], DiscreteVariable("y", ("p", "q")))
    X = np.column_stack([random.randint(size, size=300) for size in (*sizes, 20)]).astype(float)
    return C45Learner("none")(Table.from_numpy(domain, X, random.randint(2, size=300))).named_tree.nodes


def label_width(node):
    return 20 + 7 * node.number % 80


@given(st.integers(0, 1000))
def test_cards_never_overlap_and_every_node_is_shown_or_counted(seed):
    nodes, folding = bushy_tree(seed), Folding()
    random = np.random.RandomState(seed)
    folding.opened = {node.origin: 4 for node in nodes if node.children and random.rand() < 0.85}
    wanted = nodes[random.randint(len(nodes))]
    folding.reveal([wanted])
    places = lay_out(nodes[0], folding, label_width)
    assert wanted in [place.node for place in places if not place.more]
    for one, other in combinations(places, 2):
        assert abs(one.x - other.x) >= WIDTH or abs(one.y - other.y) >= HEIGHT
    for place in places:
        assert all(child.y > place.y for child in place.children)
        if place.children:
            assert sum(child.more or 1 for child in place.children) == len(place.node.children)


@given(st.integers(0, 1000))
def test_what_opens_by_itself_fits(seed):
    nodes, folding = bushy_tree(seed), Folding()
    open_to_fit(nodes, folding, 700, 600, label_width)
    left, right, bottom = extent(lay_out(nodes[0], folding, label_width))
    assert 0 in folding.opened and right - left <= 700 and bottom <= 600


def test_size_of_counts_a_subtree():
    assert all(size_of(node) == 1 + sum(map(size_of, node.children)) for node in bushy_tree(0))
