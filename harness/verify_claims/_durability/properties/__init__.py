"""The named properties. Each is a pure function of a history, and says if that did not test it."""
