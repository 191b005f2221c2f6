"""The one matcher of columns: it finds a model's columns by name in the data that the model is given later.

Where one type plainly spells the other it converts. Whatever else is wrong with a column that the model tests becomes
a sentence among the `problems`, which the door tells the user.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse
from Orange.data import Domain, Table, Variable
from Orange.data.table import DomainTransformationError
from Orange.statistics.util import all_nan

from ..common import guessed_targets, spelling
from ..common.wording import listed
from .conversions import Converted, convert, series_of
from .lineage import inputs_of, is_computed, lineage_of
from .rounding import Rounding


@dataclass(frozen=True, eq=False)
class Schema:
    """The columns that a model was trained on, after and before the learner's preprocessors, and what it tests."""

    domain: Domain
    original_domain: Domain
    #: For each test, its column in `domain` and its threshold, which is 0 for a test of categories.
    columns: np.ndarray
    thresholds: np.ndarray

    @cached_property
    def rounding(self) -> Rounding:
        return Rounding(self.columns, self.thresholds)

    @cached_property
    def tested(self) -> list[Variable]:
        return [self.domain.attributes[column] for column in np.unique(self.columns)]

    @cached_property
    def needed(self) -> set[Variable]:
        """The variables that the tests read, or that those are computed from."""
        needed: set[Variable] = set()
        for variable in self.tested:
            lineage = lineage_of(variable)
            needed.update(lineage, inputs_of(lineage[-1]))
        return needed | {self.domain.class_var}


class Matcher:
    """Matches one table or frame."""

    def __init__(self, schema: Schema, role: str, reads_classes: bool = False) -> None:
        self._schema, self._role, self._reads_classes = schema, role, reads_classes
        self._absent: list[str] = []
        self._remarks: list[str] = []
        #: For each problem, the columns that have it.
        self._faulty: dict[str, list[str]] = {}

    @property
    def problems(self) -> list[str]:
        problems = [
            f"In the {self._role}, {'the column' if len(names) == 1 else 'each of'} {listed(names)} {problem}"
            for problem, names in self._faulty.items()
        ]
        if self._absent:
            lack = f"The {self._role} lacks {listed(self._absent)}, which the model needs."
            problems.insert(0, f"{lack} All values of {listed(self._absent)} count as unknown.")
        return problems + self._remarks

    def table(self, data: Table) -> Table:
        """The table in the model's domain."""
        domain, given = self._schema.domain, data
        target = domain if data.domain == domain else self._schema.original_domain
        named = {each.name: each for each in (*data.domain.variables, *data.domain.metas)}
        # Orange's variables compare equal even where their categories differ, so those are compared here.
        pending = [each for each in target.variables if not _is_same(each, named.get(each.name))]
        sources = dict(source for each in pending for source in self._sources_of(each, named))
        found = self._by_name([each.name for each in sources], named)
        repaired = {}
        for wanted, needs_repair in sources.items():
            if needs_repair and (column := self._column(data, wanted, found.get(wanted.name))) is not None:
                repaired[wanted] = column
        with np.errstate(invalid="ignore"):  # Orange casts unknown values to integers as it matches categories.
            data = (_with_columns(data, repaired) if repaired else data).transform(target)
            if pending and not repaired.keys() - set(target.class_vars) and _lost_everything(given, data):
                raise DomainTransformationError("domain transformation produced no defined values")
            data = data if target is domain else data.transform(domain)
        self._check_computed(given, data)
        return data

    def frame(self, frame: pd.DataFrame, takes_codes: bool) -> np.ndarray:
        """The values of the model's attributes. `takes_codes` lets a category be given by its number."""
        attributes = self._schema.domain.attributes
        places = self._places_in(frame)
        values = np.full((len(frame), len(attributes)), np.nan)
        for at, (wanted, place) in enumerate(zip(attributes, places, strict=True)):
            if place is None:
                self._note_absent(wanted)
                continue
            column = frame.iloc[:, place]
            converted = convert(column, wanted, refuses_text=True)
            if takes_codes and wanted.is_discrete and column.dtype.kind in "iuf":
                converted = _or_codes(column.to_numpy(float, na_value=np.nan), wanted, converted)
            values[:, at] = self._noted(wanted, converted)
        if computed := [each.name for each in self._schema.tested if is_computed(each)]:
            self._remarks.append(
                f"{listed(computed)} had been computed when the model was trained, and a DataFrame is taken as "
                "already prepared in that way. To have them computed, give the model an Orange table."
            )
        return values

    def _places_in(self, frame: pd.DataFrame) -> list[int | None]:
        names, header = [each.name for each in self._schema.domain.attributes], list(map(str, frame.columns))
        if header == names:
            return list(range(len(names)))
        if twice := sorted(set(frame.columns[frame.columns.duplicated()].map(str)) & set(names)):
            raise ValueError(f"The {self._role} has more than one column called {listed(twice)}.")
        places = _unshared(spelling.positions(names, header), names, header)
        is_in_order = len(header) == len(names) and all(place in (None, at) for at, place in enumerate(places))
        if None not in places or not is_in_order:
            return places
        renamed = [name for name, place in zip(names, places, strict=True) if place is None]
        if any(isinstance(label, str) for label in frame.columns):
            self._remarks.append(f"The {self._role} has no column called {listed(renamed)}, so columns go by position.")
        return list(range(len(names)))

    def _by_name(self, names: list[str], named: dict[str, Variable]) -> dict[str, Variable]:
        taken = {each.name for each in self._schema.original_domain.variables}.difference(names)
        header = [name for name in named if name not in taken]
        places = _unshared(spelling.positions(names, header), names, header)
        return {name: named[header[place]] for name, place in zip(names, places, strict=True) if place is not None}

    def _sources_of(self, variable: Variable, named: dict[str, Variable]) -> list[tuple[Variable, bool]]:
        """The variables from which Orange can compute this one, each with whether it is left for us to fill."""
        lineage = lineage_of(variable)
        for each in lineage:
            if each == named.get(each.name):
                return [(each, not _is_same(each, named[each.name]))]
        raws, own = inputs_of(lineage[-1]) if lineage[-1].compute_value else lineage[-1:], named.get(variable.name)
        # A table that was prepared, saved and read again has the computed column under its name.
        if raws and own and (not any(raw.name in named for raw in raws) or _has_categories_of(own, variable, raws[0])):
            return [(variable, True)]
        return [(raw, not _is_same(raw, named.get(raw.name))) for raw in raws]

    def _column(self, data: Table, wanted: Variable, source: Variable | None) -> np.ndarray | None:
        is_class = wanted == self._schema.domain.class_var
        if source is None and not is_class and (read := guessed_targets.rows_with_target(wanted.name, data.ids)):
            data, source = read, read.domain.class_var
        if source is None:
            if not is_class:
                self._note_absent(wanted)
            return None
        if source.is_continuous and wanted.is_continuous:
            converted = Converted(data.get_column(source))
            if source.is_time != wanted.is_time:
                here, there = ("dates", "numbers") if source.is_time else ("numbers", "dates")
                problem = f"holds {here}, but the model was trained on {there}. A date counts as seconds since 1970."
                converted = converted._replace(problem=problem)
        else:
            converted = convert(series_of(data, source, wanted), wanted)
        if source != wanted and is_computed(source) and not converted.problem:
            problem = "was computed in a way that it was not for training, and is taken as it is."
            converted = converted._replace(problem=problem)
        return converted.values if is_class and not self._reads_classes else self._noted(wanted, converted)

    def _check_computed(self, given: Table, matched: Table) -> None:
        """Orange gives unknown values where it lacks what a formula needs."""
        for variable in self._schema.tested:
            is_opaque = lineage_of(variable)[-1].compute_value is not None
            was_computed = is_opaque and not self._absent and variable not in given.domain
            if was_computed and len(given) and all_nan(matched.get_column(variable)):
                self._noted(variable, Converted(np.empty(0), "cannot be computed, and counts as unknown."))

    def _note_absent(self, wanted: Variable) -> None:
        if wanted in self._schema.needed:
            self._absent.append(wanted.name)

    def _noted(self, wanted: Variable, converted: Converted) -> np.ndarray:
        if converted.problem and wanted in self._schema.needed:
            self._faulty.setdefault(converted.problem, []).append(wanted.name)
        return converted.values


def _is_same(wanted: Variable, given: Variable | None) -> bool:
    return wanted is given or (wanted == given and getattr(wanted, "values", ()) == getattr(given, "values", ()))


def _has_categories_of(given: Variable, computed: Variable, raw: Variable) -> bool:
    was_made_discrete = computed.is_discrete and not raw.is_discrete
    return was_made_discrete and given.is_discrete and set(given.values) <= set(computed.values)


def _unshared(places: list[int | None], names: list[str], header: list[str]) -> list[int | None]:
    """A column that has one attribute's very name cannot also stand for another that is spelled like it."""
    own = set(names)
    return [
        place if place is None or header[place] == name or header[place] not in own else None
        for name, place in zip(names, places, strict=True)
    ]


def _or_codes(numbers: np.ndarray, wanted: Variable, by_value: Converted) -> Converted:
    """Orange's arrays hold a category as its number, and so may a frame that was made of one."""
    known = ~np.isnan(numbers)
    can_be_codes = np.isin(numbers[known], np.arange(len(wanted.values))).all()
    if not can_be_codes or np.array_equal(by_value.values[known], numbers[known]):
        return by_value
    categories = listed(wanted.values)
    if np.isnan(by_value.values[known]).any():
        return Converted(numbers, f"holds numbers, which are taken as positions from 0 among {categories}.")
    return Converted(by_value.values, f"holds numbers, which are taken as names among {categories}, not as positions.")


def _lost_everything(given: Table, matched: Table) -> bool:
    return bool(given.X.size and matched.X.size and all_nan(matched.X) and not all_nan(given.X))


def _with_columns(data: Table, columns: dict[Variable, np.ndarray]) -> Table:
    """The table with those columns added, in place of any of the same names."""
    names, domain = {each.name for each in columns}, data.domain
    roles = (domain.attributes, domain.class_vars, domain.metas)
    attributes, class_vars, metas = ([each for each in role if each.name not in names] for role in roles)
    kept, added = data.transform(Domain(attributes, class_vars, metas)), np.column_stack(list(columns.values()))
    X = scipy.sparse.hstack([kept.X, added], "csr") if scipy.sparse.issparse(kept.X) else np.hstack([kept.X, added])
    wider = Domain([*attributes, *columns], class_vars, metas)
    table = Table.from_numpy(wider, X, kept.Y, kept.metas, data.W, data.attributes, data.ids)
    table.name = data.name
    return table
