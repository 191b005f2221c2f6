"""The list in which the class of interest is chosen."""

from .constraints_columns import NO_CLASS, ColumnConstraints, Columns
from .cost_editor import NamedCosts
from .fields import Choice


class InterestField(Choice):
    def __init__(self) -> None:
        super().__init__({}, sizeAdjustPolicy=Choice.AdjustToMinimumContentsLengthWithIcon)

    def present(self, columns: Columns, chosen: str | None, costs: NamedCosts | None) -> str | None:
        """Lists the data's classes, and returns the one in use. A choice that the data lacks stays on show."""
        kept = ColumnConstraints(chosen)
        used = columns.class_of_interest(kept, costs) or None
        shown = chosen or used or NO_CLASS
        titles = {name: name or "(None)" for name in [NO_CLASS, *columns.classes, shown]}
        self.offer(titles | ({shown: f"{shown} (no cases)"} if columns.lacks_class(kept) else {}), shown)
        return used
