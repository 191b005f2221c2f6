"""C4.5 as an Orange learner."""

from collections.abc import Callable
from typing import Any

import numpy as np
from Orange.classification import Learner
from Orange.data import DiscreteVariable, Domain, Instance, Table, Variable
from Orange.preprocess.score import LearnerScorer
from Orange.util import dummy_callback

from .core.runtime.progress import part_of
from .data.encoding import class_problem, encode
from .fitting import training
from .fitting.options import OPTION_NAMES, Options, thread_count
from .model import C45Model

__all__ = ["C45Learner"]


class C45Learner(Learner, LearnerScorer):
    """Grows a C4.5 tree and simplifies it. The defaults are C4.5 Release 8.

    :param pruning: "none", "ebp", "rep", "mep", "pep", "ccp", "mdl", "knorm", "cost", or a function
        `estimate(counts, label)` that gives a leaf's estimated errors.
    :param grafting: Subtree raising: "none", "largest" (child) or "any" (child).
    :param confidence: EBP's confidence factor, in (0, 1], or "auto". A smaller one prunes harder.
    :param min_cases: The weight of cases that at least two branches of a test must have.
    :param max_depth: The greatest number of tests on a path, or None.
    :param criterion: "gain_ratio" or "gain".
    :param splits: The tests on discrete attributes: "multiway", "subsets" or "binary".
    :param holdout: The share of the cases that REP, and "auto" for `m` and `alpha`, hold out of growing.
    :param m: MEP's weight of the prior, or "auto".
    :param alpha: Cost-complexity's price of a leaf, as an error rate, or "auto".
    :param k: The moment that k-norm pruning takes.
    :param costs: For `pruning="cost"`: `{actual class: {predicted class: cost}}`, a DataFrame, or a square matrix.
    :param laplace: Whether probabilities get the Laplace correction.
    :param random_state: The seed of hold-outs and folds.
    :param n_jobs: The number of threads, or None for all cores. The tree is the same.
    :param preprocessors: Orange's preprocessors, applied before growing.
    :param pruning_data: A table to prune or tune on, instead of a hold-out.
    :param record: Whether the model keeps its `decisions` and `visits`.
    """

    __returns__ = C45Model
    name = "C4.5"
    supports_weights = True
    feature_type = Variable
    class_type = DiscreteVariable

    def __init__(
        self,
        pruning: str | Callable[..., float] = "ebp",
        grafting: str = "largest",
        confidence: float | str = 0.25,
        min_cases: int = 2,
        max_depth: int | None = None,
        criterion: str = "gain_ratio",
        splits: str = "multiway",
        holdout: float = 0.3,
        m: float | str = "auto",
        alpha: float | str = "auto",
        k: int = 2,
        costs: Any = None,
        laplace: bool = False,
        random_state: int | None = 0,
        n_jobs: int | None = None,
        preprocessors: Any = None,
        *,
        pruning_data: Table | None = None,
        record: bool = False,
    ) -> None:
        given = locals()
        super().__init__(preprocessors=preprocessors)
        self.__dict__.update(Options(**{name: given[name] for name in OPTION_NAMES}).as_dict())
        thread_count(n_jobs)
        self.n_jobs = n_jobs
        self.pruning_data = pruning_data

    @property
    def options(self) -> Options:
        return Options(**{name: getattr(self, name) for name in OPTION_NAMES})

    @property
    def params(self) -> dict[str, Any]:
        """The constructor's keywords, from which an equal learner can be made."""
        others = {"n_jobs": self.n_jobs, "preprocessors": self.preprocessors or None, "pruning_data": self.pruning_data}
        return self.options.as_dict() | others

    @property
    def fitted_parameters(self) -> list[Learner.FittedParameter]:
        return [
            self.FittedParameter("min_cases", "Minimum cases in two branches", int, 1, None),
            self.FittedParameter("max_depth", "Maximum depth", int, 1, None),
        ]

    def incompatibility_reason(self, domain: Domain) -> str | None:
        return class_problem(domain)

    def __call__(self, data: Table, progress_callback: Callable[..., Any] | None = None) -> C45Model:
        """Fits a model. `progress_callback` gets the share done, and cancels the fit by raising an exception."""
        progress, options = progress_callback or dummy_callback, self.options
        growing_share = 0.1 if options.is_tuned else 0.75
        grown = self._grow(data, options, progress, growing_share)
        model = grown.simplify(
            grown.instances,
            pruning_data=self.pruning_data,
            n_jobs=self.n_jobs,
            progress_callback=part_of(progress, growing_share, 1),
            **options.simplifying(),
        )
        progress(1)
        return model

    def _grow(
        self, data: Table, options: Options, progress: Callable[..., Any] = dummy_callback, share: float = 1
    ) -> C45Model:
        """The unsimplified model, less any cases that the options hold out. Studies share it between learners."""
        # Orange's own __call__ hands no progress to the fit, and sorts the whole class column afterwards.
        if isinstance(data, Instance):
            data = Table.from_list(data.domain, [data])
        if not isinstance(data, Table):
            raise TypeError(f"The data must be an Orange.data.Table, not {type(data).__name__}.")
        if problem := class_problem(data.domain):
            raise ValueError(problem)
        progress(0)
        prepared = self.preprocess(data)
        sample = encode(prepared)
        supplied, threads = self.pruning_data is not None, thread_count(self.n_jobs)
        model = C45Model(
            prepared.domain, training.grow(sample, options, supplied, threads, part_of(progress, 0, share))
        )
        model.name, model.instances = self.name, prepared
        model.original_domain, model.original_data = data.domain, data
        model.used_vals = [np.flatnonzero(sample.class_weights())]
        return model

    def fit_storage(self, data: Table) -> C45Model:
        params = self.params
        del params["preprocessors"]  # Orange's callers have applied them.
        return type(self)(**params)(data)

    def score(self, data: Table) -> tuple[np.ndarray, tuple[Variable, ...]]:
        """The attributes' importances, for Rank."""
        model = self(data)
        return model._importances(), model.domain.attributes
