"""Each move of the search beside its naive twin, and the whole search beside an exhaustive one."""

import numpy as np
import pytest
from naive_search import NumberTwin, Twin
from random_tables import table_of, with_number

from orangecontrib.c45 import CompactTreeLearner
from orangecontrib.c45.core.binning.problem import binned_problem
from orangecontrib.c45.core.constraints import Constraints
from orangecontrib.c45.core.objectives.objective import Objective
from orangecontrib.c45.core.runtime.progress import ignore
from orangecontrib.c45.core.runtime.threads import Team
from orangecontrib.c45.core.tree_search.local_search import LocalSearch
from orangecontrib.c45.data.encoding import encode

#: From this seed on, the target is a number.
NUMBERS = 20
SEEDS = [pytest.param(seed, marks=[pytest.mark.quick] * (seed % NUMBERS < 2)) for seed in (*range(12), *range(20, 28))]


def small_table(seed, rows=50):
    """Only even seeds have categories. They have two classes, so that the search tries the best subset."""
    random = np.random.RandomState(seed)
    n_values = [0, 0, 0] if seed % 2 else [0, 0, 3, 2]
    x = np.column_stack([random.randint(n or 9, size=rows) for n in n_values]).astype(float)
    y = (x[:, 0] > 4) * (1 + (x[:, 1] > 3)) + (x[:, 2] == 1) + (random.uniform(size=rows) < 0.25)
    x[(random.uniform(size=x.shape) < 0.15) & (np.array(n_values) != 3)] = np.nan
    table = table_of(x, y % (2 + seed % 2), n_values, random.uniform(1, 2, size=rows))
    return with_number(table, y + random.normal(size=rows) / 3) if seed >= NUMBERS else table


def search_and_twin(table, min_cases=1, max_depth=None):
    sample = encode(table)
    objective, twin = Objective.of_classes(sample.n_classes), Twin
    if sample.targets is not None:
        objective, twin = objective._replace(targets=np.array(sample.targets)), NumberTwin
    problem, _ = binned_problem(sample, objective, Constraints.of(min_cases, max_depth), Team(1, ignore))
    return LocalSearch(problem, sample, lambda: None), twin(problem, sample)


@pytest.mark.parametrize("seed", SEEDS)
def test_growing_takes_the_best_test_of_the_best_leaf(seed):
    current, twin = search_and_twin(small_table(seed), min_cases=1 + 3 * (seed % 2))
    for _ in range(5):
        expected = twin.least_loss_by_growing(twin.read(current.snapshot()))
        assert current.grow(1)
        assert current.loss == pytest.approx(expected)
        assert twin.loss(twin.read(current.snapshot()), twin.cases) == pytest.approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_refitting_goes_on_until_no_test_can_be_bettered(seed):
    current, twin = search_and_twin(small_table(seed))
    for _ in range(6):
        current.grow(1)
    # The tree of other cases has tests that are wrong for these.
    other, _ = search_and_twin(small_table(seed + 2))
    for _ in range(4):
        other.grow(1)
    for start in (current.snapshot(), other.snapshot()):
        current.load(start)
        before = current.loss
        current.refit(100)
        tree = twin.read(current.snapshot())
        assert twin.loss(tree, twin.cases) == pytest.approx(current.loss)
        assert all(
            twin.loss(each, twin.cases) > current.loss - 1e-6 for each in twin.changed(tree, twin.cases, twin.refits)
        )
        assert current.loss <= before
    assert current.loss < before


@pytest.mark.parametrize("seed", SEEDS)
def test_shrinking_takes_the_cheapest_pruning_or_graft(seed):
    current, twin = search_and_twin(small_table(seed))
    for _ in range(8):
        current.grow(1)
    while current.leaves > 1:
        current.refit(100)
        before = current.snapshot()
        current.shrink(1)
        price = (twin.loss(twin.read(current.snapshot()), twin.cases) - before.loss) / (before.leaves - current.leaves)
        assert price == pytest.approx(twin.least_price_of_shrinking(twin.read(before)))


@pytest.mark.quick
@pytest.mark.parametrize("cut", [3, 64, 777, 1_497])
def test_a_cut_between_any_two_of_many_values_is_found(cut):
    current, _ = search_and_twin(table_of(np.arange(1_500), np.arange(1_500) >= cut))
    current.grow(1)
    assert current.snapshot().sums[1:].tolist() == [[cut, 0], [0, 1_500 - cut]]


@pytest.mark.slow
def test_the_search_is_nearly_always_as_good_as_an_exhaustive_one():
    gaps = []
    for seed in range(16):
        table = small_table(seed, rows=12)
        twin = search_and_twin(table)[1]
        frontier = CompactTreeLearner(4, min_cases=1, smoothing=None)(table).frontier
        found = [frontier["loss"][frontier["leaves"] <= leaves].min() for leaves in (2, 3, 4)]
        gaps.append(
            [loss - twin.least_loss(leaves, twin.cases) / table.W.sum() for leaves, loss in enumerate(found, 2)]
        )
    assert np.min(gaps) > -1e-9
    assert (np.mean(np.array(gaps) < 1e-9, axis=0) >= [1, 0.9, 0.75]).all()
    assert np.mean(gaps) < 0.005
