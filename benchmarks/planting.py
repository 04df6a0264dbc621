"""The kinds of fault to plant. Syntax proposes a place, and ty says whether it uses the package.

Nothing here asks the docs checker what it resolves, so a place that it cannot follow counts against it.
"""

import ast
import functools
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ty_server import TyServer

Function = ast.FunctionDef | ast.AsyncFunctionDef
_LITERAL = re.compile(r"(.*: )?Literal\[[^\]]*\]( \| None)?( = .*)?")
_PLAIN = ("staticmethod", "classmethod", "overload", "abstractmethod", "override")
_OPEN_TYPE = re.compile(r"Any|Await|Corout|Future|Task|Callable|[tT]ype\b|Unknown|\b[A-Z]\b|[a-z]T\b|Handler")


@dataclass(frozen=True)
class Edit:
    """Replaces `old`, which is at this line and UTF-8 offset of the module."""

    line: int
    column: int
    old: str
    new: str


@dataclass
class Module:
    """A page's snippets as one Python file."""

    file: Path
    server: TyServer
    packages: list[Path]
    random: random.Random

    def defined(self, line: int, column: int) -> list[ast.AST]:
        """Return the name's definitions, if all are in the package."""
        places = self.server.definitions(self.file, line, column)
        if not all(any(file.is_relative_to(package) for package in self.packages) for file, _ in places):
            return []
        return [_definitions(file).get(number, ast.Pass()) for file, number in places]

    def named(self, node: ast.expr) -> list[ast.AST]:
        is_name = isinstance(node, (ast.Name, ast.Attribute))
        return self.defined(node.end_lineno or 0, (node.end_col_offset or 0) - 1) if is_name else []

    def functions(self, call: ast.expr) -> list[Function]:
        found = self.named(call.func) if isinstance(call, ast.Call) else []
        functions = [node for node in found if isinstance(node, Function)]
        return functions if all(isinstance(node, (Function, ast.ClassDef)) for node in found) else []

    def misspelt(self, line: int, column: int, name: str) -> Edit:
        """Change a name as a rename would: add, drop or replace one word."""
        word = self.random.choice(["legacy", "extra", "former", "inner", "custom"])
        words = name.split("_")
        changes = [f"{name}_{word}", f"{name}{name[-1]}x"]
        if len(words) > 1:
            changes.append("_".join([*words[:-1], word]))
        new = (
            self.random.choice(changes)
            if name.islower()
            else name + (word.upper() if name.isupper() else word.title())
        )
        return Edit(line, column, name, new)


@functools.cache
def _definitions(file: Path) -> dict[int, ast.AST]:
    nodes = ast.walk(ast.parse(file.read_bytes()))
    return {node.lineno: node for node in reversed(list(nodes)) if isinstance(node, (Function, ast.ClassDef))}


def _decorators(function: Function) -> set[str]:
    return {ast.unparse(node).rpartition(".")[2] for node in function.decorator_list} - set(_PLAIN)


def _yields(function: Function) -> bool:
    return any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(function))


def _has_closed_type(function: Function) -> bool:
    return function.returns is not None and not _OPEN_TYPE.search(
        ast.unparse(function.returns).partition("[")[0]
    )


def _module(node: ast.AST, page: Module) -> Edit | None:
    if isinstance(node, ast.ImportFrom) and node.module and "." in node.module:
        parent, _, last = node.module.rpartition(".")
        column = node.col_offset + len(f"from {parent}.")
        return page.misspelt(node.lineno, column, last) if page.defined(node.lineno, column) else None
    return None


def _name(node: ast.AST, page: Module) -> Edit | None:
    if (
        isinstance(node, ast.alias)
        and node.name.isidentifier()
        and not node.asname
        and any(not isinstance(found, ast.Pass) for found in page.defined(node.lineno, node.col_offset))
    ):
        return page.misspelt(node.lineno, node.col_offset, node.name)
    return None


def _attribute(node: ast.AST, page: Module) -> Edit | None:
    if (
        isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Load)
        and node.attr[0] != "_"
        and page.named(node)
    ):
        return page.misspelt(node.end_lineno or 0, (node.end_col_offset or 0) - len(node.attr), node.attr)
    return None


def _keyword(node: ast.AST, page: Module) -> Edit | None:
    if isinstance(node, ast.keyword) and node.arg and page.defined(node.lineno, node.col_offset):
        return page.misspelt(node.lineno, node.col_offset, node.arg)
    return None


def _positional(node: ast.AST, page: Module) -> Edit | None:
    if not isinstance(node, ast.Call) or not (found := page.functions(node)):
        return None
    if any(function.args.vararg or _decorators(function) for function in found):
        return None
    count = max(len(function.args.posonlyargs + function.args.args) for function in found) + 1
    return Edit(node.func.end_lineno or 0, node.func.end_col_offset or 0, "(", "(" + "None, " * count)


def _required(node: ast.AST, page: Module) -> Edit | None:
    if (
        not isinstance(node, ast.Call)
        or node.lineno != node.end_lineno
        or not (found := page.functions(node))
    ):
        return None
    for function in found:
        names = [
            arg.arg
            for arg in function.args.posonlyargs + function.args.args
            if arg.arg not in ("self", "cls")
        ]
        if len(names) <= len(function.args.defaults) or _decorators(function):
            return None
    line = page.file.read_bytes().split(b"\n")[node.lineno - 1]
    start = node.func.end_col_offset or 0
    return Edit(node.lineno, start, line[start : node.end_col_offset].decode(), "()")


def _missing_await(node: ast.AST, page: Module) -> Edit | None:
    if isinstance(node, (ast.Expr, ast.Assign)) and isinstance(awaited := node.value, ast.Await):
        found = page.functions(awaited.value)
        if found and all(isinstance(function, ast.AsyncFunctionDef) for function in found):
            return Edit(awaited.lineno, awaited.col_offset, "await ", "")
    return None


def _needless_await(node: ast.AST, page: Module) -> Edit | None:
    if isinstance(node, (ast.Expr, ast.Assign)) and (found := page.functions(node.value)):
        plain = (isinstance(f, ast.FunctionDef) and f.name[0] != "_" and not _decorators(f) for f in found)
        if all(plain) and all(map(_has_closed_type, found)):
            return Edit(node.value.lineno, node.value.col_offset, "", "await ")
    return None


def _other_form(node: ast.stmt) -> Edit:
    is_async = isinstance(node, (ast.AsyncFor, ast.AsyncWith))
    return Edit(node.lineno, node.col_offset, "async " * is_async, "async " * (not is_async))


def _for(node: ast.AST, page: Module) -> Edit | None:
    if isinstance(node, (ast.For, ast.AsyncFor)) and (found := page.functions(node.iter)):
        declared = (
            re.match(r"(\w+\.)?(Async)?(Iterator|Generator|Iterable|list)\b", ast.unparse(f.returns or f))
            for f in found
        )
        return _other_form(node) if all(map(_yields, found)) or all(declared) else None
    return None


def _with(node: ast.AST, page: Module) -> Edit | None:
    if isinstance(node, (ast.With, ast.AsyncWith)) and (found := page.functions(node.items[0].context_expr)):
        declared = (
            "contextmanager" in ast.unparse(part).lower()
            for f in found
            for part in (*f.decorator_list, f.returns)
            if part
        )
        return _other_form(node) if any(declared) else None
    return None


def _literal(node: ast.AST, page: Module) -> Edit | None:
    match node:
        case ast.keyword(value=ast.Constant(str(text)) as constant):
            line, column = node.lineno, node.col_offset
        case ast.Compare(
            left=ast.Attribute() as left, ops=[ast.Eq()], comparators=[ast.Constant(str(text)) as constant]
        ):
            line, column = left.end_lineno or 0, (left.end_col_offset or 0) - 1
        case _:
            return None
    if (
        text.isidentifier()
        and page.defined(line, column)
        and _LITERAL.fullmatch(page.server.type_at(page.file, line, column))
    ):
        return page.misspelt(constant.lineno, constant.col_offset + 1, text)
    return None


def _property(node: ast.AST, page: Module) -> Edit | None:
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load) and (found := page.named(node)):
        getters = [
            f for f in found if isinstance(f, Function) and _decorators(f) & {"property", "cached_property"}
        ]
        if getters and all(map(_has_closed_type, getters)):
            return Edit(node.end_lineno or 0, node.end_col_offset or 0, "", "()")
    return None


def _hook(node: ast.AST, page: Module) -> Edit | None:
    if isinstance(node, Function) and node.name[0] != "_":
        lines = page.file.read_text("utf-8").split("\n")
        probe = next(
            (
                number
                for number, line in enumerate(lines, 1)
                if line.endswith(f"  # overridden at {node.lineno}")
            ),
            None,
        )
        if probe and page.defined(probe, lines[probe - 1].index("  #") - 1):
            column = node.col_offset + len("async def " if isinstance(node, ast.AsyncFunctionDef) else "def ")
            return page.misspelt(node.lineno, column, node.name)
    return None


def probes(tree: ast.Module) -> str:
    """Return a line `Base.method` for each method of a subclass, at which to ask what it overrides."""
    return "".join(
        f"\n{ast.unparse(kind.bases[0])}.{method.name}  # overridden at {method.lineno}"
        for kind in ast.walk(tree)
        if isinstance(kind, ast.ClassDef) and kind.bases
        for method in kind.body
        if isinstance(method, Function)
    )


KINDS: dict[str, Callable[[ast.AST, Module], Edit | None]] = {
    "module": _module,
    "imported name": _name,
    "attribute": _attribute,
    "keyword": _keyword,
    "positional count": _positional,
    "required argument": _required,
    "missing await": _missing_await,
    "needless await": _needless_await,
    "form of for": _for,
    "form of with": _with,
    "Literal value": _literal,
    "property called": _property,
    "stale hook": _hook,
}
