"""The one rule by which "auto" chooses a size. The first candidate is always a single leaf, or the default rule."""

import numpy as np
from scipy.special import logsumexp

from .curves import Curves, Evidence

#: An e-fold larger model must be better by so many standard errors.
PRICE_OF_SIZE = 0.4
#: A smooth number gains from any size, so it must also be better by this share of the least squared error.
PRICE_FOR_NUMBERS = 0.1
#: A model must keep this share of the best one's fall in log loss, so that none is chosen for knowing little.
KEPT = 0.75
#: A scorecard's weak tests have few points, and so do little harm. It keeps more of that fall.
KEPT_BY_CARDS = 0.95
#: Folds cannot tell where weak tests end. So a card gets further ones, unless its last lowers their log loss this much.
FURTHER_TESTS, STRONG_TEST = 2, 20
#: On average the models must make the tested classes more likely than a single leaf does: once more for so many cells.
CELLS_PER_ODDS = 50


def scores_of(curves: Curves, sizes: np.ndarray, kept: float = KEPT) -> np.ndarray:
    """Less is better. Errors move in steps and miss what a model knows of risk, so the log loss has half the say."""
    aims, log_losses = curves["aim"], curves["log_loss"]
    scaled, falls = log_losses * aims.min() / (log_losses.min() or 1), _falls(curves)
    price = max(PRICE_OF_SIZE * curves["aim_se"][aims.argmin()], PRICE_FOR_NUMBERS * aims.min() * ("rmse" in curves))
    scores = (aims + scaled) / 2 + price * np.log(sizes)
    return np.where(falls >= kept * falls.max(), scores.round(12), np.inf)


def _falls(curves: Curves) -> np.ndarray:
    return (curves["least_log_loss"][0] - curves["least_log_loss"]).round(12)


def is_noise(curves: Curves, evidence: Evidence) -> bool:
    """Luck favours a few candidates and a signal most, so their odds are averaged. Larger tables offer more luck."""
    falls = _falls(curves)
    log_odds = logsumexp(evidence.cases * falls) - np.log(len(falls))
    return bool(log_odds <= np.log(max(evidence.cells / CELLS_PER_ODDS, 1)))


def chosen(curves: Curves, sizes: np.ndarray, evidence: Evidence, kept: float = KEPT) -> int:
    """The candidate of the least score, and of those the smallest."""
    return 0 if is_noise(curves, evidence) else int(np.lexsort((sizes, scores_of(curves, sizes, kept)))[0])


def chosen_card(curves: Curves, sizes: np.ndarray, evidence: Evidence) -> int:
    place = chosen(curves, sizes, evidence, KEPT_BY_CARDS)
    if not place or evidence.cases * np.diff(_falls(curves))[place - 1] >= STRONG_TEST:
        return place
    return min(place + FURTHER_TESTS, len(sizes) - 1)
