"""What the widgets that take any of the three kinds of model call it."""

from ...base.model import BaseModel
from ...compact.model import CompactTreeModel
from ...model import C45Model


def kind_of(model: BaseModel) -> str:
    if isinstance(model, C45Model):
        return model.options.method_name
    return "Compact tree" if isinstance(model, CompactTreeModel) else "Rule list"
