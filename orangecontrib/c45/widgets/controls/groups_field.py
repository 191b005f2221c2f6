"""The field in which the column of groups is chosen."""

from Orange.data import Table

from ...common import spelling
from .fields import Choice

#: A table of word counts has too many features for a list, and none of them is a group.
_MOST_FEATURES = 500


class GroupsField(Choice):
    """The choice is kept by name. If the data lacks that column it stays, so that the fit is refused and not misled."""

    def __init__(self) -> None:
        super().__init__({}, sizeAdjustPolicy=Choice.AdjustToMinimumContentsLengthWithIcon)
        self._names: list[str] = []
        self.set_value(None)

    def set_value(self, value: str | None) -> None:
        names = self._names
        if value:  # It takes the place of the data's spelling of it.
            (place,) = spelling.positions([value], names)
            names = [*names, value] if place is None else [*names[:place], value, *names[place + 1 :]]
        self.offer({None: "(None)", **{name: name for name in names}}, value)

    def set_columns(self, data: Table | None) -> None:
        features = () if data is None or len(data.domain.attributes) > _MOST_FEATURES else data.domain.attributes
        self._names = [each.name for each in (*(() if data is None else data.domain.metas), *features)]
        self.set_value(self.value())
