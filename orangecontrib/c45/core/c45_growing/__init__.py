"""Grows C4.5's tree. Start at `grow`."""
