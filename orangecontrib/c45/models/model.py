"""What every model shares: matching columns, predicting, and being stored."""

import copy
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from Orange.classification import Model
from Orange.data import Domain, Instance, Table
from Orange.util import dummy_callback

from ..common import data_warnings, limits
from ..common.wording import listed
from ..core.sparse import Matrix
from ..data.encoding import output_count
from ..data.matching import Schema
from ..data.profile import Profile
from ..data.tables import Rows, admit, admit_unlabelled
from ..exports.columns import Input, tested_inputs
from ..exports.steps import Step
from ..nodes.terms import Formula, Tests
from ..stored import json_format
from ..stored.domains import restored, stripped
from ..stored.migrations import upgraded
from ..stored.versions import VERSION, UnreadableModel, check_version, reading_stored
from .explaining import Explanations
from .segments.check import Check, NewRows
from .segments.kinds import Segments, segments_of


class BaseModel(Model, Explanations):
    """A kind of model keeps all that it has learned in `_fit`, and fills in the methods that raise."""

    name: str
    #: What a stored state calls this kind of model.
    KIND: ClassVar[str]
    #: A fit as plain values and arrays, and the way back, given the domain.
    _to_state: Callable[[Any], dict[str, Any]]
    _from_state: Callable[[Mapping[str, Any], Domain], Any]
    #: The key of the widget that made the model. It is not stored.
    _listener = ""
    #: Of every column that anything in the fit tests. A model that was stored in version 1 or 2 has none.
    _profile: Profile | None = None

    def __init__(self, domain: Domain, fit: Any, instances: Table | None = None) -> None:
        super().__init__(domain)
        self.name = type(self).name
        self._fit = fit
        self.instances, self.original_data = instances, None

    @property
    def _term(self) -> Any:
        """What the exports read: a `NamedTree`, `NamedRules` or a `NamedCard`."""
        raise NotImplementedError

    @property
    def _method(self) -> str:
        """What a report calls the way that the model was made."""
        raise NotImplementedError

    def _remark(self) -> str | None:
        """If the model has one answer for all rows: why, and what to try."""
        raise NotImplementedError

    def _reasons(self, values: Matrix, labels: np.ndarray) -> list[str]:
        raise NotImplementedError

    def _steps(self, row: np.ndarray) -> list[Step]:
        """One row's way through the model."""
        raise NotImplementedError

    def _sizes(self, data: Table) -> tuple[int, int, float]:
        """Its nodes, its leaves and the rows' mean depth, as a study compares them."""
        raise NotImplementedError

    def _stored_counts(self) -> int:
        """Nodes × classes, over all that the model stores."""
        raise NotImplementedError

    @property
    def _formula(self) -> Formula:
        return Formula([self._term])

    def _stored_tests(self) -> Tests:
        """Also those of any other trees that the model stores."""
        return self._formula.tests()

    def _tested_inputs(self, all_stored: bool = False) -> dict[int, Input]:
        return tested_inputs(self._stored_tests() if all_stored else self._formula.tests(), self.domain)

    def _rare_cells(self, values: Matrix) -> dict[int, np.ndarray]:
        """By tested column, the rows whose category had one training row or none."""
        profile = self._schema.profile
        pairs = zip(profile.columns.tolist(), profile.rare, strict=True) if profile else ()
        return {column: np.isin(values[:, column], rare) for column, rare in pairs if rare}

    @property
    def options(self) -> Any:
        """The options that made this model, as attributes."""
        return self._fit.options

    @property
    def smoothing(self) -> float | None:
        """The strength of smoothing in force: the one given, or the one that "auto" chose."""
        return self._fit.smoothing

    def _with_fit(self, fit: Any) -> Self:
        """Another model of the same data."""
        model = type(self)(self.domain, fit, self.instances)
        model.name, model.original_domain, model.used_vals = self.name, self.original_domain, self.used_vals
        model.original_data = self.original_data
        model._listener, model._profile = self._listener, self._profile
        return model

    def _with_columns_of(self, data: Table) -> Self:
        """A stored model lacks the categories of its untested columns, and takes them back from its training table."""
        orders = getattr(self.options, "ordered", None) or {}
        domain = restored(self.domain, data.domain, orders)
        if domain is self.domain:
            return self
        model = self._with_fit(self._fit)
        model.domain, model.original_domain = domain, restored(self.original_domain, data.domain, orders)
        return model

    @cached_property
    def _schema(self) -> Schema:
        columns, _, thresholds = self._formula.tests()
        profile = self._profile and self._profile.among(columns)
        return Schema(self.domain, self.original_domain, columns, np.nan_to_num(thresholds), profile)

    def _admit(self, data: Table, role: str = "data", reads_classes: bool = False) -> Rows:
        return admit(data, self._schema, role, reads_classes)

    def __call__(self, data: Any, ret: int = Model.Value) -> Any:
        """Predicts. A table must have the columns that the model tests, and its target each class that is predicted."""
        if not isinstance(data, Table | Instance):
            return super().__call__(data, ret)
        if ret not in (self.Value, self.Probs, self.ValueProbs):
            raise ValueError("ret must be the model's Value, Probs or ValueProbs.")
        if ret != self.Value and self.domain.has_continuous_class:
            raise ValueError("The model predicts a number, so it has no probabilities.")
        rows = Table.from_list(data.domain, [data]) if isinstance(data, Instance) else data
        backmappers, n_values = self.get_backmappers(rows)
        with data_warnings.collected() as told:
            labels, probabilities = self._checked_predict(admit_unlabelled(rows, self._schema))
        if lack := self._lacking_classes(labels, backmappers):
            raise ValueError(lack)
        self._pass_on(rows.name, told)
        probabilities = self.backmap_probs(probabilities, n_values, backmappers)
        labels = self.backmap_value(labels, probabilities, n_values, backmappers)
        if rows is not data:
            labels, probabilities = labels[0], probabilities[0]
        return (labels, probabilities, (labels, probabilities))[ret]

    def _pass_on(self, table: str, told: list[str]) -> None:
        if listener := data_warnings.listeners.get(self._listener):
            listener(table, told)
        data_warnings.warn(*told)

    def data_to_model_domain(self, data: Table, progress_callback: Callable[..., Any] = dummy_callback) -> Table:
        return self._admit(data).table

    def get_backmappers(self, data: Table) -> tuple[Any, list[int]]:
        features = {each.name for each in self.original_domain.attributes} if data.domain is not self.domain else ()
        if all(each.name in features for each in data.domain.class_vars):  # A reader took a feature for the target.
            return None, []
        return super().get_backmappers(data)

    def backmap_value(self, value: np.ndarray, mapped_probs: Any, n_values: list[int], backmappers: Any) -> np.ndarray:
        """Orange would give another class for one that the table's target lacks. Here such a row has none.

        Predictions calls this itself, where it would not catch a refusal.
        """
        if lack := self._lacking_classes(value, backmappers):
            self._pass_on("Predictions", [lack])
        return backmappers[0](value) if backmappers else value

    def _lacking_classes(self, labels: np.ndarray, backmappers: Any) -> str | None:
        if not backmappers:
            return None
        target, predicted = self.domain.class_var, np.unique(labels)
        lacked = [target.values[int(label)] for label in predicted[np.isnan(backmappers[0](predicted))]]
        lack = f"The model predicts {listed(lacked)}, which the data's target {listed([target.name])} lacks."
        return f"{lack} Add the class there, or predict without the target." if lacked else None

    def predict(self, X: Any) -> Any:
        """Class indices and probabilities, or the numbers."""
        labels, outputs = self._checked_predict(admit_unlabelled(X, self._schema))
        return labels if self.domain.has_continuous_class else (labels, outputs)

    def segments(self, data: Any, target_class: Any = None) -> pd.DataFrame:
        """A row for each leaf, rule or band of a scorecard's total, in training and in the data.

        A rate is a number's mean, or the share of `target_class`, which by default is the model's own or else the
        rarest. `low` and `high` are its 95% interval, `lift` is its ratio to the rate of all rows, and `shift` is
        the change in the segment's share of the cases. `differs` marks a rate that has moved by more than luck or, if
        the data has no target, such a share. `attrs` has the `target_class`, the population stability index as `psi`,
        its meaning as `note`, and whether training rows make the rates `optimistic`.
        """
        return Check.of(self, NewRows.of(self, data), target_class).frame

    @cached_property
    def _segments(self) -> Segments:
        return segments_of(self._term, self._fit)

    def _explained_values(self, data: Any) -> Matrix:
        data = Table.from_list(data.domain, [data]) if isinstance(data, Instance) else data
        return admit_unlabelled(data, self._schema)

    def _checked_predict(self, values: Matrix) -> tuple[np.ndarray, np.ndarray]:
        n_classes = output_count(self.domain)
        limits.refuse_past(limits.MAX_CELLS, len(values) * n_classes, "Too many rows × classes", "Predict in parts.")
        labels, probabilities = self._formula.predict(values)
        if added := n_classes - probabilities.shape[1]:  # `add_value` can grow a trained model's variable.
            probabilities = np.pad(probabilities, ((0, 0), (0, added)))
        return labels, probabilities

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The model that `to_json` wrote. A truncated, damaged or later file raises a ValueError with the cause."""
        return cls._from_document(json_format.parse(text))

    @classmethod
    def _from_document(cls, document: dict[str, Any]) -> Self:
        (fit, profile), domain, name = json_format.read(document, cls._read_stored)
        model = cls(domain, fit)
        model.name, model._profile = name, profile
        model.used_vals = [np.flatnonzero(model._term.class_weights())] * domain.has_discrete_class
        return model

    def _stored(self) -> dict[str, Any]:
        """All that pickles and JSON files hold besides names."""
        state = {"version": VERSION, "kind": self.KIND} | self._to_state(self._fit)
        return state | {"profile": self._profile and self._profile._asdict()}

    @classmethod
    def _read_stored(cls, state: Mapping[str, Any], domain: Domain) -> tuple[Any, Profile | None]:
        check_version(state.get("version"))
        with reading_stored():
            state = upgraded(state)
        if (kind := state["kind"]) != cls.KIND:
            raise UnreadableModel(f"The stored model is not a {cls.KIND}. Open it with {kind!s:.40}.from_json.")
        with reading_stored():
            if domain.has_continuous_class and "range" not in state:
                raise ValueError("its class is not discrete.")
            profile = Profile.from_state(state["profile"], len(domain.attributes)) if state["profile"] else None
            return cls._from_state(state, domain), profile

    def _stripped_domains(self) -> list[Domain]:
        tested = [each.variable for each in self._tested_inputs(all_stored=True).values()]
        return stripped([self.domain, self.original_domain], tested)

    def __getstate__(self) -> dict[str, Any]:
        domains = dict(zip(("domain", "original_domain"), self._stripped_domains(), strict=True))
        return {"name": self.name, "used_vals": self.used_vals, "fit": self._stored()} | domains

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._fit, self._profile = self._read_stored(state["fit"], state["domain"])
        self.original_data = self.instances = None  # Versions 1 and 2 stored the rows.
        self.__dict__.update({name: value for name, value in state.items() if name != "fit"})

    def __copy__(self) -> Self:
        """Unlike a pickle, a copy keeps the rows."""
        return self._with_fit(self._fit)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        model = self.__copy__()  # A fit never changes.
        model.instances, model.original_data = copy.deepcopy((self.instances, model.original_data), memo)
        return model

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._term.size_text()}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))
