"""The models that graphs call: the fake, recordings, scripts, the mock server and live providers."""
