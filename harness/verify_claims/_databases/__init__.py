"""The database servers on which checkpointers and stores get scratch storage."""
