"""The learners of a study: their names, their private copies, and which of them can share a grown tree."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from Orange.base import Learner, SklLearner
from Orange.data import Domain
from Orange.modelling import Fitter

from ..common import checks
from ..common.option_table import AUTO
from ..data.downloading import downloaded
from ..learners.c45.learner import C45Learner
from ..learners.c45.methods import GRAFTING
from ..learners.compact.learner import CompactTreeLearner
from ..models.learner import BaseLearner
from .folds import checked_names

Learners: TypeAlias = Mapping[str, Learner] | Iterable[Learner] | Learner

USE_COMPACT = "Use Compact Tree: compare(data) tries it at several sizes."


def twelve_methods() -> list[C45Learner]:
    return [C45Learner(pruning, grafting) for pruning in ("ebp", "rep", "mep", "pep") for grafting in GRAFTING]


def compact_trees() -> dict[str, Learner]:
    sized = {f"Compact Tree, {leaves} leaves": CompactTreeLearner(leaves) for leaves in (4, 8, 16)}
    return sized | {"Compact Tree, auto": CompactTreeLearner(AUTO)}


def named(learners: Learners) -> dict[str, Learner]:
    if isinstance(learners, Mapping):
        return {name: _checked(learner) for name, learner in checked_names("learners", learners).items()}
    by_name: dict[str, Learner] = {}
    for learner in map(_checked, _listed(learners)):
        is_unnamed = isinstance(learner, C45Learner) and learner.name == C45Learner.name
        name = stem = learner.options.method_name if is_unnamed else str(learner.name)
        number = 1
        while name in by_name:
            number += 1
            name = f"{stem} ({number})"
        by_name[name] = learner
    return checked_names("learners", by_name)


def _listed(items: Any) -> Iterable[Any]:
    return items if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _checked(learner: Any) -> Learner:
    if not isinstance(learner, Learner):
        raise TypeError(f"learners must hold Orange learners, such as C45Learner() or TreeLearner(), not {learner!r}.")
    return learner


def checked_factors(factors: Any) -> list[float]:
    """Distinct confidence factors, from the mildest to the harshest."""
    listed, allowed = _listed(factors), "above 0 and at most 1"
    distinct = {checks.number("A factor", each, lambda value: 0 < value <= 1, allowed, share=True) for each in listed}
    if not distinct:
        raise ValueError("factors is empty.")
    # Factors that differ only by rounding, as those of np.linspace can, would get one name.
    return sorted({float(f"{factor:.12g}") for factor in distinct}, reverse=True)


def percent(factor: float) -> str:
    return f"{100 * factor:.12g}%"


def at_factors(factors: Iterable[float], learner: C45Learner | None) -> dict[str, Learner]:
    """Error-based pruning at each confidence factor, with the learner's other options."""
    if learner is not None and not isinstance(learner, C45Learner):
        raise TypeError(f"learner must be a C45Learner, not {learner!r}.")
    swept = ("pruning", "confidence")
    others = {name: value for name, value in (learner.params if learner else {}).items() if name not in swept}
    return {f"CF {percent(each)}": C45Learner(pruning="ebp", confidence=each, **others) for each in factors}


def made_ready(learners: Mapping[str, Learner], groups: str | None) -> dict[str, Learner]:
    """Copies whose own folds keep the study's groups whole too. An SQL table is downloaded once, not in every fold."""
    ready, tables = dict(learners), {}
    for name, learner in learners.items():
        if isinstance(learner, BaseLearner):
            ready[name] = own = copy.copy(learner)
            own.groups = own.groups or groups
            if isinstance(own, C45Learner) and (given := own.pruning_data) is not None:
                if id(given) not in tables:
                    tables[id(given)] = downloaded(given, "pruning data")
                own.pruning_data = tables[id(given)]
    return ready


def sharing_a_tree(learners: Mapping[str, Learner]) -> list[dict[str, Learner]]:
    """Groups of learners that grow the same tree. Any other kind of learner is a group of its own."""
    groups: dict[Any, dict[str, Learner]] = {}
    for name, learner in learners.items():
        key: Any = name
        if grows_apart(learner):
            key = (learner.options.growth_key, tuple(map(id, learner.preprocessors)), learner.pruning_data is None)
        groups.setdefault(key, {})[name] = learner
    return list(groups.values())


def grows_apart(learner: Learner) -> bool:
    """Whether growing and simplifying can be run one by one. A subclass may fit in a way of its own."""
    return type(learner) is C45Learner


def for_one_fold(learner: Learner, domain: Domain, seed: int) -> Learner:
    """A copy that no other thread uses. It gets a seed if it has none, so that the order of folds does not matter."""
    pruning_data = getattr(learner, "pruning_data", None)
    learner = copy.deepcopy(learner, {id(pruning_data): pruning_data})
    inner = learner.get_learner(domain) if isinstance(learner, Fitter) else learner
    if isinstance(inner, BaseLearner | SklLearner):
        settings: Any = vars(inner) if isinstance(inner, BaseLearner) else inner.params
        if "random_state" in settings and settings["random_state"] is None:
            settings["random_state"] = seed
        if isinstance(inner, BaseLearner) or settings.get("n_jobs"):
            settings["n_jobs"] = 1  # The folds already fill the cores.
    return learner
