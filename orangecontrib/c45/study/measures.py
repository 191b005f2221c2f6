"""What is recorded of one model: its quality, its size and the time that it took."""

import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import Orange.tree
import scipy.sparse
from numba.core import event
from Orange.base import Model
from Orange.data import Table

from ..common import measures as quality
from ..data.encoding import checked_values
from ..models.model import BaseModel

MEASURES = ("error", "nodes", "leaves", "weighted_depth", "grow_seconds", "simplify_seconds")
#: The measures of quality besides error. Their columns come last, so that the others keep their places.
FURTHER = ("auc", "log_loss", "balanced_error", "cost")
RECALL = "recall_"
FOR_NUMBERS = ("rmse", "mae", "r2", *MEASURES[1:])
#: These can be of any magnitude.
IN_TARGET_UNITS = ("rmse", "mae")

# A thread's own time leaves out its waits for other folds. On Windows that clock ticks only 64 times a second.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time


class _Compilations(event.Listener, threading.local):
    """Counts, for each thread, how often Numba has compiled a kernel or loaded one from its cache."""

    count = 0

    def on_start(self, _: Any) -> None:
        self.count += 1

    def on_end(self, _: Any) -> None:
        pass


_compilations = _Compilations()
event.register("numba:compiler_lock", _compilations)


def timed(work: Callable[..., Any], *arguments: Any, **keywords: Any) -> tuple[Any, float]:
    """The result and its seconds. Work that had to wait for Numba is done again, so that only the work is timed."""
    for _ in range(2):
        compilations, start = _compilations.count, _clock()
        result = work(*arguments, **keywords)
        seconds = _clock() - start
        if _compilations.count == compilations:
            break
    return result, seconds


def more_is_better(name: str) -> bool:
    return name in ("auc", "r2") or name.startswith(RECALL)


def measure(model: Model, test: Table, costs: np.ndarray | None) -> dict[str, Any]:
    """The quality on the test rows, any `confusion` matrix, and the size if the model is a tree or a rule list."""
    weights = test.W.ravel() if test.has_weights() else np.ones(len(test))
    actual = checked_values(test.Y.reshape(-1, 1))[:, 0]
    if test.domain.has_discrete_class:
        found = _class_quality(model, test, actual.astype(np.intp), weights, costs)
    else:
        found = quality.number_measures(actual, _predicted_numbers(model, test), weights)
    return found | _size(model, test, weights if test.has_weights() else None)


def _predicted_numbers(model: Model, test: Table) -> np.ndarray:
    predicted = np.asarray(model(test), float).ravel()
    if not np.isfinite(predicted).all():
        raise ValueError("The model predicted an unknown or infinite value.")
    return predicted


def _class_quality(
    model: Model, test: Table, actual: np.ndarray, weights: np.ndarray, costs: np.ndarray | None
) -> dict[str, Any]:
    classes = test.domain.class_var.values
    values, probabilities = model(test, Model.ValueProbs)
    trial = quality.Trial(actual, np.ravel(values), np.asarray(probabilities, float), weights, costs)
    if np.isnan(trial.predicted).any():  # No answer is an error, but has neither a cost nor a cell.
        return {"error": quality.error(trial)}
    trial = trial._replace(predicted=trial.predicted.astype(np.intp))
    # Sparse, since a study keeps one for each run and there may be thousands of classes.
    confusion = scipy.sparse.coo_matrix((weights, (actual, trial.predicted)), (len(classes), len(classes)))
    confusion.sum_duplicates()
    return {
        **{name: quality.MEASURES[name](trial) for name in ("error", *FURTHER)},
        **{RECALL + name: float(recall) for name, recall in zip(classes, quality.recalls(trial), strict=True)},
        "confusion": confusion,
    }


def _size(model: Model, test: Table, weights: np.ndarray | None) -> dict[str, float]:
    depth: Any
    if isinstance(model, BaseModel):
        nodes, leaves, depth = model._sizes(test)
    elif isinstance(model, Orange.tree.TreeModel):
        rows = checked_values(model.data_to_model_domain(test).X)
        lengths = [_path_length(model.root, rows[at]) for at in range(len(rows))]
        nodes, leaves, depth = model.node_count(), model.leaf_count(), np.average(lengths, weights=weights)
    elif hasattr(getattr(model, "skl_model", None), "tree_"):
        tree = model.skl_model
        lengths = tree.decision_path(model.data_to_model_domain(test).X).getnnz(axis=1)
        nodes, leaves, depth = tree.tree_.node_count, tree.get_n_leaves(), np.average(lengths, weights=weights)
    else:
        return {}
    return {"nodes": int(nodes), "leaves": int(leaves), "weighted_depth": float(depth)}


def _path_length(node: Orange.tree.Node | None, row: np.ndarray) -> int:
    """Orange's own tree stops at an unknown value or an empty branch."""
    length = 0
    while node is not None:
        length += 1
        branch = node.descend(row)
        node = None if np.isnan(branch) else node.children[branch]
    return length
