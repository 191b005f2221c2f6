"""A whole fit over the core's arrays: hold cases out, grow, tune and simplify."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...common.option_table import AUTO
from ...core.c45_pruning.decisions import Record
from ...core.c45_pruning.replaying import recounted
from ...core.cases import Sample
from ...core.runtime.progress import Progress, part_of
from ...core.trees.answers import Answers
from ...core.trees.tree import Tree
from ...data.class_weights import unweighted, weighted
from ...tuning import Tuning
from .candidates import choose_strength, tune
from .holdout import HoldOut
from .options import C45Options
from .stages import answers_for, factors_for, grow_tree, simplify_tree


@dataclass(frozen=True)
class C45Fit:
    """All that a model knows, apart from names."""

    options: C45Options
    grown: Tree
    tree: Tree
    hold_out: HoldOut | None = None
    tuning: Tuning | None = None
    record: Record | None = None
    #: The strength of smoothing, as it was given or as "auto" chose it.
    smoothing: float | None = None
    #: Whether the classes without cases counted in growing, which depends on the method that it was grown for.
    counts_empty_classes: bool = True
    #: Whether the costs of those classes count, as they do in a model that was stored in version 1 or 2.
    prices_empty_classes: bool = False

    def answers(self, classes: Sequence[str]) -> Answers:
        return answers_for(self.tree, self.options, classes, self.smoothing, self.prices_empty_classes)

    def growing_cases(self, training: Sample) -> Sample:
        """The training sample, less the cases that were held out of growing."""
        held = self.hold_out
        return held.divide(training)[0] if held and held.belongs_to(training) else training

    def was_grown_on(self, training: Sample) -> bool:
        """Whether these cases give the grown tree the very counts that it has."""
        growing, counts = self.growing_cases(training), self.grown.counts
        if not np.allclose(growing.class_weights()[: counts.shape[1]], counts[0]):
            return False
        factors = factors_for(self.options, growing)
        again = unweighted(recounted(self.grown, weighted(growing, factors)), factors)
        places = np.argsort(self.grown.nodes["origin"])[again.nodes["origin"]]
        return np.allclose(again.counts[:, : counts.shape[1]], counts[places])

    def unsimplified(self) -> "C45Fit":
        return replace(self, options=self.options.changed(pruning="none"), tree=self.grown, tuning=None, record=None)


def grow(sample: Sample, options: C45Options, has_pruning_cases: bool, threads: int, progress: Progress) -> C45Fit:
    """Grows on the sample, less a hold-out if the method will need pruning cases and none are supplied."""
    hold_out, growing = None, sample
    if options.needs_pruning_cases and not has_pruning_cases:
        hold_out = HoldOut.of(sample, options.holdout, options.random_state)
        growing, _ = hold_out.divide(sample)
    tree = grow_tree(growing, options, threads, progress)
    if hold_out:
        hold_out = hold_out.covering(sample, np.unique(tree.nodes["attribute"][tree.nodes["n_children"] > 0]).tolist())
    return C45Fit(options, tree, tree, hold_out, counts_empty_classes=options.counts_empty_classes).unsimplified()


def simplify(
    fit: C45Fit,
    growing: Sample,
    pruning: Sample | None,
    options: C45Options,
    threads: int,
    progress: Progress,
) -> C45Fit:
    """Simplifies the fit's grown tree. Cases that were held out of its growing are held out again."""
    if fit.hold_out and fit.hold_out.belongs_to(growing):
        growing, held = fit.hold_out.divide(growing)
        pruning = held if pruning is None else pruning
    if options.needs_pruning_cases and pruning is None:
        raise ValueError(_no_pruning_cases(fit, options))
    tuning, settled = None, options
    # Each "auto" takes about as long as the other, and far longer than the last simplification.
    tuned = 0.95 * options.is_tuned / (1 + (options.smoothing == AUTO))
    simplified = tuned + 0.05 if options.smoothing == AUTO else 1
    if options.is_tuned:
        tuning = tune(fit.grown, growing, pruning, options, threads, part_of(progress, 0, tuned))
        settled = options.changed(**{tuning.parameter: tuning.chosen})
    share, prunes_all = part_of(progress, tuned, simplified), bool(tuning and tuning.is_noise)
    tree, record = simplify_tree(fit.grown, growing, pruning, settled, share, prunes_all)
    smoothing = options.smoothing
    if isinstance(smoothing, str):
        smoothing = choose_strength(tree, growing, pruning, settled, threads, part_of(progress, simplified, 1))
    return replace(
        fit, options=options, tree=tree, tuning=tuning, record=record, smoothing=smoothing, prices_empty_classes=False
    )


def _no_pruning_cases(fit: C45Fit, options: C45Options) -> str:
    method = options.method
    need = f"Choosing {method.parameter}" if options.is_tuned else f"{method.title} pruning"
    cause = "this is not the table that they were held out of" if fit.hold_out else "none were held out"
    remedy = f"a number for {method.parameter}, or " if options.is_tuned else ""
    return (
        f"{need} needs cases that the tree was not grown on, and {cause}. "
        f"Give {remedy}pruning_data, or fit again with pruning='{options.pruning}', which holds some out."
    )
