"""The options of growing and simplifying, frozen and checked."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any

import joblib

from ..common import checks
from .costs import Costs, plain_costs
from .methods import GRAFTING, METHODS, Method

AUTO = "auto"
CRITERIA = ("gain_ratio", "gain")
SPLITS = ("multiway", "subsets", "binary")

#: The options that shape the grown tree, and so cannot change afterwards.
GROWING = ("min_cases", "max_depth", "criterion", "splits")

_TUNABLE: dict[str, tuple[Callable[[float], bool], str]] = {
    "confidence": (lambda value: 0 < value <= 1, "above 0 and at most 1"),
    "m": (lambda value: 0 <= value <= 1e15, "0 or more"),
    "alpha": (lambda value: 0 <= value <= 1, "from 0 to 1"),
}


@dataclass(frozen=True)
class Options:
    """The defaults are C4.5 Release 8. See `C45Learner` for the meaning of each option."""

    pruning: str | Callable[..., float] = "ebp"
    grafting: str = "largest"
    confidence: float | str = 0.25
    min_cases: int = 2
    max_depth: int | None = None
    criterion: str = "gain_ratio"
    splits: str = "multiway"
    holdout: float = 0.3
    m: float | str = AUTO
    alpha: float | str = AUTO
    k: int = 2
    costs: Costs | None = None
    laplace: bool = False
    random_state: int | None = 0
    record: bool = False

    def __post_init__(self) -> None:
        for name, value in self.as_dict().items():
            object.__setattr__(self, name, _checked(name, value))

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OPTION_NAMES}

    def simplifying(self) -> dict[str, Any]:
        """The options that `C45Model.simplify` takes."""
        return {name: getattr(self, name) for name in SIMPLIFYING}

    def changed(self, **changes: Any) -> "Options":
        return replace(self, **changes)

    @property
    def method(self) -> Method:
        if isinstance(self.pruning, str):
            return METHODS[self.pruning]
        name = getattr(self.pruning, "__name__", type(self.pruning).__name__)
        return Method(name, name, "A function of the user's judges each leaf.", self.pruning, unit="units")

    @property
    def method_name(self) -> str:
        """The name in Ruggieri's notation, such as EBP-g."""
        return "Unpruned" if self.pruning == "none" else f"{self.method.short}-{GRAFTING[self.grafting]}"

    @property
    def setting(self) -> Any:
        """The value of the method's own parameter, if it has one."""
        return getattr(self, self.method.parameter) if self.method.parameter else None

    @property
    def is_tuned(self) -> bool:
        return self.setting == AUTO

    @property
    def needs_pruning_cases(self) -> bool:
        """Whether the method needs cases that the tree was not grown on."""
        return self.method.on_pruning_cases or (self.is_tuned and not self.method.cross_validates)

    @property
    def growth_key(self) -> tuple[Any, ...]:
        """Options with equal keys grow the same tree from the same table."""
        split = (self.holdout, self.random_state) if self.needs_pruning_cases else None
        return (*(getattr(self, name) for name in GROWING), split)


OPTION_NAMES = tuple(field.name for field in fields(Options))
SIMPLIFYING = tuple(name for name in OPTION_NAMES if name not in GROWING)


def _checked(name: str, value: Any) -> Any:
    match name:
        case "pruning":
            return value if callable(value) else checks.choice(name, value, METHODS, ", or a function")
        case "grafting":
            return checks.choice(name, value, GRAFTING)
        case "criterion":
            return checks.choice(name, value, CRITERIA)
        case "splits":
            return checks.choice(name, value, SPLITS)
        case "confidence" | "m" | "alpha":
            if isinstance(value, str) and value.strip().lower() == AUTO:
                return AUTO
            holds, allowed = _TUNABLE[name]
            return checks.number(name, value, holds, f"'auto' or a number {allowed}", share=name == "confidence")
        case "holdout":
            return checks.number(name, value, lambda share: 0 < share < 1, "above 0 and below 1", share=True)
        case "min_cases":
            return checks.whole_number(name, value, 1)
        case "k":
            return checks.whole_number(name, value, 1, 20)
        case "max_depth":
            return None if value is None else checks.whole_number(name, value, 0, otherwise=", or None")
        case "random_state":
            return checks.seed(value)
        case "costs":
            return None if value is None else plain_costs(value)
        case _:
            return checks.flag(name, value)


_count_cores = cache(joblib.cpu_count)


def thread_count(n_jobs: Any) -> int:
    """None and -1 mean all cores, and -2 all but one, as in joblib."""
    if n_jobs is None:
        return _count_cores()
    if not checks.is_number(n_jobs) or n_jobs != int(n_jobs) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a whole number other than 0, or None for all cores, not {n_jobs!r}.")
    return int(n_jobs) if n_jobs > 0 else max(1, _count_cores() + 1 + int(n_jobs))
