"""Runs a user's app. All that depends on the framework is in the adapter's `own.py`."""
