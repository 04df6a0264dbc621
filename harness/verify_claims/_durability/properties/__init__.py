"""The named safety properties. Each is a pure function of a run, and says if the run did not test it."""
