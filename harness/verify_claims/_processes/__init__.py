"""The processes that a run starts, so that none outlives the run."""
