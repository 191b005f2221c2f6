"""A scorecard's loss and best test in plain NumPy, and the search's parts over a table."""

import itertools

import numpy as np
import pytest
from random_tables import table_of, with_number
from scipy.special import logsumexp

from orangecontrib.c45.core.binning.problem import binned_problem
from orangecontrib.c45.core.constraints import Constraints
from orangecontrib.c45.core.objectives.objective import Objective
from orangecontrib.c45.core.runtime.progress import ignore
from orangecontrib.c45.core.runtime.threads import Team
from orangecontrib.c45.data.encoding import encode

#: The number of classes, or 0 for a number.
KINDS = [2, 3, 0]
SEEDS = [pytest.param(seed, marks=[pytest.mark.quick] * (seed < 1)) for seed in range(5)]


def small_table(seed, n_classes, rows=150):
    """Two numbers and two columns of categories, with unknown values in all but the first, and weights."""
    random, n_values = np.random.RandomState(seed), [0, 0, 4, 2]
    x = np.column_stack([random.randint(n or 9, size=rows) for n in n_values]).astype(float)
    signal = abs(x[:, 0] - 4) + 3 * (x[:, 1] > 3) * x[:, 3] + 2 * (x[:, 2] % 2) + random.normal(size=rows) / 2
    x[:, 1:][random.uniform(size=(rows, 3)) < 0.1] = np.nan
    labels = signal.argsort().argsort() * max(n_classes, 2) // rows
    table = table_of(x, labels, n_values, random.uniform(1, 2, size=rows))
    return table if n_classes else with_number(table, (signal - signal.mean()) / signal.std())


def prepared(table, min_cases=1, max_depth=3):
    """The problem, the sample and the coding."""
    sample = encode(table)
    objective = Objective.of_classes(sample.n_classes)
    if sample.targets is not None:
        objective = objective._replace(targets=np.array(sample.targets))
    problem, coding = binned_problem(sample, objective, Constraints.of(min_cases, max_depth), Team(1, ignore))
    return problem, sample, coding


def carry_on():
    pass


def case_losses(scores, y, is_number):
    """From [column of points, case]."""
    if is_number:
        return (scores[0] - y) ** 2 / 2
    scores = np.vstack([np.zeros_like(scores), scores]) if len(scores) == 1 else scores
    return logsumexp(scores, axis=0) - scores[y.astype(int), np.arange(len(y))]


def loss_with_prior(values, signs, table):
    """Student's prior has 3 degrees of freedom. A number's error is normal, with the variance that fits best."""
    is_number, weight = table.domain.has_continuous_class, table.W.sum()
    loss = table.W @ case_losses(values @ signs, table.Y, is_number)
    loss = weight * np.log(2 * loss / weight + 1e-6) / 2 if is_number else loss
    scales = np.array([10] + [0.15 if is_number else 0.5] * (len(signs) - 1))
    return loss + 2 * np.log1p((values / scales) ** 2 / 3).sum()


def divisions(values, is_discrete):
    """Every way to part a column's cases in two, as a mask of one side."""
    unknown, known = np.isnan(values), np.unique(values[~np.isnan(values)])
    if is_discrete:
        sides = (side for size in range(len(known) + 1) for side in itertools.combinations(known, size))
    else:
        sides = (known[:size] for size in range(1, len(known) + 1))
    return [np.isin(values, side) | (unknown & joins) for side in sides for joins in (False, True)]


def gain_of(side, gradients):
    """What a Newton step on each side saves, beyond one step for both."""
    sums = np.array([gradients[side].sum(axis=0), gradients[~side].sum(axis=0), gradients.sum(axis=0)])
    return (sums[:, 1::2] ** 2 / (2 * (sums[:, 2::2] + 1))).sum(axis=1) @ [1, 1, -1]
