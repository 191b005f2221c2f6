"""The list in which the class of interest is chosen."""

from AnyQt.QtCore import QSignalBlocker

from .constraints_columns import NO_CLASS, ColumnConstraints, Columns
from .cost_editor import NamedCosts
from .fields import Choice


class InterestField(Choice):
    def __init__(self) -> None:
        super().__init__({})
        self.setSizeAdjustPolicy(Choice.AdjustToMinimumContentsLengthWithIcon)

    def present(self, columns: Columns, chosen: str | None, costs: NamedCosts | None) -> str | None:
        """Lists the data's classes, and returns the one in use. A choice that the data lacks stays on show."""
        kept = ColumnConstraints(chosen)
        used = columns.class_of_interest(kept, costs) or None
        shown = chosen or used or NO_CLASS
        with QSignalBlocker(self):
            self.clear()
            for name in dict.fromkeys([NO_CLASS, *columns.classes, shown]):
                is_absent = name == shown and columns.lacks_class(kept)
                self.addItem(f"{name} (no cases)" if is_absent else name or "(None)", name)
            self.set_value(shown)
        return used
