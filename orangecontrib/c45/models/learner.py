"""What every learner shares: its options, its preprocessing, and its place in Orange's widgets."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NoReturn

import numpy as np
from Orange.classification import Learner
from Orange.data import DiscreteVariable, Domain, Instance, Table, Variable
from Orange.preprocess.score import LearnerScorer
from Orange.util import dummy_callback
from sklearn.base import RegressorMixin

from ..common.checks import thread_count
from ..common.data_warnings import is_called_by, warn
from ..common.option_table import OptionTable
from ..common.wording import listed
from ..core.runtime.progress import Progress
from ..data.costs import class_positions
from ..data.diagnoses import misread_numbers
from ..data.downloading import downloaded
from ..data.encoding import target_problem
from ..data.profile import Profile
from ..data.tables import Rows, admit
from .estimator import estimator_of


class BaseLearner(Learner, LearnerScorer):
    """A kind of learner names its table of options and its model (`__returns__`), and fills in `_learn`."""

    OPTIONS: ClassVar[type[OptionTable]]
    TAKES_NUMBERS = False
    groups: str | None
    supports_weights = True
    feature_type = Variable
    class_type = DiscreteVariable
    #: The key of the widget that made the learner, among `data_warnings.listeners`.
    _listener = ""

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        """`arguments` are those of the subclass's constructor: each option, `n_jobs` and `preprocessors`."""
        super().__init__(preprocessors=arguments["preprocessors"])
        self.__dict__.update(self.OPTIONS(**{name: arguments[name] for name in self.OPTIONS.declared()}).as_dict())
        self.options.refuse_conflicts()
        thread_count(arguments["n_jobs"])
        self.n_jobs = arguments["n_jobs"]

    def _learn(self, data: Table, progress: Progress) -> Any:
        raise NotImplementedError

    @property
    def options(self) -> Any:
        return self.OPTIONS.read_from(self)

    @property
    def params(self) -> dict[str, Any]:
        """The constructor's keywords, from which an equal learner can be made."""
        return self.options.as_dict() | {"n_jobs": self.n_jobs, "preprocessors": self.preprocessors or None}

    def incompatibility_reason(self, domain: Domain) -> str | None:
        return target_problem(domain, self.TAKES_NUMBERS)

    def __call__(self, data: Table, progress_callback: Callable[..., Any] | None = None) -> Any:
        """Fits a model. `progress_callback` gets the share done, and cancels the fit by raising an exception."""
        # Orange's own __call__ hands no progress to the fit, and sorts the whole class column afterwards.
        progress = progress_callback or dummy_callback
        data = Table.from_list(data.domain, [data]) if isinstance(data, Instance) else downloaded(data)
        model = self._learn(data, progress)
        warn(*misread_numbers(model.original_data))
        progress(1)
        return model

    def _prepare(self, data: Table, progress: Progress) -> Rows:
        self.options.refuse_conflicts()
        if problem := self.incompatibility_reason(admit(data).table.domain):
            raise ValueError(problem)
        progress(0)
        rows = admit(self.preprocess(data))
        if (name := self.options.target_class) is not None and (target := rows.table.domain.class_var).is_discrete:
            place = class_positions("target_class", [name], target.values)[name]
            if place not in rows.sample.labels:  # This is no error, since a fold may lack a rare class.
                warn(f"target_class names {listed([name])}, which has no cases.")
        return rows

    def _model_of(self, fit: Any, data: Table, prepared: Rows) -> Any:
        model = self.__returns__(prepared.table.domain, fit, prepared.table)
        model.name, model.original_domain, model.original_data = self.name, data.domain, data
        model._listener = self._listener
        model._profile = Profile.of(
            prepared.values, np.array(list(model._tested_inputs(all_stored=True)), np.intp), model.domain
        )
        model.used_vals = [np.flatnonzero(np.bincount(prepared.sample.labels))] * model.domain.has_discrete_class
        return model

    def fit_storage(self, data: Table) -> Any:
        params = self.params
        del params["preprocessors"]  # Orange's callers have applied them.
        return type(self)(**params)(data)

    def score(self, data: Table) -> tuple[np.ndarray, tuple[Variable, ...]]:
        """The attributes' importances, for Rank."""
        model = self(data)
        return model._formula.importances(len(model.domain.attributes)), model.domain.attributes

    def __sklearn_clone__(self) -> Any:
        """Orange's AdaBoost hands its base learner to scikit-learn, which fits clones of it."""
        options = self.options.as_dict()
        if options.pop("groups") or self.preprocessors or self.params.get("pruning_data") is not None:
            raise ValueError(
                f"{self.name} cannot take its own preprocessors, groups or pruning data into AdaBoost. "
                "Remove them, and give any preprocessor to AdaBoost."
            )
        if not options.get("monotonic"):  # AdaBoost numbers the classes, and shows no rates.
            options["target_class"] = None
        kind = estimator_of(self, self.TAKES_NUMBERS and is_called_by(RegressorMixin))
        if "scoring" in kind._LACKS:
            self.options.refuse_for_number("y")
        return kind(**{name: options[name] for name in options if name not in kind._LACKS}, n_jobs=self.n_jobs)

    def fit(self, X: Any, Y: Any = None, W: Any = None, sample_weight: Any = None) -> NoReturn:
        raise TypeError(f"Call the learner on a table, or use {estimator_of(self).__name__} for arrays.")

    # Before it clones its base learner, scikit-learn only looks whether these exist and `fit` takes weights.
    predict = predict_proba = fit

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))  # Orange's own prints each option twice.

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(self.OPTIONS.defaults() | state)  # An older release knew fewer options.
