"""Hierarchical shrinkage: its formula, what it leaves alone, and that all outputs agree."""

import pickle

import numpy as np
import pytest
from exports.export_runners import answers_of, in_python, in_sqlite, knocked_out, rows_of
from Orange.data import Table
from random_tables import random_table, table_of

from orangecontrib.c45 import C45Classifier, C45Learner, C45Model
from orangecontrib.c45.synthetic import structureless

HEART = Table("heart_disease")
HOLEY = knocked_out(HEART, 0.2)


def shrunk(node, strength):
    if node.parent is None:
        return node.counts / node.weight
    step = node.counts / node.weight - node.parent.counts / node.parent.weight if node.weight else 0
    return shrunk(node.parent, strength) + step / (1 + strength / node.parent.weight)


@pytest.mark.parametrize("strength", [0, 3, 500])
@pytest.mark.parametrize("seed", range(3))
def test_the_formula(seed, strength):
    tree = C45Learner("none", smoothing=strength)(random_table(seed)).named_tree
    for node in tree.nodes:
        assert tree.probabilities(node) == pytest.approx(shrunk(node, strength), abs=1e-12)


@pytest.mark.parametrize("smoothing", [200, "auto"])
@pytest.mark.parametrize("options", [{}, {"confidence": "auto"}, {"pruning": "rep"}, {"class_weight": {"1": 4}}])
def test_it_changes_neither_the_tree_nor_a_prediction(options, smoothing):
    plain, smooth = C45Learner(**options)(HEART), C45Learner(**options, smoothing=smoothing)(HEART)
    assert plain.to_frame().drop(columns="probabilities").equals(smooth.to_frame().drop(columns="probabilities"))
    assert smooth(HOLEY).tolist() == plain(HOLEY).tolist()
    assert smooth(HOLEY, smooth.Probs).min() > 0


@pytest.mark.parametrize("options", [{"smoothing": "auto"}, {"smoothing": 50, "class_weight": {"1": 4}}])
def test_every_export_and_the_viewers_give_the_models_probabilities(options):
    model, rows, module = C45Learner(**options)(HEART), rows_of(HOLEY), {}
    expected, tree = model(HOLEY, model.Probs), model.named_tree
    exec(model.to_python(), module)
    np.testing.assert_allclose([list(module["predict_proba"](row).values()) for row in rows], expected)
    assert in_python(model.to_python(), rows) == in_sqlite(model.to_sql(), rows) == answers_of(model, HOLEY)
    for stored in (C45Model.from_json(model.to_json()), pickle.loads(pickle.dumps(model))):
        np.testing.assert_allclose(stored(HOLEY, model.Probs), expected)
        assert stored.smoothing == model.smoothing
    leaves = [node for node in tree.nodes if not node.children]
    assert model.to_rule_table().get_column("Confidence").tolist() == [tree.probabilities(n)[n.label] for n in leaves]
    for view in (model.root, *model.root.children):
        assert view.value / view.value.sum() == pytest.approx(tree.probabilities(view.node))


def test_auto_shrinks_noise_hard_and_a_clean_rule_hardly():
    assert C45Learner(smoothing="auto")(structureless(500)).smoothing >= 256
    assert C45Learner(smoothing="auto")(table_of(np.arange(300) % 2, np.arange(300) % 2, [2])).smoothing < 1


@pytest.mark.parametrize("y", [[1], [0, 1], [0, 0, 1, 1]])
def test_tiny_tables_can_be_tuned(y):
    model = C45Learner(smoothing="auto", confidence="auto", class_weight="balanced")(table_of(np.arange(len(y)), y))
    assert model(np.array([0.0]), model.Probs).sum() == pytest.approx(1)


def test_log_probabilities():
    for smoothing, is_finite in ((None, False), (5, True)):
        estimator = C45Classifier(smoothing=smoothing).fit(HEART.X, HEART.Y)
        logarithms = estimator.predict_log_proba(HEART.X)
        np.testing.assert_allclose(np.exp(logarithms), estimator.predict_proba(HEART.X))
        assert np.isfinite(logarithms).all() == is_finite
