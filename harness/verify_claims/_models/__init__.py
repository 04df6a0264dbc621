"""Which model a target's workflows ask."""
