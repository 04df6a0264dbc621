"""The coverage-guided search for scenarios in which two sides of an app differ."""
