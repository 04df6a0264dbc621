"""Turning a workflow into a framework's own source, and that source into a reproducer."""
