"""The adapter for LlamaIndex Workflows."""
