"""The columns that an exported model reads, and what to do about those that Orange computes."""

import re
import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from Orange.data import Domain, Table, Variable

from ..common.wording import listed
from ..data.lineage import is_computed
from .stored_forms import StoredForms, stored_forms


@dataclass(frozen=True)
class Input:
    variable: Variable
    #: The categories as they were in training, since `add_value` can grow a trained model's variable.
    categories: tuple[str, ...]

    @property
    def is_duration(self) -> bool:
        return bool(self.variable.attributes.get("duration"))

    @cached_property
    def stored(self) -> StoredForms:
        return stored_forms(self.categories)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The other names of the categories, for values that come as numbers, truth values or times."""
        names = set(self.categories)
        return {form: name for form, name in self.stored.categories.items() if form not in names} | self.text_aliases

    @cached_property
    def text_aliases(self) -> dict[str, str]:
        """Those that also count as text, which is how SQLite holds times and how it imports a CSV file."""
        found = {form: category for form, category in self.stored.categories.items() if ":" in form}
        for category in self.categories:
            if whole := re.fullmatch(r"(0|-?[1-9][0-9]*)(\.0)?", category):
                spellings = [whole[1], whole[1] + ".0"]
            elif category.lower() in ("true", "false"):
                digit = str(int(category.lower() == "true"))
                spellings = [category.lower(), category.title(), digit, digit + ".0"]
            else:
                continue
            found.update(dict.fromkeys(spellings, category))
        names = set(self.categories)
        return {alias: category for alias, category in found.items() if alias not in names}


def tested_inputs(columns: np.ndarray, n_values: np.ndarray, domain: Domain) -> dict[int, Input]:
    """The columns that a model tests, by their position in the domain. For each test, `n_values` has the number of
    categories that it knows."""
    sizes, attributes = dict(zip(columns.tolist(), n_values.tolist(), strict=True)), domain.attributes
    return {at: Input(attributes[at], getattr(attributes[at], "values", ())[: sizes[at]]) for at in sorted(sizes)}


def computed_note(inputs: dict[int, Input]) -> str:
    names = [each.variable.name for each in inputs.values() if is_computed(each.variable)]
    if not names:
        return ""
    return (
        f"The model tests columns that were computed before training: {listed(names)}. "
        "The export does not compute them. Give it rows that were prepared in the same way."
    )


def refuse_preprocessed(inputs: dict[int, Input], given: Domain) -> None:
    """An export reads rows like those given to the learner, and cannot run the learner's preprocessors."""
    names = [each.variable.name for each in inputs.values() if each.variable not in given]
    if names:
        raise ValueError(
            f"The model tests columns that the learner's preprocessors compute: {listed(names)}. "
            "This export cannot compute them, so its answers would be wrong. "
            "Preprocess the data before it reaches the learner, or keep the model with Save Model (pickle)."
        )


@dataclass(frozen=True)
class ColumnByName:
    """The `compute_value` of a column that was computed when a JSON model was saved. Pickles hold this class.

    Orange matches columns by how they are computed, so without it the prepared table would read as all unknown.
    """

    plain: Variable

    def __call__(self, data: Table) -> np.ndarray:
        name = self.plain.name
        source = data.domain[name] if name in data.domain else None  # noqa: SIM401 (a Domain has no get)
        if source is None:
            return np.full(len(data), np.nan)
        if not source.is_primitive() or source.is_discrete != self.plain.is_discrete:
            raise ValueError(f"'{name}' was computed before training. Prepare the data in the same way first.")
        if source.compute_value is None:
            warnings.warn(f"'{name}' was computed before training, and is taken as already prepared.", stacklevel=2)
        column = data.get_column(source)
        return self.plain.get_mapper_from(source)(column) if source.is_discrete else column
