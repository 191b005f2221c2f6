"""The parts of the Segments widget."""
