"""Fits and measures every learner on every fold. A fold grows each distinct tree once."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import pandas as pd
from Orange.base import Learner
from Orange.data import Table

from ..common.telling import collected, tell
from ..core.runtime.progress import Progress, part_of
from .folds import Dataset, Design, Fold
from .learners import for_one_fold, grows_apart, sharing_a_tree
from .measures import MEASURES, measure, timed
from .parallel import run_jobs

#: A learner's measures on one fold, or the cause of its failure.
Outcome = dict[str, Any]


class Records(NamedTuple):
    runs: pd.DataFrame
    failures: pd.DataFrame
    warnings: list[str]


def run_study(
    design: Design,
    learners: dict[str, Learner],
    n_jobs: int | None,
    progress_callback: Progress | None,
    sizes_of: Callable[[Dataset], Iterable[int | None]] = lambda _: [None],
) -> Records:
    folds, groups = design.all_folds(), sharing_a_tree(learners)
    jobs = [
        (data, fold._replace(size=size), groups)
        for data in design.datasets
        for size in sizes_of(data)
        for fold in folds
    ]
    messages = _warned(message for data in design.datasets for message in data.warnings())
    outcomes = run_jobs(_run_fold, jobs, n_jobs, progress_callback)
    told = (message for by_name in outcomes for outcome in by_name.values() for message in outcome.get("told", ()))
    unused = (learner.options.unused() for learner in learners.values() if grows_apart(learner))
    messages += _warned(filter(None, dict.fromkeys([*unused, *told])))
    rows = pd.DataFrame(
        [
            {"data": data.name, "method": name, "size": fold.size, "repeat": fold.repeat, "fold": fold.number}
            | by_name[name]
            for (data, fold, _), by_name in zip(jobs, outcomes, strict=True)
            for name in learners
        ],
        columns=["data", "method", "size", "repeat", "fold", *MEASURES, "cause"],
    )
    if rows["size"].isna().all():
        del rows["size"]
    failed = rows["cause"].notna()
    runs = rows[~failed].drop(columns="cause").reset_index(drop=True)
    failures = rows[failed].drop(columns=list(MEASURES)).reset_index(drop=True)
    messages += _warned(
        f"{method} failed in {len(group)} of {(rows['data'] == name).sum() // len(learners)} runs on {name}. "
        f"{group['cause'].iloc[0]}"
        for (name, method), group in failures.groupby(["data", "method"], sort=False)
    )
    return Records(runs, failures, messages)


def _warned(messages: Iterable[str]) -> list[str]:
    messages = list(messages)
    for message in messages:
        tell(message)
    return messages


def _run_fold(data: Dataset, fold: Fold, groups: list[dict[str, Learner]], progress: Progress) -> dict[str, Outcome]:
    progress(0)
    train, test = fold.tables(data)
    outcomes: dict[str, Outcome] = {}
    for position, group in enumerate(groups):
        share = part_of(progress, position / len(groups), (position + 1) / len(groups))
        try:
            with collected() as told:
                outcomes |= _run_group(group, train, test, fold.seed, share)
            outcomes[next(iter(group))]["told"] = told
        except Exception as error:
            outcomes |= dict.fromkeys(group, _failure(error))
        share(1)
    return outcomes


def _run_group(
    group: dict[str, Learner], train: Table, test: Table, seed: int, progress: Progress
) -> dict[str, Outcome]:
    learners = {name: for_one_fold(learner, seed) for name, learner in group.items()}
    name, first = next(iter(learners.items()))
    if not grows_apart(first):
        model, seconds = timed(first, train)
        return {name: measure(model, test) | {"grow_seconds": seconds}}

    step = 1 / (1 + len(learners))
    (grown, rows), grow_seconds = timed(first._grow, train, first.options, part_of(progress, 0, step))
    outcomes = {}
    for position, (name, learner) in enumerate(learners.items(), 1):
        try:
            share = part_of(progress, position * step, (position + 1) * step)
            model, seconds = timed(grown._simplified, rows, learner.pruning_data, learner.options, 1, share)
            outcomes[name] = measure(model, test) | {"grow_seconds": grow_seconds, "simplify_seconds": seconds}
        except Exception as error:
            outcomes[name] = _failure(error)
    return outcomes


def _failure(error: Exception) -> Outcome:
    return {"cause": f"{type(error).__name__}: {error}".removesuffix(": ")}
