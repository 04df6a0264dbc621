"""Generates a framework's native source from a workflow, and reproducers from that source."""
