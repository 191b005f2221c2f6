"""A whole fit: the options, holding cases out, growing, tuning, simplifying, and the state that is stored."""
