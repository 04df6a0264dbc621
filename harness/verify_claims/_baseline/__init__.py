"""The baseline: a file of known findings that do not fail a run."""
