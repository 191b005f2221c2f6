"""Scorecards of every shape, drawn by lot, so that no test depends on what the search finds."""

from dataclasses import replace

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable

from orangecontrib.c45 import ScorecardLearner
from orangecontrib.c45.core.trees.card import Answer, Card, Question
from orangecontrib.c45.data.tables import admit
from orangecontrib.c45.learners.scorecard.banding import bands_of

DAY = 86_400
COLUMNS = [
    ContinuousVariable("age"),
    ContinuousVariable("debt <b>$"),
    DiscreteVariable("colour", ["red", "green", "a, b", "unknown", "=1+1"]),
    DiscreteVariable("town", [f"town number {at}" for at in range(14)]),
]
#: The target, the classes that have cases, and the learner's options.
KINDS = {
    "two": (2, [0, 1], {}),
    "costs": (2, [0, 1], {"costs": [[0, 1], [5, 0]]}),
    "weights": (2, [0, 1], {"class_weight": {"class 0": 4}}),
    "two of four": (4, [1, 3], {}),
    "three of four": (4, [0, 2, 3], {}),
    "handicaps": (3, [0, 1, 2], {"class_weight": {"class 0": 1.9999, "class 2": 7}}),
    "nineteen": (19, range(19), {}),
    "number": (ContinuousVariable("price"), np.arange(50) / 7, {}),
    "date": (TimeVariable("due", have_date=1), DAY * np.arange(18_000, 18_300), {}),
}


def question(column, cuts, unknown, *answers, categories=()):
    """An answer is (cases, points) or (cases, question)."""
    made = (
        Answer(cases, None, then) if isinstance(then, Question) else Answer(cases, np.array(then, float, ndmin=1))
        for cases, then in answers
    )
    return Question(int(column), np.array(cuts, float), np.array(categories, np.intp), int(unknown), tuple(made))


def _drawn(random, points, depth):
    column, n_known = random.integers(len(COLUMNS)), random.integers(2, 4)
    unknown, cuts, categories = random.integers(n_known + 1), [], []
    if COLUMNS[column].is_discrete:
        others = random.integers(-1, n_known, len(COLUMNS[column].values) - n_known)
        categories = random.permutation([*range(n_known), *others])
    else:
        cuts = np.sort(random.choice(9, n_known - 1, replace=False))
    answers = [
        (float(random.integers(1, 50)), _drawn(random, points, depth - 1) if random.random() < depth / 8 else points())
        for _ in range(max(n_known, unknown + 1))
    ]
    return question(column, cuts, unknown, *answers, categories=categories)


def table_for(kind, rows=300):
    target, labels, _ = KINDS[kind]
    target = DiscreteVariable("y", [f"class {at}" for at in range(target)]) if isinstance(target, int) else target
    random = np.random.default_rng(0)
    x = np.column_stack([random.integers(size, size=rows) for size in (10, 10, 5, 14)]).astype(float)
    x[random.random(x.shape) < 0.15] = np.nan
    return Table.from_numpy(Domain(COLUMNS, target), x, np.resize(labels, rows).astype(float))


def with_card(model, base, blocks, exponent=0):
    card = Card(np.array(base, float, ndmin=1), tuple(blocks), len(blocks), exponent)
    cards, target = (model._fit.cards[0], card), model._term.target
    sample, number = admit(model.instances).sample, target if target.is_number else None
    bands = bands_of(cards, sample, number, model._fit.stakes, lambda: None)
    return model._with_fit(replace(model._fit, cards=cards, bands=bands, place=1))


def made_card(kind, seed=0, n_blocks=4):
    """A model and its table."""
    data, random = table_for(kind), np.random.default_rng(seed)
    empty = ScorecardLearner(max_tests=0, **KINDS[kind][2])(data)
    width, unit = np.size(empty.base_points), {"number": 0.1, "date": DAY}.get(kind, 1)

    def points():
        return unit * random.integers(-30, 31, width) * (random.random(width) < 0.7)

    blocks = [_drawn(random, points, 4) for _ in range(n_blocks)]
    return with_card(empty, 18_000 * DAY * (kind == "date") + points(), blocks, -(kind == "number")), data
