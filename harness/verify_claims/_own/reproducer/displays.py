"""Our objects as the Python source that makes them again."""

import dataclasses
import math
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from verify_claims._errors import shown
from verify_claims._programs import code

_WIDTH = 104


class Display:
    def __init__(self) -> None:
        self.classes: set[type] = set()
        """Those that the source names."""

    def __call__(self, value: Any, depth: int = 1) -> str:
        if isinstance(value, Path):
            self.classes.add(Path)
            return f"Path({code.literal(shown(value))})"
        if isinstance(value, float) and not math.isfinite(value):
            return f'float("{value}")'
        if isinstance(value, BaseModel) or dataclasses.is_dataclass(value):
            self.classes.add(kind := type(value))
            items = [f"{name}={self(item, depth + 1)}" for name, item in _given(value)]
            return _enclosed(f"{kind.__name__}(", items, ")", depth)
        if isinstance(value, dict):
            items = [f"{code.literal(key)}: {self(item, depth + 1)}" for key, item in value.items()]
            return _enclosed("{", items, "}", depth)
        if not isinstance(value, list | tuple | set):
            return code.literal(value)
        items = [self(item, depth + 1) for item in (sorted(value) if isinstance(value, set) else value)]
        if isinstance(value, tuple):
            return _enclosed("(", items, ")", depth, ending="," * (len(items) == 1))
        return (
            f"set({_enclosed('[', items, ']', depth)})"
            if isinstance(value, set)
            else _enclosed("[", items, "]", depth)
        )


def _given(value: Any) -> Iterator[tuple[str, Any]]:
    """The fields that do not have their default."""
    if isinstance(value, BaseModel):
        fields = type(value).model_fields
        defaults = {name: field.get_default(call_default_factory=True) for name, field in fields.items()}
    else:
        defaults = {
            field.name: field.default_factory() if callable(field.default_factory) else field.default
            for field in dataclasses.fields(value)
        }
    return ((name, getattr(value, name)) for name in defaults if getattr(value, name) != defaults[name])


def _enclosed(opening: str, items: list[str], closing: str, depth: int, ending: str = "") -> str:
    line = f"{opening}{', '.join(items)}{ending}{closing}"
    if "\n" not in line and len(line) + 4 * depth <= _WIDTH:
        return line
    body = "".join(f"{item},\n" for item in items)
    return f"{opening}\n{textwrap.indent(body, '    ')}{closing}"
