"""A tree's stored form comes back whole, and a damaged one is refused before a kernel sees it."""

import numpy as np
import pytest
from random_tables import random_table

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.core.trees.answers import answers_of
from orangecontrib.c45.core.trees.predict import Predictor
from orangecontrib.c45.data.encoding import encode
from orangecontrib.c45.stored.trees import from_columns, to_columns

pytestmark = pytest.mark.quick

TABLE = random_table(2)
SAMPLE = encode(TABLE)


def tree_with(splits):
    return C45Learner(splits=splits)(TABLE).named_tree.tree


@pytest.mark.parametrize("splits", ["multiway", "subsets", "binary"])
def test_round_trip(splits):
    tree = tree_with(splits)
    lists = {name: column.tolist() for name, column in to_columns(tree).items()}
    back = from_columns(lists, SAMPLE.n_values, SAMPLE.n_classes)
    for one, other in zip(
        *(Predictor(each, answers_of(each)).predict(SAMPLE.values) for each in (tree, back)), strict=True
    ):
        assert np.array_equal(one, other)


@pytest.mark.parametrize(
    ("column", "value", "fault"),
    [
        ("kind", 9, "no known kind"),
        ("attribute", 99, "attribute is absent"),
        ("n_children", 7, "branches"),
        ("n_values", 99, "more values"),
        ("label", -1, "not one of the classes"),
        ("label", 0.5, "whole numbers"),
        ("threshold", None, "not a list of numbers"),
        ("threshold", "much", "not a list of numbers"),
        ("counts", [-1, 0, 0, 0], "negative"),
        ("counts", [1, 0, 0, 0], "not its children's"),
        ("branch_maps", 40, "leads to no branch"),
    ],
)
def test_damage_is_named(column, value, fault):
    columns = {name: column.tolist() for name, column in to_columns(tree_with("subsets")).items()}
    columns[column][0] = value
    with pytest.raises(ValueError, match=fault):
        from_columns(columns, SAMPLE.n_values, SAMPLE.n_classes)
