"""The table of the rule list's options."""

from dataclasses import dataclass

from ...common.option_table import Box, Numbers, WholeNumbers, option
from ...core.rule_search.draft import MAX_CONDITIONS
from ...core.rule_search.search import MAX_RULES
from ...data.class_weights import ClassWeight
from ...data.costs import Costs
from ..c45.options import C45Options
from ..compact.options import CompactOptions
from ..searches.options import SearchOptions
from ..searches.steering import Steering

SIZE, CLASSES, SEARCH = "Size", "Classes", "Search"


@dataclass(frozen=True)
class RulesOptions(SearchOptions):
    max_rules: int | None = option(
        None,
        WholeNumbers(1, or_none=True),
        SIZE,
        "Rules, at most",
        "The default rule does not count. The list is shorter if more rules do no better on cases that they have not "
        f"seen, and never has more than {MAX_RULES:,}.",
    )
    max_depth: int | None = C45Options.shared(
        "max_depth",
        check=WholeNumbers(1, or_none=True),
        group=SIZE,
        caption="Conditions in a rule, at most",
        tooltip=f"A rule has one condition for each column that it tests, and never more than {MAX_CONDITIONS}.",
    )
    min_cases: int = C45Options.shared(
        "min_cases", group=SIZE, caption="Min. cases of a rule", tooltip="Each rule must decide this many cases."
    )
    class_weight: ClassWeight | None = CompactOptions.shared("class_weight", group=CLASSES)
    costs: Costs | None = C45Options.shared("costs", group=CLASSES)
    confidence: float = C45Options.shared(
        "confidence",
        check=Numbers(lambda c: 0 < c <= 1, "above 0 and at most 1", Box(0.001, 100, 6, 25), is_share=True),
        group=SEARCH,
        tooltip="That of the trees whose paths are the candidate rules. A smaller one prunes them harder, and so "
        "leaves fewer candidates.",
    )
    scoring: str = C45Options.shared(
        "scoring",
        group=SEARCH,
        caption="Choose the length by",
        tooltip="The measure by which cross-validation chooses between shorter and longer lists.",
    )
    smoothing: float | str | None = CompactOptions.shared(
        "smoothing",
        group=SEARCH,
        tooltip="Draw each rule's probabilities towards the class shares of the whole table, as strongly as this many "
        "cases would. The conditions stay the same, and a rule predicts the best class under those probabilities.",
    )
    target_class: str | None = Steering.shared("target_class")
    ordered: dict[str, list[str] | None] | None = Steering.shared("ordered")
    digits: int | None = Steering.shared("digits")
    groups: str | None = C45Options.shared("groups", group=SEARCH)
    random_state: int | None = C45Options.shared(
        "random_state", group=SEARCH, tooltip="The same seed gives the same folds and the same rules."
    )
