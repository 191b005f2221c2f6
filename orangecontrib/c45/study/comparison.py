"""Ruggieri's experiment: methods of simplifying, and any other learners, on the same folds."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..core.runtime.progress import Progress
from ..learners.c45.learner import C45Learner
from ..learners.c45.methods import GRAFTING
from .folds import Data, Design
from .learners import Learners, compact_trees, named, twelve_methods
from .measures import IN_TARGET_UNITS, more_is_better
from .result import Result, number, one_of
from .runs import run_study
from .statistics import checked_alpha, friedman_test, paired_test, pareto_front

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TESTED = ("error", "nodes", "weighted_depth")
_TEST_COLUMNS = ["runs", "difference", "t", "p", "mark", "corrected_t", "corrected_p", "corrected_mark"]


class Comparison(Result):
    """The result of `compare`."""

    def summary(self) -> pd.DataFrame:
        """A row for each table and method, with each measure's mean and sample standard deviation (`_std`).

        `time_ratio` is the mean time to simplify over that of `time_ratio_to`, the same method with less grafting.
        `pareto` says that no other method is as good in error (RMSE for a number) and nodes, and better in one.
        """
        summary = super().summary().copy()
        summary["time_ratio_to"] = summary["method"].map({second: first for first, second in self._grafting_steps()})
        seconds = summary.set_index(["data", "method"])["simplify_seconds"].to_dict()
        others = [seconds.get(key) for key in zip(summary["data"], summary["time_ratio_to"], strict=True)]
        summary["time_ratio"] = summary["simplify_seconds"] / pd.Series(others, dtype=float)
        summary["pareto"] = False
        for _, part in summary.groupby("data"):
            summary.loc[part.index, "pareto"] = pareto_front(unitless(part[self._loss], self._loss), part["nodes"])
        return self._further_last(summary)

    def tests(
        self, baseline: str | None = None, alpha: float = 0.05, *, measures: str | Iterable[str] | None = None
    ) -> pd.DataFrame:
        """Two-tailed paired t-tests of `first` − `second` on each of the `measures`, plain and corrected.

        By default they are error (RMSE for a number), nodes and weighted depth.
        A mark of "+" says that `second` is significantly better: higher in AUC, R² or a recall, and lower in the rest.
        "-" says that it is worse. The plain test is Ruggieri's, and overstates significance because folds share rows.
        With a `baseline`, every other method is tested against it. Without, the pairs are X-p − X-g and X-g − X-a,
        and a method that has no such partner is tested against all the others.
        """
        alpha, pairs, rows = checked_alpha(alpha), self._pairs(baseline), []
        measures = (self._loss, *TESTED[1:]) if measures is None else measures
        asked = [measures] if isinstance(measures, str) else measures
        tested = dict.fromkeys(one_of("A measure", each, self._measures) for each in asked)
        for data in self._points["data"].unique():
            for measure in tested:
                values = self._paired(data, measure)
                for first, second in pairs:
                    plain = paired_test(values[first], values[second])
                    corrected = paired_test(values[first], values[second], test_to_train=1 / (self.folds - 1))
                    marks = [test.mark(alpha, more_is_better(measure)) for test in (plain, corrected)]
                    results = (*plain, marks[0], corrected.t, corrected.p, marks[1])
                    rows.append((data, measure, first, second, *results))
        return pd.DataFrame(rows, columns=["data", "measure", "first", "second", *_TEST_COLUMNS])

    def ranks(self, measure: str | None = None) -> pd.DataFrame:
        """A row for each method, best first, with its `mean_rank` over the tables. On each table the best has rank 1.

        `chi_square` and `p` are Friedman's test that all the methods rank alike, over that many `tables`. A method
        that never has the measure is left out, and then so is a table on which another method lacks it.
        The default measure is error, or RMSE for a number.
        """
        measure = one_of("measure", self._loss if measure is None else measure, self._measures)
        means = super().summary().pivot(index="data", columns="method", values=measure)[list(self.learners)]
        means = unitless(means.dropna(axis=1, how="all").dropna().T, measure).T
        ranks, chi_square, p = friedman_test(-means if more_is_better(measure) else means)
        frame = pd.DataFrame({"method": list(means.columns), "mean_rank": ranks})
        frame = frame.assign(tables=len(means), chi_square=chi_square, p=p)
        return frame.sort_values("mean_rank", kind="stable", ignore_index=True)

    def plot(self) -> "Figure":
        """Error or RMSE against size with the Pareto front, a panel for each table."""
        from .plots import plot_comparison

        return plot_comparison(self.summary(), self._loss)

    def _pairs(self, baseline: str | None) -> list[tuple[str, str]]:
        if baseline is None:
            steps = list(self._grafting_steps())
            partnered = {name for step in steps for name in step}
            return steps + [pair for pair in combinations(self.learners, 2) if not partnered.issuperset(pair)]
        one_of("baseline", baseline, list(self.learners))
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
        table = pd.DataFrame(
            {
                "method": list(summary["method"]),
                **self._measure_texts(summary),
                "grow s": [number(seconds, 4) for seconds in summary["grow_seconds"]],
                "simplify s": [number(seconds, 4) for seconds in summary["simplify_seconds"]],
                "time ratio": [number(ratio, 2) for ratio in summary["time_ratio"]],
                "Pareto": ["*" if is_on else "" for is_on in summary["pareto"]],
            }
        )
        # Only C4.5 simplifies as a step of its own, and it takes no numbers.
        return table if self._loss == "error" else table.drop(columns=["simplify s", "time ratio"])

    def _closing_tables(self) -> list[tuple[str, pd.DataFrame]]:
        ranks = self.ranks().dropna()
        if ranks.empty:  # One table, or one method
            return []
        tables, chi_square, p = (ranks[name].iloc[0] for name in ("tables", "chi_square", "p"))
        loss = "RMSE" if self._loss == "rmse" else self._loss
        title = f"Ranks by {loss} on {tables} tables (Friedman's test: chi-square = {chi_square:.2f}, p = {p:.2g})"
        texts = [number(rank, 2) for rank in ranks["mean_rank"]]
        return [(title, pd.DataFrame({"method": ranks["method"], "mean rank": texts}))]


def unitless(means: Any, measure: str) -> Any:
    """As shares of a column's greatest, since ties are found by rounding, which would wipe out a tiny target."""
    return means / (means.max() + math.ulp(0)) if measure in IN_TARGET_UNITS else means


def compare(
    data: Data,
    learners: Learners | None = None,
    folds: int = 10,
    repeats: int = 5,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    *,
    progress_callback: Progress | None = None,
    costs: Any = None,
    groups: str | None = None,
) -> Comparison:
    """Compares learners by repeated stratified cross-validation, all on the same folds.

    :param data: A table, or a mapping of names to tables. Their targets are all classes or all numbers.
    :param learners: A mapping of names to Orange learners, or a list of them. By default Ruggieri's twelve methods,
        or for a number, compact trees of 4, 8 and 16 leaves and "auto".
    :param random_state: The seed of the folds, and of any learner whose own is None.
    :param n_jobs: How many folds run at once, or None for all cores. The results are the same.
    :param progress_callback: Gets the share done, and cancels the study by raising an exception.
    :param costs: What the measure `cost` charges, in any form that `C45Learner` takes. The learners do not get them.
        By default they are the learners' own if those agree, and else 1 for each error.
    :param groups: The name of a column whose rows stay in one fold. Our learners get it too, if they have none.
    """
    design = Design(data, folds, repeats, random_state, groups)
    if learners is None:
        learners = compact_trees() if design.is_numeric else twelve_methods()
    methods = named(learners)
    records = run_study(design, methods, n_jobs, progress_callback, costs)
    return Comparison(records, design, methods)
