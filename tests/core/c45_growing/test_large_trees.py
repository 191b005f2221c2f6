"""Trees whose class weights would not fit in memory."""

import numpy as np
import pytest
from random_tables import table_of

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.common import limits
from orangecontrib.c45.core.c45_growing import grow


@pytest.mark.parametrize("splits", ["multiway", "subsets", "binary"])
def test_many_categories_with_many_classes_are_refused_by_name(splits):
    data = table_of([0, 0, 1, 1], [0, 0, 1, 1], [200_000], n_classes=10_000)
    with pytest.raises(ValueError, match="categories × classes in 'a0': 2,000,000,000"):
        C45Learner(splits=splits)(data)


@pytest.mark.parametrize("in_subtrees", [False, True])
def test_the_limit_of_nodes_counts_the_whole_tree(monkeypatch, in_subtrees):
    if in_subtrees:
        monkeypatch.setattr(grow, "_SMALLEST_HANDOVER", 8)
        monkeypatch.setattr(grow, "_SMALLEST_SHARED_TREE", 8)
        monkeypatch.setattr(grow, "_SMALLEST_SHARED_NODE", 16)
    data, learner = table_of(np.arange(256) // 4, np.arange(256) // 4), C45Learner("none", n_jobs=2)
    monkeypatch.setattr(limits, "MAX_COUNTS", 127 * 64)
    assert learner(data).node_count() == 127
    for limit in (127 * 64 - 1, 640):
        monkeypatch.setattr(limits, "MAX_COUNTS", limit)
        with pytest.raises(ValueError, match=f"Nodes × classes so far.*The limit is {limit:,}"):
            learner(data)


def test_cells_of_many_distinct_numbers_count_for_more(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RANKED_CELLS", 399)
    numbers = np.arange(300)
    assert C45Learner()(table_of(numbers // 150, numbers // 150)).node_count() == 3
    with pytest.raises(ValueError, match="many distinct numbers: 400. The limit is 399"):
        C45Learner()(table_of(numbers, numbers // 150))
