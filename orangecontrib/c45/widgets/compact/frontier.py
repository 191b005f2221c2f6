"""What one search has found: a tree and its measures at each size, and C4.5's point. Also the words for them."""

import math
from bisect import bisect_right
from collections.abc import Callable

from Orange.data import Table

from ...common import measures
from ...common.option_table import AUTO
from ...common.wording import leaves_text
from ...core.runtime.progress import part_of
from ...core.tree_search.frontier import SMALL
from ...learners.compact.learner import CompactTreeLearner
from ...learners.compact.model import CompactTreeModel
from ...learners.compact.options import CompactOptions
from ...study.yardstick import Yardstick, c45_beside

_SHARES = ("error", "balanced_error")
TITLES = measures.TITLES | {"rmse": "RMSE", "r2": "R²"}


def score_text(measure: str, value: float) -> str:
    if math.isnan(value):
        return "unknown"
    if measure in _SHARES:
        return f"{value:.2%}" if 0 < value < 0.01 else f"{value:.1%}"
    if measure == "rmse":  # It may be on any scale.
        return f"{value:,.0f}" if 99.95 <= value < 1e12 else f"{value:#.3g}"
    return f"{value:z.3f}" if value < 100 else f"{value:,.4g}"


def tick_text(measure: str, value: float) -> str:
    return f"{100 * value:.6g}%" if measure in _SHARES else f"{value:.6g}"


def noun(measure: str) -> str:
    """The measure's name inside a sentence."""
    return TITLES[measure] if measure in ("auc", "rmse", "r2") else TITLES[measure].lower()


def aim_of(options: CompactOptions) -> str:
    """The measure that these options show most care for."""
    if options.scoring not in ("error", "cost"):
        return options.scoring
    return "cost" if options.costs else "balanced_error" if options.class_weight else "error"


class Frontier:
    """A place is a row of the frontier."""

    def __init__(self, model: CompactTreeModel, c45: Yardstick | None) -> None:
        frontier = model.frontier
        self.model, self.c45, self.target = model, c45, model.named_tree.target
        #: The measure that is always given.
        self.basic = "rmse" if self.target.is_number else "error"
        self.sizes: list[int] = frontier["leaves"].tolist()
        self.training: list[float] = frontier[f"training_{self.basic}"].tolist()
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
        if model.named_tree.target.is_number:
            return cls(model, None)
        try:
            return cls(model, c45_beside(model, part_of(progress, 0.9, 1)))
        except (ValueError, MemoryError):  # C4.5's limits are no reason to lose the compact tree.
            return cls(model, None)

    @property
    def measures(self) -> list[str]:
        return list(self._validated) or [self.basic]

    def validated(self, measure: str) -> list[float]:
        return self._validated.get(measure, [math.nan] * len(self.sizes))

    def on_training(self, measure: str) -> list[float]:
        if measure == "r2":
            return [1 - (each / (self.training[0] or 1)) ** 2 for each in self.training]
        return self.training if measure == self.basic else [math.nan] * len(self.sizes)

    def unit(self, measure: str) -> tuple[str, int]:
        """The name and the size of what the curve's axis counts in."""
        return self.target.unit_for(self.training[0]) if measure == "rmse" else ("", 1)

    def text(self, measure: str, value: float) -> str:
        is_duration = self.unit(measure)[0] and not math.isnan(value)
        return self.target.distance(value) if is_duration else score_text(measure, value)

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
        names = dict.fromkeys([measure, self.basic])
        return [
            *((f"Validated {noun(name)}", self._with_error(name, place)) for name in names),
            (f"Training {noun(self.basic)}", self.text(self.basic, self.training[place])),
        ]

    def _with_error(self, measure: str, place: int) -> str:
        score, error = self.validated(measure)[place], self.standard_errors(measure)[place]
        return self.text(measure, score) + ("" if math.isnan(error) else f" ± {self.text(measure, error)}")

    def c45_text(self, measure: str) -> str | None:
        if not self.c45:
            return None if self.target.is_number else "too large to fit"
        return f"{leaves_text(self.c45.leaves)}, {score_text(measure, self.c45_score(measure))}"
