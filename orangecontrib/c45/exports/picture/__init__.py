"""A model as a picture, drawn by matplotlib alone."""
