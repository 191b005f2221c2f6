"""The parts of the C4.5 Rules widget."""
