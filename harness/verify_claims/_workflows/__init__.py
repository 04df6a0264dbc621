"""The workflow language: what a graph does, in no framework's words."""
