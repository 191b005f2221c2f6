"""The experiment of Hall et al.: error and size over a grid of confidence factors."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..core.runtime.progress import Progress
from ..learners.c45.learner import C45Learner
from .folds import Data, Design
from .learners import USE_COMPACT, at_factors, checked_factors, percent
from .result import Result, number
from .runs import run_study
from .statistics import checked_alpha, paired_test

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFAULT_FACTOR = 0.25
HALLS_FACTORS = (1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2, 0.1, 0.01, 0.001, 0.0001)


class ConfidenceSweep(Result):
    """The result of `sweep_confidence`."""

    def summary(self, alpha: float = 0.05) -> pd.DataFrame:
        """A row for each table and factor, with each measure's mean and sample standard deviation (`_std`).

        `p` is that of a one-sided paired t-test that the error is above the default factor's, and `worse` says that it
        is below `alpha`. `least_error` and `smallest_safe` mark the two factors that `choices` gives.
        """
        alpha, summary = checked_alpha(alpha), super().summary()
        default = summary["method"][summary["confidence"] == DEFAULT_FACTOR].iloc[0]
        summary = summary.assign(p=np.nan, worse=False, least_error=False, smallest_safe=False)
        for data, part in summary.groupby("data"):
            errors = self._paired(data, "error")
            p = pd.Series([paired_test(errors[name], errors[default], one_sided=True).p for name in errors], part.index)
            summary.loc[part.index, "p"], summary.loc[part.index, "worse"] = p, p < alpha
            # The factors fall down the rows, so the last one that qualifies is the smallest.
            summary.loc[part.index[part["error"] <= part["error"].min() + 1e-12][-1:], "least_error"] = True
            summary.loc[part.index[p >= alpha][-1:], "smallest_safe"] = True
        return self._further_last(summary)

    def choices(self, alpha: float = 0.05) -> pd.DataFrame:
        """A row for each table, with two factors.

        `least_error` has the least mean error, and is the smallest such. `smallest_safe` is the smallest whose error is
        not significantly above that of the default, 0.25.
        """
        summary = self.summary(alpha)
        choices = summary[["data"]].drop_duplicates(ignore_index=True)
        for name in ("least_error", "smallest_safe"):
            choices[name] = choices["data"].map(summary[summary[name]].set_index("data")["confidence"])
        return choices

    def plot(self) -> "Figure":
        """Error and size against the factor, a row of panels for each table."""
        from .plots import plot_sweep

        return plot_sweep(self.summary())

    def _table(self, summary: pd.DataFrame) -> pd.DataFrame:
        notes = {"worse": "worse", "least_error": "least error", "smallest_safe": "smallest safe"}
        return pd.DataFrame(
            {
                "factor": list(map(percent, summary["confidence"])),
                **self._measure_texts(summary),
                "p": [number(p, 3) for p in summary["p"]],
                "": [", ".join(note for name, note in notes.items() if row[name]) for _, row in summary.iterrows()],
            }
        )

    def _remarks(self) -> list[str]:
        return [
            "p: one-sided paired t-test that the error is above that of 25%. Below 0.05 is worse, the rest is safe."
        ]


def sweep_confidence(
    data: Data,
    factors: Iterable[float] | None = None,
    folds: int = 10,
    repeats: int = 1,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    *,
    learner: C45Learner | None = None,
    progress_callback: Progress | None = None,
    costs: Any = None,
    groups: str | None = None,
) -> ConfidenceSweep:
    """Cross-validates error-based pruning at each confidence factor. Other arguments are as in `compare`.

    :param factors: Each in (0, 1]. By default the grid of Hall et al., from 1 to 0.0001. 0.25 is always among them.
    :param learner: A learner whose other options, such as grafting, are used.
    """
    design = Design(data, folds, repeats, random_state, groups)
    design.refuse_numbers("sweep_confidence", USE_COMPACT)
    grid = checked_factors([*checked_factors(HALLS_FACTORS if factors is None else factors), DEFAULT_FACTOR])
    methods = at_factors(grid, learner)
    records = run_study(design, methods, n_jobs, progress_callback, costs)
    for frame in (records.runs, records.failures, records.points):
        frame.insert(2, "confidence", frame["method"].map(dict(zip(methods, grid, strict=True))).astype(float))
    return ConfidenceSweep(records, design, methods)
