"""The core in parts that compile apart. Each is rehearsed on a table of two rows, which leaves it in Numba's cache."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..core import teacher
from ..core.binning.problem import Coding, Problem, binned_problem, merged
from ..core.c45_growing import grow, nodes, problem
from ..core.c45_growing.splits import Criteria
from ..core.c45_pruning import bottom_up, estimates, top_down
from ..core.c45_pruning.replaying import recounted
from ..core.c45_pruning.simplify import Plan, simplify
from ..core.cases import CONTINUOUS, Sample, as_values
from ..core.constraints import Constraints
from ..core.objectives.objective import Objective
from ..core.rule_search import refining, search
from ..core.rule_search.decoding import finish
from ..core.runtime.progress import ignore
from ..core.runtime.threads import Team
from ..core.sparse import Sparse
from ..core.tree_search import moves
from ..core.tree_search.decoding import as_tree
from ..core.tree_search.local_search import LocalSearch
from ..core.trees import answers, shapley, tracing
from ..core.trees.predict import Predictor
from ..core.trees.tree import MULTIWAY, NODE, THRESHOLD, Tree, compacted


class Part(NamedTuple):
    name: str
    rehearse: Callable[[], None]
    #: Its largest kernel. If that is compiled, the part is taken to be.
    kernel: Any


def _sample(is_sparse: bool = False) -> Sample:
    """A sparse table is ranked by NumPy, and so needs nothing of the grower's part."""
    values = Sparse.of(np.arange(2), np.zeros(1), np.ones(1), np.zeros(1)) if is_sparse else np.array([[0.0], [1.0]])
    rows, labels = np.arange(2, dtype=np.uint32), np.arange(2, dtype=np.uint16)
    return Sample(as_values(values), np.array([CONTINUOUS], np.int32), 2, ("x",), rows, labels, np.full(2, 9.0))


def _stump(*_: Any) -> Tree:
    """Its branch map, which no test reads, makes the simplifier narrow it."""
    stump = np.zeros(3, NODE)
    stump["weight"], stump["label"] = (18, 9, 9), (0, 0, 1)
    stump[["kind", "first_child", "n_children"]][0] = THRESHOLD, 1, 2
    return compacted(stump, np.array([[9, 9], [9, 0], [0, 9]]), np.zeros(1), 2, grown=True)


def _posed() -> tuple[Sample, Problem, Coding]:
    sample = _sample(is_sparse=True)
    posed, coding = binned_problem(sample, Objective.of_classes(2), Constraints.of(1, None), Team(1, ignore))
    return merged(sample, posed), posed, coding


def _grow() -> None:
    grow.grow(_sample(), Criteria.of(1, None, True, MULTIWAY, 2), 1, ignore)


def _simplify_and_predict() -> None:
    tree, _ = simplify(_stump(), _sample(), None, Plan(estimates.error_based, np.ones(2), "largest"), ignore)
    predictor = Predictor(tree, answers.answers_of(tree, smoothing=1))
    predictor.reaches(as_values(np.full((1, 1), np.nan)), tree.preorder())
    predictor.leaves(_sample(is_sparse=True).values)
    list(tracing.visits_of(tree, _sample().values, _sample().rows))


def _teach() -> None:
    sample, posed, _ = _posed()
    teacher.taught(sample, posed, 0, lambda: None)


def _search_trees() -> None:
    sample, posed, coding = _posed()
    current = LocalSearch(posed, sample, lambda: None)
    current.grow(1)
    current.refit(1)
    current.shrink(1)
    snapshot = current.snapshot()
    as_tree(snapshot, coding, snapshot.sums)


def _search_lists() -> None:
    sample, posed, coding = _posed()
    path = search.price_path(sample, search.Task(posed, None, 1, 0, _stump), lambda: None)
    finish(path.step(1.0), sample, posed, coding, None, lambda: None)


def _all_else() -> None:
    tree, sample = _stump(), _sample()
    for estimate in estimates.ALL:
        simplify(tree, sample, None, Plan(estimate, np.ones(4), "none", top_down=True), ignore)
    recounted(tree, sample)
    shapley.shapley_values(tree, answers.answers_of(tree).probabilities, sample.values, ignore)
    rules = Criteria.of(1, 1, True, MULTIWAY, 2)
    grow.scores_at_root(problem.growing_problem(sample, rules, Team(1, ignore)), sample, ignore)


GROWER = Part("the grower", _grow, nodes.grow_nodes)
SIMPLIFIER = Part("the simplifier and the predictor", _simplify_and_predict, bottom_up.simplify_bottom_up)
TEACHER = Part("the forest that guides the searches", _teach, teacher._vote)
TREE_SEARCH = Part("the search for compact trees", _search_trees, moves.examine)
LIST_SEARCH = Part("the search for rule lists", _search_lists, refining.refine)
ALL_ELSE = Part("the other pruning methods, and explanations", _all_else, top_down.simplify_top_down)

#: What a learner needs for its first model, the longest part first.
FOR_C45 = (GROWER, SIMPLIFIER)
FOR_COMPACT_TREES = (*FOR_C45, TEACHER, TREE_SEARCH)
FOR_RULE_LISTS = (*FOR_C45, TEACHER, LIST_SEARCH)
ALL = (*FOR_COMPACT_TREES, LIST_SEARCH, ALL_ELSE)
