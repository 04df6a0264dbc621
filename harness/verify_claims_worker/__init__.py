"""The worker, which runs inside a target. It uses only the standard library and never judges."""
