"""The parts of the Tree Editor widget."""
