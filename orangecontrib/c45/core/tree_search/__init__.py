"""The search for the best binary tree of each size. doc/compact-tree.md describes the method."""
