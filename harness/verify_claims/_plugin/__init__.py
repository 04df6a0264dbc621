"""The pytest plugin. Every pytest run loads `hooks`, which imports the rest only when there are claims."""
