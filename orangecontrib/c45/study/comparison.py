"""Ruggieri's experiment: methods of simplifying, and any other learners, on the same folds."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

import pandas as pd

from ..core.runtime.progress import Progress
from ..fitting.methods import GRAFTING
from ..learner import C45Learner
from .folds import Data, Design
from .learners import Learners, named, twelve_methods
from .result import Result, number, points_of, spreads
from .runs import run_study
from .statistics import checked_alpha, paired_test, pareto_front

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TESTED = ("error", "nodes", "weighted_depth")
_TEST_COLUMNS = ["runs", "difference", "t", "p", "mark", "corrected_t", "corrected_p", "corrected_mark"]


class Comparison(Result):
    """The result of `compare`."""

    def summary(self) -> pd.DataFrame:
        """A row for each table and method, with each measure's mean and sample standard deviation (`_std`).

        `time_ratio` is the mean time to simplify over that of `time_ratio_to`, the same method with less grafting.
        `pareto` says that no other method is as good in error and nodes, and better in one.
        """
        summary = super().summary()
        summary["time_ratio_to"] = summary["method"].map({second: first for first, second in self._grafting_steps()})
        seconds = summary.set_index(["data", "method"])["simplify_seconds"].to_dict()
        others = [seconds.get(key) for key in zip(summary["data"], summary["time_ratio_to"], strict=True)]
        summary["time_ratio"] = summary["simplify_seconds"] / pd.Series(others, dtype=float)
        summary["pareto"] = False
        for _, part in summary.groupby("data"):
            summary.loc[part.index, "pareto"] = pareto_front(part["error"], part["nodes"])
        return summary

    def tests(self, baseline: str | None = None, alpha: float = 0.05) -> pd.DataFrame:
        """Two-tailed paired t-tests of `first` − `second` on error, nodes and weighted depth, plain and corrected.

        A mark of "+" says that `second` is significantly lower, and so better; "-" that it is higher. The plain test
        is Ruggieri's, and overstates significance because folds share rows. With a `baseline`, every other method is
        tested against it. Without, the pairs are X-p − X-g and X-g − X-a, and a method that has no such partner is
        tested against all the others.
        """
        alpha, pairs, rows = checked_alpha(alpha), self._pairs(baseline), []
        for data in self._points["data"].unique():
            for measure in TESTED:
                values = self._paired(data, measure)
                for first, second in pairs:
                    plain = paired_test(values[first], values[second])
                    corrected = paired_test(values[first], values[second], test_to_train=1 / (self.folds - 1))
                    results = (*plain, plain.mark(alpha), corrected.t, corrected.p, corrected.mark(alpha))
                    rows.append((data, measure, first, second, *results))
        return pd.DataFrame(rows, columns=["data", "measure", "first", "second", *_TEST_COLUMNS])

    def plot(self) -> "Figure":
        """Error against size with the Pareto front, a panel for each table."""
        from .plots import plot_comparison

        return plot_comparison(self.summary())

    def _pairs(self, baseline: str | None) -> list[tuple[str, str]]:
        if baseline is None:
            steps = list(self._grafting_steps())
            partnered = {name for step in steps for name in step}
            return steps + [pair for pair in combinations(self.learners, 2) if not partnered.issuperset(pair)]
        if baseline not in self.learners:
            raise ValueError(f"baseline must be one of {', '.join(map(repr, self.learners))}, not {baseline!r}.")
        return [(baseline, name) for name in self.learners if name != baseline]

    def _grafting_steps(self) -> Iterator[tuple[str, str]]:
        """Pairs of methods that differ only in that the second has the next kind of grafting."""
        families: dict[str, dict[str, str]] = {}
        for name, learner in self.learners.items():
            if isinstance(learner, C45Learner) and learner.pruning != "none":
                inputs = list(map(id, (*learner.preprocessors, learner.pruning_data)))
                family = repr((learner.options.changed(grafting="none"), inputs))
                families.setdefault(family, {}).setdefault(learner.grafting, name)
        for names in families.values():
            yield from pairwise(names[grafting] for grafting in GRAFTING if grafting in names)

    def _table(self, summary: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "method": list(summary["method"]),
                **spreads(summary),
                "grow s": [number(seconds, 4) for seconds in summary["grow_seconds"]],
                "simplify s": [number(seconds, 4) for seconds in summary["simplify_seconds"]],
                "time ratio": [number(ratio, 2) for ratio in summary["time_ratio"]],
                "Pareto": ["*" if is_on else "" for is_on in summary["pareto"]],
            }
        )


def compare(
    data: Data,
    learners: Learners | None = None,
    folds: int = 10,
    repeats: int = 5,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    *,
    progress_callback: Progress | None = None,
) -> Comparison:
    """Compares learners by repeated stratified cross-validation, all on the same folds.

    :param data: A table, or a mapping of names to tables.
    :param learners: A mapping of names to Orange learners, or a list of them. By default Ruggieri's twelve methods.
    :param random_state: The seed of the folds, and of any learner whose own is None.
    :param n_jobs: How many folds run at once, or None for all cores. The results are the same.
    :param progress_callback: Gets the share done, and cancels the study by raising an exception.
    """
    design = Design.of(data, folds, repeats, random_state)
    methods = named(twelve_methods() if learners is None else learners)
    records = run_study(design, methods, n_jobs, progress_callback)
    return Comparison(records, design, methods, points_of(design, methods))
