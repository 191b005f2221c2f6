"""What the results of all studies share: their records, their means, and how they read."""

import math
from typing import Any

import numpy as np
import pandas as pd
from Orange.base import Learner

from ..exports.notebook import html_text, paragraph_text
from .folds import Design
from .measures import FURTHER, IN_TARGET_UNITS, MEASURES, RECALL
from .runs import Records
from .statistics import deviation_of

#: By a printed column's title: its measure, what that is multiplied by, and its decimals.
_SHOWN = {
    "error %": ("error", 100, 2),
    "R²": ("r2", 1, 3),
    "nodes": ("nodes", 1, 1),
    "weighted depth": ("weighted_depth", 1, 2),
    "bal. error %": ("balanced_error", 100, 2),
    "AUC": ("auc", 1, 3),
    "log loss": ("log_loss", 1, 3),
    "cost": ("cost", 1, 3),
}


class Readable:
    """Shows the same parts as text and in a notebook."""

    def _parts(self) -> tuple[str, list[tuple[str, pd.DataFrame]], list[str]]:
        """A title, tables with their headings, and remarks."""
        raise NotImplementedError

    def __repr__(self) -> str:
        title, tables, remarks = self._parts()
        blocks = [f"{name}\n{table.to_string(index=False)}" for name, table in tables]
        return "\n\n".join(filter(None, [title, *blocks, "\n".join(remarks)]))

    def _repr_html_(self) -> str:
        title, tables, remarks = self._parts()
        blocks = [
            f"<h4>{html_text(name)}</h4>{table.astype(str).map(html_text).to_html(index=False, escape=False)}"
            for name, table in tables
        ]
        notes = [f"<p>{paragraph_text(remark)}</p>" for remark in remarks]
        return "".join([f"<p>{html_text(title)}</p>", *blocks, *notes])


class Result(Readable):
    """The records of a study.

    :ivar runs: A row for each table, method and fold that succeeded.
    :ivar failures: A row for each that failed, with its `cause`.
    :ivar warnings: The warnings that the study gave, as sentences.
    :ivar learners: The learner behind each method's name.
    """

    def __init__(self, records: Records, design: Design, learners: dict[str, Learner]) -> None:
        self.runs, self.failures, self.warnings = records.runs, records.failures, records.warnings
        self._measures, self._costs, self._confusions = records.measures, records.costs, records.confusions
        self._classes = {data.name: data.classes for data in design.datasets}
        self._loss = records.measures[0]
        self._dated = [data.name for data in design.datasets if data.target.is_time]
        self.learners, self._points = learners, records.points
        self.folds, self.repeats, self.groups = design.folds, design.repeats, design.groups

    def summary(self) -> pd.DataFrame:
        """The number of `runs`, and each measure's mean and sample standard deviation (`_std`) over them."""
        keys = list(self._points)
        grouped = self.runs.astype(dict.fromkeys(self._measures, float)).groupby(keys, sort=False)
        means, deviations = grouped[self._measures].mean(), grouped[self._measures].std()
        for name in set(IN_TARGET_UNITS) & set(self._measures):
            deviations[name] = grouped[name].agg(deviation_of)
        columns = {"runs": grouped.size()}
        for name in self._measures:
            columns[name] = means[name]
            if f"{name}_std" not in means:  # With the classes "a" and "a_std", the name is the second's.
                columns[f"{name}_std"] = deviations[name]
        summary = self._points.merge(pd.DataFrame(columns).reset_index(), "left", keys)
        return summary.fillna({"runs": 0}).astype({"runs": int})

    def confusion(self, method: str, data: str | None = None, *, size: int | None = None) -> pd.DataFrame:
        """The weight of the cases of each actual class (row) that got each class (column), per repeat.

        :param data: The table's name, if there are several.
        :param size: In a size curve, the number of training rows. By default the greatest.
        """
        data, method = self._table_for("confusion", data), one_of("method", method, list(self.learners))
        if "size" in self._points:
            sizes = self._points["size"][self._points["data"] == data].unique().tolist()
            size = max(sizes) if size is None else one_of("size", size, sizes)
        elif size is not None:
            raise ValueError("size is only for the result of size_curve.")
        if (summed := self._confusions.get((data, method, size))) is None:
            raise ValueError(f"{method} has no run on {data} in which it gave every case a class. See `failures`.")
        return self._by_class(summed.toarray() / self.repeats, data)

    def cost_matrix(self, data: str | None = None) -> pd.DataFrame:
        """The costs behind the measure `cost`, with a row for each actual class."""
        data = self._table_for("cost_matrix", data)
        costs = self._costs[data]
        return self._by_class(1 - np.eye(len(self._classes[data])) if costs is None else costs.copy(), data)

    def _table_for(self, asker: str, data: str | None) -> str:
        if not any(self._classes.values()):
            raise ValueError(f"{asker} is for classes, and this study's target is numeric. See summary().")
        names = list(self._classes)
        return names[0] if data is None and len(names) == 1 else one_of("data", data, names)

    def _by_class(self, matrix: np.ndarray, data: str) -> pd.DataFrame:
        return pd.DataFrame(matrix, *(pd.Index(self._classes[data], name=side) for side in ("actual", "predicted")))

    def _further_last(self, summary: pd.DataFrame) -> pd.DataFrame:
        """Keeps a study's own columns in their places, however many classes there are."""
        further = {name + ending for name in FURTHER for ending in ("", "_std")}
        return summary[sorted(summary.columns, key=lambda name: name in further or name.startswith(RECALL))].copy()

    def _measure_texts(self, summary: pd.DataFrame) -> dict[str, list[str]]:
        """Error, size and depth as in Ruggieri's Table 3. Of the rest the means alone, to keep a line short."""
        texts = {
            name.upper(): list(map(_at_any_scale, summary[name], summary[f"{name}_std"]))
            for name in IN_TARGET_UNITS
            if name in summary
        }
        for title, (name, scale, digits) in _SHOWN.items():
            if name not in summary:
                continue
            texts[title] = [
                number(scale * mean, digits)
                + (f" ± {number(scale * deviation, digits)}" if name in MEASURES and deviation >= 0 else "")
                for mean, deviation in zip(summary[name], summary[f"{name}_std"], strict=True)
            ]
        if self._costs[summary["data"].iloc[0]] is None:  # The mean cost would repeat the error.
            texts.pop("cost", None)
        return texts

    def _paired(self, data: str, measure: str) -> pd.DataFrame:
        """A row for each fold and a column for each method, with NaN where it failed."""
        runs = self.runs[self.runs["data"] == data]
        return runs.pivot(index=["repeat", "fold"], columns="method", values=measure).reindex(columns=[*self.learners])

    def _table(self, summary: pd.DataFrame) -> pd.DataFrame:
        """A part of the summary as text, for people."""
        raise NotImplementedError

    def _closing_tables(self) -> list[tuple[str, pd.DataFrame]]:
        return []

    def _remarks(self) -> list[str]:
        return [f"{name}: the target is a time, so RMSE and MAE are in seconds." for name in self._dated]

    def _parts(self) -> tuple[str, list[tuple[str, pd.DataFrame]], list[str]]:
        title = f"{self.repeats} × {self.folds}-fold cross-validation, mean ± standard deviation"
        tables = [(name, self._table(part)) for name, part in self.summary().groupby("data", sort=False)]
        tables += self._closing_tables()
        return title, tables, [*self._remarks(), *(f"Warning: {message}" for message in self.warnings)]


def one_of(argument: str, value: Any, allowed: list[Any]) -> Any:
    if value not in allowed:
        raise ValueError(f"{argument} must be one of {', '.join(map(repr, allowed))}, not {value!r}.")
    return value


def _at_any_scale(mean: float, deviation: float) -> str:
    """The mean to at least four significant digits, and the deviation in the same form."""
    if not math.isfinite(mean):
        return ""
    power = math.floor(math.log10(mean)) if mean else 0
    form = f",.{max(3 - power, 0)}f" if -4 < power < 9 else ".3e"
    return f"{mean:{form}}" + (f" ± {deviation:{form}}" if deviation >= 0 else "")


def number(value: float, digits: int) -> str:
    return "" if math.isnan(value) else f"{value:.{digits}f}"
