"""A user's app: what it depends on, and how a target is installed over that."""
