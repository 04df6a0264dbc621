"""Builds the environment of a target, with uv or npm, and installs an app into that environment."""
