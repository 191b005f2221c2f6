"""The kernels agree with the plain recursive transcription, on random data with unknown values and weights."""

import copy
import math
from functools import cache

import naive_twin as twin
import numpy as np
import pytest
from random_tables import assert_matches_twin, random_table

from orangecontrib.c45 import C45Learner

SEEDS = [*(pytest.param(seed, marks=pytest.mark.quick) for seed in (1, 6)), 0, 2, 3, 4, 5, *range(7, 20)]
GRAFTINGS = ["none", "largest", "any"]


@cache
def grown(seed):
    table = random_table(seed)
    return table, C45Learner(pruning="none")(table), twin.Grower(table).grow()


def twin_for(method, table, grafting):
    """The product's options for a method, and the twin's simplifier."""
    n_classes, cases = len(table.domain.class_var.values), twin.cases_of(table)
    total = twin.weight(cases)
    costs = 1 - np.eye(n_classes) + 3 * np.eye(n_classes, k=-1)

    def cost_of(counts, label):
        return sum(counts) * ((np.array(counts) + 1) @ costs[:, label]) / (sum(counts) + n_classes)

    def cheapest(counts, old):
        return twin.most_frequent(list(-(np.array(counts) + 1) @ costs), old)

    def bits(counts, label):
        log_beta = sum(math.lgamma(n + 0.5) for n in counts) - math.lgamma(sum(counts) + n_classes / 2)
        return 1 - (log_beta - n_classes * math.lgamma(0.5) + math.lgamma(n_classes / 2)) / math.log(2)

    def test_bits(node):
        values = {case.x[node.attribute] for case in cases if not math.isnan(case.x[node.attribute])}
        return 1 + math.log2(table.X.shape[1]) + (0 if node.threshold is None else math.log2(len(values) - 1))

    def second_moment(counts, label):
        a, b = twin.base_error(counts, label) + 0.5, counts[label] + 1 - 1 / n_classes
        return sum(counts) * (a * b / (a + b) ** 2 / (a + b + 1) + (a / (a + b)) ** 2)

    priors = [n / total for n in twin.count(cases, n_classes)]
    options, estimate, more = {
        "ebp": ({"confidence": 0.25}, twin.ebp_estimate(0.25), {"slack": 0.1}),
        "rep": ({}, twin.base_error, {"relabels": False}),
        "mep": ({"m": 4}, twin.mep_estimate(4, priors), {}),
        "pep": ({}, twin.base_error, {"relabels": False}),
        "ccp": ({"alpha": 0.01}, lambda counts, label: twin.base_error(counts, label) + 0.01 * total, {}),
        "mdl": ({}, bits, {"charge": test_bits}),
        "knorm": ({"k": 2}, second_moment, {}),
        "cost": ({"costs": costs}, cost_of, {"labeller": cheapest, "drops_unanimous": True}),
    }[method]
    return options, twin.Simplifier(n_classes, estimate, grafting, **more)


def simplify_both(seed, method, grafting, record=False):
    table, model, root = grown(seed)
    root, cases = copy.deepcopy(root), twin.cases_of(table)
    options, simplifier = twin_for(method, table, grafting)
    if method == "pep":
        simplifier.simp_top_down(root, cases)
    elif method == "rep":
        options["pruning_data"] = random_table(seed + 60, rows=70, weighted=False)
        simplifier.simp(root, twin.cases_of(options["pruning_data"]), cases)
    else:
        simplifier.simp(root, cases, cases)
    return model.simplify(table, pruning=method, grafting=grafting, record=record, **options), root, simplifier


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "options",
    [{}, {"criterion": "gain", "min_cases": 1}, {"splits": "binary", "min_cases": 3}, {"max_depth": 2}],
    ids=str,
)
def test_growing(seed, options):
    table = random_table(seed)
    assert_matches_twin(C45Learner(pruning="none", **options)(table), twin.Grower(table, **options).grow())


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("method", ["ebp", "rep", "mep", "pep", "ccp", "mdl", "knorm", "cost"])
def test_simplifying_with_and_without_a_record(seed, method):
    for grafting in GRAFTINGS:
        recorded, root, simplifier = simplify_both(seed, method, grafting, record=True)
        assert_matches_twin(recorded, root)
        assert_matches_twin(simplify_both(seed, method, grafting)[0], root)
        assert (recorded.decisions["action"] == "graft").sum() == simplifier.grafts
        if method != "pep":  # The product keeps the subtrees' errors, as the paper's footnote 5 does.
            assert recorded.visits == simplifier.visits


@pytest.mark.parametrize("method", ["ebp", "rep", "mep", "pep"])
@pytest.mark.parametrize("grafting", ["largest", "any"])
def test_the_random_tables_do_set_off_grafts(method, grafting):
    assert any(simplify_both(seed, method, grafting)[2].grafts for seed in range(20))


@pytest.mark.parametrize("seed", SEEDS)
def test_predicting(seed):
    _, model, root = grown(seed)
    rows = random_table(seed + 60, rows=60, unknown=0.25, weighted=False)
    labels, probabilities = model(rows, model.ValueProbs)
    expected = [twin.predict(root, x) for x in rows.X]
    assert labels.tolist() == [label for label, _ in expected]
    np.testing.assert_allclose(probabilities, [shares for _, shares in expected], atol=1e-12)
    lengths = [sum(part * length for _, _, part, length in twin.paths(root, x)) for x in rows.X]
    assert model.weighted_depth(rows) == pytest.approx(np.mean(lengths))


@pytest.mark.parametrize("seed", [pytest.param(6, marks=pytest.mark.quick), *range(5)])
def test_grafts_are_tried_rightly_among_many_unknown_values(seed):
    table = random_table(seed, unknown=0.35)
    root, cases = twin.Grower(table).grow(), twin.cases_of(table)
    twin_for("ebp", table, "any")[1].simp(root, cases, cases)
    assert_matches_twin(C45Learner(grafting="any")(table), root)
