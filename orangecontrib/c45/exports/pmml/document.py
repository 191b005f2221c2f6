"""What every model's PMML shares: the fields, the outputs, and the file around them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any
from xml.etree.ElementTree import Element, indent, tostring

from ...common.limits import refuse_past
from ...common.wording import one_line
from ...nodes.targets import Target
from ..columns import Input, computed_note

MAX_ENTRIES = 200_000
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "double"}
_NUMBER = {"optype": "continuous", "dataType": "double"}


def element(tag: str, *children: Element, **attributes: Any) -> Element:
    made = Element(tag, {name: as_text(value) for name, value in attributes.items() if value is not None})
    made.extend(children)
    return made


def as_text(value: Any) -> str:
    """A float keeps every digit."""
    if not isinstance(value, str):
        return str(value).lower().removesuffix(".0")
    if found := _NOT_XML.search(value):
        raise ValueError(
            f"PMML cannot hold the text '{one_line(value)}': XML has no character U+{ord(found[0]):04X}. Rename it."
        )
    return value


def refuse_large(size: int) -> None:
    what = "The model is too large for PMML. Nodes, lines, categories and probabilities"
    refuse_past(MAX_ENTRIES, size, what, "Make it smaller, or export it as Python.")


class Document:
    def __init__(self, target: Target, inputs: dict[int, Input], answers: Sequence[Any]) -> None:
        """`answers` are what to give for each class."""
        self.target, self.inputs, self.answers = target, inputs, answers
        self.function = "regression" if target.is_number else "classification"
        self._taken = {target.name, *(each.variable.name for each in inputs.values())}
        #: The fields that the predicting model computes.
        self._derived: list[Element] = []

    def spare(self, name: str) -> str:
        """All fields share one set of names, in which the user's come first."""
        while name in self._taken:
            name = f"_{name}"
        self._taken.add(name)
        return name

    def derive(self, name: str, expression: Element) -> str:
        self._derived.append(element("DerivedField", expression, name=(name := self.spare(name)), **_NUMBER))
        return name

    def transformations(self) -> list[Element]:
        return [element("LocalTransformations", *self._derived)] if self._derived else []

    def schema(self, columns: Iterable[int], predicts: bool = True, computed: Sequence[str] = ()) -> Element:
        """A category that the dictionary lacks is "invalid", and so counts as unknown."""
        fields = [element("MiningField", name=self.target.name, usageType="target")] * predicts
        for variable in (self.inputs[column].variable for column in columns):
            unseen = "asMissing" if variable.is_discrete else None
            fields.append(element("MiningField", name=variable.name, invalidValueTreatment=unseen))
        return element("MiningSchema", *fields, *(element("MiningField", name=name) for name in computed))

    def outputs(self, probabilities: Sequence[Element] | None = None) -> Element:
        """Without expressions for them, the probabilities are those of the node that a row ends at."""
        fields = [element("OutputField", name=self.spare("prediction"), feature="predictedValue", **self._answer_type)]
        for label, answer in enumerate(self.answers):
            name = self.spare(f"probability({as_text(answer)})")
            fields.append(
                element("OutputField", name=name, feature="probability", value=answer, **_NUMBER)
                if probabilities is None
                else number_output(name, probabilities[label])
            )
        return element("Output", *fields)

    @property
    def _answer_type(self) -> dict[str, str]:
        if self.target.is_number:
            return _NUMBER
        return {"optype": "categorical", "dataType": _TYPES.get(type(self.answers[0]), "string")}

    def text(self, model: Element, *notes: str) -> str:
        fields = [_field(self.target.name, self.answers, self._answer_type)]
        for each in self.inputs.values():
            kind = {"optype": "categorical", "dataType": "string"} if each.variable.is_discrete else _NUMBER
            fields.append(_field(each.variable.name, each.categories, kind))
        description = " ".join(filter(None, [*notes, *self._units(), computed_note(self.inputs)]))
        header = element("Header", element("Application", name="Orange3-C45"), description=description or None)
        dictionary = element("DataDictionary", *fields, numberOfFields=len(fields))
        root = element("PMML", header, dictionary, model, xmlns="http://www.dmg.org/PMML-4_4", version="4.4")
        indent(root)
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'

    def _units(self) -> Iterable[str]:
        """PMML's own dates have no fractions of a second and no zones."""
        for variable in (*(each.variable for each in self.inputs.values()), self.target.variable):
            if variable.is_time:
                start = "midnight" if variable.have_time and not variable.have_date else "1970 began in UTC"
                yield f"'{variable.name}' is in seconds since {start}."
            elif variable.attributes.get("duration"):
                yield f"'{variable.name}' is in seconds."


def number_output(name: str, expression: Element | None = None) -> Element:
    """Without an expression, it is what its model predicts."""
    if expression is None:
        return element("OutputField", name=name, feature="predictedValue", **_NUMBER)
    return element("OutputField", expression, name=name, feature="transformedValue", **_NUMBER)


def _field(name: str, values: Sequence[Any], kind: dict[str, str]) -> Element:
    return element("DataField", *(element("Value", value=value) for value in values), name=name, **kind)
