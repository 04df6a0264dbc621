"""Finding differences that nobody thought of: generate workflows, compare, shrink, group by cause."""
