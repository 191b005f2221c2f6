"""The parts of Compare Pruning, Pruning Curves and Stability."""
