"""Opens a JSON model of any kind."""

from .compact.model import CompactTreeModel
from .exports.json_format import parse
from .model import C45Model
from .rules.model import C45RulesModel

__all__ = ["from_json"]


def from_json(text: str | bytes) -> C45Model | CompactTreeModel | C45RulesModel:
    """The tree or rule list that `to_json` wrote. A truncated, damaged or later file raises a ValueError."""
    document = parse(text)
    for kind in (CompactTreeModel, C45RulesModel):
        if document.get("kind") == kind.KIND:
            return kind._from_document(document)
    return C45Model._from_document(document)
