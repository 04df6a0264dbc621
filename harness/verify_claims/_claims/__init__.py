"""Claim files, and the plan of checks that they make."""
