"""A search for subsets returns to Python as it goes, and that changes no tree."""

import itertools

import numpy as np
import pytest
from random_tables import table_of

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.core.c45_growing import grow, subsets
from orangecontrib.c45.core.runtime.progress import BUDGET


def many_categories(n_rows, n_values):
    random = np.random.RandomState(0)
    values = random.randint(n_values, size=(n_rows, len(n_values)))
    labels = (values[:, -1] + values[:, 0] % 2 + random.randint(2, size=n_rows)) % 6
    return table_of(values, labels, n_values)


@pytest.fixture(params=["in the kernel", "by threads"])
def scoring(request, monkeypatch):
    if request.param == "by threads":
        monkeypatch.setattr(grow, "_SMALLEST_SHARED_NODE", 100)
        monkeypatch.setattr(grow, "_SMALLEST_SHARED_TREE", 100)


def test_a_search_reports_as_it_goes_and_can_be_cancelled(scoring):
    data, learner = many_categories(9000, [300]), C45Learner("none", splits="subsets", max_depth=1, n_jobs=1)
    reports = []
    learner(data, progress_callback=reports.append)
    # Merging 300 blocks into a few tries about 300³ / 6 pairs, each over 6 classes.
    assert len(reports) > 300**3 / BUDGET + 5
    calls = itertools.count()

    def cancel(_):
        if next(calls) == len(reports) // 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        learner(data, progress_callback=cancel)


@pytest.mark.parametrize("criterion", ["gain", "gain_ratio"])
def test_where_a_search_pauses_does_not_change_the_tree(scoring, monkeypatch, criterion):
    data = many_categories(1500, [40, 5, 2, 60])
    learner = C45Learner("none", splits="subsets", criterion=criterion, n_jobs=2)
    expected, new_blocks = learner(data).to_json(), subsets.new_blocks
    for left in (-1, 100, 3000, 20_000, 150_000):

        def nearly_spent(*sizes, left=left):
            blocks = new_blocks(*sizes)
            blocks.search["effort"] = BUDGET - left
            return blocks

        monkeypatch.setattr("orangecontrib.c45.core.c45_growing.scoring.new_blocks", nearly_spent)
        assert learner(data).to_json() == expected
