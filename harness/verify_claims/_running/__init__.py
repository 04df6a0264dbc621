"""Workers, and the jobs that they run in a target's environment."""
