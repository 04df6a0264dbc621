"""Generates the JavaScript programs and reproducers for Node targets."""
