"""What one search has found: a model and its measures at each size. Also the words for them."""

import math
from bisect import bisect_right
from collections.abc import Callable
from typing import Any, Self

from Orange.data import Table

from ...common import measures
from ...common.option_table import AUTO
from ...common.wording import counted
from ...study.yardstick import Yardstick

_SHARES = ("error", "balanced_error")
TITLES = measures.TITLES | measures.NUMBER_TITLES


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


def aim_of(options: Any) -> str:
    """The measure that these options show most care for."""
    if options.scoring not in ("error", "cost"):
        return options.scoring
    return "cost" if options.costs else "balanced_error" if options.class_weight else "error"


class Frontier:
    """A place is a row of the frontier."""

    #: What a size counts, as one and as many, and the option that limits it.
    COUNTS: tuple[str, str]
    LIMIT: str
    IS_LOG: bool
    #: Every limit up to this one is met from the frontier, wherever that ends.
    COVERED: int
    #: The measure that is known on the training cases, for classes.
    TRAINED: str

    def __init__(self, model: Any, c45: Yardstick | None = None) -> None:
        frontier = model.frontier
        self.model, self.c45, self.target = model, c45, model._term.target
        #: The measure that is always given.
        self.basic = "rmse" if self.target.is_number else "error"
        self._trained = "rmse" if self.target.is_number else self.TRAINED
        self.sizes: list[int] = frontier[self.COUNTS[1]].tolist()
        self.training: list[float] = frontier[f"training_{self._trained}"].tolist()
        self.chosen = self.sizes.index(self.size_of(model))
        #: The learner's own model for a limit past the curve's end, up to which it searches further.
        self.beyond: Any = None
        self._errors = {name: frontier[f"{name}_se"].tolist() for name in TITLES if f"{name}_se" in frontier}
        #: The measures that were validated at some size.
        self._validated = {
            name: frontier[name].tolist() for name in TITLES if name in frontier and frontier[name].notna().any()
        }

    @classmethod
    def of(cls, learner: Any, data: Table, progress: Callable[..., None]) -> Self:
        return cls(learner(data, progress))

    def size_of(self, model: Any) -> int:
        raise NotImplementedError

    def within(self, limit: int) -> Any:
        """The frontier's best model of at most that size."""
        raise NotImplementedError

    @property
    def spread(self) -> float:
        """For a number: the training RMSE without any test."""
        return self.training[0]

    def size_text(self, size: int) -> str:
        return counted(size, *self.COUNTS)

    @property
    def measures(self) -> list[str]:
        return list(self._validated) or [self._trained]

    def validated(self, measure: str) -> list[float]:
        return self._validated.get(measure, [math.nan] * len(self.sizes))

    def on_training(self, measure: str) -> list[float]:
        if measure == "r2":
            return [1 - (each / (self.spread or 1)) ** 2 for each in self.training]
        return self.training if measure == self._trained else [math.nan] * len(self.sizes)

    def unit(self, measure: str) -> tuple[str, int]:
        """The name and the size of what the curve's axis counts in."""
        return self.target.unit_for(self.spread) if measure == "rmse" else ("", 1)

    def text(self, measure: str, value: float) -> str:
        is_duration = self.unit(measure)[0] and not math.isnan(value)
        return self.target.distance(value) if is_duration else score_text(measure, value)

    def standard_errors(self, measure: str) -> list[float]:
        return self._errors.get(measure, [math.nan] * len(self.sizes))

    def model_for(self, limit: int | str) -> Any:
        """What a learner with that limit gives. None if that takes another search."""
        if isinstance(limit, str):
            return self.model
        if limit <= max(self.sizes[-1], self.COVERED):
            return self.within(limit)
        return self.beyond if self.beyond and getattr(self.beyond.options, self.LIMIT) == limit else None

    def reaching(self, learner: Any, data: Table, progress: Callable[..., None]) -> Self:
        """With the model of a learner that has a limit."""
        if self.model_for(getattr(learner.options, self.LIMIT)) is None:
            self.beyond = learner(data, progress)
        return self

    def c45_score(self, measure: str) -> float:
        return self.c45.measures[measure] if self.c45 else math.nan

    def place_of(self, limit: int | str) -> int:
        return self.chosen if limit == AUTO else bisect_right(self.sizes, int(limit)) - 1

    def scores(self, place: int, measure: str) -> list[tuple[str, str]]:
        names = dict.fromkeys([measure, self.basic])
        return [
            *((f"Validated {noun(name)}", self._with_error(name, place)) for name in names),
            (f"Training {noun(self._trained)}", self.text(self._trained, self.training[place])),
        ]

    def _with_error(self, measure: str, place: int) -> str:
        score, error = self.validated(measure)[place], self.standard_errors(measure)[place]
        return self.text(measure, score) + ("" if math.isnan(error) else f" ± {self.text(measure, error)}")
