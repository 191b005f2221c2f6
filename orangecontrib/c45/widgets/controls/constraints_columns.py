"""Constraints as a widget keeps them, by name, and what they come to on the present data."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from Orange.data import Table, Variable

from ...common.wording import counted, listed
from ...data.orders import ORDER, ranks_of
from .cost_editor import NamedCosts

#: As the class of interest, this stands for none, while None stands for the costlier or rarer class.
NO_CLASS = ""
_VERBS = {1: "rises", -1: "falls"}


@dataclass
class ColumnConstraints:
    target_class: str | None = None
    monotonic: dict[str, int] = field(default_factory=dict)
    ordered: dict[str, list[str]] = field(default_factory=dict)
    digits: int | None = None

    def summary(self) -> str:
        counts = {"direction": len(self.monotonic), "order": len(self.ordered), "digit": self.digits}
        return ", ".join(counted(count, noun) for noun, count in counts.items() if count)


class Columns:
    """What the constraints need to know of a table. Without one, every constraint is taken on trust."""

    def __init__(self, data: Table | None = None) -> None:
        self.has_data = data is not None
        self.features: dict[str, Variable] = {} if data is None else {v.name: v for v in data.domain.attributes}
        target = None if data is None else data.domain.class_var
        self.number: str | None = target.name if target is not None and target.is_continuous else None
        #: The cases of each class that has any.
        self.classes: dict[str, float] = {}
        if data is not None and target is not None and target.is_discrete:
            known = ~np.isnan(labels := data.get_column(target))
            counts = np.bincount(labels[known].astype(int), data.W[known] if data.has_weights() else None)
            self.classes = {name: count for name, count in zip(target.values, counts, strict=False) if count > 0}

    def class_of_interest(self, kept: ColumnConstraints, costs: NamedCosts | None) -> str | None:
        if kept.target_class is not None:
            return kept.target_class if kept.target_class in self.classes or not self.has_data else None
        if len(self.classes) != 2:
            return None
        first, second = self.classes

        def stakes(name: str, other: str) -> tuple[float, float]:
            return (costs or {}).get(name, {}).get(other, 1), -self.classes[name]

        return first if stakes(first, second) > stakes(second, first) else second

    def subject(self, target_class: str | None) -> str:
        """What the directions are about. A learner that is told no class takes the second of two."""
        return self.number or target_class or ([*self.classes][1] if len(self.classes) == 2 else "The prediction")

    def lacks_class(self, kept: ColumnConstraints) -> bool:
        return bool(self.classes and kept.target_class and kept.target_class not in self.classes)

    def why_no_directions(self, kept: ColumnConstraints) -> str | None:
        if len(self.classes) > 2:
            return f"Directions need two classes or a number, but the target has {len(self.classes):,} classes."
        if self.lacks_class(kept):
            return f"Directions are about {listed([str(kept.target_class)])}. Choose a class that the data has."
        return None

    def categories(self, name: str) -> tuple[str, ...] | None:
        variable = self.features.get(name)
        return variable.values if variable is not None and variable.is_discrete else None

    def own_order(self, name: str) -> list[str] | None:
        """The order that the column has brought with it."""
        variable = self.features.get(name)
        return None if variable is None or ranks_of(variable) is None else list(variable.attributes[ORDER])

    def usable(self, kept: ColumnConstraints, costs: NamedCosts | None) -> tuple[ColumnConstraints, list[str]]:
        """The constraints that suit the data, and a sentence for each cause of leaving some out."""
        used = ColumnConstraints(self.class_of_interest(kept, costs) or None, kept.monotonic, kept.ordered, kept.digits)
        if not self.has_data:
            return used, []
        absent = [name for name in kept.monotonic | kept.ordered if name not in self.features]
        present = {name: order for name, order in kept.ordered.items() if name in self.features}
        used.ordered = {name: order for name, order in present.items() if set(order) & set(self.categories(name) or ())}
        signs = {name: sign for name, sign in kept.monotonic.items() if name in self.features}
        unordered = [
            name for name in signs if self.categories(name) and not (name in used.ordered or self.own_order(name))
        ]
        reason = self.why_no_directions(kept) if signs else None
        used.monotonic = {} if reason else {name: sign for name, sign in signs.items() if name not in unordered}
        left_out: dict[str, Any] = {
            "The constraints on {} are left out: the data has no such feature.": absent,
            "The order of {} is left out: the data has none of its categories.": [
                name for name in present if name not in used.ordered
            ],
            "Some categories of {} are left out of its order. Open the constraints to place them.": [
                name for name, order in used.ordered.items() if set(self.categories(name) or ()) - set(order)
            ],
            "The direction of {} is left out: its categories have no order.": unordered,
            "The class of interest, {}, is left out: it has no cases.": [kept.target_class] * self.lacks_class(kept),
        }
        sentences = [sentence.format(listed(names)) for sentence, names in left_out.items() if names]
        return used, sentences + [f"The directions are left out. {reason}"] * bool(reason)


def direction_text(subject: str, sign: int) -> str:
    return f"{subject} {_VERBS[sign]} with it" if sign else "Any"


def order_text(order: list[str]) -> str:
    return " < ".join(order)
