"""Parsing Python source from any thread."""

import ast
import threading
from typing import Any

# Some CPython releases, 3.11.7 among them, keep one depth counter for all threads while they build a
# tree, and raise SystemError when two overlap.
_LOCK = threading.RLock()


def parse_module(source: str) -> ast.Module:
    tree: ast.Module = _parse(source, "exec")
    return tree


def parse_expression(source: str) -> ast.expr:
    tree: ast.Expression = _parse(source, "eval")
    return tree.body


def _parse(source: str, mode: str) -> Any:
    with _LOCK:
        return compile(source, "<source>", mode, ast.PyCF_ONLY_AST, dont_inherit=True)
