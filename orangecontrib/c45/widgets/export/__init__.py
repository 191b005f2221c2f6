"""The parts of the Tree Export widget."""
