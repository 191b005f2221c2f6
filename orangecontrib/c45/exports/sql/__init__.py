"""A model as a query. Its form depends on the database, and on whether it is to be read by a person."""
