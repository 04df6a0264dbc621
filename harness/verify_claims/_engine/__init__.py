"""The engine: `execute` runs a scenario on a subject, and `decide` repeats, judges and confirms runs."""
