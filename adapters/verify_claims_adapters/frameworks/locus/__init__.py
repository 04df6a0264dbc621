"""The adapter for Oracle's Locus."""
