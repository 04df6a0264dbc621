"""Runs a graph that a user wrote. The adapter's `own.py` knows the framework; this knows the rest."""
