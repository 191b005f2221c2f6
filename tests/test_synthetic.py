import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from orangecontrib.c45.synthetic import quest, structureless

RANGES = {"salary": (20e3, 150e3), "age": (20, 80), "years owned": (1, 30), "loan": (0, 500e3)}


def function_5(salary, commission, age, loan):
    if age < 40:
        return 100e3 <= loan <= 300e3 if 50e3 <= salary <= 100e3 else 200e3 <= loan <= 400e3
    if age < 60:
        return 200e3 <= loan <= 400e3 if 75e3 <= salary <= 125e3 else 300e3 <= loan <= 500e3
    return 300e3 <= loan <= 500e3 if 25e3 <= salary <= 75e3 else 100e3 <= loan <= 300e3


def function_7(salary, commission, age, loan):
    return 2 * (salary + commission) / 3 - 0.2 * loan - 20e3 > 0


def test_structureless_bits_are_fair_and_independent():
    data = structureless(20_000)
    bits = np.column_stack([data.X, data.Y])
    assert bits.shape == (20_000, 31)
    assert all(variable.values == ("0", "1") for variable in data.domain.variables)
    assert set(np.unique(bits)) == {0, 1}
    assert np.abs(bits.mean(axis=0) - 0.5).max() < 0.015
    assert np.abs(np.corrcoef(bits.T) - np.eye(31)).max() < 0.03
    assert len(np.unique(bits, axis=0)) > 19_990


@pytest.mark.parametrize("generate", [structureless, quest])
def test_the_seed_decides_the_rows(generate):
    assert np.array_equal(generate(random_state=3).X, generate(random_state=np.int64(3)).X)
    assert not np.array_equal(generate(random_state=3).X, generate(random_state=4).X)
    assert not np.array_equal(generate(random_state=None).X, generate(random_state=None).X)


@pytest.mark.parametrize("class_share", [None, 0.1])
@pytest.mark.parametrize(("function", "rule"), [(5, function_5), (7, function_7)])
def test_quest_classes_follow_the_published_rule(function, rule, class_share):
    data = quest(30_000, function, class_share, perturbation=0)
    columns = [data.get_column(name) for name in ("salary", "commission", "age", "loan")]
    assert data.domain.class_var.values == ("false", "true")
    assert np.array_equal(data.Y, list(map(rule, *columns)))


def test_quest_attributes_have_the_published_distributions():
    data = quest(30_000, perturbation=0)
    commission, paid = data.get_column("commission"), data.get_column("salary") < 75e3
    samples = [(data.get_column(name), *limits) for name, limits in RANGES.items()]
    samples.append((commission[paid], 10e3, 75e3))
    samples.append((data.get_column("house value") / (data.get_column("zip code") + 1), 50e3, 150e3))
    for values, low, high in samples:
        assert stats.kstest(values, stats.uniform(low, high - low).cdf).pvalue > 0.001
    assert not commission[~paid].any()
    for name, count in {"education": 5, "car": 20, "zip code": 9}.items():
        frequencies = np.bincount(data.get_column(name).astype(int))
        assert len(frequencies) == len(data.domain[name].values) == count
        assert stats.chisquare(frequencies).pvalue > 0.001


def test_perturbation_moves_values_after_labelling():
    exact, moved = quest(5000, perturbation=0), quest(5000, perturbation=0.2)
    assert np.array_equal(exact.Y, moved.Y)
    assert np.array_equal(exact.X[:, 3:6], moved.X[:, 3:6])
    assert np.array_equal(exact.get_column("commission") == 0, moved.get_column("commission") == 0)
    for name, (low, high) in RANGES.items():
        shift = (moved.get_column(name) - exact.get_column(name)) / (high - low)
        assert -0.1 <= shift.min() < -0.099 and 0.099 < shift.max() <= 0.1
        assert low <= moved.get_column(name).min() and moved.get_column(name).max() <= high


@given(st.integers(1, 300), st.sampled_from([5, 7]), st.floats(0, 1), st.integers(0, 1000))
def test_class_share_is_met_to_the_nearest_row(n_rows, function, share, seed):
    data = quest(n_rows, function, share, random_state=seed)
    assert len(data) == n_rows
    assert abs(data.Y.sum() - share * n_rows) <= 0.5


def test_a_chosen_share_is_spread_over_the_table():
    assert quest(4000, class_share=0.2).Y.reshape(4, -1).mean(axis=1) == pytest.approx(0.2, abs=0.04)


@pytest.mark.parametrize(
    ("generate", "arguments", "cause"),
    [
        (structureless, {"n_rows": 0}, "n_rows must be a whole number from 1"),
        (structureless, {"n_rows": 2.5}, "n_rows"),
        (structureless, {"n_rows": 10**9}, "at most 300,000,000 cells"),
        (structureless, {"n_rows": 50_000_001, "n_attributes": 1}, "to 50,000,000"),
        (structureless, {"n_attributes": True}, "n_attributes"),
        (structureless, {"n_rows": 1, "n_attributes": 10**6}, "n_attributes .* 100,000"),
        (structureless, {"random_state": -1}, "random_state"),
        (quest, {"n_rows": "10"}, "n_rows"),
        (quest, {"n_rows": 30_000_001}, "to 30,000,000"),
        (quest, {"function": 6}, "5 or 7"),
        (quest, {"class_share": 30}, "class_share .* 0 to 1"),
        (quest, {"perturbation": float("nan")}, "perturbation"),
    ],
)
def test_bad_arguments_are_refused_by_name(generate, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        generate(**arguments)
