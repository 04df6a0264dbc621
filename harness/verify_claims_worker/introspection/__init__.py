"""Facts about live objects."""
