"""A whole fit over the core's arrays: hold cases out, grow, tune and simplify."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.cases import Sample
from ..core.runtime.progress import Progress, part_of
from ..core.simplifying.decisions import Record
from ..core.simplifying.replaying import recounted
from ..core.tree import Tree
from .holdout import HoldOut
from .options import Options
from .stages import grow_tree, simplify_tree
from .tuning import Tuning, tune


@dataclass(frozen=True)
class Fit:
    """All that a model knows, apart from names."""

    options: Options
    grown: Tree
    tree: Tree
    hold_out: HoldOut | None = None
    tuning: Tuning | None = None
    record: Record | None = None

    def growing_cases(self, training: Sample) -> Sample:
        """The training sample, less the cases that were held out of growing."""
        held = self.hold_out
        return held.divide(training)[0] if held and held.belongs_to(training) else training

    def was_grown_on(self, training: Sample) -> bool:
        """Whether these cases give the grown tree the very counts that it has."""
        growing, counts = self.growing_cases(training), self.grown.counts
        if not np.allclose(growing.class_weights()[: counts.shape[1]], counts[0]):
            return False
        again = recounted(self.grown, growing)
        places = np.argsort(self.grown.nodes["origin"])[again.nodes["origin"]]
        return np.allclose(again.counts[:, : counts.shape[1]], counts[places])

    def unsimplified(self) -> "Fit":
        return Fit(self.options.changed(pruning="none"), self.grown, self.grown, self.hold_out)


def grow(sample: Sample, options: Options, has_pruning_cases: bool, threads: int, progress: Progress) -> Fit:
    """Grows on the sample, less a hold-out if the method will need pruning cases and none are supplied."""
    hold_out = None
    if options.needs_pruning_cases and not has_pruning_cases:
        hold_out = HoldOut.of(sample, options.holdout, options.random_state)
        sample, _ = hold_out.divide(sample)
    tree = grow_tree(sample, options, threads, progress)
    return Fit(options, tree, tree, hold_out).unsimplified()


def simplify(
    fit: Fit,
    growing: Sample,
    pruning: Sample | None,
    options: Options,
    classes: Sequence[str],
    threads: int,
    progress: Progress,
) -> Fit:
    """Simplifies the fit's grown tree. Cases that were held out of its growing are held out again."""
    if fit.hold_out and fit.hold_out.belongs_to(growing):
        growing, held = fit.hold_out.divide(growing)
        pruning = held if pruning is None else pruning
    if options.needs_pruning_cases and pruning is None:
        raise ValueError(_no_pruning_cases(fit, options))
    tuning, settled = None, options
    if options.is_tuned:
        tuning = tune(fit.grown, growing, pruning, options, threads, part_of(progress, 0, 0.95))
        settled, progress = options.changed(**{tuning.parameter: tuning.chosen}), part_of(progress, 0.95, 1)
    tree, record = simplify_tree(fit.grown, growing, pruning, settled, progress, classes)
    return replace(fit, options=options, tree=tree, tuning=tuning, record=record)


def _no_pruning_cases(fit: Fit, options: Options) -> str:
    method = options.method
    need = f"Choosing {method.parameter}" if options.is_tuned else f"{method.title} pruning"
    cause = "this is not the table that they were held out of" if fit.hold_out else "none were held out"
    remedy = f"a number for {method.parameter}, or " if options.is_tuned else ""
    return (
        f"{need} needs cases that the tree was not grown on, and {cause}. "
        f"Give {remedy}pruning_data, or fit again with pruning='{options.pruning}', which holds some out."
    )
