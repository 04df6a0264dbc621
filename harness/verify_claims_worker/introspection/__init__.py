"""Inspects the objects installed in a target: names, attributes and signatures."""
