"""What follows the colon of a reference, such as `Service("eu").graph`. It is parsed, never evaluated."""

import ast
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Call:
    arguments: list[Any]
    keywords: dict[str, Any]


@dataclass(frozen=True)
class Item:
    key: Any


def parse(text: str) -> list[str | Call | Item]:
    """Return the attributes, calls and subscripts in their order. Raise ValueError for anything else."""
    try:
        return _parts(ast.parse(text, mode="eval").body)
    except (SyntaxError, TypeError) as error:
        raise ValueError(text) from error


def _parts(node: ast.expr) -> list[str | Call | Item]:
    match node:
        case ast.Name(name):
            return [name]
        case ast.Attribute(owner, name):
            return [*_parts(owner), name]
        case ast.Subscript(owner, key):
            return [*_parts(owner), Item(ast.literal_eval(key))]
        case ast.Call(function, arguments, keywords) if all(one.arg for one in keywords):
            named = {str(one.arg): ast.literal_eval(one.value) for one in keywords}
            return [*_parts(function), Call([ast.literal_eval(one) for one in arguments], named)]
    raise ValueError(ast.unparse(node))
