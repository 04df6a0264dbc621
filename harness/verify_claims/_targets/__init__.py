"""Targets: what is asked for, and the environment that is built for it."""
