"""Carrying out a plan: workers, jobs, and the session that owns them."""
