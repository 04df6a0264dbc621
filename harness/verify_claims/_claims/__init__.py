"""Parse claim files, and plan which claim is checked on which target."""
