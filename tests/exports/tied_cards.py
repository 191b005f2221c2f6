"""Scorecards on the columns of any table, with points and stakes that put many rows on a tie."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain
from random_tables import random_table

from orangecontrib.c45 import ScorecardModel
from orangecontrib.c45.core.trees.card import Answer, Card, Question
from orangecontrib.c45.core.trees.moments import Range
from orangecontrib.c45.data.class_weights import Stakes
from orangecontrib.c45.learners.scorecard.fit import ScorecardFit
from orangecontrib.c45.learners.scorecard.options import ScorecardOptions
from orangecontrib.c45.nodes.bands import Bands

ASKED = random_table(2, rows=200, weighted=False)
_COSTS = np.array([[0, 1, 1, 2], [2, 0, 1, 1], [2, 1, 0, 4], [1, 1, 1, 0.0]])
#: Each class's training cases, and the stakes. Most factors are powers of two, which totals can tie.
KINDS = {
    "number": (None, None, None),
    "one class": ([0, 9], None, None),
    "two": ([9, 9], None, None),
    "two of four": ([0, 9, 0, 9], None, None),
    "two, weights": ([9, 9], [1, 2], None),
    "two, costs": ([9, 9], [1, 2], [[0, 1], [1, 0]]),
    "two, perverse costs": ([9, 9], [1, 1], [[2, 0], [0, 1]]),
    "three of four": ([9, 0, 9, 9], None, None),
    "four, weights": ([9] * 4, [0.3, 0.6, 0.3, 0.7], None),
    "three of four, costs": ([0, 9, 9, 9], [3, 3, 3], (1 - np.eye(3)) / 3),
    "four, costs": ([9] * 4, [4, 4, 7, 3], _COSTS / [[4], [4], [7], [3]]),
}


def made_up(kind, seed=0, n_blocks=4, data=ASKED):
    """A class's points are multiples of 10, so that many rows lie on a tie."""
    random, (sizes, *stakes) = np.random.RandomState(seed), KINDS[kind]
    n_present = np.count_nonzero(sizes or 1)

    def points():
        whole = random.randint(-2, 3, 1 if n_present == 2 else n_present) * 10.0
        return whole if sizes else whole + random.normal(size=1).round(2)

    def question(depth):
        column = random.randint(len(data.domain.attributes))
        variable, known = data.domain[column], np.unique(data.X[:, column][~np.isnan(data.X[:, column])])
        cuts = np.sort(random.choice(known, 0 if variable.is_discrete else random.randint(min(4, len(known))), False))
        n_known = random.randint(1, 4) if variable.is_discrete else len(cuts) + 1
        unknown, of_category = (
            random.randint(n_known + 1),
            random.randint(-1, n_known, len(getattr(variable, "values", ()))),
        )
        answers = [
            Answer(5.0, None, question(depth - 1)) if depth and random.rand() < 0.3 else Answer(5.0, points())
            for _ in range(max(n_known, unknown + 1))
        ]
        return Question(column, cuts, of_category, unknown, tuple(answers))

    cards = [Card(points(), (), 0), Card(points(), tuple(question(3) for _ in range(n_blocks)), 9, 0 if sizes else -2)]
    stakes = Stakes(*(None if each is None else np.array(each, float) for each in stakes))
    n_present = np.count_nonzero(sizes or [9])
    edges = np.array([] if n_present > 2 else [-20.0, 0.0, 20.0])
    bands = Bands(edges, np.ones((len(edges) + 1 if len(edges) else n_present, len(sizes) if sizes else 3)))
    fit = ScorecardFit(
        ScorecardOptions(9),
        tuple(cards),
        (bands, bands),
        1,
        None,
        {},
        np.array(sizes or [9], float),
        stakes,
        None if sizes else Range(-99.0, 99.0),
    )
    target = DiscreteVariable("y", [f"c{at}" for at in range(len(sizes))]) if sizes else ContinuousVariable("y")
    return ScorecardModel(Domain(data.domain.attributes, target), fit)


def totals_of(model, data):
    """[row, column of points]"""
    return (model.base_points + model.points(data.X).sum(axis=1)).reshape(len(data), -1)
