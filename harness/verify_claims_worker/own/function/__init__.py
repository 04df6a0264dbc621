"""Runs any function of an app in place of a graph. It needs no adapter."""
