"""Looks into Orange's two viewers of trees."""

from Orange.widgets.visualize.owtreeviewer import OWTreeGraph
from Orange.widgets.visualize.pythagorastreeviewer import SquareGraphicsItem


def drawn(viewer):
    """The viewer's graphics items, by the model's nodes."""
    if isinstance(viewer, OWTreeGraph):
        return {item.node_inst: item for item in viewer.scene.nodes()}
    return {item.tree_node.label: item for item in viewer.scene.items() if isinstance(item, SquareGraphicsItem)}
