"""Preloaded. Burr reads each action's source, and each job would compile the tokenizer's pattern again."""

import inspect

inspect.getblock(["def warm(): ...\n"])
