"""Sums, ratios and percentages, computed exactly."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction

from verify_claims._files import python

_MAX_LENGTH = 500
_OPERATORS: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_FORMS = (ast.BinOp, ast.UnaryOp, ast.USub, ast.Name, ast.Load, *_OPERATORS)


def parse(text: str) -> ast.expr:
    """Parse a formula. Raise ValueError with a message for the user."""
    source = re.sub(r"(?<=\d),(?=\d{3}\b)", "", " ".join(text.split()))
    source = re.sub(r"(?<![\w.])([\d.]+) ?%(?! ?[\w(])", r"(\1 / 100)", source)
    advice = "Use numbers, names, brackets and + - * /"
    try:
        tree = python.parse_expression(source) if len(source) <= _MAX_LENGTH else None
    except (SyntaxError, ValueError, RecursionError):
        tree = None
    if tree is None or not all(map(_is_allowed, ast.walk(tree))):
        raise ValueError(f'"{text[:80]}" is not a formula. {advice}, in at most {_MAX_LENGTH} characters.')
    return tree


def _is_allowed(part: ast.AST) -> bool:
    if isinstance(part, ast.Constant):
        return type(part.value) in (int, float) and isinstance(part.value, int | float) and part.value < 1e100
    return isinstance(part, _FORMS)


def names_in(tree: ast.expr) -> list[str]:
    return list(dict.fromkeys(part.id for part in ast.walk(tree) if isinstance(part, ast.Name)))


def evaluate(tree: ast.expr, values: Mapping[str, Fraction]) -> Fraction:
    """Return the formula's exact value. May raise ZeroDivisionError."""
    match tree:
        case ast.BinOp(left, op, right):
            return _OPERATORS[type(op)](evaluate(left, values), evaluate(right, values))
        case ast.UnaryOp(operand=operand):
            return -evaluate(operand, values)
        case ast.Name(name):
            return values[name]
    return Fraction(ast.unparse(tree))


def divisors(tree: ast.expr) -> list[ast.expr]:
    return [
        part.right for part in ast.walk(tree) if isinstance(part, ast.BinOp) and isinstance(part.op, ast.Div)
    ]
