"""Fits and measures every learner on every fold. A fold grows each distinct tree once."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from Orange.base import Learner
from Orange.data import Table

from ..common.data_warnings import collected, warn
from ..core.runtime.progress import Progress, part_of
from .costs import Matrices, judging_costs
from .folds import Dataset, Design, Fold
from .learners import for_one_fold, grows_apart, made_ready, sharing_a_tree
from .measures import FOR_NUMBERS, FURTHER, MEASURES, RECALL, measure, timed
from .parallel import run_jobs

#: A learner's measures on one fold, or the cause of its failure.
Outcome = dict[str, Any]


class Records(NamedTuple):
    runs: pd.DataFrame
    failures: pd.DataFrame
    warnings: list[str]
    #: What the summary has a row for, even where every run failed.
    points: pd.DataFrame
    #: The columns of `runs` that are measures. The first is the one to go by: `error` or `rmse`.
    measures: list[str]
    costs: Matrices
    #: By table, method and training size: a sparse matrix, summed over the runs.
    confusions: dict[tuple[str, str, int | None], Any]


class _Work(NamedTuple):
    """What is done on each fold of one table."""

    groups: list[dict[str, Learner]]
    costs: np.ndarray | None


def run_study(
    design: Design,
    learners: dict[str, Learner],
    n_jobs: int | None,
    progress_callback: Progress | None,
    costs: Any,
    sizes_of: Callable[[Dataset], Iterable[int | None]] = lambda _: [None],
) -> Records:
    if costs is not None:
        design.refuse_numbers("costs", "Leave it out.")
    folds, groups = design.all_folds(), sharing_a_tree(made_ready(learners, design.groups))
    matrices, about_costs = judging_costs(costs, design.datasets, learners)
    jobs = [
        (data, fold._replace(size=size), _Work(groups, matrices[data.name]))
        for data in design.datasets
        for size in sizes_of(data)
        for fold in folds
    ]
    before = [message for data in design.datasets for message in data.warnings()] + about_costs
    warn(*before)
    outcomes = run_jobs(_run_fold, jobs, n_jobs, progress_callback)
    told = (message for by_name in outcomes for outcome in by_name.values() for message in outcome.get("told", ()))
    unused = (learner.options.unused() for learner in learners.values() if grows_apart(learner))
    after = list(filter(None, dict.fromkeys([*unused, *told])))
    recalls = dict.fromkeys(RECALL + name for data in design.datasets for name in data.classes)
    measures = [*FOR_NUMBERS] if design.is_numeric else [*MEASURES, *FURTHER, *recalls]
    rows = pd.DataFrame(
        [
            {"data": data.name, "method": name, "size": fold.size, "repeat": fold.repeat, "fold": fold.number}
            | by_name[name]
            for (data, fold, _), by_name in zip(jobs, outcomes, strict=True)
            for name in learners
        ],
        columns=["data", "method", "size", "repeat", "fold", *measures, "cause"],
    )
    points = pd.DataFrame(
        [(data.name, name, size) for data in design.datasets for name in learners for size in sizes_of(data)],
        columns=["data", "method", "size"],
    )
    if rows["size"].isna().all():
        del rows["size"], points["size"]
    failed = rows["cause"].notna()
    runs = rows[~failed].drop(columns="cause").reset_index(drop=True)
    failures = rows[failed].drop(columns=measures).reset_index(drop=True)
    after += [
        f"{method} failed in {len(group)} of {(rows['data'] == name).sum() // len(learners)} runs on {name}. "
        f"{group['cause'].iloc[0]}"
        for (name, method), group in failures.groupby(["data", "method"], sort=False)
    ]
    warn(*after)
    return Records(runs, failures, before + after, points, measures, matrices, _summed_confusions(jobs, outcomes))


def _summed_confusions(
    jobs: list[tuple[Dataset, Fold, _Work]], outcomes: list[dict[str, Outcome]]
) -> dict[tuple[str, str, int | None], Any]:
    sums: dict[tuple[str, str, int | None], Any] = {}
    for (data, fold, _), by_name in zip(jobs, outcomes, strict=True):
        for name, outcome in by_name.items():
            if "confusion" in outcome:
                key = data.name, name, fold.size
                sums[key] = sums.get(key, 0) + outcome["confusion"]
    return sums


def _run_fold(data: Dataset, fold: Fold, work: _Work, progress: Progress) -> dict[str, Outcome]:
    progress(0)
    (train, test), (groups, costs) = fold.tables(data), work
    if len(np.unique(train.Y[~np.isnan(train.Y)])) < len(data.classes):
        groups = [part for group in groups for part in _by_classes_counted(group)]
    outcomes: dict[str, Outcome] = {}
    for position, group in enumerate(groups):
        share = part_of(progress, position / len(groups), (position + 1) / len(groups))
        try:
            with collected() as told:
                outcomes |= _run_group(group, train, test, costs, fold.seed, share)
            outcomes[next(iter(group))]["told"] = told
        except Exception as error:
            outcomes |= dict.fromkeys(group, failure(error))
        share(1)
    return outcomes


def _by_classes_counted(group: dict[str, Learner]) -> list[dict[str, Learner]]:
    """Where a class has no cases, Release 8's own methods grow another tree than the rest."""
    parts: dict[bool, dict[str, Learner]] = {}
    for name, learner in group.items():
        parts.setdefault(grows_apart(learner) and learner.options.counts_empty_classes, {})[name] = learner
    return list(parts.values())


def _run_group(
    group: dict[str, Learner], train: Table, test: Table, costs: np.ndarray | None, seed: int, progress: Progress
) -> dict[str, Outcome]:
    learners = {name: for_one_fold(learner, train.domain, seed) for name, learner in group.items()}
    name, first = next(iter(learners.items()))
    if not grows_apart(first):
        model, seconds = timed(first, train)
        return {name: measure(model, test, costs) | {"grow_seconds": seconds}}

    step = 1 / (1 + len(learners))
    (grown, rows), grow_seconds = timed(first._grow, train, first.options, part_of(progress, 0, step))
    outcomes = {}
    for position, (name, learner) in enumerate(learners.items(), 1):
        try:
            share = part_of(progress, position * step, (position + 1) * step)
            model, seconds = timed(grown._simplified, rows, learner.pruning_data, learner.options, 1, share)
            times = {"grow_seconds": grow_seconds, "simplify_seconds": seconds}
            outcomes[name] = measure(model, test, costs) | times
        except Exception as error:
            outcomes[name] = failure(error)
    return outcomes


def failure(error: Exception) -> Outcome:
    return {"cause": f"{type(error).__name__}: {error}".removesuffix(": ")}
