"""Repeated stratified cross-validation: which rows of which table each run trains and tests on."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from Orange.data import Table

from ..common import checks
from ..core.cases import Sample
from ..data.downloading import downloaded
from ..data.tables import admit
from ..tuning.folds import dealt, fold_weights, parted

Data: TypeAlias = Table | Mapping[str, Table]

MAX_REPEATS = 10_000
_CLASSES_NAMED = 5


class Dataset:
    """A named table, and those of its rows that have a target and some weight."""

    def __init__(self, name: str, table: Table, folds: int, groups: str | None) -> None:
        if not isinstance(table, Table):
            raise TypeError(f"The data '{name}' must be an Orange.data.Table, not {type(table).__name__}.")
        self.name, self.table, self.folds = name, downloaded(table), folds
        sample = admit(self.table).grouped(groups, folds)
        self._has_copies = groups is None and sample.groups is not None
        self.target = self.table.domain.class_var
        self.classes: tuple[str, ...] = self.target.values if self.target.is_discrete else ()
        self.sample, self.size = replace(sample, values=np.empty((0, 0))), sample.unit_count()
        if self.size < folds:
            raise ValueError(f"{folds} folds need at least {folds} labelled rows, but there are {self.size}.")

    @property
    def training_rows(self) -> int:
        """The size of the smallest training set, in groups if there are any."""
        return self.size * (self.folds - 1) // self.folds

    def about_rows(self, where: str) -> Iterator[str]:
        if skipped := len(self.table) - len(self.sample):
            noun = "class" if self.classes else "target"
            yield f"{self.name}: rows without a {noun} or a weight are skipped ({skipped:,} of {len(self.table):,})."
        if self._has_copies:
            yield f"{self.name}: rows repeat far more often than their columns explain, so copies are kept {where}."

    def warnings(self) -> Iterator[str]:
        yield from self.about_rows("in one fold")
        if not self.classes:  # A number's labels only stratify the folds.
            return
        counts = self.sample.weights if self.sample.has_counts() else None
        sizes, classes = np.bincount(self.sample.labels, counts).astype(int), self.classes
        if small := [f"'{classes[label]}' has {size}" for label, size in enumerate(sizes) if 0 < size < self.folds]:
            more = f", and {len(small) - _CLASSES_NAMED} more" if len(small) > _CLASSES_NAMED else ""
            yield (
                f"{self.name}: a class with fewer cases than the {self.folds} folds is missing from some test folds "
                f"({', '.join(small[:_CLASSES_NAMED])}{more})."
            )

    def part(self, cases: Sample) -> Table:
        table = self.table[cases.rows.astype(np.intp)]
        if self.sample.has_counts():
            with table.unlocked_reference():
                table.W = cases.weights
        return table

    def __sizeof__(self) -> int:
        # Dask sends an argument to a worker once, instead of with every fold, if it sees that it is large.
        return 8 * len(self.table) * len(self.table.domain.variables)


class Fold(NamedTuple):
    repeat: int
    number: int
    seed: int
    #: The number of training rows, or None for all that are not tested on.
    size: int | None = None

    def tables(self, data: Dataset) -> tuple[Table, Table]:
        """The training and the test table."""
        training, test = parted(data.sample, fold_weights(data.sample, data.folds, self.number, self.seed))
        if self.size is not None:
            training = training.reweighted(dealt(training, self._first, (0, self.size / training.weight()), self.seed))
        return data.part(training), data.part(test)

    def _first(self, cases: Sample) -> np.ndarray:
        chosen = np.zeros(len(cases), bool)
        chosen[_stratified_order(cases.labels, [self.seed, self.number])[: self.size]] = True
        return chosen


def _stratified_order(labels: np.ndarray, seed: list[int]) -> np.ndarray:
    """A shuffle in which every beginning has the classes in their shares, so that larger samples hold the smaller."""
    random = np.random.RandomState(seed)
    by_class = np.lexsort((random.random_sample(len(labels)), labels))
    sizes = np.bincount(labels)
    places = np.arange(len(labels)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return by_class[np.argsort((places + random.random_sample(len(labels))) / np.repeat(sizes, sizes))]


class Design:
    """The checked arguments that all studies share."""

    def __init__(self, data: Data, folds: Any, repeats: Any, random_state: Any, groups: Any = None) -> None:
        self.random_state = checks.seed(random_state)
        self.folds = checks.whole_number("folds", folds, 2)
        self.repeats = checks.whole_number("repeats", repeats, 1, MAX_REPEATS)
        self.groups = checks.column_name("groups", groups)
        if isinstance(data, Table):
            name = data.name if data.name and data.name != Table.name else "data"
            self.datasets = [Dataset(name, data, self.folds, self.groups)]
        elif isinstance(data, Mapping):
            self.datasets = []
            for name, table in checked_names("data", data).items():
                try:
                    self.datasets.append(Dataset(name, table, self.folds, self.groups))
                except ValueError as error:
                    raise ValueError(f"{name}: {error}") from None
        else:
            raise TypeError(
                f"data must be an Orange.data.Table or a mapping of names to tables, not {type(data).__name__}."
            )
        numeric = [each.name for each in self.datasets if not each.classes]
        categorical = [each.name for each in self.datasets if each.classes]
        if numeric and categorical:
            raise ValueError(
                f"'{numeric[0]}' has a numeric target and '{categorical[0]}' a categorical class. "
                "Their measures differ, so give each kind a study of its own."
            )
        self.is_numeric = bool(numeric)

    def refuse_numbers(self, subject: str, remedy: str) -> None:
        if self.is_numeric:
            name, target = self.datasets[0].name, self.datasets[0].target.name
            raise ValueError(f"{name}: {subject} is for classes, and the target '{target}' is numeric. {remedy}")

    def seeds(self) -> list[int]:
        """One for each repeat. More repeats leave the earlier ones as they are."""
        return np.random.SeedSequence(self.random_state).generate_state(self.repeats).tolist()

    def all_folds(self) -> list[Fold]:
        return [Fold(repeat, number, seed) for repeat, seed in enumerate(self.seeds()) for number in range(self.folds)]


def checked_names(argument: str, mapping: Mapping[Any, Any]) -> dict[str, Any]:
    named = {str(name): value for name, value in mapping.items()}
    if not named:
        raise ValueError(f"{argument} is empty.")
    if len(named) < len(mapping):
        raise ValueError(f"Two names in {argument} read the same as text.")
    return named
