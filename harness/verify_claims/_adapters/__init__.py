"""Loads adapters on the host: their manifests and where to find them."""
