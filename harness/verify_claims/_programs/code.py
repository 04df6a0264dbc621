"""Writes values and expressions as Python source. Every name is escaped, so it can never become code."""

import ast
import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from verify_claims._workflows import expressions
from verify_claims._workflows.language import END, START


def literal(value: Any) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else repr(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return mapping({key: literal(item) for key, item in value.items()})
    return repr(value)


def mapping(items: Mapping[str, str]) -> str:
    """Return a dict literal, given its keys and the source of their values."""
    return f"{{{', '.join(f'{literal(key)}: {source}' for key, source in items.items())}}}"


def target(names: str | list[str], spell: Callable[[str], str] = literal) -> str:
    """Return the source of a node name or a list of names. START and END stay bare. `[x]` gives `x`."""
    if isinstance(names, str):
        return names if names in (START, END) else spell(names)
    return target(names[0], spell) if len(names) == 1 else targets(names, spell)


def targets(names: list[str], spell: Callable[[str], str] = literal) -> str:
    return f"[{', '.join(target(name, spell) for name in names)}]"


def read(key: str, defaults: Mapping[str, Any]) -> str:
    """Return source that reads a state key. `defaults` has the keys that the input does not supply."""
    if key in defaults:
        return f"state.get({literal(key)}, {literal(defaults[key])})"
    return f"state[{literal(key)}]"


def expression(text: str, defaults: Mapping[str, Any]) -> str:
    class Reads(ast.NodeTransformer):
        def visit_StateKey(self, node: expressions.StateKey) -> ast.expr:
            return ast.Name(read(node.id, defaults))

        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            return ast.Name(literal(node.value)) if isinstance(node.value, str) else node

    return ast.unparse(Reads().visit(expressions.parse(text)))


class Identifiers:
    """Generates valid, unique identifiers."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._numbers: dict[str, int] = {}

    def new(self, *parts: str) -> str:
        stem = name = re.sub(r"[^A-Za-z0-9]+", "_", "_".join(parts)).rstrip("_")
        number = self._numbers.get(stem, 1)
        while name in self._taken:
            number += 1
            name = f"{stem}_{number}"
        self._taken.add(name)
        self._numbers[stem] = number
        return name
