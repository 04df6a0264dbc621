"""Renderers. They read results, and nothing else."""
