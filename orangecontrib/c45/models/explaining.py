"""The methods through which a model and its estimator explain their predictions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from ..common import limits
from ..core.runtime.progress import ignore
from ..core.sparse import Matrix
from ..core.trees.shapley import shapley_values
from ..core.trees.tracing import visits_of
from ..data.encoding import output_count
from .exporting import Exports


class Explanations(Exports):
    """A model takes a table, a DataFrame or an array, and an estimator what its `predict` takes."""

    def apply(self, data: Any) -> np.ndarray:
        """For each row, its leaf or its rule, as a row number of `to_frame()`.

        A row that unknown values divide has the leaf that gets most of it. A scorecard gives [rows, blocks],
        with the line that the row takes in each block.
        """
        return self._exported._term.deciders(self._explained_values(data))

    def explain(self, data: Any) -> pd.DataFrame:
        """For each row: its `prediction`, the `probability` of a class, and the `reason` in sentences.

        That class is the model's `target_class`, or else the predicted one.
        """
        model, values = self._exported, self._explained_values(data)
        labels, probabilities = model._checked_predict(values)
        columns: dict[str, Sequence[Any] | np.ndarray] = {"prediction": labels}
        if model.domain.has_discrete_class:
            labels, answers = labels.astype(np.intp), self._answers
            columns["prediction"] = [answers[label] for label in labels.tolist()]
            columns["probability"] = probabilities[np.arange(len(labels)), model._term.target.told(labels)]
        columns["reason"] = model._reasons(values, labels)
        return pd.DataFrame(columns, index=data.index if isinstance(data, pd.DataFrame) else None)

    def _contributing_values(self, data: Any, n_outputs: int) -> Matrix:
        values = self._explained_values(data)
        size = values.size * n_outputs
        limits.refuse_past(limits.MAX_CELLS, size, "Too many rows × columns × classes", "Go in parts.")
        return values


class TreeExplanations(Explanations):
    def contributions(
        self, data: Any, *, progress_callback: Callable[..., Any] | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Exact Shapley values, as `(base[classes], values[rows, attributes, classes])`.

        `base + values.sum(axis=1)` are the rows' probabilities or, as a single output, their numbers. A column that is
        left out divides the row by the training shares, as an unknown value does in C4.5.
        """
        tree = self._exported.named_tree
        values = self._contributing_values(data, n_classes := output_count(tree.domain))
        # `add_value` can grow a trained model's variable.
        probabilities = np.pad(tree.answers.probabilities, ((0, 0), (0, n_classes - tree.outputs.shape[1])))
        return shapley_values(tree.tree, probabilities, values, progress_callback or ignore)

    def decision_path(self, data: Any) -> scipy.sparse.csr_matrix:
        """[row, node], with a 1 for each node that any part of the row reaches. Nodes are rows of `to_frame()`."""
        tree, values = self._exported.named_tree, self._explained_values(data)
        rows, nodes, size = [np.empty(0, np.int32)], [np.empty(0, np.int32)], 0
        for visits in visits_of(tree.tree, values, np.arange(len(values))):
            size += len(visits)
            limits.refuse_past(limits.MAX_COUNTS, size, "The paths are too long. Nodes so far", "Go in parts.")
            rows.append(visits["row"].astype(np.int32))
            nodes.append(tree.numbers[visits["node"]].astype(np.int32))
        cells = np.ones(size, np.int64), (np.concatenate(rows), np.concatenate(nodes))
        return scipy.sparse.csr_matrix(cells, shape=(len(values), len(tree.numbers)))
