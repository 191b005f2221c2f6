"""The parts of the Compact Tree widget."""
