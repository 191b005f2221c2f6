import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from Orange.data import ContinuousVariable, Domain, Table, TimeVariable
from Orange.modelling import RandomForestLearner, TreeLearner
from Orange.regression import LinearRegressionLearner, MeanLearner
from sklearn import metrics
from study_helpers import rest, untimed

from orangecontrib.c45 import C45Learner, CompactTreeLearner, compare, size_curve, sweep_confidence

plt.switch_backend("agg")

HOUSES = Table("housing")[::4].copy()
QUICK = {"folds": 3, "repeats": 1, "n_jobs": 1}
PRICE = ContinuousVariable("price")


def houses(y=HOUSES.Y, target=PRICE, weights=None):
    domain = Domain(HOUSES.domain.attributes, target, [ContinuousVariable("street")])
    return Table.from_numpy(domain, HOUSES.X, y, np.arange(len(y))[:, None] // 5, weights)


def trees():
    return {"stump": TreeLearner(max_depth=1), "tree": TreeLearner(max_depth=3), "mean": MeanLearner()}


class Spy(LinearRegressionLearner):
    def __init__(self):
        super().__init__()
        self.fits = []

    def __deepcopy__(self, memo):
        return self

    def __call__(self, data):
        self.fits.append((data, super().__call__(data)))
        return self.fits[-1][1]


@pytest.fixture(scope="module")
def result():
    return compare({"a": Table("housing"), "b": Table("housing")[1:]}, trees(), **QUICK)


@pytest.mark.parametrize("weights", [None, np.linspace(0.1, 3, len(HOUSES))])
def test_the_measures_are_scikit_learns(weights):
    data, spy = houses(weights=weights), Spy()
    runs = compare(data, [spy], **QUICK).runs
    for run, (train, model) in zip(runs.itertuples(), spy.fits, strict=True):
        test = rest(data, train)
        given = {"y_true": test.Y, "y_pred": model(test), "sample_weight": None if weights is None else test.W}
        assert run.rmse**2 == pytest.approx(metrics.mean_squared_error(**given))
        assert run.mae == pytest.approx(metrics.mean_absolute_error(**given))
        assert run.r2 == pytest.approx(metrics.r2_score(**given))


def test_the_default_is_four_compact_trees():
    summary = compare(HOUSES, folds=2, repeats=1, n_jobs=1).summary()
    names = [f"Compact Tree, {size}" for size in ("4 leaves", "8 leaves", "16 leaves", "auto")]
    assert list(summary["method"]) == names and (summary["runs"] == 2).all()
    assert (summary["leaves"][:3] <= [4, 8, 16]).all() and summary["weighted_depth"].notna().all()


def test_summary_tests_and_ranks_follow_the_target(result):
    assert list(result.runs)[4:8] == ["rmse", "mae", "r2", "nodes"] and "error" not in result.runs
    assert list(result.summary()["pareto"]) == [True, True, False] * 2
    assert list(result.tests()["measure"].unique()) == ["rmse", "nodes", "weighted_depth"]
    assert set(result.tests("mean", 0.2, measures=["rmse", "r2"])["mark"]) == {"+"}
    assert list(result.ranks()["method"]) == list(result.ranks("r2")["method"]) == ["tree", "stump", "mean"]


def test_it_prints_and_plots(result):
    for text in (repr(pickle.loads(pickle.dumps(result))), result._repr_html_()):
        assert all(word in text for word in ("MAE", "R²", "Ranks by RMSE")) and "error" not in text
    curve = size_curve(HOUSES, [CompactTreeLearner(4)], 2, **QUICK)
    assert len(curve.runs) == 6 and "RMSE" in repr(curve)
    assert [each.plot().axes[0].get_ylabel() for each in (result, curve)] == ["RMSE"] * 2
    plt.close("all")


@pytest.mark.parametrize("scale", [1e-15, 1e-3, 1e4, 1e15])
def test_any_scale_is_ranked_and_printed(scale):
    scaled = compare(houses(HOUSES.Y * scale), {"mean": MeanLearner(), "line": LinearRegressionLearner()}, **QUICK)
    assert list(scaled.ranks()["method"]) == ["line", "mean"]
    printed = repr(scaled).splitlines()[-1].replace(",", "").split()[1]
    assert float(printed) == pytest.approx(scaled.summary()["rmse"][1], rel=1e-3, abs=0) and len(printed) < 10


def test_dates_unknown_targets_counts_and_groups():
    y, spy = np.r_[np.nan, 1.7e9 + 86400 * HOUSES.Y[1:].round(-1)], Spy()
    data = houses(y, TimeVariable("sold", have_date=True), 1.0 + np.arange(len(y)) % 2)
    with pytest.warns(UserWarning, match="rows without a target"):
        dated = compare(data, [spy, CompactTreeLearner(4), TreeLearner()], groups="street", **QUICK)
    assert len(dated.warnings) == 1 and dated.runs["r2"].notna().sum() == 9 and "in seconds" in repr(dated)
    assert all(set(train.metas.flat).isdisjoint(rest(data[1:], train).metas.flat) for train, _ in spy.fits)


def test_a_few_equal_targets_give_no_warning_and_no_r2():
    flat = compare(houses(np.full(len(HOUSES), 0.1))[:6], [MeanLearner()], **QUICK)
    assert flat.runs["r2"].isna().all() and np.allclose(flat.runs["rmse"], 0) and "RMSE" in repr(flat)
    assert not flat.warnings and not compare(HOUSES[:6], [MeanLearner()], **QUICK).warnings


def test_a_fitters_regressor_is_seeded():
    first, second = (untimed(compare(HOUSES, [RandomForestLearner(n_estimators=2)], **QUICK)) for _ in range(2))
    pd.testing.assert_frame_equal(first, second)


def test_a_learner_that_gives_no_number_fails_with_its_cause():
    class Silent(MeanLearner):
        def __call__(self, data):
            return lambda test: np.full(len(test), np.nan)

    with pytest.warns(UserWarning, match="failed in 3 of 3"):
        failed = compare(HOUSES, {"C4.5": C45Learner(), "silent": Silent()}, **QUICK)
    assert failed.runs.empty and failed.ranks().empty
    assert "Use Compact Tree" in repr(failed) and "unknown or infinite" in repr(failed)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda _: compare(HOUSES, costs=[[0, 1], [1, 0]]), "costs is for classes, and the target 'MEDV'"),
        (lambda _: sweep_confidence(HOUSES), "sweep_confidence is for classes.*Compact Tree: compare"),
        (lambda _: size_curve(HOUSES), "size_curve .* is for classes.*Compact Tree: compare"),
        (lambda _: size_curve(HOUSES, trees(), factors=[0.1]), "by confidence factor is for classes"),
        (lambda result: result.confusion("tree"), "confusion is for classes"),
        (lambda result: result.cost_matrix(), "cost_matrix is for classes"),
    ],
)
def test_what_is_for_classes_is_refused_by_name(result, ask, message):
    with pytest.raises(ValueError, match=message):
        ask(result)
