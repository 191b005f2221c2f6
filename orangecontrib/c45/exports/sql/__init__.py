"""A model as a query. Which form it takes depends on the database, and on whether it is to be read or to read
columns of any type."""

from ...named_rules import NamedRules
from ...nodes import NamedTree
from .of_rules import rules_query
from .of_tree import divides_rows, dividing_query, tree_query
from .request import Request
from .walking import walking_query

__all__ = ["Request", "to_sql"]


def to_sql(model: NamedTree | NamedRules, request: Request, plain: bool) -> str:
    reads_any_type = request.dialect.reads_any_type and not plain
    if isinstance(model, NamedRules):
        return rules_query(model, request, reads_any_type)
    if reads_any_type:
        return walking_query(model, request)
    return tree_query(model, request) if plain or not divides_rows(model) else dividing_query(model, request)
