"""Reading the Python out of documentation, and wording what a worker finds in it."""
