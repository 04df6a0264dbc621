"""Targets: their specifications, and the environments that are built for them."""
