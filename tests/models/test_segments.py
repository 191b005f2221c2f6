"""`segments` against pandas and SciPy, and small versions of the benchmark's simulations."""

import importlib
import pickle
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from scipy import stats

from orangecontrib import c45
from orangecontrib.c45.common.data_warnings import DataWarning, collected

TESTS = Path(__file__).parents[1]
KINDS = {
    "c45": ("heart_disease", c45.C45Learner()),
    "compact": ("heart_disease", c45.CompactTreeLearner(5, class_weight="balanced")),
    "edited": ("heart_disease", lambda data: edited(data)),
    "rules": ("heart_disease", c45.C45RulesLearner(smoothing=None)),
    "card": ("heart_disease", c45.ScorecardLearner(5, target_class="0")),
    "card of three": ("iris", c45.ScorecardLearner(3)),
    "number tree": ("housing", c45.CompactTreeLearner(5)),
    "number card": ("housing", c45.ScorecardLearner(4)),
}


def edited(data):
    editor = c45.TreeEditor(data)
    editor.split(0, "age", threshold=55)
    return editor.model


@cache
def fitted(kind):
    """The model, its training rows, and other rows without unknown values."""
    data = Table(KINDS[kind][0])
    later = data[1::2]
    return KINDS[kind][1](data[::2]), data[::2], later[~np.isnan(later.X).any(axis=1)]


def weighted(data, weights):
    return Table.from_numpy(data.domain, data.X, data.Y, W=np.array(weights, float))


@pytest.mark.parametrize("kind", KINDS)
def test_the_figures_are_those_of_scipy(kind):
    model, training, later = fitted(kind)
    table = model.segments(later)
    name, numbers = table.attrs["target_class"], model._segments.numbers_of(later.X)
    y = later.Y if name is None else later.domain.class_var.to_val(name) == later.Y
    assert " ".join(table) == "segment condition train_cases train_rate cases rate low high lift shift differs"
    assert table.segment.tolist() == list(range(1, len(table) + 1)) and not table.attrs["optimistic"]
    for row in table.itertuples():
        own = y[numbers == row.segment]
        assert (row.cases, row.shift) == pytest.approx((len(own), len(own) / len(y) - row.train_cases / len(training)))
        if not len(own):
            assert np.isnan([row.rate, row.low, row.high, row.lift]).all() and not row.differs
            continue
        if name is None:
            interval = stats.ttest_1samp(own, 0).confidence_interval()
        else:
            interval = stats.binomtest(own.sum(), len(own)).proportion_ci(method="wilson")
        assert (row.rate, row.lift, row.low, row.high) == pytest.approx((own.mean(), own.mean() / y.mean(), *interval))


@pytest.mark.parametrize("kind", KINDS)
def test_training_rows_are_known_even_to_a_stored_model(kind):
    model, training, later = fitted(kind)
    for each in (model, type(model).from_json(model.to_json()), pickle.loads(pickle.dumps(model))):
        with pytest.warns(DataWarning, match="training rows, so the rates are optimistic"):
            table = each.segments(training)
        assert np.allclose(table[["cases", "rate"]], table[["train_cases", "train_rate"]], equal_nan=True)
        assert table.attrs["optimistic"] and not table.differs.any()
        pd.testing.assert_frame_equal(each.segments(later), model.segments(later))
    with pytest.warns(DataWarning, match="Some of these are training rows"):
        model.segments(Table.concatenate([training[:5], later]))


@pytest.mark.parametrize("name", ["heart_disease-v1", "compact-v2", "rules-v2"])
def test_an_old_pickle_has_segments(name):
    model = pickle.loads((TESTS / "fixtures" / "models" / f"{name}.pkcls").read_bytes())
    data = Table("heart_disease")[:100]
    table = model.segments(data, "1")
    assert (table.cases.sum(), (table.cases * table.rate).sum()) == pytest.approx((100, data.Y.sum()))


@pytest.mark.parametrize("kind", ["c45", "number card"])
def test_whole_weights_are_copies_and_other_weights_are_no_more_evidence(kind):
    model, _, later = fitted(kind)
    counts = np.random.default_rng(0).integers(4, size=len(later))
    copies = later[np.repeat(np.arange(len(later)), counts)]
    pd.testing.assert_frame_equal(model.segments(weighted(later, counts)), model.segments(copies))
    ends = ["rate", "low", "high"]
    scaled = model.segments(weighted(later, [100.5] * len(later)))
    pd.testing.assert_frame_equal(scaled[ends], model.segments(later)[ends])


def test_without_a_target_there_are_shifts_and_an_index():
    model, _, later = fitted("edited")
    moved = later[np.repeat(np.arange(len(later)), np.where(later.get_column("age") > 55, 5, 1))]
    table = model.segments(moved.transform(Domain(later.domain.attributes)))
    assert table[["rate", "low", "high", "lift"]].isna().all(axis=None) and table.differs.all()
    assert table["shift"].tolist() == model.segments(moved)["shift"].tolist()
    index = stats.entropy(table.cases, table.train_cases) + stats.entropy(table.train_cases, table.cases)
    assert table.attrs["psi"] == pytest.approx(index) and "far from that of training" in table.attrs["note"]
    assert "much as in training" in model.segments(later).attrs["note"]


def test_rows_of_unknown_target_count_only_as_cases():
    model, _, later = fitted("compact")
    blanked = Table.from_numpy(later.domain, later.X, np.where(np.arange(len(later)) < 60, later.Y, np.nan))
    table = model.segments(blanked)
    assert table.cases.equals(model.segments(later).cases) and table.low.equals(model.segments(later[:60]).low)


def test_an_empty_segment_has_no_rate():
    model, _, later = fitted("edited")
    table = model.segments(later[later.get_column("age") > 55])
    assert table.cases[0] == 0 and table.loc[0, ["rate", "low", "high", "lift"]].isna().all()


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_of_a_number_changes_nothing(scale):
    model, training, later = fitted("number tree")
    domain = Domain(later.domain.attributes, ContinuousVariable("y"))
    training, moved = (Table.from_numpy(domain, each.X, each.Y * scale) for each in (training, later))
    assert np.allclose(c45.CompactTreeLearner(5)(training).segments(moved).low / scale, model.segments(later).low)


def test_estimators_and_frames():
    _, training, later = fitted("number tree")
    X, new = (pd.DataFrame(each.X).add_prefix("x") for each in (training, later))
    estimator = c45.C45Classifier(max_depth=2).fit(X, pd.Series(training.Y > 30, name="dear"))
    table = estimator.segments(new, later.Y > 30)
    assert table.rate.dropna().tolist() == pd.Series(later.Y > 30).groupby(estimator.apply(new)).mean().tolist()
    assert table.equals(estimator.model_.segments(new.assign(dear=later.Y > 30), target_class=True))
    assert np.allclose(estimator.segments(new, list(later.Y > 30), False).rate, 1 - table.rate)
    assert estimator.segments(new, later.Y > 30, sample_weight=2).cases.equals(2 * table.cases)
    assert estimator.segments(new).rate.isna().all()
    means = c45.ScorecardRegressor(3).fit(X, training.Y).segments(new, later.Y)
    assert (means.cases * means.rate).sum() == pytest.approx(later.Y.sum())
    with pytest.raises(ValueError, match="253 rows, but 3 values"):
        estimator.segments(new, [1, 0, 1])


def test_classes_are_matched_by_name():
    model, _, later = fitted("rules")
    turned = Domain(later.domain.attributes, DiscreteVariable(later.domain.class_var.name, ["1", "0"]))
    assert model.segments(Table.from_numpy(turned, later.X, 1 - later.Y)).equals(model.segments(later))


def test_bad_input_is_refused_by_its_cause():
    (model, _, later), (number, _, houses) = fitted("c45"), fitted("number tree")
    for cause, check in {
        "no rows": lambda: model.segments(later[:0]),
        "weight of zero": lambda: model.segments(weighted(later, [0] * len(later))),
        "not negative": lambda: model.segments(weighted(later, [-1] * len(later))),
        "names the class 'ill'": lambda: model.segments(later, "ill"),
        "needs classes": lambda: number.segments(houses, "1"),
        "holds a value past": lambda: number.segments(Table.from_numpy(houses.domain, houses.X, houses.Y * 1e300)),
    }.items():
        with pytest.raises(ValueError, match=cause):
            check()


@pytest.fixture
def simulation(monkeypatch):
    if not (TESTS.parent / "benchmarks").is_dir():
        pytest.skip("needs the benchmarks of a checkout")
    monkeypatch.syspath_prepend(TESTS.parent / "benchmarks")
    with collected():
        yield importlib.import_module("segments")


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("C4.5", "weakly"),
        ("Compact tree", "noise"),
        ("Compact tree", "number"),
        ("Rule list", "steps"),
        ("Scorecard", "noise"),
    ],
)
def test_unchanged_data_is_covered_and_seldom_marked(simulation, title, kind):
    # One unlucky training set marks most of its draws, so a steady figure takes many fits. A list's are slow.
    sizes = (3, 25) if title == "Rule list" else (60, 4) if kind == "number" else (15, 15)
    covered, *marked = simulation.unchanged(simulation.LEARNERS[title], simulation.population(kind), *sizes)
    assert 0.93 <= covered <= 0.97 and max(marked) <= 0.1


@pytest.mark.slow
@pytest.mark.parametrize("title", ["C4.5", "Compact tree", "Rule list", "Scorecard"])
def test_a_rate_that_triples_is_marked(simulation, title):
    # One training set's luck decides most of its draws, so there are more fits than draws.
    assert simulation.changed(simulation.LEARNERS[title], 6000, 30, 5)[0] >= 0.9
