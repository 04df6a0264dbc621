"""Runs a claim's own code."""

import ast
import contextlib
import inspect
import io
import sys
import traceback
import types
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.introspection import borrowing, distributions, loading
from verify_claims_worker.protocol import Message

FILE = "<claim>"


def observe(payload: Message) -> Message:
    namespace = new_namespace()
    with loading.explained("the claim's setup"):
        execute(payload["setup"], namespace)
    facts = _run(payload, namespace)
    return {**facts, "borrowed": borrowing.borrows([payload["setup"], payload["code"]], namespace)}


def _run(payload: Message, namespace: dict[str, Any]) -> Message:
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed) if payload["capture"] else contextlib.nullcontext():
            execute(payload["code"], namespace, "single" if payload["echo"] else "exec")
    except Exception as error:
        distributions.check_failure(error)
        return {
            "raised": failures.describe(error),
            "line": line_of(error),
            "while_importing": _importing(error),
        }
    return {"raised": None, "printed": printed.getvalue()}


def new_namespace() -> dict[str, Any]:
    """A real `__main__`, since dataclasses, pydantic and pickle look a class's module up by name."""
    sys.modules["__main__"] = module = types.ModuleType("__main__")
    return vars(module)


def execute(code: str, namespace: dict[str, Any], mode: str = "exec") -> Any:
    """Runs statements, or with `mode="eval"` an expression. Either may use a top-level `await`.

    With `mode="single"` the statements show their values, as at a prompt.
    """
    source = ast.Interactive(ast.parse(code, FILE).body) if mode == "single" else code
    compiled = compile(source, FILE, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    value = eval(compiled, namespace)
    if compiled.co_flags & inspect.CO_COROUTINE:
        import asyncio

        return asyncio.run(value)
    return value


def line_of(error: BaseException) -> int | None:
    """The last line of the claim's code on the way to `error`."""
    if isinstance(error, SyntaxError) and error.filename == FILE:
        return error.lineno
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == FILE]
    return lines[-1] if lines else None


def _importing(error: BaseException) -> str | None:
    """The module whose own body raised `error`. That is a broken environment, and no fault of the snippet."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__spec__") is not None:
            return str(frame.f_globals["__name__"])
    return None
