"""How the study widgets name and write each measure."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ...study.learners import percent
from ...study.measures import RECALL
from ..plots.plot import count

#: A row of a study's summary. It is no named tuple, because a class's name need not be an identifier.
Row = Mapping[str, Any]


class Measure(NamedTuple):
    key: str
    title: str
    form: str
    is_percent: bool = False

    @property
    def heading(self) -> str:
        return f"{self.title} (%)" if self.is_percent else self.title

    @property
    def greatest(self) -> float:
        return 1 if self.is_percent or self.key == "auc" else math.inf

    def tick(self, value: float) -> str:
        return percent(value) if self.is_percent else count(value)

    def text(self, row: Row) -> str:
        """The mean ± the standard deviation."""
        values = ((100 if self.is_percent else 1) * row.get(name, math.nan) for name in (self.key, f"{self.key}_std"))
        return " ± ".join(format(value, self.form) for value in values if not math.isnan(value))


ERROR, COST = Measure("error", "Error", ".2f", True), Measure("cost", "Mean cost", ",.3f")
NODES, LEAVES = Measure("nodes", "Nodes", ",.1f"), Measure("leaves", "Leaves", ",.1f")
DEPTH = Measure("weighted_depth", "Weighted depth", ".2f")
_QUALITIES = (
    ERROR,
    Measure("balanced_error", "Balanced error", ".2f", True),
    Measure("auc", "AUC", ".3f"),
    Measure("log_loss", "Log loss", ".3f"),
    COST,
)
FOR_NUMBERS = [Measure("rmse", "RMSE", ",.4g"), Measure("mae", "MAE", ",.4g"), Measure("r2", "R²", ".3f")]


def offered(classes: Iterable[str]) -> list[Measure]:
    return [*_QUALITIES, *(Measure(RECALL + name, f"Recall of {name}", ".2f", True) for name in classes)]


def tooltip(title: str, row: Row, chosen: Measure) -> str:
    texts = {each.heading: each.text(row) for each in (chosen, ERROR, NODES, LEAVES, DEPTH)}
    return "\n".join([title, *(f"{heading}: {text}" for heading, text in texts.items() if text)])
