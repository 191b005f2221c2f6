"""Size and error against the number of training rows, as in Figs. 1 and 4 of Hall et al."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..common import checks
from ..core.runtime.progress import Progress
from ..learners.c45.learner import C45Learner
from .folds import Data, Dataset, Design
from .learners import USE_COMPACT, Learners, at_factors, checked_factors, named
from .result import Result
from .runs import run_study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FACTORS = (0.25, 0.1, 0.01, 0.001, 0.0001)
MAX_STEPS = 1000


class SizeCurve(Result):
    """The result of `size_curve`. Its summary has a row for each table, method and `size` of the training set."""

    def plot(self) -> "Figure":
        """Error and size against the training rows, a line for each method and a row of panels for each table."""
        from .plots import plot_size_curve

        return plot_size_curve(self.summary(), self._loss)

    def _table(self, summary: pd.DataFrame) -> pd.DataFrame:
        names = {"method": list(summary["method"]), "rows": list(summary["size"])}
        return pd.DataFrame(names | self._measure_texts(summary))


def size_curve(
    data: Data,
    learners: Learners | None = None,
    sizes: int | Iterable[int] = 10,
    folds: int = 10,
    repeats: int = 1,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    *,
    factors: Iterable[float] | None = None,
    learner: C45Learner | None = None,
    progress_callback: Progress | None = None,
    costs: Any = None,
    groups: str | None = None,
) -> SizeCurve:
    """Cross-validates on growing, stratified parts of each fold's training rows. Other arguments are as in `compare`.

    :param learners: Each gets a line. A numeric target needs them, and takes no `factors`.
    :param sizes: The numbers of training rows; or how many even steps to take up to all of a fold's.
    :param factors: Each gets a line of error-based pruning. Without `learners`, the default is 0.25 down to 0.0001.
    :param learner: A learner whose other options are used with the `factors`.
    """
    design = Design(data, folds, repeats, random_state, groups)
    methods = {} if learners is None else named(learners)
    if factors is not None or learner is not None or learners is None:
        remedy = f"{USE_COMPACT} For a curve, give only learners, such as [CompactTreeLearner()]."
        design.refuse_numbers("size_curve by confidence factor", remedy)
        lines = at_factors(checked_factors(_FACTORS if factors is None else factors), learner)
        if taken := sorted(methods.keys() & lines.keys()):
            raise ValueError(f"The name {taken[0]!r} is both a learner's and a factor's. Rename the learner.")
        methods |= lines
    asked = list(sizes) if isinstance(sizes, Iterable) and not isinstance(sizes, str) else sizes
    steps = {each: _checked_sizes(asked, each) for each in design.datasets}
    records = run_study(design, methods, n_jobs, progress_callback, costs, steps.__getitem__)
    return SizeCurve(records, design, methods)


def _checked_sizes(sizes: Any, data: Dataset) -> list[int]:
    most = data.training_rows
    if not isinstance(sizes, list):
        count = checks.whole_number("sizes", sizes, 1, MAX_STEPS, ", or a list of numbers of rows")
        return sorted({max(1, round(most * step / count)) for step in range(1, count + 1)})
    if not sizes:
        raise ValueError("sizes is empty.")
    reason = f" (the rows that {data.folds} folds of {data.name} leave to train on)"
    return sorted({checks.whole_number("A size", size, 1, most, reason) for size in sizes})
