"""What all the widgets share: background tasks, users' text, painting, and saving."""
