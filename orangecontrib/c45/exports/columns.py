"""The columns that an exported model reads, and what to do about those that Orange computes."""

import re
from dataclasses import dataclass
from functools import cached_property

from Orange.data import Domain, Variable

from ..common.wording import listed
from ..data.lineage import is_computed, is_disguised, lineage_of
from ..nodes.terms import Tests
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

    @cached_property
    def needless_fractions(self) -> list[str]:
        """Aliases such as 2.0. A query's reading drops their .0, which spares every test a second spelling."""
        owners = {name: name for name in self.categories} | self.aliases
        return [alias for alias, name in self.text_aliases.items() if alias[-2:] == ".0" and owners[alias[:-2]] == name]

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """Each category's name, and what else a query's reading of its column may give for it."""
        found, shortened = {name: [name] for name in self.categories}, set(self.needless_fractions)
        for alias, name in self.aliases.items():
            if alias not in shortened:
                found[name].append(alias)
        return found


def tested_inputs(tests: Tests, domain: Domain) -> dict[int, Input]:
    """By their position in the domain."""
    sizes, attributes = dict(zip(tests.columns.tolist(), tests.n_values.tolist(), strict=True)), domain.attributes
    return {at: Input(attributes[at], getattr(attributes[at], "values", ())[: sizes[at]]) for at in sorted(sizes)}


def computed_note(inputs: dict[int, Input]) -> str:
    # One that has kept its source's name has kept its values too, or else is refused.
    variables = [each.variable for each in inputs.values() if is_computed(each.variable)]
    names = [each.name for each in variables if not _is_namesake(each)]
    if not names:
        return ""
    return (
        f"The model tests columns that were computed before training: {listed(names)}. "
        "The export does not compute them. Give it rows that were prepared in the same way."
    )


def _is_namesake(variable: Variable) -> bool:
    *derived, source = lineage_of(variable)
    return bool(derived) and source.name == variable.name and source.compute_value is None


def refuse_preprocessed(inputs: dict[int, Input], given: Domain) -> None:
    """An export reads rows like those given to the learner, and cannot run the learner's preprocessors."""
    names = [each.variable.name for each in inputs.values() if each.variable not in given]
    if names:
        raise ValueError(
            f"The model tests columns that the learner's preprocessors compute: {listed(names)}. "
            "This export cannot compute them, so its answers would be wrong. "
            "Preprocess the data before it reaches the learner, or keep the model with Save Model (pickle)."
        )


def refuse_disguised(inputs: dict[int, Input]) -> None:
    if names := [each.variable.name for each in inputs.values() if is_disguised(each.variable)]:
        raise ValueError(
            f"The model tests {listed(names)} as prepared before training, with the raw data's names but other values. "
            "This export cannot prepare them, and would answer wrongly for raw rows. Train on the raw columns, "
            "since these models need no scaling or imputing. Or give the prepared columns new names, "
            "or keep the model with Save Model (pickle)."
        )
