"""The `docs` operation: reads snippets against the live objects of the target. It executes none of them."""
