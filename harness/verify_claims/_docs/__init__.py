"""Extracts Python snippets from documentation, and reports the faults that a worker finds in them."""
