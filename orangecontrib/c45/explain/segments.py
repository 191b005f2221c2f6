"""What the Segments widget shows and sends: a check of a model in words, and as Orange's tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names

from ..common.wording import cell_text, counted, joined, one_line
from ..core.runtime.progress import Progress
from ..models.model import BaseModel
from ..models.segments.check import Check, NewRows

_MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class CheckedRows:
    model: BaseModel
    check: Check
    #: The data, with each row's segment as a meta, and those numbers alone.
    data: Table
    numbers: np.ndarray

    @classmethod
    def of(cls, model: BaseModel, data: Table, target_class: str | None, progress: Progress) -> "CheckedRows":
        rows = NewRows.of(model, data)
        progress(0.2)
        check = Check.of(model, rows, target_class)
        progress(0.6)
        numbers = model._segments.numbers_of(rows.values)
        variable = ContinuousVariable(get_unique_names(data.domain, "Segment"), 0)
        numbered = data.add_column(variable, numbers, to_metas=True)
        numbered.name = data.name
        return cls(model, check, numbered, numbers)

    @property
    def frame(self) -> pd.DataFrame:
        return self.check.frame

    @property
    def has_target(self) -> bool:
        return bool(self.check.known.any())

    @property
    def noun(self) -> str:
        return self.model._segments.noun

    @property
    def rate_name(self) -> str:
        name = self.frame.attrs["target_class"]
        return one_line(f"Mean of {self.model.domain.class_var.name}" if name is None else f"Rate of {name}")

    def rate_text(self, rate: float) -> str:
        return "" if np.isnan(rate) else self.model._term.target.output_text(rate)

    def summary(self) -> str:
        marked = [str(number) for number in self.frame["segment"][self.frame["differs"]]]
        what = self.rate_name[0].lower() + self.rate_name[1:] if self.has_target else "share of the cases"
        more = [f"{len(marked) - _MOST_NAMED:,} more"] * (len(marked) > _MOST_NAMED)
        names = joined(marked[:_MOST_NAMED] + more)
        where = f"{self.noun.lower()} {names}" if len(marked) == 1 else f"{counted(len(marked), 'segment')}: {names}"
        verdict = f"No segment's {what} has moved by more than luck."
        verdict = f"The {what} has moved by more than luck in {where}." if marked else verdict
        lack = "The data has no values of the target, so there are only shifts. " * (not self.has_target)
        return f"{lack}{verdict}\n{self.frame.attrs['note']}"

    def to_table(self) -> Table:
        frame, target = self.frame, self.model._term.target
        numbers = frame.drop(columns="condition")

        def variable(name: str) -> Any:
            if name == "differs":
                return DiscreteVariable(name, ("no", "yes"))
            is_mean = target.is_number and name in ("train_rate", "rate", "low", "high")
            return target.variable_named(name) if is_mean else ContinuousVariable(name)

        domain = Domain(list(map(variable, numbers)), metas=[StringVariable("condition")])
        texts = np.array([[cell_text(each)] for each in frame["condition"]], object)
        table = Table.from_numpy(domain, numbers.to_numpy(float), metas=texts)
        table.name = "Segments"
        return table
