"""What a C4.5 model keeps of its "auto"."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False)
class Tuning:
    """What "auto" chose, and why."""

    #: "confidence", "m" or "alpha".
    parameter: str
    chosen: float
    #: A row for each value tried: the value, `error` (0 to 1), `nodes`, the `score`, of which less is better,
    #: `auc`, and the measure that `scoring` names.
    curve: pd.DataFrame
    #: Whether no value's trees beat a single leaf. Every test is then pruned, which the harshest value may not do.
    is_noise: bool = False

    def to_state(self) -> dict[str, Any]:
        return vars(self) | {"curve": self.curve.to_dict("list")}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Tuning":
        curve = pd.DataFrame(dict(state["curve"]), dtype=float)
        return cls(str(state["parameter"]), float(state["chosen"]), curve, bool(state["is_noise"]))
