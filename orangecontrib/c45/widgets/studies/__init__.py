"""The parts of Compare Pruning and Pruning Curves."""
