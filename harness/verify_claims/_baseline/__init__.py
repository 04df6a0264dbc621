"""Known issues: the baseline file, and what it makes of a run's results."""
