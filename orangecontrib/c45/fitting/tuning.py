"""Chooses the confidence factor, m or alpha by the errors on cases that a tree was not grown on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.answers import answers_of
from ..core.cases import Sample, as_values
from ..core.predict import Predictor
from ..core.runtime.progress import Progress, part_of
from ..core.runtime.threads import Team
from ..core.tree import Tree
from .holdout import fold_weights, held_weights, parted
from .options import Options
from .stages import grow_tree, simplify_tree

_FOLDS = 5
#: From so many cases on, one hold-out judges as well as folds do.
_LARGE_SAMPLE = 50_000
#: Below so many cases the luck of the folds matters, and repeating them costs little.
_SMALL_SAMPLE, _REPEATS = 2_000, 3
#: An e-fold larger tree must lower the error rate by this times the square root of the least error rate.
_PRICE_OF_SIZE = 0.03
#: By so many standard errors a factor must beat the default. On a small table, less is the luck of the folds.
_HEAD_START = 0.75
#: By so many standard errors the trees must beat the majority class, or the data is taken for noise.
_EVIDENCE = 2


@dataclass(frozen=True, eq=False)
class Tuning:
    """What "auto" chose, and why."""

    #: "confidence", "m" or "alpha".
    parameter: str
    chosen: float
    #: A row for each value tried: the value, `error` (0 to 1), `nodes`, and the `score`, of which less is better.
    curve: pd.DataFrame

    def to_state(self) -> dict[str, Any]:
        return {"parameter": self.parameter, "chosen": self.chosen, "curve": self.curve.to_dict("list")}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Tuning":
        return cls(str(state["parameter"]), float(state["chosen"]), pd.DataFrame(dict(state["curve"]), dtype=float))


class _Trial(NamedTuple):
    """One test of the grid: the test cases' weight, and for each value the weight got wrong and the tree's size."""

    weight: float
    wrong: list[float]
    nodes: list[int]


def tune(
    grown: Tree, growing: Sample, pruning: Sample | None, options: Options, threads: int, progress: Progress
) -> Tuning:
    method, options = options.method, options.changed(record=False)
    if pruning is not None:
        trials = [_try_grid(grown, growing, pruning, options, progress)]
    else:
        trials = _cross_validate(growing, options, threads, progress)
    # A table of a row or two leaves nothing to test on, and every value then ties.
    tested = sum(trial.weight for trial in trials) or 1
    errors = np.sum([trial.wrong for trial in trials], axis=0) / tested
    nodes = np.mean([trial.nodes for trial in trials], axis=0)
    scores, least, judging = errors, errors.min(), growing if pruning is None else pruning
    if method.cross_validates:
        doubt = _standard_error(least, min(tested, judging.weight()))  # Repeats test the same cases again.
        is_other = np.array(method.grid) != getattr(Options, str(method.parameter))
        scores = errors + _PRICE_OF_SIZE * np.sqrt(least) * np.log(nodes) + _HEAD_START * doubt * is_other

    best = np.flatnonzero(scores <= scores.min() + 1e-12)
    chosen = best[nodes[best].argmin()]
    if method.cross_validates and _looks_like_noise(judging, least):
        chosen = len(method.grid) - 1
    curve = pd.DataFrame({method.parameter: method.grid, "error": errors, "nodes": nodes, "score": scores})
    return Tuning(str(method.parameter), float(method.grid[chosen]), curve)


def _looks_like_noise(sample: Sample, least_error: float) -> bool:
    """Whether the best of the grid may owe its lead over the majority class to luck alone."""
    base = max(1 - sample.class_weights().max() / sample.weight(), 0)
    return least_error > 0 and base - least_error < _EVIDENCE * _standard_error(base, sample.weight())


def _standard_error(rate: float, weight: float) -> float:
    return np.sqrt(max(rate * (1 - rate), 0) / weight)


def _try_grid(grown: Tree, growing: Sample, testing: Sample, options: Options, progress: Progress) -> _Trial:
    method, values = options.method, as_values(testing.values[testing.rows])
    trial = _Trial(testing.weight(), [], [])
    for step, value in enumerate(method.grid):
        settled = options.changed(**{str(method.parameter): value})
        share = part_of(progress, step / len(method.grid), (step + 1) / len(method.grid))
        tree, _ = simplify_tree(grown, growing, None, settled, share)
        labels, _ = Predictor(tree, answers_of(tree, options.laplace)).predict(values)
        trial.wrong.append(testing.weights[labels != testing.labels].sum())
        trial.nodes.append(len(tree.nodes))
    return trial


def _test_weights(sample: Sample, seed: int | None) -> list[np.ndarray]:
    size = sample.case_count()
    if not 1 < size < _LARGE_SAMPLE:
        return [held_weights(sample, 1 / _FOLDS, seed)]
    folds, repeats = min(_FOLDS, size), _REPEATS if size < _SMALL_SAMPLE else 1
    seeds = np.random.RandomState(seed).randint(2**31, size=repeats).tolist()
    return [fold_weights(sample, folds, fold, each) for each in seeds for fold in range(folds)]


def _cross_validate(sample: Sample, options: Options, threads: int, progress: Progress) -> list[_Trial]:
    tests = _test_weights(sample, options.random_state)
    trials: dict[int, _Trial] = {}
    shares = np.zeros(len(tests))

    with Team(threads if len(sample) >= _SMALL_SAMPLE else 1, progress) as team:

        def run_fold(fold: int, _: int) -> None:
            def report(share: float) -> None:
                shares[fold] = share
                team.done = float(shares.mean())
                team.check_in()

            growing, testing = parted(sample, tests[fold])
            grown = grow_tree(growing, options, threads if len(tests) == 1 else 1, part_of(report, 0, 0.2))
            trials[fold] = _try_grid(grown, growing, testing, options, part_of(report, 0.2, 1))

        team.run(run_fold, range(len(tests)))
    return [trials[fold] for fold in range(len(tests))]
