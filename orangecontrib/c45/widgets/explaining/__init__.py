"""The parts of the Explain Rows widget."""
