"""A tree or a rule list as text, tables, pictures, code and JSON."""
