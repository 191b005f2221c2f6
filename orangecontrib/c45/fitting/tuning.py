"""Chooses the confidence factor, m or alpha by how trees do on cases that they were not grown on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..common import measures
from ..core.cases import Sample, as_values
from ..core.runtime.progress import Progress, part_of
from ..core.tree import Tree
from .class_weights import weighted
from .costs import cost_matrix
from .evidence import Yardstick, ranks_well
from .options import Options
from .smoothing import USUAL_STRENGTH
from .stages import answers_for, factors_for, grow_tree, simplify_tree
from .trials import cross_validate, fold_means, trial_of

#: An e-fold larger tree must lower the error rate by this times the square root of the least error rate.
_PRICE_OF_SIZE = 0.04
#: A point of AUC that is lost counts as so many points of error. Error alone is blind to the ranking.
_WORTH_OF_RANKING = 0.5


@dataclass(frozen=True, eq=False)
class Tuning:
    """What "auto" chose, and why."""

    #: "confidence", "m" or "alpha".
    parameter: str
    chosen: float
    #: A row for each value tried: the value, `error` (0 to 1), `nodes`, the `score`, of which less is better,
    #: `auc`, and the measure that `scoring` names.
    curve: pd.DataFrame

    def to_state(self) -> dict[str, Any]:
        return {"parameter": self.parameter, "chosen": self.chosen, "curve": self.curve.to_dict("list")}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Tuning":
        return cls(str(state["parameter"]), float(state["chosen"]), pd.DataFrame(dict(state["curve"]), dtype=float))


def tune(
    grown: Tree, growing: Sample, pruning: Sample | None, options: Options, threads: int, progress: Progress
) -> Tuning:
    method, options = options.method, options.changed(record=False)

    def judge(training: Sample, testing: Sample, threads: int, progress: Progress) -> np.ndarray:
        tree = grow_tree(training, options, threads, part_of(progress, 0, 0.2))
        return _try_grid(tree, training, testing, options, part_of(progress, 0.2, 1))

    if pruning is None:
        folds = cross_validate(growing, judge, options.random_state, threads, progress)
    else:
        folds = [_try_grid(grown, growing, pruning, options, progress)] if len(pruning) else []
    # A table of a row or two leaves nothing to test on, and every value then ties.
    tried = np.array(folds) if folds else np.ones((1, len(method.grid), 5)) * (1, 1, 0, np.nan, 0)
    weights, nodes, errors, areas, aims = np.moveaxis(tried, -1, 0)
    curve = {str(method.parameter): np.array(method.grid, float), "error": fold_means(errors, weights)}
    curve |= {"nodes": nodes.mean(axis=0), "score": fold_means(aims, weights), "auc": fold_means(areas, weights)}
    if options.scoring in ("balanced_error", "log_loss", "cost"):
        curve[options.scoring] = curve["score"]
    if method.cross_validates:
        chosen = _weigh_size(curve, growing if pruning is None else pruning, options)
    else:
        chosen = _least(curve["score"], curve["nodes"])
    return Tuning(str(method.parameter), float(method.grid[chosen]), pd.DataFrame(curve))


def _least(scores: np.ndarray, nodes: np.ndarray) -> int:
    best = np.flatnonzero(scores <= scores.min() + 1e-12)
    return best[nodes[best].argmin()]


def _weigh_size(curve: dict[str, np.ndarray], judging: Sample, options: Options) -> int:
    """Chooses a confidence factor, and puts the scores in the curve."""
    yardstick = Yardstick.of(judging, options.scoring, options.costs, factors_for(options, judging))
    rates = curve["score"] / yardstick.scale
    price = _PRICE_OF_SIZE * np.sqrt(max(rates.min(), 0)) * np.log(curve["nodes"])
    lost_area = np.nan_to_num(curve["auc"].max() - curve["auc"]) * (options.scoring == "error")
    curve["score"] = yardstick.scale * (rates + price + _WORTH_OF_RANKING * lost_area)
    if options.scoring in ("error", "auc") and (eligible := ranks_well(curve["auc"], curve["nodes"], judging)).any():
        return _least(np.where(eligible, curve["score"], np.inf), curve["nodes"])
    return len(rates) - 1 if yardstick.may_be_luck(rates.min()) else _least(curve["score"], curve["nodes"])


def _try_grid(grown: Tree, growing: Sample, testing: Sample, options: Options, progress: Progress) -> np.ndarray:
    """A row for each value: the weight tested, the nodes, the error, the AUC, and the aim as a loss."""
    method, values, rows = options.method, as_values(testing.values[testing.rows]), []
    # `smoothing` must not change the tree, so it has no say here. But a log loss of raw shares is mostly luck.
    smoothing = USUAL_STRENGTH if options.scoring in ("log_loss", "auc") else None
    costs = cost_matrix(options.costs, growing.classes) if options.scoring == "cost" else None
    # The error that matters is the one that the class weights ask for.
    weights = weighted(testing, factors_for(options, growing) if options.scoring == "error" else None).weights
    for step, value in enumerate(method.grid):
        settled = options.changed(**{str(method.parameter): value})
        share = part_of(progress, step / len(method.grid), (step + 1) / len(method.grid))
        tree, _ = simplify_tree(grown, growing, None, settled, share)
        trial = trial_of(tree, answers_for(tree, options, growing.classes, smoothing), testing, values)
        area = measures.auc(trial)
        if options.scoring == "auc":
            aim = 1 - np.nan_to_num(area, nan=0.5)
        else:
            aim = measures.MEASURES[options.scoring](trial._replace(weights=weights, costs=costs))
        rows.append((testing.weight(), len(tree.nodes), measures.error(trial), area, aim))
    return np.array(rows)
