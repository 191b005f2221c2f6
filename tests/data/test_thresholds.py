"""The arithmetic of round thresholds, against exact decimals and a plain search."""

from datetime import timedelta, timezone
from decimal import ROUND_CEILING, Context

import numpy as np
import pytest
from Orange.data import TimeVariable

from orangecontrib.c45.data.thresholds import rounded_up, roundest


@pytest.mark.parametrize(
    "low, high, expected",
    [
        (14.85, 15.2, 15),
        (-3, 700, 0),
        (0, 1, 0),
        (5.3, 5.4, 5.3),
        (-5.4, -5.3, -5.4),
        (-1, 0, -0.5),
        (3, 1000, 500),
        (0.1 + 0.2, 0.4, 0.35),
        (0.3, 0.1 + 0.2, 0.3),
        (0.25, 0.1 + 0.2, 0.27),
        (np.float32(5.3), np.float32(5.4), 5.35),
        (1.1e308, 1.7e308, 1.4e308),
        (1.75e308, np.inf, 1.75e308),
        (1.2e-310, 3.4e-310, 2e-310),
        (37, np.inf, 40),
        (-np.inf, -37, -40),
        (2**53, 2**53 + 2, 2**53),
    ],
)
def test_the_roundest_number(low, high, expected):
    assert roundest(low, high) == expected


def test_no_number_in_the_gap_has_fewer_digits_or_is_nearer_to_the_middle():
    for low, width in np.random.RandomState(0).randint([-3000, 1], [3000, 300], (300, 2)).tolist():
        if low > 100 or low + width < -100:  # Nearer to 0, there are fractions of as few digits.
            best = min(range(low, low + width), key=lambda t: (len(str(abs(t)).strip("0")), abs(t - low - width / 2)))
            assert roundest(low / 100, (low + width) / 100) == best / 100


def test_a_time_takes_the_largest_whole_unit_in_its_own_zone():
    when, day = TimeVariable("when", have_date=1, have_time=1), 19_000 * 86_400
    gaps = [(-5, 90_000), (5, 8_000), (5, 100), (5.5, 7), (5.25, 5.5)]
    assert [roundest(day + low, day + high, when) - day for low, high in gaps] == [0, 3_600, 60, 6, 5.25]
    when.timezone = timezone(timedelta(hours=2))
    assert roundest(day - 40_000, day + 40_000, when) == day - 7_200


@pytest.mark.parametrize("digits", [1, 2, 3, 7, 15])
def test_rounding_up_agrees_with_decimals(digits):
    random = np.random.RandomState(digits)
    short = [float(f"{random.randint(-999, 999)}e{power}") for power in [*range(-30, 30), -320, -200, 300] * 5]
    short = np.array([*short, *(float(f"{sign}1e{power}") for sign in "+-" for power in range(-25, 25)), 0.1 + 0.2])
    values = np.concatenate([short, np.nextafter(short, np.inf), np.nextafter(short, -np.inf), [0, np.nan, np.inf]])
    exact = [float(Context(digits, ROUND_CEILING).create_decimal(repr(each))) for each in values.tolist()]
    np.testing.assert_array_equal(rounded_up(values, digits), exact)


def test_single_precision_counts_as_the_number_behind_it():
    values = np.array([5.3, 5.2, -5.2, 5.31, 1.7e38], np.float32).astype(float)
    assert rounded_up(values, 2, True).tolist() == [5.3, 5.2, -5.2, 5.4, 1.7e38]
    assert rounded_up(values, 2)[0] == 5.4
