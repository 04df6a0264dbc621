"""A conformance and equivalence harness for agent graph frameworks."""
