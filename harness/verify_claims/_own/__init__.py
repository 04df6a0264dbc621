"""Comparing a graph that a user wrote, across an upgrade or a port."""
