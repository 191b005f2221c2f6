"""The Pruning signal, and the words in which widgets show its options."""

from dataclasses import dataclass
from typing import Any

from orangewidget.utils.signals import PartialSummary, summarize

from ..common.measures import TITLES
from ..common.option_table import AUTO, Choices, Numbers
from ..data.class_weights import BALANCED, BY_COSTS
from ..learners.c45.options import PRUNING, C45Options
from .shared.text import as_html, items_html

__all__ = ["Pruning"]

#: The captions of the options that the signal carries.
LABELS = {name: each.caption for name, each in C45Options.declared(PRUNING).items()}
GRAFTING_LABELS = C45Options.titles("grafting")
WEIGHT_TITLES = {BALANCED: "Balanced", BY_COSTS: "From the costs"}


@dataclass(frozen=True, eq=False)
class Pruning:
    """How to simplify a tree. `options` are keywords for `C45Learner` and `C45Model.simplify`."""

    options: dict[str, Any]

    def __post_init__(self) -> None:
        C45Options(**self.options)  # Refuses a bad option here, and not in each widget that gets it.

    @property
    def name(self) -> str:
        return C45Options(**self.options).method_name


def applicable(options: C45Options, has_pruning_data: bool = False) -> list[str]:
    """The names of the pruning options that have an effect."""
    names = ["pruning"] if options.pruning == "none" else ["pruning", "grafting"]
    if options.method.parameter:
        names.append(options.method.parameter)
    if options.is_tuned or options.smoothing == AUTO:
        names.append("scoring")
    if options.uses_costs and "costs" not in names:
        names.append("costs")
    if options.needs_pruning_cases and not has_pruning_data:
        names.append("holdout")
    if options.judges_on_other_cases and not has_pruning_data:
        names.append("random_state")
    return names


def value_text(name: str, value: Any) -> str:
    """An option's value as the controls show it."""
    check = C45Options.declared()[name].check
    if isinstance(check, Choices):
        return check.titles[value]
    if name in ("target_class", "groups"):
        return value or "none"
    if value == AUTO:
        return "chosen automatically"
    if name == "costs":
        if isinstance(value, list):
            return str(value)
        given = [
            f"{actual} taken for {to}: {cost:g}" for actual, row in (value or {}).items() for to, cost in row.items()
        ]
        return "; ".join([*given, "any other error: 1"]) if given else "1 for every error"
    if value is None:
        return "none"
    if name == "class_weight":
        if isinstance(value, str):
            return WEIGHT_TITLES[value]
        return "; ".join([*(f"{label}: {weight:g}" for label, weight in value.items()), "any other class: 1"])
    return f"{100 * value:.10g}%" if isinstance(check, Numbers) and check.is_share else f"{value:.10g}"


def error_title(has_weights: bool, has_costs: bool = False) -> str:
    """What the measure "error" comes to, since Auto counts each error by its class's weight or by its cost."""
    return "Cost of errors" if has_costs else "Weighted error" if has_weights else TITLES["error"]


def describe(options: C45Options, has_pruning_data: bool = False) -> list[tuple[str, str]]:
    """A label and a plain text for each pruning option that has an effect."""
    texts = {"pruning": options.method.title}
    if options.scoring == "error":
        texts["scoring"] = error_title(bool(options.class_weight))
    return [
        (LABELS[name], texts.get(name) or value_text(name, getattr(options, name)))
        for name in applicable(options, has_pruning_data)
    ]


@summarize.register
def _summarize(pruning: Pruning) -> PartialSummary:
    return PartialSummary(as_html(pruning.name), items_html(describe(C45Options(**pruning.options))))
