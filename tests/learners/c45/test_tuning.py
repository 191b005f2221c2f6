"""Choosing the confidence factor, m and alpha."""

import numpy as np
import pytest
from Orange.data import Table
from random_tables import assert_same_models, random_table, table_of
from sklearn import metrics

from orangecontrib.c45 import C45Learner, DataWarning
from orangecontrib.c45.synthetic import quest, structureless

HEART = Table("heart_disease")


def test_the_tree_is_the_one_at_the_factor_of_least_score():
    model = C45Learner(confidence="auto", grafting="any")(HEART)
    tuning, curve = model.tuning, model.tuning.curve
    assert (tuning.parameter, tuning.chosen) == ("confidence", curve["confidence"][curve["score"].idxmin()])
    assert curve["nodes"].iloc[0] > 5 * curve["nodes"].iloc[-1]
    assert_same_models(model, C45Learner(confidence=tuning.chosen, grafting="any")(HEART))


def test_a_small_tables_own_trees_are_judged_by_the_folds_trees_of_their_size():
    curve = C45Learner(confidence="auto")(HEART).tuning.curve
    assert curve["nodes"].tolist() == [C45Learner(confidence=each)(HEART).node_count() for each in curve["confidence"]]
    assert curve["nodes"].duplicated().any() and (curve.groupby("nodes")["error"].nunique() == 1).all()


def test_the_score_is_the_rule_of_the_manual():
    growing, held = HEART[::2], HEART[1::2]
    curve = C45Learner(confidence="auto", pruning_data=held)(growing).tuning.curve
    trees = [C45Learner(max_depth=0)(growing)]
    trees += [C45Learner(confidence=each, smoothing=10)(growing) for each in curve["confidence"]]
    errors = np.array([(tree(held) != held.Y).mean() for tree in trees])
    losses = np.array([metrics.log_loss(held.Y, tree(held, tree.Probs)) for tree in trees])
    least, nodes = errors.min(), [tree.node_count() for tree in trees]
    scores = (errors + losses * least / losses.min()) / 2 + np.sqrt(least * (1 - least) / 151) * np.log(nodes) * 0.4
    considered = np.isfinite(curve["score"])
    assert considered.sum() > 3
    np.testing.assert_allclose(curve["score"][considered], scores[1:][considered])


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


@pytest.mark.parametrize(("rows", "cut"), [(1000, 0.99), (2000, 0.99), (6000, 0.994)])
@pytest.mark.parametrize("seed", range(8))
def test_a_rare_class_with_a_clear_rule_is_kept(rows, cut, seed):
    x = np.random.RandomState(seed).uniform(size=(rows, 3))
    table = table_of(x, x[:, 1] > cut)
    assert C45Learner(confidence="auto")(table)(table).tolist() == table.Y.tolist()


def noisy_rare_class(rows, seed):
    """The first column ranks the cases well, but almost nowhere is the rare class the more probable."""
    random = np.random.RandomState(seed)
    x = random.randint(3, size=(rows, 8))
    return table_of(x, random.uniform(size=rows) < np.array([0.05, 0.2, 0.47])[x[:, 0]], [3] * 8)


def test_the_chosen_trees_keep_most_of_the_best_ranking():
    for seed in range(4):
        tuning = C45Learner(confidence="auto")(noisy_rare_class(900, seed)).tuning
        leads = tuning.curve.set_index("confidence")["auc"] - 0.5
        assert leads[tuning.chosen] >= 0.8 * leads.max() > leads.min()


@pytest.mark.parametrize(
    ("scoring", "measure"),
    [
        ("balanced_error", lambda y, labels, _: 1 - metrics.balanced_accuracy_score(y, labels)),
        ("auc", lambda y, _, probabilities: 1 - metrics.roc_auc_score(y, probabilities[:, 1])),
        ("log_loss", lambda y, _, probabilities: metrics.log_loss(y, probabilities)),
        ("cost", lambda y, labels, _: np.array([[0, 1], [5, 0]])[y.astype(int), labels.astype(int)].mean()),
    ],
)
def test_auto_aims_at_the_measure_that_scoring_names(scoring, measure):
    growing, held = HEART[::2], HEART[1::2]
    costs = {"costs": [[0, 1], [5, 0]]} if scoring == "cost" else {}
    model = C45Learner("ccp", scoring=scoring, pruning_data=held, **costs)(growing)
    trees = [C45Learner("ccp", alpha=alpha, smoothing=10)(growing) for alpha in model.tuning.curve["alpha"]]
    losses = [measure(held.Y, *tree(held, tree.ValueProbs)) for tree in trees]
    np.testing.assert_allclose(model.tuning.curve["score"], losses)
    assert_same_models(model, C45Learner("ccp", alpha=model.tuning.curve["alpha"][np.argmin(losses)])(growing))


@pytest.mark.parametrize("scoring", ["balanced_error", "auc", "log_loss", "cost"])
def test_any_scoring_keeps_a_real_tree_and_leaves_noise_small(scoring):
    learner = C45Learner(confidence="auto", scoring=scoring)
    assert 3 <= learner(HEART).node_count() <= 1.5 * C45Learner()(HEART).node_count()
    assert np.median([learner(structureless(500, random_state=seed)).node_count() for seed in range(5)]) <= 5


def test_a_single_leaf_says_why_and_what_to_try():
    x = np.random.RandomState(0).randint(2, size=(400, 12))
    with pytest.warns(DataWarning, match="(?s)single leaf.*did not do clearly better.*class_weight") as told:
        model = C45Learner(confidence="auto", min_cases=1)(table_of(x, np.arange(400) % 4 == 0, [2] * 12))
    assert str(told[0].message) in model.to_text()
    for options, table, cause in [
        ({"pruning": "ccp", "alpha": 1}, HEART, "Try milder pruning"),
        ({"min_cases": 200}, HEART, "Try a smaller min_cases"),
        ({"max_depth": 0}, HEART, "depth is limited"),
        ({}, HEART[HEART.Y == 1], "of one class"),
    ]:
        assert cause in C45Learner(**options)(table).to_text()


def test_large_data_is_tuned_on_one_hold_out():
    training, test = quest(60_000, random_state=1), quest(20_000, random_state=2)
    tuned, default = C45Learner(confidence="auto")(training), C45Learner()(training)
    assert tuned.node_count() < 0.6 * default.node_count()
    assert (tuned(test) != test.Y).mean() < (default(test) != test.Y).mean() + 0.003
    assert (tuned.tuning.curve["nodes"] % 1 == 0).all()
