"""The one view of a tree, with selecting, folding and zooming."""
