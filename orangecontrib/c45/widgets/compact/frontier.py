"""What one search has found: a tree and its measures at each size, and C4.5's point. Also the words for them."""

import math
from bisect import bisect_right
from collections.abc import Callable

from Orange.data import Table

from ...common.measures import TITLES
from ...common.option_table import AUTO
from ...common.wording import leaves_text
from ...core.runtime.progress import part_of
from ...core.tree_search.frontier import SMALL
from ...learners.compact.learner import CompactTreeLearner
from ...learners.compact.model import CompactTreeModel
from ...learners.compact.options import CompactOptions
from ...study.yardstick import Yardstick, c45_beside

_SHARES = ("error", "balanced_error")


def score_text(measure: str, value: float) -> str:
    if math.isnan(value):
        return "unknown"
    if measure in _SHARES:
        return f"{value:.2%}" if 0 < value < 0.01 else f"{value:.1%}"
    return f"{value:.3f}" if value < 100 else f"{value:,.4g}"


def tick_text(measure: str, value: float) -> str:
    return f"{100 * value:.6g}%" if measure in _SHARES else f"{value:.6g}"


def noun(measure: str) -> str:
    """The measure's name inside a sentence."""
    return TITLES[measure] if measure == "auc" else TITLES[measure].lower()


def aim_of(options: CompactOptions) -> str:
    """The measure that these options show most care for."""
    if options.scoring not in ("error", "cost"):
        return options.scoring
    return "cost" if options.costs else "balanced_error" if options.class_weight else "error"


class Frontier:
    """A place is a row of the frontier."""

    def __init__(self, model: CompactTreeModel, c45: Yardstick | None) -> None:
        frontier = model.frontier
        self.model, self.c45 = model, c45
        self.sizes: list[int] = frontier["leaves"].tolist()
        self.training: list[float] = frontier["training_error"].tolist()
        self.chosen = self.sizes.index(model.leaf_count())
        #: The learner's own model for a limit past the curve's end, up to which it searches further.
        self.beyond: CompactTreeModel | None = None
        self._errors = {name: frontier[f"{name}_se"].tolist() for name in TITLES if f"{name}_se" in frontier}
        #: The measures that were validated at some size.
        self._validated = {
            name: frontier[name].tolist() for name in TITLES if name in frontier and frontier[name].notna().any()
        }

    @classmethod
    def of(cls, learner: CompactTreeLearner, data: Table, progress: Callable[..., None]) -> "Frontier":
        model = learner(data, part_of(progress, 0, 0.9))
        try:
            return cls(model, c45_beside(model, part_of(progress, 0.9, 1)))
        except (ValueError, MemoryError):  # C4.5's limits are no reason to lose the compact tree.
            return cls(model, None)

    @property
    def measures(self) -> list[str]:
        return list(self._validated) or ["error"]

    def validated(self, measure: str) -> list[float]:
        return self._validated.get(measure, [math.nan] * len(self.sizes))

    def standard_errors(self, measure: str) -> list[float]:
        return self._errors.get(measure, [math.nan] * len(self.sizes))

    def model_for(self, max_leaves: int | str) -> CompactTreeModel | None:
        """What a learner with that limit gives. None if that takes another search."""
        if isinstance(max_leaves, str):
            return self.model
        if max_leaves <= max(self.sizes[-1], SMALL):
            return self.model.with_leaves(max_leaves)
        return self.beyond if self.beyond and self.beyond.options.max_leaves == max_leaves else None

    def reaching(self, learner: CompactTreeLearner, data: Table, progress: Callable[..., None]) -> "Frontier":
        """With the model of a learner that has a limit."""
        if self.model_for(learner.options.max_leaves) is None:
            self.beyond = learner(data, progress)
        return self

    def c45_score(self, measure: str) -> float:
        return self.c45.measures[measure] if self.c45 else math.nan

    def place_of(self, max_leaves: int | str) -> int:
        return self.chosen if max_leaves == AUTO else bisect_right(self.sizes, int(max_leaves)) - 1

    def scores(self, place: int, measure: str) -> list[tuple[str, str]]:
        return [
            *((f"Validated {noun(name)}", self._with_error(name, place)) for name in dict.fromkeys([measure, "error"])),
            ("Training error", score_text("error", self.training[place])),
        ]

    def _with_error(self, measure: str, place: int) -> str:
        score, error = self.validated(measure)[place], self.standard_errors(measure)[place]
        return score_text(measure, score) + ("" if math.isnan(error) else f" ± {score_text(measure, error)}")

    def c45_text(self, measure: str) -> str:
        if not self.c45:
            return "too large to fit"
        return f"{leaves_text(self.c45.leaves)}, {score_text(measure, self.c45_score(measure))}"
