"""A model as PMML 4.4, the XML format that scoring engines read."""
