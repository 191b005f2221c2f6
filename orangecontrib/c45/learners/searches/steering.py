"""The options by which a user steers a search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from Orange.data import Domain

from ...common.option_table import OptionTable, WholeNumbers, option
from ...common.wording import listed
from ...core.trees.monotone import Direction
from ...data.costs import class_positions
from ...data.orders import ranks_of
from ..c45.options import C45Options

STEERING = "Constraints"


def _checked_directions(name: str, value: Any) -> dict[str, int] | None:
    if value is not None and not isinstance(value, Mapping):
        raise ValueError(f"{name} must give a direction by the name of a column, as in {{'age': 1}}, not {value!r}.")
    for column, sign in (value or {}).items():
        if not isinstance(column, str) or not np.isscalar(sign) or sign not in (-1, 0, 1):
            raise ValueError(f"{name} takes the name of a column with 1, -1 or 0, not {column!r} with {sign!r}.")
    return {column: int(sign) for column, sign in (value or {}).items() if sign} or None


def _checked_orders(name: str, value: Any) -> dict[str, list[str] | None] | None:
    """None for a column stands for the order in which its categories are declared."""
    value = [value] if isinstance(value, str) else value
    value = dict.fromkeys(value) if isinstance(value, Sequence | set) else {} if value is None else value
    if not isinstance(value, Mapping) or not all(isinstance(column, str) for column in value):
        raise ValueError(f"{name} must be a list of columns' names, or give each its categories, not {value!r}.")
    orders = {}
    for column, order in value.items():
        if isinstance(order, str) or not (order is None or np.iterable(order)):
            raise ValueError(f"{name} must give {listed([column])} a list of its categories, not {order!r}.")
        orders[column] = names = None if order is None else list(map(str, order))
        if names and len(set(names)) < len(names):
            raise ValueError(f"{name} names a category of {listed([column])} twice.")
    return orders or None


@dataclass(frozen=True)
class Steering(OptionTable):
    target_class: str | None = C45Options.shared("target_class", group=STEERING)
    monotonic: dict[str, int] | None = option(
        None,
        _checked_directions,
        STEERING,
        "Direction",
        "The prediction may only rise, or only fall, with this column, whatever the other columns hold.",
    )
    ordered: dict[str, list[str] | None] | None = option(
        None, _checked_orders, STEERING, "Order", "The categories are cut like a number, and printed as a range."
    )
    digits: int | None = option(
        None,
        WholeNumbers(1, 15, or_none=True),
        STEERING,
        "Digits of a threshold, at most",
        "A threshold has at most so many significant digits. Dates and times are not rounded.",
    )


def directions_of(options: Any, domain: Domain, present: Sequence[int]) -> dict[int, Direction]:
    """By column. They are for the number, or for the probability of the last of the two classes that have cases."""
    if not options.monotonic:
        return {}
    turn = 1
    if domain.has_discrete_class:
        if len(present) > 2:
            raise ValueError(f"monotonic needs two classes or a number, but the target has {len(present):,} classes.")
        if (name := options.target_class) is not None:
            place = class_positions("target_class", [name], domain.class_var.values)[name]
            if place not in present:
                raise ValueError(f"target_class names {listed([name])}, which has no cases.")
            turn = 1 if place == present[-1] else -1
    places, directions = {each.name: at for at, each in enumerate(domain.attributes)}, {}
    if absent := [name for name in options.monotonic if name not in places]:
        raise ValueError(f"monotonic names {listed(absent)}, which the data's features lack.")
    for name, sign in options.monotonic.items():
        variable = domain.attributes[places[name]]
        if (ranks := ranks_of(variable)) is None and variable.is_discrete:
            raise ValueError(f"monotonic names {listed([name])}, whose categories have no order. Add it to ordered.")
        directions[places[name]] = Direction(sign * turn, ranks)
    return directions
