"""The controls of options, made from the table of options."""
