"""Categories that have an order, such as grades."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table, Variable

from ..common.wording import listed

#: The key, among a variable's attributes, of its categories' names from the least to the greatest.
ORDER = "order"


def ranks_of(variable: Variable) -> np.ndarray | None:
    """Each category's place in the order, or -1 if it has none. None if the variable has no order."""
    order = variable.attributes.get(ORDER) if variable.is_discrete else None
    places = {name: place for place, name in enumerate(order)} if isinstance(order, list | tuple) else None
    return None if places is None else np.array([places.get(name, -1) for name in variable.values], np.intp)


def run_of(variable: Variable, categories: Iterable[int]) -> tuple[str, str, bool, bool] | None:
    """If they are several neighbours in an order: the first and the last, and whether each is an end of the order."""
    if (ranks := ranks_of(variable)) is None:
        return None
    own, order = sorted({*ranks[list(categories)].tolist()} - {-1}), variable.attributes[ORDER]
    if len(own) < 2 or own[-1] - own[0] >= len(own):
        return None
    return order[own[0]], order[own[-1]], own[0] == 0, own[-1] == len(order) - 1


def with_order(variable: Variable, order: Sequence[str] | None) -> Variable:
    """A copy, in which the categories keep their codes. Those that only the order names come last."""
    order, declared = list(variable.values if order is None else order), set(variable.values)
    values = [*variable.values, *(name for name in order if name not in declared)]
    copy = DiscreteVariable(variable.name, values, variable.compute_value, sparse=variable.sparse)
    copy.attributes = variable.attributes | {ORDER: order}
    return copy


def with_orders(data: Table, orders: Mapping[str, Sequence[str] | None]) -> Table:
    """The same arrays, under a domain in which those features have their orders."""
    domain, named = data.domain, {each.name: each for each in data.domain.attributes}
    if absent := [name for name in orders if name not in named]:
        raise ValueError(f"ordered names {listed(absent)}, which the data's features lack.")
    if numeric := [name for name in orders if not named[name].is_discrete]:
        raise ValueError(f"ordered is for categories, but names the numeric {listed(numeric)}. Leave that out.")
    named |= {name: with_order(named[name], order) for name, order in orders.items()}
    table = data.from_table_rows(data, slice(None))
    table.domain = Domain(list(named.values()), domain.class_vars, domain.metas)
    return table
