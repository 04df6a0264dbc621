"""The `docs` operation: checks snippets against the target's installed objects without running them."""
