"""Preloaded to compile the tokenizer's pattern once, not in each job. Burr reads each action's source."""

import inspect

inspect.getblock(["def warm(): ...\n"])
