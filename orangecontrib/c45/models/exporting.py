"""The methods through which a model and its estimator offer their exports."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from Orange.data import Table

from ..common import checks
from ..common.wording import listed
from ..core.sparse import Matrix
from ..data.costs import class_positions
from ..exports import dot, frame, python, rules, text
from ..exports.columns import Input, computed_note, refuse_disguised, refuse_preprocessed
from ..exports.pmml.document import Document
from ..exports.pmml.of_tree import rules_pmml, tree_pmml
from ..exports.sql.of_tree import tree_query
from ..exports.sql.plain import rules_query
from ..exports.sql.request import Request
from ..stored import json_format

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Exports:
    """The exports of `_exported`, a model. Past its limit, each raises a ValueError that says so."""

    _query: Callable[[Any, Request], str]
    _pmml: Callable[[Any, Document], str]
    _module: Callable[[Any, dict[int, Input], Sequence[Any]], str]

    @property
    def _exported(self) -> Any:
        return self

    @property
    def _answers(self) -> Sequence[Any]:
        """What SQL and Python answer for each class."""
        return self._exported._term.classes

    def _class_of_interest(self, given: Any = None) -> str | None:
        """The class that is given, or else the model's `target_class`, as the target spells it. None if neither."""
        model = self._exported
        name = model.options.target_class if given is None else given
        if name is None:
            return None
        if not (target := model.domain.class_var).is_discrete:
            raise ValueError(f"target_class needs classes, but the target {listed([target.name])} is a number.")
        return target.values[class_positions("target_class", [str(name)], target.values)[str(name)]]

    def _about(self, term: Any, given: Any = None) -> Any:
        """The term, told in the rate of the class of interest if there is one."""
        name = self._class_of_interest(given)
        return term if name is None else term.about(term.target.label_of(name))

    def _explained_values(self, data: Any) -> Matrix:
        raise NotImplementedError

    def _plotted(self, target_class: Any, row: Any) -> tuple[Any, np.ndarray | None]:
        """The term that a picture shows, and the values of the row that it marks."""
        term = self._about(self._exported._term, target_class)
        if row is None:
            return term, None
        if np.isscalar(row):
            raise ValueError(f"row must be the row itself, such as data[:1], not {row!r:.60}.")
        if len(values := self._explained_values(row)) != 1:
            raise ValueError(f"row must be a single row, not {len(values):,} rows.")
        return term, values[0]

    def _inputs(self, all_stored: bool = False) -> dict[int, Input]:
        """The columns that a predicting export must be given, if it can be given them."""
        inputs = self._exported._tested_inputs(all_stored)
        refuse_preprocessed(inputs, self._exported.original_domain)
        refuse_disguised(inputs)
        if note := computed_note(inputs):
            warnings.warn(note, stacklevel=3)
        return inputs

    def to_sql(
        self,
        table: str | Sequence[str] = "cases",
        *,
        keep: str | Sequence[str] = (),
        columns: Mapping[str, str] | None = None,
        plain: bool = False,
        dialect: str | None = None,
        outputs: str | Sequence[str] = ("prediction",),
    ) -> str:
        """A query that gives `prediction` for each row of the table. For a compact tree or a rule list it is one CASE.

        A scorecard's also gives `score` or, past two classes, `score_1` for the first class and so on.

        :param table: The table's name, or `(schema, name)`.
        :param keep: Columns to give beside the prediction, such as a key.
        :param columns: The database's names for attributes, where they differ from the model's.
        :param plain: Gives the shortest query, which takes no text for a number. It is one CASE even for a C4.5
            tree, which then sends an unknown value down its heaviest branch.
        :param dialect: "sqlite", "duckdb", "postgres" or "mysql". None serves the first two.
        :param outputs: Any of "prediction", "probability" and "segment". The second gives `probability_1` for the
            first class and so on. The third is the number, from 1, of the row's leaf, rule or band of the score.
        """
        model, asked = self._exported, (table, keep, columns, dialect, plain, outputs)
        request = Request(model.domain, model._formula.tests(), self._inputs(), self._answers, *asked)
        return self._query(model._term, request)

    def to_python(self) -> str:
        """The source of a module that needs no package: `predict(row)`, `predict_proba(row)`, a card's `score(row)`."""
        return self._module(self._exported._term, self._inputs(), self._answers)

    def to_pmml(self) -> str:
        """PMML 4.4, which gives `prediction` and a `probability(class)` for each class. Save it as UTF-8."""
        term = self._exported._term
        return self._pmml(term, Document(term.target, self._inputs(), self._answers))

    def to_json(self) -> str:
        """The model, without any training rows, for `from_json`."""
        model, classes = self._exported, self._exported._term.classes
        tested = {at: each.categories for at, each in self._inputs(all_stored=True).items()}
        json_format.refuse_large(model._stored_counts())
        return json_format.to_json(model._stored(), model._stripped_domains()[0], tested, classes, model.name)


class TreeExports(Exports):
    _query, _pmml, _module = staticmethod(tree_query), staticmethod(tree_pmml), staticmethod(python.tree_module)

    def to_frame(self) -> pd.DataFrame:
        """A row for each node, in preorder."""
        return frame.tree_frame(self._exported.named_tree)

    def to_text(self) -> str:
        """The tree as C4.5 and J48 print it."""
        model = self._exported
        return text.tree_text(model.named_tree, model._title, model._remark())

    def to_rules(self, *, keep_empty: bool = True) -> str:
        """A line for each leaf: its merged conditions, its class, its cases and its confidence.

        :param keep_empty: Whether to keep the leaves that no training case reaches.
        """
        target = self._exported._term.target
        return "".join(
            f"{line}  ({rules.leaf_figures(target, leaf)})\n" for leaf, line, _ in self._sentences(keep_empty)
        )

    def to_rule_table(self, *, keep_empty: bool = True) -> Table:
        """The rules as an Orange table, a row each."""
        return rules.to_rule_table(self._exported._term.target, self._sentences(keep_empty), is_list=False)

    def _sentences(self, keep_empty: bool) -> list[rules.Sentence]:
        return list(rules.sentences(self._exported._term, checks.flag("keep_empty", keep_empty), "IF TRUE THEN"))

    def to_dot(self) -> str:
        """The tree as a graph for Graphviz."""
        return dot.to_dot(self._exported.named_tree)

    def plot(self, *, max_leaves: int = 40, target_class: Any = None, row: Any = None) -> "Figure":
        """The tree as a matplotlib figure. A larger tree is cut to its heaviest branches, and says so.

        :param target_class: The class whose rate is shown, in place of the model's own class of interest.
        :param row: One row, in any form that `explain` takes. Its path is marked.
        """
        from ..exports.picture.tree import draw_tree  # Importing matplotlib takes a while.

        most = checks.whole_number("max_leaves", max_leaves, 2, 200)
        return draw_tree(*self._plotted(target_class, row), self._exported._title, most)


class RuleExports(Exports):
    _query, _pmml, _module = staticmethod(rules_query), staticmethod(rules_pmml), staticmethod(python.rules_module)

    def to_frame(self) -> pd.DataFrame:
        """A row for each rule, in order, and a last one for the default."""
        return frame.rules_frame(self._exported._term)

    def to_text(self) -> str:
        """The list for people to read, with a line for each condition."""
        return text.rules_text(self._exported._term, self._exported._remark())

    def to_rules(self) -> str:
        """A line for each rule: its conditions, its class, its cases, their accuracy and its probability."""
        term = self._exported._term
        return "".join(
            f"{line}  ({rules.rule_figures(term.target, rule)})\n" for rule, line, _ in rules.sentences(term)
        )

    def to_rule_table(self) -> Table:
        """The rules as an Orange table, a row each."""
        term = self._exported._term
        return rules.to_rule_table(term.target, list(rules.sentences(term)), is_list=True)

    def plot(self, *, max_rules: int = 20, target_class: Any = None, row: Any = None) -> "Figure":
        """The list as a matplotlib figure. A longer list is cut, and says so. The other options are as for a tree."""
        from ..exports.picture.rule_list import draw_rules  # Importing matplotlib takes a while.

        return draw_rules(*self._plotted(target_class, row), checks.whole_number("max_rules", max_rules, 1, 200))
