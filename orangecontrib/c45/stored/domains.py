"""What a stored model keeps of its columns: all that its tests need, and of the others only the name and the kind."""

import io
import pickle
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable, Variable
from Orange.preprocess.transformation import Indicator, Indicator1

from ..data.lineage import sources_of
from ..data.orders import ranks_of, with_order


def stripped(domains: Sequence[Domain], tested: Iterable[Variable]) -> list[Domain]:
    """The domains, with no metas but those from which a tested column is computed."""
    needed = sources_of([*tested, *(each for domain in domains for each in domain.class_vars)])
    computed = [each for each in needed if each.compute_value is not None]
    kept = {each: each for each in needed} | dict(zip(computed, _without_rows(computed), strict=True))
    return [
        Domain(
            [kept.get(each) or _bare(each, place) for place, each in enumerate(domain.attributes)],
            [kept[each] for each in domain.class_vars],
            [kept[each] for each in domain.metas if each in kept],
        )
        for domain in domains
    ]


def restored(domain: Domain, given: Domain, orders: Mapping[str, Sequence[str] | None]) -> Domain:
    """The domain with the categories that stripping took, from the columns of a table that have the same names."""

    def whole(variable: Variable) -> Variable:
        is_bare = variable.is_discrete and not variable.values and variable.name in given
        if not (is_bare and (own := given[variable.name]).is_discrete):
            return variable
        return with_order(own, orders[own.name]) if own.name in orders else own

    attributes = list(map(whole, domain.attributes))
    is_same = all(new is old for new, old in zip(attributes, domain.attributes, strict=True))
    return domain if is_same else Domain(attributes, domain.class_vars, domain.metas)


def _bare(variable: Variable, place: int) -> Variable:
    name = variable.name
    if isinstance(variable.compute_value, Indicator | Indicator1):  # Continuize puts a category into the name.
        name = f"{variable.compute_value.variable.name} (column {place + 1})"
    if ranks_of(variable) is not None:  # It stays ordered, though its categories go.
        return with_order(DiscreteVariable(name), None)
    kind = DiscreteVariable if variable.is_discrete else TimeVariable if variable.is_time else ContinuousVariable
    return kind(name)


class _RowlessPickler(pickle.Pickler):
    """A computation may hold on to the table that it was fitted to, or to that table's metas."""

    def reducer_override(self, part: Any) -> Any:
        if isinstance(part, Table):
            return Table.from_domain, (part.domain,)
        if isinstance(part, Domain) and part.metas:
            return Domain(part.attributes, part.class_vars).__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        return NotImplemented


def _without_rows(variables: list[Variable]) -> list[Variable]:
    stream = io.BytesIO()
    _RowlessPickler(stream).dump(variables)
    return pickle.loads(stream.getvalue())
