"""What runs inside a target. It uses the standard library only, and reports facts, never verdicts."""
