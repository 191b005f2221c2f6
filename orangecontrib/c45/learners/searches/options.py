"""What the options of all the searches must keep to."""

from typing import Any

from ...common.option_table import OptionTable
from ...data.class_weights import BY_COSTS, LACKING_COSTS, refuse_weights_with_costs


class SearchOptions(OptionTable):
    class_weight: Any
    costs: Any
    #: Not every search has these two.
    monotonic: Any = None
    start: Any = None

    def refuse_conflicts(self) -> None:
        refuse_weights_with_costs(self.class_weight, self.costs)

    def refuse_for_number(self, target: str) -> None:
        for name in ("class_weight", "costs", "scoring", "target_class"):
            if getattr(self, name) not in (self.defaults()[name], {}):
                raise ValueError(f"{name} is for classes, and the target '{target}' is numeric. Leave it out.")

    def unused(self) -> str | None:
        """Says so if something was given that has no effect."""
        return LACKING_COSTS if not self.costs and self.class_weight == BY_COSTS else None
