"""Opens a JSON model of any kind."""

from ..stored.json_format import parse
from .c45.model import C45Model
from .compact.model import CompactTreeModel
from .rules.model import C45RulesModel
from .scorecard.model import ScorecardModel


def from_json(text: str | bytes) -> C45Model | CompactTreeModel | C45RulesModel | ScorecardModel:
    """The model that `to_json` wrote. A truncated, damaged or later file raises a ValueError."""
    document = parse(text)
    kinds = CompactTreeModel, C45RulesModel, ScorecardModel
    kind = next((each for each in kinds if document.get("kind") == each.KIND), C45Model)
    return kind._from_document(document)
