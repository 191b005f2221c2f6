"""Each estimate on a case worked by hand, and a user's own."""

import math
from types import ModuleType

import numba
import numpy as np
import pytest
from random_tables import assert_same_models, random_table, table_of

from orangecontrib.c45 import C45Learner
from orangecontrib.c45.core.c45_pruning import accumulate
from orangecontrib.c45.core.c45_pruning.estimates import error_based, error_based_parameters, never_falls
from orangecontrib.c45.core.c45_pruning.user_estimate import compile_estimate

pytestmark = pytest.mark.quick

# One test parts 9 a and 1 b from 2 a and 4 b. The root thus holds 11 a and 5 b.
STUMP = table_of([0] * 10 + [1] * 6, [0] * 9 + [1] + [0] * 2 + [1] * 4, [2])


def estimates(data=STUMP, **options):
    decision = C45Learner(record=True, **options)(data).decisions.iloc[0]
    return decision.as_leaf, decision.as_is


def test_error_based():
    # z = 0.84 - 0.59 / 4 = 0.6925. For N = 16, e = 5: 16 (5.5 + 0.23978 + sqrt(0.47956 × 3.72926)) / 16.47956.
    assert estimates() == pytest.approx((6.8711, 2.4406 + 3.3426), abs=1e-3)


def test_error_based_on_pure_leaves_is_quinlans_own_example():
    # The book's subtree of 6, 9 and 1 cases: 6 × 0.206 + 9 × 0.143 + 1 × 0.750.
    data = table_of([0] * 6 + [1] * 9 + [2], [0] * 15 + [1], [3])
    assert estimates(data)[1] == pytest.approx(3.273, abs=1e-3)


def test_error_based_with_a_fraction_of_an_error():
    # Each leaf has N = 1.5 and e = 0.5, halfway between U(1.5, 0) and U(1.5, 1) = 0.67 × 0.5.
    data = table_of([0, 0, 1, 1, 2], [0, 1, 1, 0, 0], [3], weights=[1, 0.5, 1, 0.5, 9])
    fractional = 0.5 + (1.5 * (1 - 0.25 ** (1 / 1.5)) + 0.335) / 2
    assert estimates(data, min_cases=1)[1] == pytest.approx(2 * fractional + 9 * (1 - 0.25 ** (1 / 9)))


def test_reduced_error():
    pruning = table_of([0, 0, 1, 1, 1], [0, 1, 0, 0, 1], [2])
    assert estimates(pruning="rep", pruning_data=pruning) == (2, 1 + 2)


def test_minimum_error():
    # With m = 16 the prior adds 11 a and 5 b, so even the second leaf errs least as a.
    assert estimates(pruning="mep", m=16) == pytest.approx((16 * 10 / 32, 10 * 6 / 26 + 6 * 9 / 22))


def test_pessimistic():
    assert estimates(pruning="pep") == pytest.approx((5.5, 4 + math.sqrt(4 * 12 / 16)))


def test_cost_complexity():
    assert estimates(pruning="ccp", alpha=0.125) == pytest.approx((5 + 2, 3 + 2 * 2))
    assert C45Learner(pruning="ccp", alpha=0.125)(STUMP).node_count() == 1
    assert C45Learner(pruning="ccp", alpha=0.12)(STUMP).node_count() == 3


def test_description_length():
    def bits(a, b):
        # The cases one by one, each with the probability (seen + 1/2) / (all seen + 1).
        chance = math.prod(n + 0.5 for count in (a, b) for n in range(count)) / math.factorial(a + b)
        return 1 - math.log2(chance)

    assert estimates(pruning="mdl") == pytest.approx((bits(11, 5), 1 + bits(9, 1) + bits(2, 4)))


def test_k_norm():
    as_is = 10 * (1.5 * 2.5) / (11 * 12) + 6 * (2.5 * 3.5) / (7 * 8)
    assert estimates(pruning="knorm") == pytest.approx((16 * (5.5 * 6.5) / (17 * 18), as_is))


def test_cost_sensitive():
    # A missed b costs 4. The root, 12 : 6 after Laplace, is cheapest as b; the first leaf, 10 : 2, as a.
    options = {"pruning": "cost", "costs": {"c1": {"c0": 4}}}
    assert estimates(**options) == pytest.approx((16 * 12 / 18, 10 * 8 / 12 + 6 * 3 / 8))
    unknown = np.array([[np.nan]])
    assert C45Learner(pruning="none")(STUMP)(unknown) == 0
    assert C45Learner(**options)(STUMP)(unknown) == 1


def errors_plus_two(counts, label):
    errors = counts.sum() - counts[label]
    counts[:] = -1  # The product must not depend on a tidy function.
    return errors + 2


@pytest.mark.parametrize("grafting", ["none", "largest", "any"])
def test_a_users_estimate_equals_the_built_in_one(grafting):
    data = random_table(2)
    built_in = C45Learner(pruning="ccp", alpha=2 / len(data), grafting=grafting)(data)
    assert 1 < built_in.node_count() < built_in.grown.node_count()
    assert_same_models(C45Learner(pruning=errors_plus_two, grafting=grafting)(data), built_in)


def test_a_changed_constant_is_noticed():
    def estimate(counts, label):
        return counts.sum() - counts[label] + price

    sizes = []
    for price in (0.5, 50.0):  # noqa: B007
        sizes.append(C45Learner(pruning=estimate)(STUMP).node_count())
    assert sizes == [3, 1]


def refuses(counts, label):
    raise RuntimeError("no thanks")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (refuses, "'refuses'.*no thanks|cannot compile the function 'refuses'"),
        (lambda counts, label: math.nan if label else 1.0, r"returned NaN for counts=\[2.0, 4.0\] and label=1"),
        (lambda counts, label: counts[7], "raised IndexError"),
        (lambda counts, label: 1 // int(label), "raised ZeroDivisionError"),
        (lambda counts: 0, "must take two arguments"),
        (print, "must be a plain function"),
    ],
)
def test_a_failing_function_is_explained(function, message):
    with pytest.raises(ValueError, match=message):
        C45Learner(pruning=function)(STUMP)


@pytest.mark.parametrize(
    "price", ["prices.leaf", "prices.inner.leaf", "prices.pairs[0][0]", "(lambda: prices.leaf)()", "prices.outer()"]
)
def test_a_changed_attribute_of_a_module_is_noticed(price):
    prices = ModuleType("prices")
    prices.inner = ModuleType("prices.inner")
    prices.inner.prices = prices
    read = numba.njit(lambda: prices.inner.leaf)
    prices.outer = numba.njit(lambda: read() + 0)
    estimate = eval(f"lambda counts, label: counts.sum() - counts[label] + {price}", {"prices": prices})
    pair, sizes = np.zeros(2), []
    prices.pairs = (pair,)
    for value in (0.5, 50.0):
        prices.leaf = prices.inner.leaf = pair[0] = value
        sizes.append(C45Learner(pruning=estimate)(STUMP).node_count())
    assert sizes == [3, 1]
    assert compile_estimate(estimate) is compile_estimate(estimate)


@pytest.mark.parametrize("confidence", [0.001, 0.01, 0.1, 0.25, 0.5, 0.75, 0.99, 1])
def test_an_estimate_that_is_said_never_to_fall_does_not(confidence):
    """A trial of a graft relies on this to stop early. The doubt is what it allows for."""
    parameters, random = error_based_parameters(confidence, None), np.random.RandomState(0)
    assert never_falls(error_based, parameters)
    for counts, more in random.lognormal(0, 2, (2000, 2, 3)) * (random.rand(2000, 2, 3) < 0.6):
        before, after = (error_based(each, each.argmax(), parameters) for each in (counts, counts + more))
        assert after >= before - accumulate._DOUBT
