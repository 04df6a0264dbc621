"""Checks on a user's app, across an upgrade or a port."""
