"""The adapter for Apache Burr."""
