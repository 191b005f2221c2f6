"""The trained tree as an Orange model."""

import warnings
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
import scipy.special
from Orange.base import TreeModel
from Orange.classification import Model
from Orange.data import Domain, Table
from Orange.data.table import DomainTransformationError
from Orange.util import dummy_callback

from .base.exporting import Exportable
from .common import limits
from .core.cases import Sample
from .core.simplifying.simplify import ACTIONS
from .data.diagnoses import repeated_rows
from .data.encoding import dense_values, encode, in_domain
from .exports.view import Viewable
from .fitting import training
from .fitting.costs import cost_matrix
from .fitting.options import GROWING, SIMPLIFYING, Options, thread_count
from .fitting.state import AbsentEstimate, from_state, to_state
from .fitting.tuning import Tuning
from .nodes import NamedTree, Node

__all__ = ["C45Model"]


class C45Model(Exportable, Viewable, Model, TreeModel):
    """A C4.5 tree, made by `C45Learner`. Call it on data to predict."""

    def __init__(self, domain: Domain, fit: training.Fit, instances: Table | None = None) -> None:
        super().__init__(domain)
        self.name = "C4.5"
        self._fit = fit
        self.instances = instances

    @property
    def options(self) -> Options:
        """The options that made this tree, as attributes."""
        return self._fit.options

    @cached_property
    def named_tree(self) -> NamedTree:
        tree, costs = self._fit.tree, None
        if self.options.pruning == "cost":
            costs = cost_matrix(self.options.costs, self.domain.class_var.values[: tree.counts.shape[1]])
        return NamedTree(tree, self.domain, self.options.laplace or costs is not None, costs)

    def node_count(self) -> int:
        """The number of nodes, empty leaves included."""
        return len(self._fit.tree.nodes)

    def leaf_count(self) -> int:
        """The number of leaves, empty ones included."""
        return int(np.count_nonzero(self._fit.tree.nodes["n_children"] == 0))

    def depth(self) -> int:
        """The number of edges on the longest path."""
        return int(self._fit.tree.nodes["depth"].max())

    def weighted_depth(self, data: Table) -> float:
        """The mean number of nodes on a row's path, root and leaf included."""
        if not len(data):
            raise ValueError("The data has no rows.")
        lengths = self.named_tree.predictor.path_lengths(self._values(data))
        return float(np.average(lengths, weights=data.W.ravel() if data.has_weights() else None))

    @cached_property
    def grown(self) -> "C45Model":
        """The tree before it was simplified, as a model."""
        return self if self.options.pruning == "none" else self._with_fit(self._fit.unsimplified())

    def simplify(
        self,
        data: Table,
        *,
        pruning_data: Table | None = None,
        n_jobs: int | None = None,
        progress_callback: Callable[..., Any] | None = None,
        **options: Any,
    ) -> "C45Model":
        """A new model from the grown tree, which is not grown again.

        `data` is the table that the model was trained on. `options` are the learner's options of simplifying;
        those not given stay as they are, except that an unpruned model takes error-based pruning.
        """
        for name in options:
            if name in GROWING:
                raise ValueError(f"{name} shapes the grown tree, so simplify cannot change it. Fit a new model.")
            if name not in SIMPLIFYING:
                raise TypeError(f"simplify has no option {name!r}. Its options are {', '.join(SIMPLIFYING)}.")
        settings = self.options.changed(**({"pruning": "ebp"} if self.options.pruning == "none" else {}) | options)
        if isinstance(settings.pruning, AbsentEstimate):
            settings.pruning()
        data, pruning = self.data_to_model_domain(data), None
        if pruning_data is not None and (settings.needs_pruning_cases or settings.is_tuned):
            pruning = self._encode_pruning_data(pruning_data)
            if overlap := repeated_rows(data, pruning_data):
                warnings.warn(overlap, stacklevel=2)
        classes, progress = self.domain.class_var.values, progress_callback or dummy_callback
        fit = training.simplify(self._fit, encode(data), pruning, settings, classes, thread_count(n_jobs), progress)
        model = self._with_fit(fit)
        model.instances = data
        return model

    def _encode_pruning_data(self, pruning_data: Table) -> Sample:
        try:
            return encode(self.data_to_model_domain(pruning_data), "pruning data")
        except DomainTransformationError as error:
            raise ValueError("The pruning data has none of the training data's columns.") from error

    def _with_fit(self, fit: training.Fit) -> "C45Model":
        model = type(self)(self.domain, fit, self.instances)
        model.name, model.original_domain, model.used_vals = self.name, self.original_domain, self.used_vals
        model.original_data = getattr(self, "original_data", None)
        return model

    @property
    def tuning(self) -> Tuning | None:
        """What "auto" chose (`parameter`, `chosen`) and from which `curve`. None if nothing was tuned."""
        return self._fit.tuning

    @property
    def visits(self) -> int | None:
        """The number of nodes that simplifying visited. None without `record=True`."""
        return self._fit.record.visits if self._fit.record else None

    @property
    def decisions(self) -> pd.DataFrame | None:
        """A row for each decision of the simplifier, in order. None without `record=True`.

        `node` and `child`, the best child to graft, are row numbers of `grown.to_frame()`. The estimates are `as_leaf`,
        `as_is` and `grafted`, and `action` is "keep", "prune" or "graft". A grafted child is decided on again.
        """
        if self._fit.record is None:
            return None
        decisions, counts, _ = self._fit.record
        return pd.DataFrame(
            {
                "node": decisions["node"],
                "label": np.array(self.named_tree.classes, object)[decisions["label"]],
                "cases": counts.sum(axis=1),
                "as_leaf": decisions["as_leaf"],
                "as_is": decisions["as_is"],
                "grafted": decisions["grafted"],
                "child": pd.Series(decisions["child"], dtype="Int64").mask(decisions["child"] < 0),
                "action": np.array(ACTIONS, object)[decisions["action"]],
                "class_weights": list(map(tuple, counts.tolist())),
            }
        )

    def data_to_model_domain(self, data: Table, progress_callback: Callable[..., Any] = dummy_callback) -> Table:
        if not isinstance(data, Table):
            raise TypeError(f"The data must be an Orange.data.Table, not {type(data).__name__}.")
        if data.domain is self.domain:
            return data
        with np.errstate(invalid="ignore"):  # Orange casts unknown values to integers as it matches categories.
            if data.domain == self.original_domain and data.domain != self.domain:
                data = in_domain(data, self.original_domain)  # The preprocessors, too, need their own categories.
            return in_domain(super().data_to_model_domain(data, progress_callback), self.domain)

    def _values(self, data: Table) -> np.ndarray:
        return dense_values(self.data_to_model_domain(data).X)

    def predict(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        width = len(self.domain.attributes)
        if not scipy.sparse.issparse(X):
            X = np.asarray(X)
        if X.ndim != 2 or X.shape[1] != width:
            raise ValueError(f"The model needs rows of {width} values, but the array has the shape {X.shape}.")
        n_classes = len(self.domain.class_var.values)
        limits.refuse_past(limits.MAX_CELLS, X.shape[0] * n_classes, "Too many rows × classes", "Predict in parts.")
        labels, probabilities = self.named_tree.predictor.predict(dense_values(X))
        if added := n_classes - probabilities.shape[1]:  # `add_value` can grow a trained model's variable.
            probabilities = np.pad(probabilities, ((0, 0), (0, added)))
        return labels, probabilities

    def _rows_at(self, data: Table, nodes: Iterable[Node]) -> np.ndarray:
        """The positions of the rows that reach any of the nodes, wholly or in part."""
        return np.flatnonzero(self.named_tree.predictor.reaches(self._values(data), [node.index for node in nodes]))

    def _path_of(self, data: Table, row: int) -> dict[Node, float]:
        """Each node that a row reaches, in preorder, with the fraction of the row that gets there."""
        fractions = self.named_tree.predictor.fractions(self._values(data[[row]])[0])
        return {node: float(fractions[node.index]) for node in self.named_tree.nodes if fractions[node.index] > 0}

    def _importances(self) -> np.ndarray:
        """Each attribute's share of the information that the tree's tests gain on the training cases."""
        nodes, counts, _ = self._fit.tree
        information = scipy.special.entr(counts).sum(axis=1) - scipy.special.entr(nodes["weight"])
        gains = information - np.bincount(nodes["parent"][1:], information[1:], len(nodes))
        tested = nodes["n_children"] > 0
        totals = np.bincount(nodes["attribute"][tested], gains[tested].clip(0), len(self.domain.attributes))
        return totals / (totals.sum() or 1)

    def __getstate__(self) -> dict[str, Any]:
        kept = ("name", "domain", "original_domain", "used_vals", "instances")
        return {name: getattr(self, name) for name in kept} | {"fit": to_state(self._fit)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._fit = from_state(state["fit"], state["domain"])
        self.original_data = None
        self.__dict__.update({name: value for name, value in state.items() if name != "fit"})

    def __repr__(self) -> str:
        size = f"{self.node_count()} nodes, {self.leaf_count()} leaves, depth {self.depth()}"
        return f"<C45Model {self.options.method_name}: {size}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))
