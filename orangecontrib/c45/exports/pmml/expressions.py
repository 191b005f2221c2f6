"""PMML's tests and arithmetic."""

import re
from collections.abc import Collection, Iterable, Sequence
from xml.etree.ElementTree import Element

from ...nodes.clauses import Clause
from ..columns import Input
from .document import Document, as_text, element

#: Engines differ on the escapes and the spaces of an array, so any other name gets a test of its own.
_FITS_ARRAY = re.compile(r'[^\s"\\]+( [^\s"\\]+)*')


def compared(name: str, operator: str, value: str | float | None = None) -> Element:
    return element("SimplePredicate", field=name, operator=operator, value=value)


def joined(operator: str, tests: Sequence[Element]) -> Element:
    if len(tests) > 1:
        return element("CompoundPredicate", *tests, booleanOperator=operator)
    return tests[0] if tests else element("True" if operator == "and" else "False")


def among(source: Input, categories: Collection[str]) -> Element:
    name, listed = source.variable.name, [each for each in source.categories if each in categories]
    if len(listed) < 2 or not all(map(_FITS_ARRAY.fullmatch, listed)):
        return joined("or", [compared(name, "equal", each) for each in listed])
    array = element("Array", n=len(listed), type="string")
    array.text = " ".join(f'"{as_text(each)}"' for each in listed)
    return element("SimpleSetPredicate", array, field=name, booleanOperator="isIn")


def tests_of(clause: Clause, source: Input) -> list[Element]:
    """None of them holds for an unknown value."""
    if source.variable.is_discrete:
        return [among(source, set(clause.categories(source.categories)))]
    name, bounds = source.variable.name, {"greaterThan": clause.above, "lessOrEqual": clause.at_most}
    tests = [compared(name, operator, bound) for operator, bound in bounds.items() if bound is not None]
    return tests or [compared(name, "isNotMissing")]


def term(value: Element | str | float) -> Element:
    """A text is the name of a field."""
    if isinstance(value, Element):
        return value
    if isinstance(value, str):
        return element("FieldRef", field=value)
    constant = element("Constant", dataType="double")
    constant.text = as_text(value)
    return constant


def apply(function: str, *arguments: Element | str | float) -> Element:
    return element("Apply", *map(term, arguments), function=function)


def over(function: str, terms: Sequence[Element | str | float]) -> Element:
    """The "sum" or the "max", which not every engine takes of fewer than two."""
    return apply(function, *terms) if len(terms) > 1 else term(terms[0] if terms else 0)


def weighted_sum(weights: Iterable[float], terms: Iterable[Element | str]) -> Element:
    pairs = zip(weights, terms, strict=True)
    return over("sum", [each if weight == 1 else apply("*", weight, each) for weight, each in pairs if weight])


def best_class(
    document: Document, merits: dict[int, Element], absolute: float = 0, relative: float = 0
) -> list[Element]:
    """A node for each class. A row takes the first whose merit is within the tolerances of the greatest."""
    names = {label: document.derive(f"merit {label + 1}", merit) for label, merit in merits.items()}
    best = document.derive("greatest merit", over("max", list(names.values())))
    least = apply("-", best, apply("*", relative, apply("abs", best)) if relative else absolute)
    enough, nodes = document.derive("enough merit", least), []
    for label, name in names.items():
        lead = document.derive(f"lead {label + 1}", apply("-", name, enough))
        test = compared(lead, "greaterOrEqual", 0)
        nodes.append(element("Node", test, id=f"class {label + 1}", score=document.answers[label]))
    return nodes
