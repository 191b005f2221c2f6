"""Fits a learner again on subsamples, and keeps only what each fit tests and predicts."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from Orange.data import Table, Variable
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from ..common import checks
from ..common.data_warnings import collected, warn
from ..common.wording import listed
from ..core.runtime.progress import Progress
from ..data.groups import named_groups
from ..models.learner import BaseLearner
from ..tuning.folds import held_weights, parted
from .agreement import Answers
from .folds import Dataset, Design
from .learners import for_one_fold, made_ready
from .parallel import run_jobs
from .runs import failure
from .stability_result import Refit, Stability

MAX_FITS = 1000
#: Of a larger table about so many rows, the same for each fit, are used to measure agreement.
_MOST_COMPARED = 50_000
_FEW_UNITS = 20


def stability(
    learner: BaseLearner,
    data: Table,
    repeats: int = 50,
    *,
    share: float = 0.8,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    groups: str | None = None,
    progress_callback: Progress | None = None,
) -> Stability:
    """Refits a learner on stratified subsamples, to show how much of one fit is luck.

    :param repeats: The number of fits.
    :param share: The share of the cases, or of the groups, that each fit gets. They are drawn without replacement.
    :param groups: A column whose rows stay together, as do those of the learner's own `groups`.
    """
    if not isinstance(learner, BaseLearner):
        given = f"the class {learner.__name__}" if isinstance(learner, type) else type(learner).__name__
        raise TypeError(f"Stability needs a C4.5, Compact Tree, C4.5 Rules or Scorecard learner, not {given}.")
    if not isinstance(data, Table):
        raise TypeError(f"data must be an Orange.data.Table, not {type(data).__name__}.")
    if problem := learner.incompatibility_reason(data.domain):
        raise ValueError(problem)
    share = checks.number("share", share, lambda value: 0 < value < 1, "above 0 and below 1", share=True)
    repeats = checks.whole_number("repeats", repeats, 2, MAX_FITS)
    design = Design(data, 2, repeats, random_state, checks.column_name("groups", groups) or learner.groups)
    (dataset,) = design.datasets
    if learner.groups not in (None, design.groups):
        _join_groups(dataset, learner.groups)
    before = [*dataset.about_rows("together"), *_about_size(dataset, share)]
    warn(*before)

    (ready,) = made_ready({"": learner}, design.groups).values()
    jobs = [(dataset, ready, share, seed) for seed in design.seeds()]
    outcomes = run_jobs(_refit, jobs, n_jobs, progress_callback, "Refitting")
    fits = {number: each for number, each in enumerate(outcomes) if isinstance(each, Refit)}
    told = Counter(message for fit in fits.values() for message in fit.told)
    after = [f"In {count} of {len(fits)} fits: " * (count < len(fits)) + message for message, count in told.items()]
    if causes := [each for each in outcomes if isinstance(each, str)]:
        after.append(f"{learner.name} failed in {len(causes)} of {repeats} fits. {causes[0]}")
        if len(fits) < 2:
            raise ValueError(after[-1])
    if computed := sorted({name for fit in fits.values() for name in fit.computed}):
        after.append(f"Preprocessing computes the values of {listed(computed)}, whose thresholds are left out.")
    warn(*after)
    return Stability(str(learner.name), design, share, fits, before + after)


def _join_groups(data: Dataset, name: str) -> None:
    """Rows that share a group in either column stay together."""
    first, second = data.sample.groups, named_groups(data.table, name, data.sample, 2)
    assert first is not None
    side = 2 * len(first)
    links = coo_matrix((np.ones(len(first)), (first, side + second)), (2 * side, 2 * side))
    data.sample = replace(data.sample, groups=connected_components(links, directed=False)[1][first])


def _about_size(data: Dataset, share: float) -> list[str]:
    """Two fits that both leave out the one same group are fitted on the same rows, and cannot but agree."""
    noun, units = "cases" if data.sample.groups is None else "groups", data.sample.unit_count()
    if parted(data.sample, held_weights(data.sample, 1 - share, 0))[1].unit_count() < 2:
        raise ValueError(
            f"Too few {noun}: a subsample of {100 * share:g}% must leave out at least 2, and the data has {units:,}. "
            f"Use more {noun} or a smaller share."
        )
    few = f"With only {units} {noun} the subsamples are much alike, so the fits may seem steadier than they are."
    return [few] * (units < _FEW_UNITS)


def _refit(data: Dataset, learner: BaseLearner, share: float, seed: int, progress: Progress) -> Refit | str:
    """What is kept of one fit, or the cause of its failure."""
    progress(0)
    sample = data.sample
    held = held_weights(sample, 1 - share, seed)
    train = data.part(parted(sample, held)[0])
    is_compared = np.random.RandomState(0).random_sample(len(sample)) < _MOST_COMPARED / len(sample)
    rows = np.flatnonzero((held > 0) & is_compared)
    try:
        with collected() as told:
            model = for_one_fold(learner, train.domain, seed)(train, progress)
        with collected():  # That the rows left out differ from the others is no fault of the data.
            predictions = model(data.table[sample.rows[rows].astype(np.intp)]) if len(rows) else np.empty(0)
            answers = Answers(rows, predictions, held[rows] / sample.weights[rows])
            return _kept_of(model, train, answers, told)
    except Exception as error:
        return failure(error)["cause"]


def _kept_of(model: Any, train: Table, answers: Answers, told: list[str]) -> Refit:
    attributes, (columns, _, cuts) = model.domain.attributes, model._formula.tests()
    thresholds, computed = {}, []
    for column in np.unique(columns).tolist():
        variable, own = attributes[column], np.unique(cuts[(columns == column) & np.isfinite(cuts)])
        if len(own) and not _has_own_values(variable, train):
            computed.append(variable.name)
            own = np.empty(0)
        thresholds[variable.name] = own
    names = {each.name for each in attributes}
    offered = np.array([each.name in names for each in train.domain.attributes], bool)
    roots = [attributes[column].name for column in set(model._term.root_columns())]
    nodes, leaves, _ = model._sizes(train)
    return Refit(thresholds, roots, computed, offered, nodes, leaves, bool(np.ptp(model(train)) == 0), answers, told)


def _has_own_values(variable: Variable, train: Table) -> bool:
    """Whether a threshold means the same in the data's column of that name, as it does after imputing."""
    if variable.name not in train.domain or not train.domain[variable.name].is_continuous:
        return False
    given = train.get_column(variable.name).astype(float)
    return bool(np.all((given == train.get_column(variable)) | np.isnan(given)))
