"""Work on several runs: merging shards, telling two runs apart, and bisecting releases."""
