"""Writes values as JavaScript source. Every name is escaped, so it can never become code."""

import functools
import json
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from verify_claims._errors import Unsupported
from verify_claims._programs import code as python

_LARGEST_EXACT = 2**53 - 1
_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')


def literal(value: Any) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=not value.isprintable())
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return mapping({name: literal(item) for name, item in value.items()})
    if isinstance(value, int) and abs(value) > _LARGEST_EXACT:
        raise Unsupported(f"JavaScript cannot hold the number {value} exactly")
    if isinstance(value, float) and not math.isfinite(value):
        raise Unsupported(f"{value} cannot be sent to a Node target, because JSON has no such number")
    return json.dumps(value)


def key(name: str) -> str:
    """Return the source of an object key."""
    if name == "__proto__":  # without brackets, this key would set the prototype
        return f"[{literal(name)}]"
    return name if name.isascii() and name.isidentifier() else literal(name)


def mapping(items: Mapping[str, str]) -> str:
    """Return an object literal, given its keys and the source of their values."""
    return f"{{ {', '.join(f'{key(name)}: {source}' for name, source in items.items())} }}" if items else "{}"


target = functools.partial(python.target, spell=literal)
targets = functools.partial(python.targets, spell=literal)


def read(name: str, defaults: Mapping[str, Any]) -> str:
    """Return source that reads a state key. `defaults` has the keys that the input does not supply."""
    return f"pyGet(state, {literal(name)}{f', {literal(defaults[name])}' if name in defaults else ''})"


@functools.cache
def _helpers() -> dict[str, str]:
    blocks = Path(__file__).with_name("python.mjs").read_text(encoding="utf-8").strip().split("\n\n")
    return {found[1]: block for block in blocks if (found := re.match(r"function (\w+)", block))}


def helpers_for(source: str) -> str:
    """Return the functions of python.mjs that `source` uses, directly or indirectly."""
    used: set[str] = set()
    waiting = [_STRING.sub("", source)]
    while waiting:
        names = set(re.findall(r"\bpy[A-Z]\w+", waiting.pop())) & set(_helpers())
        waiting += [_helpers()[name] for name in names - used]
        used |= names
    blocks = [block for name, block in _helpers().items() if name in used]
    title = "// The workflow's expressions and reducers, with the meaning that they have in Python.\n"
    return title + "\n\n".join(blocks) if blocks else ""
