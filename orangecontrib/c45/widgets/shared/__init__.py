"""What all the widgets share: background tasks, users' text, and saving."""
