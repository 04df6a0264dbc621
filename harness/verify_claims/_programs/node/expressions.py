"""Translates a workflow's expressions to JavaScript, keeping their Python semantics.

JavaScript has one number type, so 2 and 2.0 are the same. That matters only to `str`, indexing and
repetition. If such an operation gets a whole number that may be a float, the run has no verdict.
"""

import ast
import itertools
from collections.abc import Collection, Mapping
from typing import Any

from verify_claims._programs.node import code
from verify_claims._workflows import expressions
from verify_claims._workflows.expressions import StateKey
from verify_claims._workflows.scenario import WorkflowScenario

_ARITHMETIC = {ast.Add: "Add", ast.Sub: "Sub", ast.Div: "Div", ast.FloorDiv: "FloorDiv", ast.Mod: "Mod"}
_COMPARISONS = {
    ast.Eq: "pyEq({}, {})",
    ast.NotEq: "!pyEq({}, {})",
    ast.In: "pyIn({}, {})",
    ast.NotIn: "!pyIn({}, {})",
    ast.Lt: "pyCompare({}, {}) < 0",
    ast.LtE: "pyCompare({}, {}) <= 0",
    ast.Gt: "pyCompare({}, {}) > 0",
    ast.GtE: "pyCompare({}, {}) >= 0",
}
_ARITIES = {"abs": (1,), "len": (1,), "sorted": (1,), "str": (0, 1), "sum": (1, 2)}


class Translator:
    def __init__(self, defaults: Mapping[str, Any], float_keys: Collection[str]) -> None:
        self._defaults = defaults
        self._float_keys = float_keys

    def value(self, text: str) -> str:
        return self._value(expressions.parse(text))

    def condition(self, text: str) -> str:
        return self._condition(expressions.parse(text))

    def _condition(self, part: ast.expr) -> str:
        match part:
            case ast.BoolOp(operator, operands):
                return (" && " if isinstance(operator, ast.And) else " || ").join(
                    map(self._operand, operands)
                )
            case ast.UnaryOp(ast.Not(), operand):
                return f"!({self._condition(operand)})"
            case ast.Compare(left, operators, others):
                pairs = itertools.pairwise(map(self._value, [left, *others]))
                return " && ".join(
                    _COMPARISONS[type(one)].format(*pair) for one, pair in zip(operators, pairs, strict=True)
                )
        return f"pyTrue({self._value(part)})"

    def _operand(self, part: ast.expr) -> str:
        return f"({self._condition(part)})" if isinstance(part, ast.BoolOp) else self._condition(part)

    def _value(self, part: ast.expr) -> str:
        match part:
            case StateKey(name):
                return code.read(name, self._defaults)
            case ast.Constant(value):
                return code.literal(value)
            case ast.List(items):
                return f"[{', '.join(map(self._value, items))}]"
            case ast.Dict(keys, values):
                pairs = (f"{self._key(k)}: {self._value(v)}" for k, v in zip(keys, values, strict=True) if k)
                return f"{{ {', '.join(pairs)} }}"
            case ast.Subscript(owner, index):
                return f"pyGet({self._value(owner)}, {self._guarded(index)})"
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments)
            case ast.IfExp(test, body, other):
                return f"({self._condition(test)} ? {self._value(body)} : {self._value(other)})"
        return self._operation(part)

    def _operation(self, part: ast.expr) -> str:
        match part:
            case ast.BoolOp(operator, [first, *rest]):
                later = self._value(ast.BoolOp(operator, rest) if len(rest) > 1 else rest[0])
                return f"py{type(operator).__name__}({self._value(first)}, () => ({later}))"
            case ast.UnaryOp(ast.USub(), operand):
                return f"-pyNumber({self._value(operand)})"
            case ast.BinOp(left, ast.Mult(), right):
                unsure = ", true" if may_hold_float(part, self._float_keys) else ""
                return f"pyMul({self._value(left)}, {self._value(right)}{unsure})"
            case ast.BinOp(left, arithmetic, right):
                return f"py{_ARITHMETIC[type(arithmetic)]}({self._value(left)}, {self._value(right)})"
        assert isinstance(part, ast.Compare | ast.UnaryOp)
        return self._condition(part)

    def _key(self, part: ast.expr) -> str:
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            return code.key(part.value)
        return f"[pyKey({self._value(part)})]"

    def _guarded(self, part: ast.expr) -> str:
        return (
            f"pyUnsure({self._value(part)})" if may_hold_float(part, self._float_keys) else self._value(part)
        )

    def _call(self, name: str, arguments: list[ast.expr]) -> str:
        if name in _ARITIES and len(arguments) not in _ARITIES[name]:
            return f'pyFail("TypeError", "{name}() does not take {len(arguments)} arguments")'
        if name == "str" and arguments:
            (part,) = arguments
            return f"pyFloat({self._value(part)})" if _is_float(part) else f"pyStr({self._guarded(part)})"
        return f"py{name.title()}({', '.join(map(self._value, arguments))})"


def _is_float(part: ast.AST) -> bool:
    match part:
        case ast.Constant(float()) | ast.BinOp(_, ast.Div(), _):
            return True
    return False


def may_hold_float(part: ast.AST, float_keys: Collection[str]) -> bool:
    match part:
        case StateKey(name):
            return name in float_keys
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("len" | "str")):
            return False
    return _is_float(part) or any(may_hold_float(child, float_keys) for child in ast.iter_child_nodes(part))


def float_keys(scenario: WorkflowScenario) -> set[str]:
    """Return the state keys that may ever hold a float in Python."""
    if scenario.modules:
        return set(scenario.keys)
    written = [
        *(
            {name: key.default}
            for flow in scenario.workflows
            for at in flow.levels
            for name, key in at.state.items()
        ),
        *(node.set_ for node in scenario.nodes),
        *(step.value for step in scenario.steps if isinstance(step.value, dict)),
    ]
    found = {name for values in written for name, value in values.items() if _holds_float(value)}
    if any(_holds_float(step.value) for step in scenario.steps if step.verb != "run"):
        found |= {node.pause.into for node in scenario.nodes if node.pause and node.pause.into}
    flows = [
        (name, expressions.parse(text)) for node in scenario.nodes for name, text in node.compute.items()
    ]
    flows += [(node.map_.as_, StateKey(node.map_.over, ast.Load())) for node in scenario.nodes if node.map_]
    while more := {name for name, tree in flows if may_hold_float(tree, found)} - found:
        found |= more
    return found


def _holds_float(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_holds_float, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float)
