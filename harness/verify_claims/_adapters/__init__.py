"""The host's side of an adapter: its manifest, and where it is found."""
