"""Analyses what a function's source does with a mapping of keywords, such as its `**kwargs`."""

import ast
import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

from verify_claims_worker.introspection.source import Function

_READERS = ("get", "pop", "setdefault")


@dataclass
class Uses:
    keys: set[str] = field(default_factory=set)
    """The keys that the function reads by name."""
    forbidden: set[str] = field(default_factory=set)
    """The keys that make the function raise immediately."""
    spread: list[ast.Call] = field(default_factory=list)
    """The calls `f(**mapping)`."""
    handed: list[tuple[ast.Call, int]] = field(default_factory=list)
    """The calls `f(mapping)`, each with the argument's position."""
    holders: set[str] = field(default_factory=set)
    """The names under which the function stores the results of the `spread` calls."""
    refuses: bool = False
    """Whether the function raises if any key is left over."""
    allowed: list[ast.expr] = field(default_factory=list)
    """The collections of keys that the function allows before it raises for the rest."""
    changes: bool = False
    returned: bool = False
    escapes: bool = False
    """Whether the mapping is used in a way that is not understood, so that any key may matter."""


@functools.cache
def uses_of(function: Function, mapping: str) -> Uses:
    uses = Uses(forbidden=set(_forbidden(function.body, mapping)))
    refusals = [statement for statement in function.body if _refuses(statement, mapping)]
    for statement, following in zip(function.body, [*function.body[1:], None], strict=True):
        if allowed := _allowed(statement, following, mapping):
            uses.allowed.append(allowed)
            refusals.append(statement)
    uses.refuses = bool(refusals)
    nodes = [node for statement in function.body if statement not in refusals for node in ast.walk(statement)]
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in (mapping, "locals"):
            understood = node.id == mapping and (
                _add_key(node, parents, uses) or _add_whole(node, parents, uses)
            )
            uses.escapes |= not understood
    return uses


def only_inspects(function: Function, mapping: str) -> bool:
    """Return whether the function only reads the mapping and returns it unchanged."""
    for node in (node for statement in function.body for node in ast.walk(statement)):
        if isinstance(node, ast.Return) and not (node.value and ast.unparse(node.value) == mapping):
            return False
        used = any(
            isinstance(child, ast.Name) and child.id == mapping for child in ast.iter_child_nodes(node)
        )
        if used and not _is_read_only(node):
            return False
    return True


def _is_read_only(parent: ast.AST) -> bool:
    match parent:
        case ast.Call(func=ast.Name("isinstance" | "len" | "set" | "list" | "sorted")):
            return True
        case ast.Attribute(attr="get" | "keys" | "items") | ast.Subscript(ctx=ast.Load()):
            return True
    return isinstance(parent, (ast.Return, ast.Compare, ast.For, ast.comprehension, ast.If, ast.UnaryOp))


def _forbidden(body: list[ast.stmt], mapping: str) -> Iterator[str]:
    """Yield the key of each `if "key" in mapping: raise` before any return or other use of the mapping."""
    for statement in body:
        match statement:
            case ast.If(
                test=ast.Compare(left=ast.Constant(str(key)), ops=[ast.In()], comparators=[ast.Name(name)]),
                body=[ast.Raise()] | [ast.Assign(), ast.Raise()],
                orelse=[],
            ) if name == mapping:
                yield key
            case _ if any(
                isinstance(node, ast.Return) or (isinstance(node, ast.Name) and node.id == mapping)
                for node in ast.walk(statement)
            ):
                return


def _refuses(statement: ast.stmt, mapping: str) -> bool:
    if isinstance(statement, ast.Assert):
        return ast.unparse(statement.test) in (f"not {mapping}", f"len({mapping}) == 0")
    if not isinstance(statement, (ast.If, ast.For)) or not isinstance(statement.body[-1], ast.Raise):
        return False
    # A branch before the `raise` may let some keys through.
    if statement.orelse or any(isinstance(node, (ast.Continue, ast.Return)) for node in ast.walk(statement)):
        return False
    subject = ast.unparse(statement.test if isinstance(statement, ast.If) else statement.iter)
    forms = ("@", "len(@)", "len(@) > 0", "len(@) != 0", "len(@) >= 1", "@ != {}", "@.keys()", "@.items()")
    return subject in (form.replace("@", mapping) for form in forms)


def _allowed(statement: ast.stmt, following: ast.stmt | None, mapping: str) -> ast.expr | None:
    """Return the allowed keys, if the statement raises for all other keys."""
    match statement:
        case ast.If(test=ast.NamedExpr(value=others) | others, body=[*_, ast.Raise()]):
            return _subtracted(others, mapping)
        case ast.Assign(targets=[ast.Name(name)], value=others) if following and _refuses(following, name):
            return _subtracted(others, mapping)
        case ast.For(target=key, iter=keys, body=[ast.If(test=test, body=[*_, ast.Raise()]), *_]):
            return _not_in(key, keys, test, mapping)
    return None


def _subtracted(others: ast.expr, mapping: str) -> ast.expr | None:
    match others:
        case ast.Call(func=ast.Name("sorted" | "list"), args=[inner]):
            return _subtracted(inner, mapping)
        case ast.BinOp(left=keys, op=ast.Sub(), right=allowed) if _are_keys(keys, mapping):
            return allowed
        case ast.ListComp(generators=[loop]) | ast.SetComp(generators=[loop]) if len(loop.ifs) == 1:
            return _not_in(loop.target, loop.iter, loop.ifs[0], mapping)
    return None


def _not_in(key: ast.expr, keys: ast.expr, test: ast.expr, mapping: str) -> ast.expr | None:
    match test:
        case ast.Compare(left=left, ops=[ast.NotIn()], comparators=[allowed]) if _are_keys(keys, mapping):
            return allowed if ast.unparse(left) == ast.unparse(key) else None
    return None


def _are_keys(node: ast.expr, mapping: str) -> bool:
    return ast.unparse(node) in (mapping, f"set({mapping})", f"{mapping}.keys()", f"set({mapping}.keys())")


def _add_key(name: ast.Name, parents: dict[ast.AST, ast.AST], uses: Uses) -> bool:
    """Record a use of one literal key. Return False if this is another kind of use."""
    parent = parents[name]
    match parent, parents.get(parent):
        case ast.Attribute(attr=method), ast.Call(args=[ast.Constant(str(key)), *_]) if method in _READERS:
            uses.changes |= method != "get"
            if method != "setdefault":
                uses.keys.add(key)
        case ast.Subscript(slice=ast.Constant(str(key)), ctx=context), _:
            uses.changes |= not isinstance(context, ast.Load)
            if not isinstance(context, ast.Store):
                uses.keys.add(key)
        case ast.Compare(left=ast.Constant(str(key)), ops=[ast.In() | ast.NotIn()]), _:
            uses.keys.add(key)
        case _:
            return False
    return True


def _add_whole(name: ast.Name, parents: dict[ast.AST, ast.AST], uses: Uses) -> bool:
    """Record a use of the whole mapping. Return False if the use is not understood."""
    parent = parents[name]
    match parent, parents.get(parent):
        case ast.keyword(arg=None), ast.Call() as call:
            uses.spread.append(call)
            uses.holders.add(_holder(parents.get(call)))
        case ast.Attribute(attr="update"), ast.Call():
            uses.changes = True
        case (ast.Call(func=ast.Name("isinstance" | "len" | "bool")), _) | (ast.If() | ast.UnaryOp(), _):
            pass
        case ast.Call(args=arguments) as call, _ if name in arguments:
            uses.handed.append((call, arguments.index(name)))
        case ast.Return(), _:
            uses.returned = True
        case _:
            return False
    return True


def _holder(parent: ast.AST | None) -> str:
    match parent:
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
            return ast.unparse(target).rpartition(".")[2]
        case ast.keyword(arg=str(name)):
            return name
    return ""
