"""The best card of each size."""

from ...learners.scorecard.model import ScorecardModel
from ...learners.scorecard.training import MOST_TESTS
from ..sizes.frontier import Frontier


class CardFrontier(Frontier):
    COUNTS, LIMIT, IS_LOG, COVERED, TRAINED = ("test", "tests"), "max_tests", False, MOST_TESTS, "log_loss"

    def size_of(self, model: ScorecardModel) -> int:
        return model.test_count()

    def within(self, limit: int) -> ScorecardModel:
        return self.model.with_tests(limit)
