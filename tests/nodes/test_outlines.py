import ast

import numpy as np
import pytest
from naive_outlines import class_weights, frame_of, rows_by_node
from random_tables import random_table, table_of

from orangecontrib.c45 import C45Classifier, C45Learner, CompactTreeLearner
from orangecontrib.c45.data.tables import admit
from orangecontrib.c45.nodes.outlines import checked_outline, counted, tree_of

CUT = {"column": "a0", "threshold": 0.0, "unknown": 0}
SUBSET = {"column": "a2", "categories": [["v0"], ["v1"]], "unknown": 1}


def recounted(outline, data):
    tree = counted(tree_of(outline, data.domain), admit(data).sample)
    return tree.counts[tree.preorder()]


@pytest.mark.parametrize("seed", range(4))
def test_a_compact_tree_comes_back_from_its_outline(seed):
    data = random_table(seed)
    model = CompactTreeLearner(7, smoothing=None)(data)
    outline = checked_outline("start", model)
    assert ast.literal_eval(repr(outline)) == outline == checked_outline("start", outline)
    np.testing.assert_allclose(recounted(outline, data), [node.counts for node in model.named_tree.nodes])


@pytest.mark.parametrize("splits", ["multiway", "binary", "subsets"])
@pytest.mark.parametrize("seed", range(3))
def test_a_c45_tree_is_rewritten_with_the_same_leaves(seed, splits):
    data = random_table(seed, unknown=0, weighted=False)
    model = C45Learner(splits=splits)(data)
    outline = checked_outline("start", model)
    leaves = [rows for rows, test in zip(rows_by_node(outline, frame_of(data)), outline, strict=True) if not test]
    found = [tuple(class_weights(rows, len(data.domain.class_var.values))) for rows in leaves]
    assert sorted(found) == sorted(tuple(leaf.counts) for leaf in model.named_tree.leaves if leaf.weight)


def test_an_estimator_sends_divided_values_the_heavier_way():
    x = np.array([[0.0]] * 5 + [[1.0]] * 9 + [[np.nan]])
    test, *leaves = checked_outline("start", C45Classifier().fit(x, [0] * 5 + [1] * 10))
    assert (test["threshold"], test["unknown"], leaves) == (0, 1, [None, None])


def test_a_category_in_neither_list_goes_with_the_unknown():
    data = table_of([[0, 0, value] for value in (0, 1, 2, np.nan)], [0, 0, 1, 1], [0, 2, 3])
    assert recounted([SUBSET, None, None], data).tolist() == [[2, 2], [1, 0], [1, 2]]


def test_a_deep_outline_needs_no_recursion():
    outline = [each for cut in range(2000) for each in (CUT | {"threshold": cut}, None)] + [None]
    assert recounted(checked_outline("start", outline), table_of([5000, -1], [0, 1]))[-1].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("tree", "start must be a fitted tree"),
        (C45Classifier(), "start must be a fitted tree"),
        ([], "not a whole tree"),
        ([CUT, None], "not a whole tree"),
        ([None, CUT, None], "not a whole tree"),
        ([{"column": "a0"}, None, None], "Each test of start"),
        ([CUT | {"threshold": np.nan}, None, None], "threshold of 'a0'"),
        ([CUT | {"unknown": 2}, None, None], "0 or 1"),
        ([SUBSET | {"categories": ["v0", "v1"]}, None, None], "two lists"),
        ([SUBSET | {"categories": [["v0"], ["v0"]]}, None, None], "Both branches of 'a2'"),
        ([CUT | {"column": "class"}, None, None], "'class', which the data's features lack"),
        ([CUT | {"column": "a2"}, None, None], "'a2' by a threshold"),
        ([SUBSET | {"column": "a0"}, None, None], "'a0' by categories"),
    ],
)
def test_a_bad_outline_is_refused(value, message):
    with pytest.raises(ValueError, match=message):
        tree_of(checked_outline("start", value), random_table(0).domain)
