"""Tables on which "auto" once chose a wrong size, and the promise that a size is one model."""

import itertools

import numpy as np
import pytest
from Orange.data import Table
from random_tables import random_table, table_of

from orangecontrib.c45 import C45Learner, C45RulesLearner, CompactTreeLearner, from_json
from orangecontrib.c45.synthetic import quest, structureless

pytestmark = pytest.mark.filterwarnings("ignore::orangecontrib.c45.DataWarning")

SEARCHES = pytest.mark.parametrize("learner", [CompactTreeLearner, C45RulesLearner])
COSTS = {"yes": {"no": 30}}


def error(model, data):
    return (model(data) != data.Y).mean()


@SEARCHES
@pytest.mark.parametrize("n_classes", [33, 40])
def test_each_of_many_classes_is_predicted(learner, n_classes):
    x = np.arange(50 * n_classes)
    assert error(learner()(data := table_of(x[:, None], x // 50)), data) == 0


@SEARCHES
def test_parity_of_six_bits(learner):
    x = np.array(list(itertools.product((0, 1), repeat=6)) * 10)
    assert error(learner()(data := table_of(x, x.sum(axis=1) % 2, [2] * 6)), data) == 0


@pytest.mark.parametrize("learner", [CompactTreeLearner(), CompactTreeLearner(9), C45RulesLearner()], ids=repr)
@pytest.mark.parametrize("seed", range(3))
def test_a_lookup_from_states_to_regions(learner, seed):
    random = np.random.RandomState(seed)
    regions, states = random.permutation(50) % 9, random.randint(50, size=3_250)
    data = table_of(np.column_stack([states, random.rand(3_250, 2)]), regions[states], [50, 0, 0])
    assert error(learner(data[:250]), data[250:]) <= error(C45Learner()(data[:250]), data[250:]) + 0.03


@SEARCHES
@pytest.mark.parametrize("n_values", [100, 300])
def test_a_class_that_copies_a_column(learner, n_values):
    random = np.random.RandomState(n_values)
    x = np.append(random.randint(n_values, size=5 * n_values), np.arange(n_values).repeat(10))
    table = table_of(np.column_stack([x, random.rand(len(x), 2)]), x, [n_values, 0, 0], n_classes=n_values)
    data, new = table[: 5 * n_values], table[5 * n_values :]
    model, sizes = learner()(data), np.bincount(x[: 5 * n_values])
    # A class of one row cannot have a leaf or a rule of two cases to itself, so two of them share one.
    wrong = data.Y[model(data) != data.Y].astype(int)
    assert sizes[wrong].max() == 1 and len(wrong) <= np.count_nonzero(sizes == 1) / 2 + 1
    assert error(model, new) <= error(C45Learner()(data), new) + 0.03


def test_a_lookup_of_many_classes_keeps_only_some_of_the_large_trees():
    x = np.arange(120).repeat(4)
    leaves = CompactTreeLearner()(table_of(x[:, None], x, [120], n_classes=120)).frontier["leaves"]
    assert leaves.max() == 120 and len(leaves) < 60


@pytest.mark.parametrize("is_numbered", [False, True])
def test_copied_rows_do_not_make_the_claim_too_good(shared, is_numbered):
    pima = Table(str(shared / "data" / "pima.tab.gz"))

    def rows_of(rows):
        return table_of(np.column_stack([pima.X[rows], *[np.arange(len(rows))] * is_numbered]), pima.Y[rows])

    model = CompactTreeLearner()(rows_of(np.repeat(np.arange(400), 3)))
    assert model.frontier.query("chosen")["error"].item() > error(model, rows_of(np.arange(400, 768))) - 0.05


@pytest.mark.parametrize("learner", [C45Learner(confidence="auto"), CompactTreeLearner(), C45RulesLearner()], ids=str)
def test_titanic_as_counts_is_titanic_as_rows(learner):
    titanic = Table("titanic")
    kinds, counts = np.unique(np.column_stack([titanic.X, titanic.Y]), axis=0, return_counts=True)
    counted = Table.from_numpy(titanic.domain, kinds[:, :-1], kinds[:, -1], W=counts.astype(float))
    rows = Table.from_numpy(titanic.domain, counted.X.repeat(counts, axis=0), counted.Y.repeat(counts))
    assert learner(counted).to_rules() == learner(rows).to_rules()


@pytest.mark.parametrize("scoring", ["error", "auc"])
def test_a_rule_tells_a_high_risk_from_a_low_one_of_the_same_class(scoring):
    random, risky = np.random.RandomState(0), np.arange(1_000) >= 700
    data = table_of(
        np.column_stack([risky, random.rand(1_000, 2)]), random.rand(1_000) < 0.02 + 0.28 * risky, [2, 0, 0]
    )
    model = C45RulesLearner(scoring=scoring)(data)
    risks = model(data, model.Probs)[:, 1]
    assert model.rule_count() == 1 and not model(data).any()
    assert risks[risky].min() > 0.25 and risks[~risky].max() < 0.04


def test_late_loans_get_a_rule_and_no_test_on_the_states(shared):
    loans = Table(str(shared / "data" / "field" / "loans.tab.gz"))
    rules = C45RulesLearner(costs=COSTS)(loans)
    assert loans.Y[rules(loans) == 1].mean() > 2 * loans.Y.mean()
    tree = CompactTreeLearner(8, costs=COSTS)(loans)
    assert tree.leaf_count() > 2 and "state" not in tree.to_frame()["attribute"].tolist()


@pytest.mark.parametrize("learner", [C45Learner(confidence="auto"), CompactTreeLearner(), C45RulesLearner()], ids=str)
@pytest.mark.parametrize("rows", [250, pytest.param(1_000, marks=pytest.mark.slow)])
def test_noise_gives_one_answer_19_times_in_20(learner, rows):
    assert sum(len(learner(structureless(rows, random_state=seed)).to_frame()) == 1 for seed in range(20)) >= 19


@pytest.mark.parametrize("data", [random_table(1), Table("heart_disease"), quest(11_000, 7)], ids=len)
def test_a_limit_on_the_leaves_gives_the_frontiers_own_tree(data):
    auto = CompactTreeLearner()(data)
    for leaves in [size for size in (1, 3, 4, 8, 11, 24, 45) if size <= max(32, auto.frontier["leaves"].max())]:
        picked, limited = from_json(auto.to_json()).with_leaves(leaves), CompactTreeLearner(leaves)(data)
        assert (picked.to_rules(), picked.smoothing) == (limited.to_rules(), limited.smoothing)
