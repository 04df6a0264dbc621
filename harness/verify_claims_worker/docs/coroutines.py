"""Decides from a page's syntax that the coroutine which a call gives is never awaited."""

import ast
import functools
import re
import types
from collections.abc import Callable

from verify_claims_worker.introspection.source import Function

_TAKES_RESULT = re.compile(r"(\w+\.)?(p?print|dumps)|str|len|list|dict|int|float|bool|sorted|enumerate")
_KEPT_ON_PURPOSE = re.compile(r"coro|task|fut|await|pending|job", re.I)


def never_awaited(call: ast.Call, snippets: list[list[ast.stmt]], reported: Callable[[str], bool]) -> bool:
    """`snippets` are the call's own and the later ones. `reported` tells if an attribute is a fault."""
    parents = _parents(tuple(snippets[0]))

    def takes_result(node: ast.expr, parents: dict[ast.AST, ast.AST]) -> bool:
        if isinstance(parent := parents.get(node), ast.Attribute):
            return not hasattr(types.CoroutineType, parent.attr) and not reported(parent.attr)
        return _takes_result(node, parent)

    match parents.get(call):
        case ast.Expr():
            return True
        case ast.Assign(targets=[ast.Tuple()]):
            return True
        case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)) if (
            not _KEPT_ON_PURPOSE.search(name)
        ):
            return all(takes_result(*read) for read in _reads(name, parents[call], snippets))
    return takes_result(call, parents)


def _takes_result(node: ast.expr, parent: ast.AST | None) -> bool:
    match parent:
        case ast.FormattedValue() | ast.BinOp() | ast.UnaryOp() | ast.Expr() | ast.Assert():
            return True
        case ast.Subscript(value=used) | ast.If(test=used) | ast.While(test=used) | ast.IfExp(test=used):
            return used is node
        case ast.Compare(ops=operators):
            return not any(isinstance(operator, (ast.Is, ast.IsNot)) for operator in operators)
        case ast.Call(func=function, args=arguments):
            return node in arguments and bool(_TAKES_RESULT.fullmatch(ast.unparse(function)))
    return False


def _reads(
    name: str, assignment: ast.AST, snippets: list[list[ast.stmt]]
) -> list[tuple[ast.expr, dict[ast.AST, ast.AST]]]:
    """Return every read of the name that may see the assigned value, with its snippet's parents."""
    parents = _parents(tuple(snippets[0]))
    home: ast.AST | None = assignment
    straight = True
    while home is not None and not isinstance(home, Function):
        home = parents.get(home)
        straight &= not isinstance(home, (ast.For, ast.AsyncFor, ast.While))
    local = home is not None and not any(
        isinstance(node, (ast.Global, ast.Nonlocal)) for node in ast.walk(home)
    )
    reads: list[tuple[ast.expr, dict[ast.AST, ast.AST]]] = []
    if isinstance(home, Function) and local:
        snippets = [[home]]
    for index, body in enumerate(snippets):
        nodes = [
            node for part in body for node in ast.walk(part) if isinstance(node, ast.Name) and node.id == name
        ]
        if index and nodes and _is_rebound_first(nodes):
            break
        own = parents if index == 0 else _parents(tuple(body))
        reads += [
            (node, own)
            for node in nodes
            if isinstance(node.ctx, ast.Load)
            and (index or not straight or _may_see(node, assignment, parents))
        ]
    return reads


def _may_see(read: ast.Name, assignment: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    """Return whether the read comes after the assignment and before the same block assigns the name again."""
    block = next(
        (
            body
            for _, body in ast.iter_fields(parents[assignment])
            if isinstance(body, list) and assignment in body
        ),
        [],
    )
    later = block[block.index(assignment) + 1 :] if block else []
    again = next(
        (part for part in later if isinstance(part, ast.Assign) and ast.unparse(part.targets[0]) == read.id),
        None,
    )
    node: ast.AST | None = read
    while node is not None and not isinstance(node, (Function, ast.Lambda)):
        node = parents.get(node)
    if node is not None and assignment not in ast.walk(node):  # a function may run at any time
        return True
    return read.lineno >= getattr(assignment, "lineno", 0) and (
        again is None or read.lineno <= (again.end_lineno or 0)
    )


def _is_rebound_first(nodes: list[ast.Name]) -> bool:
    first = min(node.lineno for node in nodes)
    return all(isinstance(node.ctx, ast.Store) for node in nodes if node.lineno == first)


@functools.lru_cache(maxsize=8)
def _parents(body: tuple[ast.stmt, ...]) -> dict[ast.AST, ast.AST]:
    nodes = ast.walk(ast.Module(list(body), []))
    return {child: node for node in nodes for child in ast.iter_child_nodes(node)}
