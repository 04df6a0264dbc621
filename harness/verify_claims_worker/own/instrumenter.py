"""Rewrites the syntax tree of an app's module so that it reports its statements, branches and operands.

Each probe returns what it is given. So every operation still happens in the app's own frame, once, and in
its own order. coverage.py and `sys.monitoring` give no operands, and a target need not have either.
"""

import ast
from collections.abc import Callable
from typing import Any

PROBES = "__verify_claims__"
"""The built-in name by which rewritten code finds `coverage.Recorder`."""

_OPERATORS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_SYMBOLS: dict[Any, str] = _OPERATORS | {ast.In: "in", ast.NotIn: "not in"}
_TEXT_METHODS = ("startswith", "endswith", "split", "find", "replace")
_PATTERN_METHODS = ("search", "match", "fullmatch", "findall")
_UNTOUCHED = ("annotation", "returns", "type_params", "pattern")
_DEEPEST_COUNTED_LOOP = 4  # counting adds a block, and Python allows 20 nested ones

NewSite = Callable[[int, str, str, bool], int]
"""Takes a comparison's line, operator, form and whether it has a `len`, and returns its number."""


class Instrumenter(ast.NodeTransformer):
    def __init__(self, file: str, new_site: NewSite) -> None:
        self._file, self._new_site = file, new_site
        self._counts_loops, self._loops = False, 0

    def generic_visit(self, node: ast.AST) -> Any:
        for name, value in ast.iter_fields(node):
            if name in _UNTOUCHED:
                continue
            if name in ("test", "guard") and value:
                setattr(node, name, self._test(value))
            elif name == "ifs":
                setattr(node, name, [self._test(test) for test in value])
            elif isinstance(value, ast.AST):
                setattr(node, name, self.visit(value))
            elif isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                setattr(node, name, self._block(value))
            elif isinstance(value, list):
                setattr(node, name, [self.visit(one) if isinstance(one, ast.AST) else one for one in value])
        return node

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        # Nothing may come before a docstring or an import from `__future__`.
        head: list[ast.stmt] = []
        rest: list[ast.stmt] = []
        for index, statement in enumerate(statements):
            rest.append(_mark("lines", f"{self._file}:{statement.lineno}", statement))
            is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
            if len(head) == index and (is_future or (is_constant and not index)):
                head.append(statement)
            else:
                made = self.visit(statement)
                rest += made if isinstance(made, list) else [made]
        return head + rest

    def _where(self, node: Any) -> str:
        return f"{self._file}:{node.lineno}:{node.col_offset}"

    def _test(self, test: ast.expr) -> ast.expr:
        """Rewrite an expression of which only the truth is used."""
        if isinstance(test, ast.BoolOp):
            test.values = [self._test(value) for value in test.values]
            return test
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            test.operand = self._test(test.operand)
            return test
        where = self._where(test)
        outcomes = _probe("took", test, f"{where}:T", True), _probe("took", test, f"{where}:F", False)
        return ast.copy_location(ast.IfExp(self.visit(test), *outcomes), test)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        node.values = [
            self.visit(value)
            if isinstance(value, (ast.BoolOp, ast.Constant))
            else _probe("operand", value, self._where(value), self.visit(value))
            for value in node.values
        ]
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_probe("caught", node)), node))
        return node

    def visit_TypeAlias(self, node: ast.AST) -> ast.AST:
        return node

    def _scope(self, node: ast.AST) -> Any:
        # A loop's counter is a variable, which a class would keep and `locals()` would show.
        names = {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}
        hidden = not isinstance(node, ast.ClassDef) and names.isdisjoint(("locals", "vars", "dir"))
        outer, self._counts_loops = self._counts_loops, hidden
        self.generic_visit(node)
        self._counts_loops = outer
        return node

    visit_FunctionDef = visit_AsyncFunctionDef = visit_ClassDef = _scope

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While) -> Any:
        self._loops += 1
        self.generic_visit(node)
        self._loops -= 1
        if not self._counts_loops or self._loops >= _DEEPEST_COUNTED_LOOP:
            return node
        counter = f"__rounds_{self._loops}__"
        start = ast.Assign([ast.Name(counter, ast.Store())], ast.Constant(0))
        count = ast.AugAssign(ast.Name(counter, ast.Store()), ast.Add(), ast.Constant(1))
        report = ast.Expr(_probe("looped", node, self._where(node), ast.Name(counter, ast.Load())))
        node.body.insert(0, ast.copy_location(count, node))
        return [ast.copy_location(one, node) for one in (start, ast.Try([node], [], [], [report]))]

    visit_For = visit_AsyncFor = visit_While = _loop

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.iter, ast.Set):  # Python makes it a frozenset, whose order may differ
            node.iter = _probe("iterated", node.iter, self._where(node.iter), node.iter)
        return node

    def visit_Match(self, node: ast.Match) -> ast.AST:
        is_length = _is_length(node.subject)
        self.generic_visit(node)
        for case in node.cases:
            case.body.insert(0, _mark("branches", f"{self._where(case.pattern)}:T", case.pattern))
            for value in _literals(case.pattern):
                site = self._new_site(case.pattern.lineno, "==", "values", is_length)
                node.subject = _probe("matched", node.subject, site, node.subject, value)
        last = node.cases[-1]
        if last.guard or not _is_irrefutable(last.pattern):
            missed = _mark("branches", f"{self._where(last.pattern)}:F", last.pattern)
            node.cases.append(ast.match_case(ast.copy_location(ast.MatchAs(), last.pattern), None, [missed]))
        return node

    def _pair(
        self, first: ast.expr, second: ast.expr, op: str, form: str, *, is_length: bool = False
    ) -> tuple[ast.expr, ast.expr]:
        """Return two operands with their probes. `first` is the one that Python evaluates first."""
        site = self._new_site(second.lineno, op, form, is_length)
        return _probe("first", first, site, first), _probe("second", second, site, second)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        lengths = [_is_length(one) for one in (node.left, *node.comparators)]
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        for at, operator in enumerate(node.ops):
            if op := _SYMBOLS.get(type(operator)):
                form, is_length = "members" if op.endswith("in") else "values", any(lengths[at : at + 2])
                operands[at : at + 2] = self._pair(
                    operands[at], operands[at + 1], op, form, is_length=is_length
                )
        node.left, *node.comparators = operands
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            return node
        if isinstance(node.slice, ast.Slice):
            for name in ("lower", "upper"):
                if bound := getattr(node.slice, name):
                    node.value, bound = self._pair(node.value, bound, "<", "slice", is_length=True)
                    setattr(node.slice, name, bound)
        elif not isinstance(node.slice, (ast.Constant, ast.Tuple, ast.UnaryOp)):
            node.value, node.slice = self._pair(node.value, node.slice, "in", "key")
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_length = any(map(_is_length, node.args))
        self.generic_visit(node)
        called, given = node.func, node.args
        if not given or any(isinstance(one, ast.Starred) for one in given):
            return node
        if isinstance(called, ast.Name) and called.id in ("min", "max") and len(given) == 2:
            form = "reversed" if isinstance(given[0], ast.Constant) else "values"
            given[:] = self._pair(given[0], given[1], "<", form, is_length=is_length)
        elif not isinstance(called, ast.Attribute):
            return node
        elif isinstance(called.value, ast.Name) and called.value.id == "re":
            if called.attr in _PATTERN_METHODS and len(given) > 1:
                given[:2] = self._pair(given[0], given[1], called.attr, "pattern")
        elif called.attr in (*_TEXT_METHODS, *_PATTERN_METHODS):
            form = "text" if called.attr in _TEXT_METHODS else "pattern"
            called.value, given[0] = self._pair(called.value, given[0], called.attr, form)
        elif called.attr == "get" and not isinstance(given[0], ast.Constant):
            called.value, given[0] = self._pair(called.value, given[0], "in", "key")
        return node


def _member(name: str) -> ast.expr:
    return ast.Attribute(ast.Name(PROBES, ast.Load()), name, ast.Load())


def _probe(name: str, at: ast.AST, *arguments: Any) -> ast.expr:
    given = [one if isinstance(one, ast.expr) else ast.Constant(one) for one in arguments]
    return ast.copy_location(ast.Call(_member(name), given, []), at)


def _mark(table: str, key: str, at: ast.AST) -> ast.stmt:
    """Return a statement that puts `key` in a dict, which costs less than a call."""
    target = ast.Subscript(_member(table), ast.Constant(key), ast.Store())
    return ast.copy_location(ast.Assign([target], ast.Constant(True)), at)


def _is_length(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "len"


def _literals(pattern: ast.pattern) -> list[Any]:
    """Return the constants with which a case compares the whole subject."""
    if isinstance(pattern, ast.MatchOr):
        return [value for one in pattern.patterns for value in _literals(one)]
    if isinstance(pattern, ast.MatchAs) and pattern.pattern:
        return _literals(pattern.pattern)
    if isinstance(pattern, ast.MatchValue) and not isinstance(pattern.value, ast.Attribute):
        return [ast.literal_eval(pattern.value)]
    return []


def _is_irrefutable(pattern: ast.pattern) -> bool:
    if isinstance(pattern, ast.MatchOr):
        return any(map(_is_irrefutable, pattern.patterns))
    return isinstance(pattern, ast.MatchAs) and (not pattern.pattern or _is_irrefutable(pattern.pattern))
