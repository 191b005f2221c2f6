"""A fit as plain values and arrays. This is what pickles and JSON files store."""

from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
from Orange.data import Domain

from ...core.c45_pruning.decisions import ACTIONS, DECISION, Record
from ...data.encoding import value_counts
from ...stored.trees import from_columns, to_columns
from ...stored.versions import positions, stored_smoothing
from ...tuning import Tuning
from .holdout import HoldOut
from .options import C45Options
from .stages import answers_for
from .training import C45Fit

_OF_EMPTY_CLASSES = ("counts_empty_classes", "prices_empty_classes")


class AbsentEstimate:
    """Stands for a user's function in a stored model, which must open where that function does not exist."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *_: Any) -> NoReturn:
        raise ValueError(f"A stored model does not keep the function '{self.__name__}'. Pass it again as pruning=.")


def to_state(fit: C45Fit) -> dict[str, Any]:
    options = fit.options.as_dict()
    if callable(fit.options.pruning):
        options["pruning"] = {"function": fit.options.method.short}
    record = fit.record and {
        "visits": fit.record.visits,
        "counts": fit.record.counts,
        "decisions": {name: fit.record.decisions[name].copy() for name in DECISION.names or ()},
    }
    return {
        "options": options,
        "grown": to_columns(fit.grown),
        "tree": None if fit.tree is fit.grown else to_columns(fit.tree),
        "hold_out": fit.hold_out and fit.hold_out._asdict(),
        "tuning": fit.tuning and fit.tuning.to_state(),
        "record": record,
        "smoothing": fit.smoothing,
    } | {name: getattr(fit, name) for name in _OF_EMPTY_CLASSES}


def from_state(state: Mapping[str, Any], domain: Domain) -> C45Fit:
    """The reverse of `to_state`. Lists may stand for arrays, and an option that is not stored takes its default."""
    options = C45Options.defaults() | dict(state["options"])
    if isinstance(options["pruning"], Mapping):
        options["pruning"] = AbsentEstimate(str(options["pruning"]["function"]))
    n_values, n_classes = value_counts(domain), len(domain.class_var.values)
    grown = from_columns(state["grown"], n_values, n_classes)
    tree = grown if state["tree"] is None else from_columns(state["tree"], n_values, n_classes)
    for each in (grown, tree):
        positions(each.nodes["origin"], len(grown.nodes), "it refers to an unknown node")
    held = state["hold_out"]
    hold_out = None
    if held:
        split = C45Options(holdout=held["share"], random_state=int(held["seed"]))
        columns = None if held["columns"] is None else sorted(set(map(int, held["columns"])))
        positions(np.array(columns or [], float), len(n_values), "it refers to an unknown attribute")
        hold_out = HoldOut(split.holdout, int(held["seed"]), int(held["checksum"]), columns, bool(held["keeps_groups"]))
    tuning = Tuning.from_state(state["tuning"]) if state["tuning"] else None
    record = _read_record(state["record"], len(grown.nodes), tree.counts.shape[1]) if state["record"] else None
    settings = C45Options(**options)
    # Costs and class weights must name the model's classes, and the root alone shows whether they do.
    answers_for(tree._replace(nodes=tree.nodes[:1], counts=tree.counts[:1]), settings, domain.class_var.values, None)
    flags = {name: bool(state[name]) for name in _OF_EMPTY_CLASSES}
    return C45Fit(
        settings, grown, tree, hold_out, tuning, record, stored_smoothing(settings, state.get("smoothing")), **flags
    )


def _read_record(state: Mapping[str, Any], n_nodes: int, n_classes: int) -> Record:
    decisions = np.zeros(len(state["decisions"]["node"]), DECISION)
    for name in DECISION.names or ():
        decisions[name] = np.array(state["decisions"][name], np.float64)
    positions(np.append(decisions["node"], np.maximum(decisions["child"], 0)), n_nodes, "it refers to an unknown node")
    positions(decisions["label"], n_classes, "it refers to an unknown class")
    positions(decisions["action"], len(ACTIONS), "it refers to an unknown action")
    counts = np.array(state["counts"], np.float64).reshape(len(decisions), n_classes)
    return Record(decisions, counts, int(state["visits"]))
