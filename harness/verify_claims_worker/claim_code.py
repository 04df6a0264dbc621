"""Runs a claim's own code as Python would run a script."""

import ast
import functools
import importlib.machinery
import inspect
import linecache
import sys
import traceback
import types
from typing import TYPE_CHECKING, Any

from verify_claims_worker.introspection import importer

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

FILE = "<claim>"


class Script:
    """A claim's `setup` and its `code`, which share one module and one event loop."""

    def __init__(self, setup: str, code: str) -> None:
        self._setup, self._code = setup, code
        self._length = code.count("\n") + 1
        # Some frameworks read a function's source. Put the code first, to keep its line numbers.
        lines = [f"{line}\n" for line in f"{code}\n{setup}".split("\n")]
        linecache.cache[FILE] = (0, None, lines, FILE)
        # Dataclasses, pydantic and pickle look a class's module up by name.
        sys.modules["__main__"] = module = types.ModuleType("__main__")
        module.__file__ = FILE
        # Without a spec, multiprocessing would look for that file.
        module.__spec__ = importlib.machinery.ModuleSpec("__main__", None)
        self.namespace = vars(module)

    def set_up(self) -> None:
        with importer.explained("the claim's setup"):
            self._execute(ast.increment_lineno(ast.parse(self._setup, FILE), self._length), "exec")

    def run(self, *, echo: bool) -> None:
        """Run the code. With `echo`, print each expression's value, as the interactive prompt does."""
        tree = ast.parse(self._code, FILE)
        self._execute(ast.Interactive(tree.body) if echo else tree, "single" if echo else "exec")

    def evaluate(self) -> Any:
        return self._execute(ast.parse(self._code, FILE, "eval"), "eval")

    def _execute(self, tree: ast.Module | ast.Interactive | ast.Expression, mode: str) -> Any:
        compiled = compile(tree, FILE, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        value = eval(compiled, self.namespace)
        return self._loop.run_until_complete(value) if compiled.co_flags & inspect.CO_COROUTINE else value

    @functools.cached_property
    def _loop(self) -> "AbstractEventLoop":
        import asyncio  # slow, and most claims await nothing

        return asyncio.new_event_loop()

    def line_of(self, error: BaseException) -> int | None:
        """Return the last line of the claim's code in the traceback of `error`."""
        if isinstance(error, SyntaxError) and error.filename == FILE:
            return error.lineno
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == FILE and line <= self._length]
        return lines[-1] if lines else None
