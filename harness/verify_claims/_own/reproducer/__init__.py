"""A standalone script for a finding on a user's graph. It embeds the code that the run itself used."""
