"""Runs any function of an app in place of a graph. It needs no adapter."""

NODE = "call"
"""The function counts as one node. Its name is fixed, since a port may rename the function."""
