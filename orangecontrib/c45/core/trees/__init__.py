"""Trees and rule lists as flat arrays, and how a row goes through them."""
