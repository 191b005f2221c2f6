"""Generated data sets for studying how trees grow with the number of cases."""

from collections.abc import Callable, Iterator
from numbers import Integral

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from .common import checks

__all__ = ["quest", "structureless"]

MAX_CELLS = 300_000_000  # 2.4 GB as a table
MAX_ROWS = 50_000_000  # Orange adds an id of 8 bytes to each
MAX_ATTRIBUTES = 100_000
_CELLS_PER_BATCH = 200_000  # keeps the temporary arrays small beside the table

_QUEST_NAMES = ("salary", "commission", "age", "education", "car", "zip code", "house value", "years owned", "loan")
_SALARY, _COMMISSION, _AGE, _EDUCATION, _CAR, _ZIP_CODE, _HOUSE_VALUE, _YEARS_OWNED, _LOAN = range(9)
_CATEGORY_COUNTS = {_EDUCATION: 5, _CAR: 20, _ZIP_CODE: 9}
_RANGES = {
    _SALARY: (20_000, 150_000),
    _COMMISSION: (10_000, 75_000),
    _AGE: (20, 80),
    _HOUSE_VALUE: (50_000, 150_000),  # times the zip code's number
    _YEARS_OWNED: (1, 30),
    _LOAN: (0, 500_000),
}


def structureless(n_rows: int = 1000, n_attributes: int = 30, random_state: int | None = 0) -> Table:
    """Binary attributes and a binary class, all uniform and independent (Oates and Jensen, 1997).

    There is nothing to learn, so the right tree is a single leaf. The table may have up to 100,000 attributes,
    50,000,000 rows and 300,000,000 cells. `random_state=None` gives other rows on each call.
    """
    n_attributes = checks.whole_number("n_attributes", n_attributes, 1, MAX_ATTRIBUTES)
    n_rows = _checked_rows(n_rows, n_attributes)
    random = _generator(random_state)
    x, y = np.empty((n_rows, n_attributes)), np.empty(n_rows)
    for rows in _batches(x):
        bits = random.integers(2, size=(len(y[rows]), n_attributes + 1), dtype=np.uint8)
        x[rows], y[rows] = bits[:, :-1], bits[:, -1]
    attributes = [DiscreteVariable(f"a{number}", ("0", "1")) for number in range(1, n_attributes + 1)]
    return _table("structureless", Domain(attributes, DiscreteVariable("class", ("0", "1"))), x, y)


def quest(
    n_rows: int = 1000,
    function: int = 5,
    class_share: float | None = None,
    perturbation: float = 0.05,
    random_state: int | None = 0,
) -> Table:
    """People described by nine attributes and classed by a known rule (Agrawal, Imielinski and Swami, 1993).

    `function` is 5 (bands of age, salary and loan) or 7 (a linear function of income and loan). `class_share` is the
    share of rows whose class is `true`, met to the nearest row; None leaves it to chance. After labelling, each
    continuous value moves by up to half of `perturbation` times its range, either way, without leaving that range;
    a commission of 0 stays 0. The table may have up to 30,000,000 rows.
    """
    n_rows = _checked_rows(n_rows, len(_QUEST_NAMES))
    if not isinstance(function, Integral) or function not in _FUNCTIONS:
        raise ValueError(f"function must be 5 or 7, not {function!r}.")
    if class_share is not None:
        class_share = _checked_share("class_share", class_share)
    perturbation = _checked_share("perturbation", perturbation)
    random, rule = _generator(random_state), _FUNCTIONS[function]

    x, y = np.empty((n_rows, len(_QUEST_NAMES))), np.zeros(n_rows)
    if class_share is not None:
        y[: round(class_share * n_rows)] = 1
        random.shuffle(y)
    for rows in _batches(x):
        people = _draw_people(len(y[rows]), random)
        if class_share is None:
            y[rows] = rule(people)
        else:
            _redraw_until_classed(people, y[rows], rule, random)
        _perturb(people, perturbation, random)
        x[rows] = people
    return _table(f"quest-{function}", _quest_domain(), x, y)


def _quest_domain() -> Domain:
    attributes = [
        DiscreteVariable(name, [str(number + 1) for number in range(_CATEGORY_COUNTS[column])])
        if column in _CATEGORY_COUNTS
        else ContinuousVariable(name)
        for column, name in enumerate(_QUEST_NAMES)
    ]
    return Domain(attributes, DiscreteVariable("class", ("false", "true")))


def _draw_people(count: int, random: np.random.Generator) -> np.ndarray:
    people = np.empty((count, len(_QUEST_NAMES)), order="F")
    for column, (low, high) in _RANGES.items():
        people[:, column] = random.uniform(low, high, count)
    for column, categories in _CATEGORY_COUNTS.items():
        people[:, column] = random.integers(categories, size=count)
    people[:, _COMMISSION] *= people[:, _SALARY] < 75_000
    people[:, _HOUSE_VALUE] *= people[:, _ZIP_CODE] + 1
    return people


def _redraw_until_classed(
    people: np.ndarray, wanted: np.ndarray, rule: Callable[[np.ndarray], np.ndarray], random: np.random.Generator
) -> None:
    wrong = np.flatnonzero(rule(people) != wanted)
    while len(wrong):
        people[wrong] = fresh = _draw_people(len(wrong), random)
        wrong = wrong[rule(fresh) != wanted[wrong]]


def _perturb(people: np.ndarray, perturbation: float, random: np.random.Generator) -> None:
    # These two ranges depend on the person; that of a missing commission is the single value 0.
    scales = {_HOUSE_VALUE: people[:, _ZIP_CODE] + 1, _COMMISSION: people[:, _COMMISSION] > 0}
    for column, (low, high) in _RANGES.items():
        scale = scales.get(column, 1)
        shift = random.uniform(-0.5, 0.5, len(people)) * (perturbation * (high - low) * scale)
        people[:, column] = np.clip(people[:, column] + shift, low * scale, high * scale)


def _function_5(people: np.ndarray) -> np.ndarray:
    salary, age, loan = people[:, _SALARY], people[:, _AGE], people[:, _LOAN]
    age_group = np.digitize(age, (40, 60))
    least_salary = np.take((50_000, 75_000, 25_000), age_group)
    least_loan = np.where(
        (least_salary <= salary) & (salary <= least_salary + 50_000),
        np.take((100_000, 200_000, 300_000), age_group),
        np.take((200_000, 300_000, 100_000), age_group),
    )
    return (least_loan <= loan) & (loan <= least_loan + 200_000)


def _function_7(people: np.ndarray) -> np.ndarray:
    return 2 / 3 * (people[:, _SALARY] + people[:, _COMMISSION]) - people[:, _LOAN] / 5 > 20_000


_FUNCTIONS = {5: _function_5, 7: _function_7}


def _batches(x: np.ndarray) -> Iterator[slice]:
    step = _CELLS_PER_BATCH // x.shape[1]
    return (slice(start, start + step) for start in range(0, len(x), step))


def _table(name: str, domain: Domain, x: np.ndarray, y: np.ndarray) -> Table:
    table = Table.from_numpy(domain, x, y)
    table.name = name
    return table


def _generator(random_state: int | None) -> np.random.Generator:
    return np.random.default_rng(checks.seed(random_state, 2**64 - 1))


def _checked_rows(n_rows: int, n_attributes: int) -> int:
    reason = f" (a generated table holds at most {MAX_CELLS:,} cells, and a row has {n_attributes + 1:,})"
    most = MAX_CELLS // (n_attributes + 1)
    return checks.whole_number("n_rows", n_rows, 1, min(most, MAX_ROWS), reason if most < MAX_ROWS else "")


def _checked_share(name: str, value: float) -> float:
    return checks.number(name, value, lambda share: 0 <= share <= 1, "a number from 0 to 1", share=True)
