"""The `explore` command: generate workflows, compare runs, shrink differences, group by cause."""
