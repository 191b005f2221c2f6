"""What every model shares: matching columns, predicting, and being stored."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from Orange.classification import Model
from Orange.data import Domain, Instance, Table
from Orange.util import dummy_callback

from ..common import limits, telling
from ..common.versions import UnreadableModel, check_version, reading_stored
from ..common.wording import listed
from ..core.sparse import Matrix
from ..data.door import Rows, admit, admit_unlabelled
from ..data.matching import Schema
from ..exports import json_format
from ..exports.inputs import Input


class BaseModel(Model):
    """A kind of model keeps all that it has learned in `_fit`, and fills in the methods that raise."""

    name: str
    #: What a stored state calls this kind of model. C4.5's states came first, and name none.
    KIND: ClassVar[str] = "C45Model"
    #: The key of the widget that made the model. It is not stored.
    _listener = ""

    def __init__(self, domain: Domain, fit: Any, instances: Table | None = None) -> None:
        super().__init__(domain)
        self.name = type(self).name
        self._fit = fit
        self.instances = instances

    def _predict(self, values: Matrix) -> tuple[np.ndarray, np.ndarray]:
        """Labels and probabilities for values in the model's own columns."""
        raise NotImplementedError

    def _tests(self) -> tuple[np.ndarray, np.ndarray]:
        """For each test that the model makes, its column and its threshold, which is 0 for categories."""
        raise NotImplementedError

    @property
    def _named(self) -> Any:
        """What the exports read: a `NamedTree` or `NamedRules`."""
        raise NotImplementedError

    def _tested_inputs(self, all_stored: bool = False) -> dict[int, Input]:
        """The columns that predicting reads or, with `all_stored`, that anything in the stored state tests."""
        raise NotImplementedError

    def _apply(self, values: Matrix) -> np.ndarray:
        raise NotImplementedError

    def _reasons(self, values: Matrix, labels: np.ndarray) -> list[str]:
        raise NotImplementedError

    def _class_weights(self) -> np.ndarray:
        """Of the training cases, for the classes that there were then."""
        raise NotImplementedError

    def _to_state(self) -> dict[str, Any]:
        """The fit as plain values and arrays, with the format's `version`."""
        raise NotImplementedError

    @staticmethod
    def _from_state(state: Mapping[str, Any], domain: Domain) -> Any:
        raise NotImplementedError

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
        model.original_data = getattr(self, "original_data", None)
        model._listener = self._listener
        return model

    @cached_property
    def _schema(self) -> Schema:
        return Schema(self.domain, self.original_domain, *self._tests())

    def _admit(self, data: Table, role: str = "data", reads_classes: bool = False) -> Rows:
        return admit(data, self._schema, role, reads_classes)

    def data_to_model_domain(self, data: Table, progress_callback: Callable[..., Any] = dummy_callback) -> Table:
        rows = self._admit(data)
        if listener := telling.listeners.get(self._listener):
            listener(data.name, rows.problems)
        return rows.table

    def get_backmappers(self, data: Table) -> tuple[Any, list[int]]:
        features = {each.name for each in self.original_domain.attributes} if data.domain is not self.domain else ()
        if all(each.name in features for each in data.domain.class_vars):  # A reader took a feature for the target.
            return None, []
        return super().get_backmappers(data)

    def backmap_value(self, value: np.ndarray, mapped_probs: Any, n_values: list[int], backmappers: Any) -> np.ndarray:
        """Orange gives a class by its position in the table's own target, which may lack it."""
        target = self.domain.class_var
        mapped = backmappers[0](np.arange(len(target.values), dtype=float)) if backmappers else np.zeros(0)
        if lacked := [target.values[label] for label in np.flatnonzero(np.isnan(mapped)) if label in value]:
            telling.tell(
                f"The model predicts {listed(lacked)}, which the data's target {listed([target.name])} lacks, so "
                "Orange gives another class in its place. Add the class there, or predict without the target."
            )
        return super().backmap_value(value, mapped_probs, n_values, backmappers)

    def predict(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        return self._checked_predict(admit_unlabelled(X, self._schema))

    def _explained_values(self, data: Any) -> Matrix:
        data = Table.from_list(data.domain, [data]) if isinstance(data, Instance) else data
        return self._admit(data).values if isinstance(data, Table) else admit_unlabelled(data, self._schema)

    def _checked_predict(self, values: Matrix) -> tuple[np.ndarray, np.ndarray]:
        n_classes = len(self.domain.class_var.values)
        limits.refuse_past(limits.MAX_CELLS, len(values) * n_classes, "Too many rows × classes", "Predict in parts.")
        labels, probabilities = self._predict(values)
        if added := n_classes - probabilities.shape[1]:  # `add_value` can grow a trained model's variable.
            probabilities = np.pad(probabilities, ((0, 0), (0, added)))
        return labels, probabilities

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The model that `to_json` wrote. A truncated, damaged or later file raises a ValueError with the cause."""
        return cls._from_document(json_format.parse(text))

    @classmethod
    def _from_document(cls, document: dict[str, Any]) -> Self:
        fit, domain, name = json_format.read(document, cls._read_fit)
        model = cls(domain, fit)
        model.name, model.used_vals = name, [np.flatnonzero(model._class_weights())]
        return model

    @classmethod
    def _read_fit(cls, state: Mapping[str, Any], domain: Domain) -> Any:
        check_version(state.get("version"))
        if (kind := state.get("kind", BaseModel.KIND)) != cls.KIND:
            raise UnreadableModel(f"The stored model is not a {cls.KIND}. Open it with {kind!s:.40}.from_json.")
        with reading_stored():
            return cls._from_state(state, domain)

    def __getstate__(self) -> dict[str, Any]:
        kept = ("name", "domain", "original_domain", "used_vals", "instances")
        return {name: getattr(self, name) for name in kept} | {"fit": self._to_state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._fit = self._read_fit(state["fit"], state["domain"])
        self.original_data = None
        self.__dict__.update({name: value for name, value in state.items() if name != "fit"})

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))
