"""The one matcher of columns: it finds a model's columns by name in the data that the model is given later.

Where one type plainly spells the other it converts. Whatever else is wrong with a column that the model tests is
refused or, if the user may have meant it, becomes a sentence among the `doubts`, which `tables.py` gives as warnings.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse
from Orange.data import Domain, Table, Variable
from Orange.statistics.util import all_nan

from ..common import guessed_targets, spelling
from ..common.wording import listed
from ..core.sparse import Matrix
from .conversions import Converted, convert, series_of
from .lineage import inputs_of, is_disguised, lineage_of, sources_of
from .profile import Profile
from .rounding import Rounding
from .series import Frame, plain

_SECONDS = "holds numbers, but the model was trained on dates. They are taken as seconds since 1970."
_DISGUISED = (
    "has been rescaled or otherwise computed, and not in the way that it was for training. "
    "Give the model the table from before that step."
)


@dataclass(frozen=True, eq=False)
class Schema:
    """The columns that a model was trained on, after and before the learner's preprocessors, and what it tests."""

    domain: Domain
    original_domain: Domain
    #: For each test, its column in `domain` and its threshold, which is 0 for a test of categories.
    columns: np.ndarray
    thresholds: np.ndarray
    #: Of the tested columns. A model that was stored in version 1 or 2 has none.
    profile: Profile | None

    @cached_property
    def rounding(self) -> Rounding:
        return Rounding(self.columns, self.thresholds)

    @cached_property
    def tested(self) -> list[Variable]:
        return [self.domain.attributes[column] for column in np.unique(self.columns)]

    @cached_property
    def needed(self) -> set[Variable]:
        """The variables that the tests read, or that those are computed from."""
        return sources_of(self.tested) | {self.domain.class_var}

    def doubts(self, values: Matrix) -> list[str]:
        return self.profile.doubts(values, self.domain) if self.profile else []


class Matcher:
    """Matches one table or frame."""

    def __init__(self, schema: Schema, role: str, reads_classes: bool = False) -> None:
        self._schema, self._role, self._reads_classes = schema, role, reads_classes
        self._absent: list[str] = []
        #: For each doubt and each fault, the columns that have it.
        self._doubts: dict[str, list[str]] = {}
        self._faults: dict[str, list[str]] = {}
        #: By variable, the cells that are unknown because the model lacks their category.
        self.unseen: dict[Variable, np.ndarray] = {}

    @property
    def doubts(self) -> list[str]:
        return self._sentences(self._doubts)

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
        self._refuse_faults()
        with np.errstate(invalid="ignore"):  # Orange casts unknown values to integers as it matches categories.
            data = (_with_columns(data, repaired) if repaired else data).transform(target)
            data = data if target is domain else data.transform(domain)
        self._check_computed(given, data, named)
        return data

    def named_frame(self, frame: Frame) -> np.ndarray:
        """The values of the model's attributes, from the columns of their names or of those that they come from."""
        schema, header = self._schema, list(map(str, frame.columns))
        is_computed = any(each.compute_value for each in schema.tested)
        variables = list(schema.domain.attributes)
        if is_computed:
            variables = list(dict.fromkeys(raw for each in schema.tested for raw in _given_for(each, header)))
        names = [each.name for each in variables]
        values = self.frame(frame, variables, _unshared(spelling.positions(names, header), names, header), True)
        return self.table(Table.from_numpy(Domain(variables), values)).X if is_computed else values

    def frame(
        self, frame: Frame, variables: Sequence[Variable], places: Iterable[int | None], takes_codes: bool
    ) -> np.ndarray:
        """Each variable's values, from the column at its place. `takes_codes` lets a number give a category."""
        values = np.full((len(frame), len(variables)), np.nan)
        for at, (wanted, place) in enumerate(zip(variables, places, strict=True)):
            if place is None:
                self._note_absent(wanted)
                continue
            column = plain(frame[:, place])
            converted, is_number = convert(column, wanted), column.dtype.kind in "iuf"
            if is_number and wanted.is_discrete and takes_codes:
                converted = _or_codes(column.to_numpy(float, na_value=np.nan), wanted, converted)
            elif is_number and wanted.is_time and column.notna().any():
                converted = converted._replace(doubt=_SECONDS)
            values[:, at] = self._noted(wanted, converted, is_needed=bool(converted.fault) and not wanted.is_discrete)
        self._refuse_faults()
        return values

    def _refuse_faults(self) -> None:
        faults = self._sentences(self._faults)
        if absent := self._absent:
            them = "the column" if len(absent) == 1 else "the columns"
            lack = f"The {self._role} lacks {listed(absent)}, which the model needs."
            faults.insert(0, f"{lack} If the values are unknown, add {them} with no values.")
        if faults:
            raise ValueError(" ".join(faults))

    def _sentences(self, problems: dict[str, list[str]]) -> list[str]:
        return [
            f"In the {self._role}, {'the column' if len(names) == 1 else 'each of'} {listed(names)} {problem}"
            for problem, names in problems.items()
        ]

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
        converted = convert(series_of(data, source, wanted), wanted)
        if source.is_continuous and wanted.is_continuous and not converted.fault and not all_nan(converted.values):
            if source != wanted and wanted in self._schema.needed and is_disguised(source, counts_filling=False):
                converted = converted._replace(fault=_DISGUISED)
            elif wanted.is_time and not source.is_time:
                converted = converted._replace(doubt=_SECONDS)
        return converted.values if is_class and not self._reads_classes else self._noted(wanted, converted)

    def _check_computed(self, given: Table, matched: Table, named: dict[str, Variable]) -> None:
        """Orange gives unknown values where it lacks what a computation needs, which we may not have found."""
        for variable in self._schema.tested:
            source = lineage_of(variable)[-1]
            is_opaque = source.compute_value is not None and not inputs_of(source) and source.name not in named
            if is_opaque and variable not in given.domain and len(given) and all_nan(matched.get_column(variable)):
                self._absent.append(variable.name)
        self._refuse_faults()

    def _note_absent(self, wanted: Variable) -> None:
        if wanted in self._schema.needed:
            self._absent.append(wanted.name)

    def _noted(self, wanted: Variable, converted: Converted, is_needed: bool = False) -> np.ndarray:
        if is_needed or wanted in self._schema.needed:
            for problems, problem in ((self._doubts, converted.doubt), (self._faults, converted.fault)):
                if problem:
                    problems.setdefault(problem, []).append(wanted.name)
            if converted.unseen is not None:
                self.unseen[wanted] = converted.unseen
        return converted.values


def _given_for(variable: Variable, header: list[str]) -> list[Variable]:
    """What a frame must hold for a tested column: the plain ones behind it, or else the column itself."""
    source = lineage_of(variable)[-1]
    raws = inputs_of(source) if source.compute_value else [source]
    has_raws = any(place is not None for place in spelling.positions([each.name for each in raws], header))
    is_usable = raws and all(each.is_primitive() for each in raws)
    return raws if is_usable and (has_raws or variable.name not in header) else [variable]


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
