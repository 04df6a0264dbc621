"""Operations on several runs: merging shards, diffing two runs, and bisecting releases."""
