"""The adapter for pydantic-graph."""
