"""The workflow language, which describes a graph independently of any framework."""
