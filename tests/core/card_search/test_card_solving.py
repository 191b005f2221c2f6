"""The loss of a card's scores beside NumPy's, and the solver beside SciPy's minimiser."""

import numpy as np
import pytest
from naive_card import KINDS, SEEDS, carry_on, case_losses, loss_with_prior, prepared, small_table
from scipy.optimize import minimize

from orangecontrib.c45.core.card_search import solving
from orangecontrib.c45.core.card_search.search import CardSearch
from orangecontrib.c45.core.card_search.solving import Removals, Solver, shrunk
from orangecontrib.c45.core.objectives.scores import BLOCK, Sums, Wanted, add_up

STEP = 1e-3


def added_up(wanted, signs, values, ends):
    columns, features = map(np.ascontiguousarray, values.nonzero())
    size, room = len(columns), np.empty((len(signs) + 2 * len(values) + 1, BLOCK))
    gradients = np.zeros((signs.shape[1], 1 + 2 * len(values)))
    sums = Sums(columns, features, np.zeros(size), np.zeros((size, size)), gradients, room)
    return sum(add_up(wanted, signs, values, *span, sums) for span in zip(ends, ends[1:], strict=False)), sums


@pytest.mark.quick
@pytest.mark.parametrize("ends", [(0, 1), (0, BLOCK), (0, 7, BLOCK + 50)])
@pytest.mark.parametrize("n_classes", [2, 4, 0])
def test_the_loss_is_numpys_and_its_derivatives_are_its_differences(n_classes, ends):
    random, size = np.random.RandomState(n_classes), ends[-1]
    y, weights = random.randint(n_classes, size=size) if n_classes else random.normal(size=size), random.rand(size)
    wanted = Wanted((y * bool(n_classes)).astype(np.uint16), np.empty(0) if n_classes else y, weights)
    signs = random.randint(-1, 2, size=(4, size)).astype(np.int8)
    values = random.normal(size=(n_classes if n_classes > 2 else 1, 4))
    values[-1, 2] = 0
    loss, sums = added_up(wanted, signs, values, ends)

    def at(move):
        moved = values.copy()
        moved[values.nonzero()] += move
        return weights @ case_losses(moved @ signs, y, not n_classes)

    moves = STEP * np.eye(np.count_nonzero(values))
    assert loss == pytest.approx(at(0))
    np.testing.assert_allclose(sums.slopes, [(at(a) - at(-a)) / (2 * STEP) for a in moves], atol=1e-4)
    curvatures = [[at(a + b) - at(a - b) - at(b - a) + at(-a - b) for a in moves] for b in moves]
    np.testing.assert_allclose(sums.curvatures, np.divide(curvatures, 4 * STEP**2), atol=1e-4)
    by_case = [weights]
    for move in STEP * np.eye(len(values))[:, :, None]:
        low, same, high = (weights * case_losses(values @ signs + k * move, y, not n_classes) for k in (-1, 0, 1))
        by_case += [(high - low) / (2 * STEP), (high - 2 * same + low) / STEP**2]
    np.testing.assert_allclose(sums.gradients.T, by_case, atol=1e-5)


@pytest.mark.quick
@pytest.mark.parametrize("values", [[[2000.0]], [[-1000.0], [1000.0], [1.0]]])
def test_huge_scores_do_not_overflow(values):
    wanted = Wanted(np.array([0, 1], np.uint16), np.empty(0), np.ones(2))
    loss, sums = added_up(wanted, np.ones((1, 2), np.int8), np.array(values), (0, 2))
    assert loss == 2000 and np.abs(sums.slopes).max() == 1 and not sums.curvatures.any()


def solver_and_card(table):
    problem, sample, _ = prepared(table)
    return Solver(problem, sample, carry_on), list(CardSearch(problem, sample, carry_on).cards(4))[-1]


def scipys_least(start, signs, table):
    def loss(free):
        values = start.copy()
        values[start != 0] = free
        return loss_with_prior(values, signs, table)

    return minimize(loss, start[start != 0]).fun


@pytest.mark.parametrize("n_classes", KINDS)
@pytest.mark.parametrize("seed", SEEDS)
def test_the_solver_reaches_scipys_minimum_from_near_and_far(seed, n_classes, monkeypatch):
    """The search stops at a tolerance. With none, the same steps must end at the very minimum."""
    solver, card = solver_and_card(table := small_table(seed, n_classes))
    signs = solver.signs.table(card.tests)
    least = scipys_least(card.values, signs, table)
    assert len(card.tests) == 4
    assert loss_with_prior(card.values, signs, table) == pytest.approx(least, abs=solving._TOLERANCE)
    monkeypatch.setattr(solving, "_TOLERANCE", 1e-8)
    monkeypatch.setattr(solving, "_MOST_STEPS", 200)
    for solution in (solver.solved(card.tests, factor * card.values) for factor in (1e-6, -3)):
        loss = loss_with_prior(solution.values, signs, table)
        assert [loss, solution.point.loss, solver.measured(solution).point.loss] == pytest.approx([least] * 3, abs=1e-4)


@pytest.mark.parametrize("n_classes", KINDS)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_removal_is_the_least_of_the_quadratic_without_that_test(seed, n_classes):
    _, card = solver_and_card(small_table(seed, n_classes))
    free, curvatures, removals = card.values != 0, card.point.curvatures, Removals(card.point)
    for place in range(len(card.tests)):
        move = (np.insert(removals.values(place), place + 1, 0, axis=1) - card.values)[free]
        np.testing.assert_allclose((curvatures @ move)[free.nonzero()[1] != place + 1], 0, atol=1e-8)
        assert removals.rise(place) == pytest.approx(move @ curvatures @ move / 2)


@pytest.mark.quick
def test_a_lone_test_keeps_the_share_of_its_value_that_is_not_luck():
    problem, sample, _ = prepared(small_table(0, 2))
    *_, card = CardSearch(problem, sample, carry_on).cards(1)
    gain = Removals(card.point).rise(0)
    for charge in (0, gain / 4, gain):
        charged = card._replace(tests=(card.tests[0]._replace(charge=charge),))
        assert shrunk(charged).values[0, 1] == pytest.approx(card.values[0, 1] * gain / (gain + charge))
