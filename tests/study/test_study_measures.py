import numpy as np
import pandas as pd
import pytest
import scipy.stats
from Orange.classification import LogisticRegressionLearner, MajorityLearner, NaiveBayesLearner
from Orange.data import DiscreteVariable, Domain, Table
from sklearn import metrics
from study_helpers import Spy, rest

from orangecontrib.c45 import C45Learner, compare, size_curve, sweep_confidence
from orangecontrib.c45.study.statistics import friedman_test

HEART, IRIS = Table("heart_disease"), Table("iris")
COSTS, MATRIX = {"1": {"0": 5}}, np.array([[0, 1], [5, 0]])
THREE = {"C4.5": C45Learner(), "Bayes": NaiveBayesLearner(), "majority": MajorityLearner()}


@pytest.fixture(scope="module")
def several():
    return compare({"heart": HEART, "iris": IRIS, "part": HEART[:150]}, THREE, 5, 1, costs=COSTS)


@pytest.mark.parametrize("learner", [C45Learner(laplace=True), NaiveBayesLearner(), LogisticRegressionLearner()])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_weighted_measures_are_scikit_learns(learner):
    data, spy = HEART.copy(), Spy()
    with data.unlocked_reference():
        data.W = np.random.RandomState(0).uniform(0.5, 3, len(data))
    result = compare(data, {"it": learner, "spy": spy}, 3, 2, n_jobs=1, costs=COSTS)
    total = np.zeros((2, 2))
    for run, train in zip(result.runs.query("method == 'it'").itertuples(), spy.tables, strict=True):
        test = rest(data, train)
        (labels, probabilities), weights = learner(train)(test, 2), {"sample_weight": test.W}
        total += (confusion := metrics.confusion_matrix(test.Y, labels, **weights))
        assert run.auc == pytest.approx(metrics.roc_auc_score(test.Y, probabilities[:, 1].round(12), **weights))
        assert run.log_loss == pytest.approx(metrics.log_loss(test.Y, probabilities, **weights))
        assert run.balanced_error == pytest.approx(1 - metrics.balanced_accuracy_score(test.Y, labels, **weights))
        assert run.cost == pytest.approx((confusion * MATRIX).sum() / test.W.sum())
        recalls = metrics.recall_score(test.Y, labels, average=None, **weights)
        assert [run.recall_0, run.recall_1] == pytest.approx(recalls)
    assert result.confusion("it").to_numpy() == pytest.approx(total / 2)


def test_tables_with_different_classes(several):
    summary = several.summary().set_index(["data", "method"])
    assert summary.loc["heart", "recall_Iris-setosa"].isna().all() and summary.loc["iris", "recall_1"].isna().all()
    assert summary.loc[("iris", "C4.5"), "recall_Iris-setosa"] > 0.9
    assert summary.cost["iris"].equals(summary.error["iris"])
    assert summary.cost["heart", "majority"] == pytest.approx(5 * summary.error["heart", "majority"])
    assert several.confusion("Bayes", "iris").sum(axis=1).to_dict() == dict.fromkeys(IRIS.domain.class_var.values, 50)
    assert list(summary)[13:16] == ["time_ratio_to", "time_ratio", "pareto"]
    assert repr(several).count(" cost ") == 2 and f"{summary.auc['iris', 'Bayes']:.3f}" in repr(several)


def test_a_class_whose_name_ends_like_a_deviation_keeps_its_recall():
    domain = Domain([], DiscreteVariable("y", ("a_std", "a")))
    data = Table.from_numpy(domain, np.empty((12, 0)), np.repeat([0.0, 1], [8, 4]))
    row = compare(data, [MajorityLearner()], 2, 1).summary().iloc[0]
    assert (row.recall_a_std, row.recall_a) == (1, 0)


def test_costs_are_the_studys_or_else_those_that_the_learners_agree_on():
    by_name, by_place, other = (C45Learner("cost", costs=each) for each in (COSTS, MATRIX, MATRIX.T))
    assert np.array_equal(compare(HEART, [by_name, by_place, C45Learner()], 2, 1).cost_matrix(), MATRIX)
    assert np.array_equal(compare(HEART, [by_name, other], 2, 1, costs=2 * MATRIX).cost_matrix(), 2 * MATRIX)
    with pytest.warns(UserWarning, match="different costs"):
        runs = compare(HEART, [by_name, other], 2, 1).runs
    assert runs.cost.equals(runs.error)


def test_the_curves_have_the_same_measures():
    expected = compare(HEART, {"CF 25%": C45Learner()}, 3, 1, costs=COSTS)
    sweep = sweep_confidence(HEART, [0.25], 3, costs=COSTS)
    names = ["auc", "log_loss", "balanced_error", "cost", "recall_0", "recall_1_std"]
    pd.testing.assert_frame_equal(sweep.summary()[names], expected.summary()[names])
    curve = size_curve(HEART, sizes=[10, 200], folds=3, factors=[0.25], costs=COSTS)
    small, large = curve.confusion("CF 25%", size=10), curve.confusion("CF 25%")
    costs = [(each.to_numpy() * MATRIX).sum() / len(HEART) for each in (small, large)]
    assert costs == pytest.approx(list(curve.summary().cost), rel=0.01) and not small.equals(large)


def test_a_plus_is_better_whichever_way_the_measure_runs(several):
    assert list(several.tests().measure.unique()) == ["error", "nodes", "weighted_depth"]
    tests = several.tests("majority", measures=["auc", "log_loss", "recall_1"])
    tests = tests.query("data == 'heart' and second == 'Bayes'").set_index("measure")
    assert set(tests.mark[["auc", "recall_1"]]) == {"+"} and tests.difference["auc"] < 0
    areas = several.runs.query("data == 'heart'").pivot(index="fold", columns="method", values="auc")
    assert tests.p["auc"] == pytest.approx(scipy.stats.ttest_rel(areas.majority, areas.Bayes).pvalue)
    assert set(several.tests("majority", measures="cost").corrected_mark) == {"+"}


@pytest.mark.parametrize("levels", [2, 4, 10**6])
def test_friedmans_test_is_scipys_with_and_without_ties(levels):
    values = np.random.RandomState(levels).randint(levels, size=(9, 4))
    ranks, *test = friedman_test(values)
    assert test == pytest.approx(list(scipy.stats.friedmanchisquare(*values.T)))
    assert ranks == pytest.approx(pd.DataFrame(values).rank(axis=1).mean())


def test_methods_that_always_tie_do_not_differ():
    ranks, *test = friedman_test([[0.1 + 0.2, 0.3], [1, 1]])
    assert list(ranks) == [1.5, 1.5] and test == [0, 1]


def test_ranks_put_the_best_first(several):
    for measure in ("error", "auc"):
        ranks, means = several.ranks(measure), several.summary().pivot(index="data", columns="method", values=measure)
        assert (ranks.method.iloc[-1], ranks.mean_rank.iloc[-1]) == ("majority", 3)
        assert ranks.p[0] == pytest.approx(scipy.stats.friedmanchisquare(*means.round(12).to_numpy().T).pvalue)
    assert list(several.ranks("nodes").method) == ["C4.5"] and set(several.ranks("recall_1").tables) == {2}
    assert f"p = {several.ranks().p[0]:.2g}" in repr(several) and "mean rank" in several._repr_html_()
    assert "Friedman" not in repr(compare(IRIS, THREE, 2, 1))


def test_bad_arguments_are_refused_by_name(several):
    for call, cause in [
        (lambda: several.confusion("C4.5"), "data must be one of 'heart'"),
        (lambda: several.confusion("C5", "iris"), "method must be one of"),
        (lambda: several.confusion("C4.5", "iris", size=5), "only for the result of size_curve"),
        (lambda: several.ranks("f1"), "measure must be one of"),
        (lambda: several.tests(measures=["f1"]), "measure must be one of"),
        (lambda: compare(IRIS, costs=COSTS), "costs names the class '1'"),
        (lambda: compare({"heart": HEART, "iris": IRIS}, costs=MATRIX), "iris: costs has 2 rows"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
