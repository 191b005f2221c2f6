"""The search for a rule list, against its naive twin."""

import naive_rules as naive
import numpy as np
import pytest
from random_tables import table_of

from orangecontrib.c45 import C45RulesLearner
from orangecontrib.c45.core.binning.problem import binned_problem
from orangecontrib.c45.core.constraints import Constraints
from orangecontrib.c45.core.objectives.objective import Objective
from orangecontrib.c45.core.rule_search import candidates, decoding, draft
from orangecontrib.c45.core.rule_search.lanes import LANES
from orangecontrib.c45.core.rule_search.local_search import LocalSearch
from orangecontrib.c45.core.rule_search.search import Task, price_path, prices_for
from orangecontrib.c45.core.runtime.progress import ignore
from orangecontrib.c45.core.runtime.threads import Team
from orangecontrib.c45.core.trees.rule_list import RuleList
from orangecontrib.c45.data.tables import admit
from orangecontrib.c45.learners.c45.options import C45Options
from orangecontrib.c45.learners.c45.stages import grow_tree

pytestmark = pytest.mark.quick
SEEDS = range(6)


def unpruned(sample, by_ratio, progress):
    return grow_tree(sample, C45Options(splits="binary", min_cases=1, pruning="none"), 1, progress)


class Bench:
    def __init__(self, seed, rows=50, n_values=(0, 4, 0, 2)):
        random = np.random.RandomState(seed)
        x = np.column_stack([random.permutation(rows) % (size or 6) for size in n_values]).astype(float)
        y = ((x[:, 0] > 2) + (x[:, 1] % 2) * (abs(x[:, 2] - 2.5) < 2) + (random.uniform(size=rows) < 0.15)) % 3
        x[random.uniform(size=x.shape) < 0.08 * (seed % 2)] = np.nan
        self.table = table_of(x, y, list(n_values), random.choice([1, 1, 2.5], rows), 3)
        self.costs = random.randint(1, 5, (3, 3)) * (1 - np.eye(3)) if seed % 3 == 0 else None
        self.sample = admit(self.table).sample
        with Team(1, ignore) as team:
            self.problem, self.coding = binned_problem(
                self.sample, Objective.of_classes(self.sample.n_classes), Constraints.of(0, None), team, pools_rare=True
            )
        self.cases = draft.cases_of(self.sample, self.problem, self.costs)
        self.current = LocalSearch(self.cases, 3, 30, lambda: None)
        trees = candidates.grow_trees(self.cases, 3, unpruned, 3, seed, lambda: None)[:3]
        self.pool = candidates.fill_pool(self.cases, 3, trees, lambda: None)

    def listed(self, snapshot):
        rules = [
            [
                decoding._as_test(*each, self.problem, self.coding)
                for each in zip(tests[:size].tolist(), words, strict=False)
            ]
            for size, tests, words in zip(snapshot.rules["n_conditions"], *snapshot[1:3], strict=True)
        ]
        return naive.rules_of(RuleList.of(rules), [*snapshot.rules["label"].tolist(), snapshot.default])

    def score(self, rules, price):
        return naive.loss(rules, self.table, self.costs) + price * naive.length(rules, self.table)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_editor_knows_each_cases_rule_and_no_step_raises_the_score(seed):
    bench = Bench(seed)
    for price in (4, 1.5, 0.5):
        before = bench.current.snapshot().score(price)
        snapshot = bench.current.climb(bench.pool, price)
        rules = bench.listed(snapshot)
        assert bench.current.draft.deciders.tolist() == [naive.decider(rules, row) for row in bench.table.X]
        assert snapshot.score(price) == pytest.approx(bench.score(rules, price)) and snapshot.score(price) <= before
    assert len(rules) > 3


@pytest.mark.parametrize("seed", SEEDS)
def test_no_single_change_improves_a_settled_rule(seed):
    bench, price = Bench(seed), 0.7
    current = bench.current
    n_checked = 0
    for place in range(len(current.climb(bench.pool, 1.5).rules)):
        current.lift(min(place, current.n_rules - 1))
        slot = current.draft.order[current.n_rules]
        if current.offer(price):
            rules, n_checked = bench.listed(current.snapshot()), n_checked + 1
            others = naive.neighbours(rules, current.draft.order.tolist().index(slot), bench.table)
            assert min(bench.score(other, price) for other in others) >= bench.score(rules, price) - 1e-6
    assert n_checked


@pytest.mark.parametrize("seed", SEEDS)
def test_a_candidate_gains_what_its_best_insertion_does(seed):
    bench = Bench(seed)
    current, chosen = bench.current, bench.pool.distinct[::5].copy()
    snapshot, gains = current.climb(bench.pool, 2), np.empty(len(chosen))
    rules = bench.listed(snapshot)
    candidates.rate(bench.cases, current.draft, bench.pool, chosen, gains, np.empty(LANES * 32))
    for index, gain in zip(chosen.tolist(), gains, strict=True):
        candidates.take(bench.cases, current.draft, bench.pool, index)
        hand = current.draft.order[[current.n_rules]]
        taken = snapshot._replace(
            **{name: getattr(current.draft, name)[hand] for name in ("rules", "conditions", "members")}
        )
        lists = ([*rules[:at], bench.listed(taken)[0], *rules[at:]] for at in range(len(rules)))
        assert gain == pytest.approx(snapshot.loss - min(naive.loss(each, bench.table, bench.costs) for each in lists))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_finished_list_counts_its_real_cases_and_has_no_idle_rule(seed):
    bench = Bench(seed)
    problem = bench.problem._replace(constraints=Constraints.of(5, None))
    path = price_path(bench.sample, Task(bench.problem, bench.costs, 2 + seed, 0, unpruned), lambda: None)
    for price in prices_for(bench.sample, bench.costs)[::2]:
        path.step(price)
    found = decoding.finish(path.perfected(-1, price), bench.sample, problem, bench.coding, bench.costs, lambda: None)
    rules, counts = naive.rules_of(found.rules, found.labels.tolist()), np.zeros(found.counts.shape)
    for row, label, weight in zip(bench.table.X, bench.table.Y, bench.table.W, strict=True):
        counts[naive.decider(rules, row), int(label)] += weight
    np.testing.assert_allclose(found.counts, counts)
    assert 1 < len(rules) <= 3 + seed and counts[:-1].sum(axis=1).min() >= 5 and counts[-1].any()
    whole = naive.loss(rules, bench.table, bench.costs)
    assert all(
        naive.loss(rules[:at] + rules[at + 1 :], bench.table, bench.costs) > whole for at in range(len(rules) - 1)
    )


def test_many_categories_and_many_numbers():
    """Past 32 categories a condition takes another path, and past 64 values a new one is found in bins."""
    rows = np.arange(280)
    table = table_of(
        np.column_stack([rows % 70, rows * 37 % 280]), (rows % 70 % 33 == 1) & (rows * 37 % 280 > 20), [70, 0]
    )
    sample = admit(table).sample
    with Team(1, ignore) as team:
        problem, coding = binned_problem(
            sample, Objective.of_classes(sample.n_classes), Constraints.of(1, None), team, pools_rare=True
        )
    path = price_path(sample, Task(problem, None, 5, 0, unpruned), lambda: None)
    found = decoding.finish(path.step(0.3), sample, problem, coding, None, lambda: None)
    assert naive.rules_of(found.rules, found.labels.tolist())[0][0][0] == {1, 34, 67}
    assert found.labels[found.rules.deciders(sample.values)].tolist() == table.Y.tolist()


def test_a_whole_fit():
    x = np.arange(24) % 12
    model = C45RulesLearner(n_jobs=1)(table_of(x, abs(x - 5.5) < 3))
    assert naive.rules_of_model(model) == [({0: (2, 8)}, 1), ({}, 0)]
