"""What a column that Orange computes is computed from."""

from typing import Any

from Orange.data import Domain, Table, Variable
from Orange.preprocess.transformation import Identity

#: A principal component keeps its columns three objects down.
_DEEPEST = 4


def lineage_of(variable: Variable) -> list[Variable]:
    """The variable, the one that it is computed from, and so on."""
    lineage = [variable]
    while isinstance(source := getattr(lineage[-1].compute_value, "variable", None), Variable):
        lineage.append(source)
    return lineage


def is_computed(variable: Variable) -> bool:
    """Whether Orange derives the column's values from other columns. Renaming does not count."""
    while type(variable.compute_value) is Identity:
        variable = variable.compute_value.variable
    return variable.compute_value is not None


def inputs_of(variable: Variable) -> list[Variable]:
    """The plain columns behind one that is computed from several, as by a formula or a projection.

    Orange has no way to ask, so these are the variables that the computation holds on to.
    """
    found: dict[Variable, None] = {}
    held: list[Any] = [variable.compute_value]
    for _ in range(_DEEPEST):
        held = [part for each in held for part in _parts(each)]
        found |= dict.fromkeys(lineage_of(each)[-1] for each in held if isinstance(each, Variable))
    return [each for each in found if each.compute_value is None and each.name != variable.name]


def _parts(holder: Any) -> Any:
    if isinstance(holder, Domain):
        return holder.attributes
    if isinstance(holder, list | tuple):
        return holder
    return () if isinstance(holder, Variable | Table) else getattr(holder, "__dict__", {}).values()
