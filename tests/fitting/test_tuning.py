"""Choosing the confidence factor, m and alpha."""

import numpy as np
import pytest
from Orange.data import Table
from random_tables import assert_same_models, random_table, table_of

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.synthetic import quest, structureless

HEART = Table("heart_disease")


def test_the_tree_is_the_one_at_the_factor_of_least_score():
    model = C45Learner(confidence="auto", grafting="any")(HEART)
    tuning, curve = model.tuning, model.tuning.curve
    assert (tuning.parameter, tuning.chosen) == ("confidence", curve["confidence"][curve["score"].idxmin()])
    assert curve["nodes"].iloc[0] > 5 * curve["nodes"].iloc[-1]
    assert_same_models(model, C45Learner(confidence=tuning.chosen, grafting="any")(HEART))


def test_the_score_prices_size_and_gives_the_default_a_head_start():
    curve = C45Learner(confidence="auto")(HEART).tuning.curve
    least = curve["error"].min()
    rest = curve["score"] - curve["error"] - 0.03 * least**0.5 * np.log(curve["nodes"])
    expected = np.where(curve["confidence"] == 0.25, 0, 0.75 * (least * (1 - least) / 303) ** 0.5)
    np.testing.assert_allclose(rest, expected, atol=1e-12)


@pytest.mark.parametrize(("pruning", "parameter"), [("mep", "m"), ("ccp", "alpha")])
@pytest.mark.parametrize("seed", range(4))
def test_m_and_alpha_give_the_smallest_tree_of_least_pruning_error(pruning, parameter, seed):
    growing, held = random_table(seed, rows=300), random_table(seed + 60, weighted=False)
    model = C45Learner(pruning=pruning, pruning_data=held)(growing)

    def outcome(tree):
        return (tree(held) != held.Y).mean(), tree.node_count()

    curve = model.tuning.curve
    tried = [outcome(C45Learner(pruning=pruning, **{parameter: value})(growing)) for value in curve[parameter]]
    np.testing.assert_allclose(curve[["error", "nodes"]], tried)
    assert outcome(model) == min(tried)


def test_m_is_sought_among_the_papers_values_and_a_given_one_holds_nothing_out():
    searched, given = C45Learner(pruning="mep")(HEART), C45Learner(pruning="mep", m=8)(HEART)
    assert searched.tuning.curve["m"].tolist() == [0.5, 1, 2, 3, 4, 8, 12, 16, 32, 64, 128, 512, 1024]
    assert (searched.to_frame()["cases"][0], given.to_frame()["cases"][0], given.tuning) == (212, 303, None)


@pytest.mark.parametrize("rows", [250, 1000, 5000])
def test_noise_gives_a_tiny_tree(rows):
    tables = [structureless(rows, random_state=seed) for seed in range(5)]
    assert np.median([C45Learner(confidence="auto")(table).node_count() for table in tables]) <= 5
    assert C45Learner()(tables[0]).node_count() > rows / 4


def test_a_rare_class_with_a_clear_rule_is_kept():
    x = np.random.RandomState(0).uniform(size=(6000, 3))
    table = table_of(x, x[:, 1] > 0.994)
    assert C45Learner(confidence="auto")(table)(table).tolist() == table.Y.tolist()


def test_large_data_is_tuned_on_one_hold_out():
    training, test = quest(60_000, random_state=1), quest(20_000, random_state=2)
    tuned, default = C45Learner(confidence="auto")(training), C45Learner()(training)
    assert tuned.node_count() < 0.6 * default.node_count()
    assert (tuned(test) != test.Y).mean() < (default(test) != test.Y).mean() + 0.003
    assert (tuned.tuning.curve["nodes"] % 1 == 0).all()
