"""What luck can do: to a rate, to the best of many tests that a learner tried, and to the segments' shares."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri, ndtri, rel_entr, stdtr, stdtrit

#: Of an interval that misses, and of any mark on unchanged data.
RISK = 0.05
#: For the stability index, segments that expect fewer cases count as one.
_FEWEST_EXPECTED = 5


class Figures(NamedTuple):
    """By segment or node. A rate is the share of one class, or the mean of a number. Without cases it is NaN."""

    cases: np.ndarray
    rates: np.ndarray
    #: Only for a number.
    variances: np.ndarray | None = None

    def at(self, places: np.ndarray) -> "Figures":
        return Figures(
            self.cases[places], self.rates[places], None if self.variances is None else self.variances[places]
        )

    def pooled(self) -> "Figures":
        """All of them as one."""
        cases, rates, variances = self.at(self.cases > 0)
        rate = (cases * rates).sum(keepdims=True) / cases.sum()
        spread = None if variances is None else (cases * (variances + (rates - rate) ** 2)).sum(keepdims=True)
        return Figures(cases.sum(keepdims=True), rate, None if spread is None else spread / cases.sum())


def intervals(now: Figures) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's for a share, and Student's for a mean, which needs more than one case."""
    cases, rates, variances = now
    if variances is not None:
        freedom = np.where(cases > 1 + 1e-9, cases - 1, np.nan)
        reach = stdtrit(freedom, 1 - RISK / 2) * np.sqrt(variances / freedom)
        return rates - reach, rates + reach
    pull = ndtri(1 - RISK / 2) ** 2 / cases
    reach = np.sqrt(pull * rates * (1 - rates) + pull**2 / 4)
    low, high = ((rates + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return low.clip(0, rates), high.clip(rates, 1)


def deviance(one: Figures, other: Figures) -> np.ndarray:
    """The G statistic of two shares, which is about the square of the standard errors between them."""
    common = (one.cases * one.rates + other.cases * other.rates) / (one.cases + other.cases)
    common = common.clip(1e-15, 1 - 1e-15)
    parts = (
        each.cases * (rel_entr(each.rates, common) + rel_entr(1 - each.rates, 1 - common)) for each in (one, other)
    )
    return np.clip(2 * sum(parts), 0, None)


def lucky_share(squares: np.ndarray, log_tries: np.ndarray) -> np.ndarray:
    """How much of a difference may be luck, if it is the best of so many tries. `squares` are of standard errors.

    The best of m tries on noise reaches about sqrt(2 ln m) standard errors, so up to there all of it may be. Further
    out the share falls off as the normal curve does, since a plain difference would have won without any luck.
    """
    return np.exp(-((np.sqrt(squares) - np.sqrt(2 * log_tries)).clip(0) ** 2) / 2)


def differing(trained: Figures, sober: np.ndarray, now: Figures, shares: np.ndarray) -> np.ndarray:
    """Whether the rate now is beyond luck from every rate between that of training and the sober one.

    The segments divide the risk of a false mark by their `shares`, so that many small ones do not hide a large one.
    """
    nearest = now.rates.clip(np.minimum(trained.rates, sober), np.maximum(trained.rates, sober))
    gaps = now.rates - nearest
    if trained.variances is None or now.variances is None:
        gaps = np.sign(gaps) * (np.abs(gaps) - 0.5 / now.cases).clip(0)  # Cases come whole.
        chances = chdtrc(1, deviance(Figures(trained.cases, nearest), Figures(now.cases, nearest + gaps)))
    else:
        # A few cases may be alike by chance, so each segment gets one more with the variance of all.
        before = (trained.cases * trained.variances + trained.pooled().variances) / (trained.cases + 1)
        variances = np.maximum(before, now.variances * now.cases / (now.cases - 1))
        errors = np.sqrt(variances * (1 / trained.cases + 1 / now.cases)) + 1e-12 * np.abs(nearest)
        chances = 2 * stdtr(now.cases - 1, -np.abs(gaps) / errors)
    return chances < RISK * shares


def stability_index(before: np.ndarray, now: np.ndarray) -> tuple[float, str]:
    """The population stability index of the segments' cases, and what it means."""
    is_small = before / before.sum() * min(before.sum(), now.sum()) < _FEWEST_EXPECTED
    counts = np.array([np.append(each[~is_small], each[is_small].sum()) for each in (before, now)])
    counts = counts[:, counts.any(axis=0)]
    if counts.shape[1] < 2:
        return np.nan, "There are too few segments or cases for a population stability index."
    old, new = np.where(counts > 0, counts, 0.5) / counts.sum(axis=1, keepdims=True)
    index = float((new - old) @ np.log(new / old))
    if index < 0.1:
        meaning = "the rows fall into the segments much as in training"
    elif index < chdtri(len(old) - 1, RISK) * (1 / before.sum() + 1 / now.sum()):
        meaning = "with so few cases in each segment, luck alone could move the shares this far"
    elif index < 0.25:
        meaning = "the mix of rows has moved since training, so watch the model"
    else:
        meaning = "the mix of rows is far from that of training, so consider training again"
    return index, f"The population stability index is {index:.3f}: {meaning}."
