"""Parses conditions and computed values against a list of allowed syntax. Nothing is evaluated here."""

import ast
from collections.abc import Iterator

from verify_claims._files.python import parse_expression

FUNCTIONS = ("abs", "len", "max", "min", "sorted", "str", "sum")
MAX_LENGTH = 500
_WORDS = {"true": True, "false": False, "null": None}
_FORMS = (
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.IfExp),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.Constant, ast.List, ast.Dict, ast.Subscript, ast.Name, ast.Call, ast.Load),
)


class StateKey(ast.Name):
    """A read of the state: a bare name, or `state["any key"]`."""


def parse(text: str) -> ast.expr:
    """Parse an expression, or raise ValueError with a message for the user."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"an expression is limited to {MAX_LENGTH} characters. Use `call` for more.")
    try:
        tree = parse_expression(text.strip())
        for part in ast.walk(tree):
            if not _is_allowed(part):
                raise ValueError(
                    f'"{ast.unparse(part) or text}" is not allowed in an expression. Use keys, values, '
                    f"arithmetic, comparisons, and, or, not, and the functions {', '.join(FUNCTIONS)}."
                )
        resolved: ast.expr = _Resolver().visit(tree)
    except (SyntaxError, RecursionError) as error:
        raise ValueError(f'"{text}" is not an expression: {error.args[0]}.') from None
    return resolved


def keys_read(tree: ast.expr) -> Iterator[str]:
    return (part.id for part in ast.walk(tree) if isinstance(part, StateKey))


def _is_allowed(part: ast.AST) -> bool:
    if isinstance(part, ast.Call):
        return isinstance(part.func, ast.Name) and part.func.id in FUNCTIONS
    if isinstance(part, ast.Constant):
        return part.value is None or isinstance(part.value, str | int | float)
    if isinstance(part, ast.Dict):
        return None not in part.keys
    return isinstance(part, _FORMS)


class _Resolver(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_WORDS[node.id]) if node.id in _WORDS else StateKey(node.id, ast.Load())

    def visit_Call(self, node: ast.Call) -> ast.expr:
        return ast.Call(node.func, [self.visit(argument) for argument in node.args], [])

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node:
            case ast.Subscript(ast.Name("state"), ast.Constant(str(key))):
                return StateKey(key, ast.Load())
        return self.generic_visit(node)
