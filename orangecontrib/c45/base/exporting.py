"""The methods through which a tree's model and its estimator offer their exports."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from Orange.data import Table

from ..core.tree import Tree
from ..exports import dot, frame, json_format, python, rules, sql, text
from ..exports.inputs import Input, computed_note, refuse_preprocessed, tested_inputs


class TreeExports:
    """The exports of `_exported`, a tree's model. Past its limit, each raises a ValueError that says so."""

    @property
    def _exported(self) -> Any:
        return self

    @property
    def _answers(self) -> Sequence[Any]:
        """What SQL and Python answer for each class."""
        return self._exported.named_tree.classes

    def _inputs(self, *trees: Tree) -> dict[int, Input]:
        """The columns that a predicting export must be given, if it can be given them."""
        inputs = tested_inputs(trees, self._exported.domain)
        refuse_preprocessed(inputs, self._exported.original_domain)
        if note := computed_note(inputs):
            warnings.warn(note, stacklevel=3)
        return inputs

    def to_frame(self) -> pd.DataFrame:
        """A row for each node, in preorder."""
        return frame.to_frame(self._exported.named_tree)

    def to_text(self) -> str:
        """The tree as C4.5 and J48 print it."""
        model = self._exported
        return text.to_text(model.named_tree, model._title, model._why_one_leaf())

    def to_rules(self) -> str:
        """A line for each leaf: its merged conditions, its class, its cases and its confidence."""
        return rules.to_rules(self._exported.named_tree)

    def to_rule_table(self) -> Table:
        """The rules as an Orange table, a row each."""
        return rules.to_rule_table(self._exported.named_tree)

    def to_dot(self) -> str:
        """The tree as a graph for Graphviz."""
        return dot.to_dot(self._exported.named_tree)

    def to_sql(
        self,
        table: str | Sequence[str] = "cases",
        *,
        keep: str | Sequence[str] = (),
        columns: Mapping[str, str] | None = None,
    ) -> str:
        """A query for SQLite and DuckDB that gives `prediction` for each row of the table, in the table's order.

        :param table: The table's name, or `(schema, name)`.
        :param keep: Columns to give beside the prediction, such as a key.
        :param columns: The database's names for attributes, where they differ from the model's.
        """
        tree = self._exported.named_tree
        return sql.to_sql(tree, self._inputs(tree.tree), self._answers, table, keep, columns or {})

    def to_python(self) -> str:
        """The source of a module with `predict(row)` and `predict_proba(row)`, which needs no package."""
        tree = self._exported.named_tree
        return python.to_python(tree, self._inputs(tree.tree), self._answers)

    def to_json(self) -> str:
        """The model, without any training rows, for its class's `from_json`."""
        model = self._exported
        tested, classes = self._inputs(*model._stored_trees), model.named_tree.classes
        json_format.refuse_large(model._stored_class_weights())
        return json_format.to_json(model._to_state(), model.domain, model.original_domain, tested, classes, model.name)
