"""Looks into Orange's two viewers of trees, and into Parameter Fitter."""

from Orange.widgets.visualize.owtreeviewer import OWTreeGraph
from Orange.widgets.visualize.pythagorastreeviewer import SquareGraphicsItem
from workflow_harness import wait_until


def drawn(viewer):
    """The viewer's graphics items, by the model's nodes."""
    if isinstance(viewer, OWTreeGraph):
        return {item.node_inst: item for item in viewer.scene.nodes()}
    return {item.tree_node.label: item for item in viewer.scene.items() if isinstance(item, SquareGraphicsItem)}


def training_scores(fitter, parameter, steps):
    fitter.parameter_index, fitter.type, fitter.manual_steps = parameter, fitter.MANUAL, steps
    fitter.commit.now()
    wait_until(lambda: fitter.task is None)
    assert not fitter.Error.active
    return fitter.graph._FitterPlot__bar_item_tr.opts["height"]
