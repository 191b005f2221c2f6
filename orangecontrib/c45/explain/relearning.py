"""The learner that makes a given model from its training table, however often the model was simplified again."""

from ..common.option_table import AUTO
from ..data.class_weights import BY_COSTS
from ..learners.c45.learner import C45Learner
from ..learners.c45.model import C45Model
from ..learners.c45.options import C45Options
from ..learners.c45.state import AbsentEstimate

_MAY_DIFFER = "The Learner output may give another tree than this one"


def learner_of(model: C45Model) -> tuple[C45Learner | None, str | None]:
    """The learner, and a sentence if it cannot be trusted to give the same tree."""
    options, held, recipe = model.options, model._fit.hold_out, model._recipe
    if isinstance(options.pruning, AbsentEstimate):
        name = options.pruning.__name__
        return None, f"No Learner is sent, since a stored model does not keep the function '{name}'."
    pruning_data = recipe.pruning_data if recipe else None
    holds_out = options.needs_pruning_cases and pruning_data is None
    if held and holds_out:
        options = options.changed(holdout=held.share, random_state=held.seed)
    elif recipe is None or (options.random_state is None and pruning_data is None):
        options = _settled(model)
    learner = C45Learner(
        **options.as_dict(), preprocessors=recipe.preprocessors if recipe else None, pruning_data=pruning_data
    )
    learner.name = model.name
    cause = _why_another_tree(model, options.needs_pruning_cases and pruning_data is None)
    return learner, cause and f"{_MAY_DIFFER}, since {cause}."


def _settled(model: C45Model) -> C45Options:
    """The options with what "auto" chose, for when the cases that it judged by cannot be found again."""
    chosen: dict[str, float | None] = {model.tuning.parameter: model.tuning.chosen} if model.tuning else {}
    if model.options.smoothing == AUTO:
        chosen["smoothing"] = model.smoothing
    options = model.options.changed(**chosen, scoring=C45Options.scoring)
    return options if options.uses_costs else options.changed(costs=None)


def _why_another_tree(model: C45Model, holds_out: bool) -> str | None:
    options, recipe = model.options, model._recipe
    if model._fit.hold_out and not holds_out:
        return "it grows on all the rows, and this tree was grown with some held out"
    if holds_out and not model._fit.hold_out:
        return "a stored model does not keep its pruning data"
    if model.domain != model.original_domain and not (recipe and recipe.preprocessors):
        return "a stored model does not keep its preprocessors"
    if recipe and options.class_weight == BY_COSTS and options.costs != recipe.costs:
        return "it grows with weights from the new costs"
    return None
