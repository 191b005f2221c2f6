"""The core in parts that compile apart. Each is rehearsed on a table of two rows, which leaves it in Numba's cache."""

from collections.abc import Callable
from contextvars import copy_context
from typing import Any, NamedTuple

import numpy as np

from ..core import teacher
from ..core.binning.problem import Coding, Problem, binned_problem, merged
from ..core.c45_growing import grow, nodes, problem
from ..core.c45_growing.splits import Criteria
from ..core.c45_pruning import estimates
from ..core.c45_pruning.replaying import recounted
from ..core.c45_pruning.simplify import Plan, simplify, take_turn
from ..core.c45_pruning.user_estimate import SIGNATURE
from ..core.card_search import finding
from ..core.card_search.search import CardSearch
from ..core.cases import CONTINUOUS, Sample, as_values
from ..core.constraints import Constraints
from ..core.objectives.objective import Objective
from ..core.rule_search import refining, search
from ..core.rule_search.decoding import finish
from ..core.runtime.jit import as_pointer, compiles_here
from ..core.runtime.progress import ignore
from ..core.runtime.threads import Team
from ..core.sparse import Sparse
from ..core.tree_search import moves
from ..core.tree_search.decoding import as_tree, gaps_of
from ..core.tree_search.local_search import LocalSearch
from ..core.trees import answers, shapley, tracing
from ..core.trees.predict import Predictor
from ..core.trees.rule_list import RuleList
from ..core.trees.tree import MULTIWAY, NODE, THRESHOLD, Tree, compacted


class Part(NamedTuple):
    name: str
    rehearse: Callable[[], None]
    #: Its largest kernel. If that is compiled, and no process is at work on the part, the part is taken to be.
    kernel: Any
    #: The folders and modules of the core that hold its kernels.
    modules: tuple[str, ...]

    def compile_here(self) -> None:
        context = copy_context()
        context.run(compiles_here.set, True)
        context.run(self.rehearse)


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
    for estimate in estimates.ALL:
        as_pointer(estimate, SIGNATURE)
    tree, _ = simplify(_stump(), _sample(), None, Plan(estimates.error_based, np.ones(2), "largest"), ignore)
    RuleList.of([]).deciders(_sample().values)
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
    gaps_of(as_tree(snapshot, coding, snapshot.sums, snapshot.nodes["weight"]), sample.values, sample.rows)


def _search_lists() -> None:
    sample, posed, coding = _posed()
    path = search.price_path(sample, search.Task(posed, None, 1, 0, _stump), lambda: None)
    finish(path.step(1.0), sample, posed, coding, None, lambda: None)


def _search_cards() -> None:
    sample, posed, _ = _posed()
    list(CardSearch(posed, sample, lambda: None).cards(1))


def _explain() -> None:
    tree, sample = _stump(), _sample()
    recounted(tree, sample)
    shapley.shapley_values(tree, answers.answers_of(tree).probabilities, sample.values, ignore)
    rules = Criteria.of(1, 1, True, MULTIWAY, 2)
    grow.scores_at_root(problem.growing_problem(sample, rules, Team(1, ignore)), sample, ignore)


GROWER = Part("the grower", _grow, nodes.grow_nodes, ("binning.dense", "binning.keys", "c45_growing"))
SIMPLIFIER = Part("the simplifier and the predictor", _simplify_and_predict, take_turn, ("c45_pruning", "trees"))
TEACHER = Part("the forest that guides the searches", _teach, teacher._vote, ("binning.problem", "teacher"))
TREE_SEARCH = Part("the search for compact trees", _search_trees, moves.examine, ("tree_search",))
LIST_SEARCH = Part("the search for rule lists", _search_lists, refining.refine, ("rule_search",))
CARD_SEARCH = Part("the search for scorecards", _search_cards, finding.find, ("card_search", "objectives.scores"))
EXPLAINERS = Part(
    "the explanations", _explain, shapley._add_values, ("trees.shapley", "c45_pruning.replaying", "c45_growing.choose")
)

#: What a learner needs, the most urgent part first. C4.5's parts can run uncompiled meanwhile.
FOR_C45 = (GROWER, SIMPLIFIER)
FOR_COMPACT_TREES = (TREE_SEARCH, TEACHER, *FOR_C45)
FOR_RULE_LISTS = (LIST_SEARCH, TEACHER, *FOR_C45)
FOR_SCORECARDS = (CARD_SEARCH, GROWER, TEACHER)
ALL = (*FOR_C45, TREE_SEARCH, LIST_SEARCH, CARD_SEARCH, EXPLAINERS, TEACHER)


def part_of(kernel: Any) -> Part | None:
    module = str(kernel.py_func.__module__).partition(".core.")[2]
    return next((part for part in reversed(ALL) if module.startswith(part.modules)), None)
