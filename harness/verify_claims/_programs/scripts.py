"""Writes reproducers for claims that run no workflow."""

import ast
import inspect

from verify_claims._programs import code


def attempt(*blocks: str) -> str:
    """Return a script that shows whether the blocks of statements raise."""
    body = "\n".join(map(standalone, filter(str.strip, blocks)))
    return (
        "import sys\n\n"
        'print("expected: no exception")\n'
        'sys.excepthook = lambda *error: (sys.__excepthook__(*error), print("observed:", repr(error[1])))\n'
        f"\n{body}\n\n"
        'print("observed: no exception")\n'
    )


def question(statements: str, expression: str, expected: object) -> str:
    """Return a script that runs `statements`, and fails unless `expression` equals `expected`."""
    body = standalone(f"{statements.rstrip()}\n\nobserved = {expression}".lstrip("\n"))
    return (
        f"{body}\n"
        f'print("expected:", {code.literal(expected)}, "\\nobserved:", observed)\n'
        f"raise SystemExit(observed != {code.literal(expected)})\n"
    )


def standalone(statements: str) -> str:
    """Return the statements, wrapped in `exec` or `eval` if they cannot be part of a plain script."""
    try:
        compiled = compile(statements, "snippet", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError):
        compiled = None
    if compiled and compiled.co_flags & inspect.CO_COROUTINE:
        source = f'compile({_block(statements)}, "snippet", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)'
        return f"import ast, asyncio\n\nasyncio.run(eval({source}))"
    if compiled is None or "__future__" in statements:
        return f"exec({_block(statements)})"
    return statements.strip("\n")


def _block(text: str) -> str:
    readable = "'''" not in text and "\\" not in text and all(line.isprintable() for line in text.split("\n"))
    return f"'''\\\n{text.rstrip()}\n'''" if readable else code.literal(text)


def import_source(reference: str) -> tuple[str, str]:
    """Return the import statement for `reference`, and the expression that then names the object."""
    module, _, path = reference.partition(":")
    return (f"from {module} import {path.partition('.')[0]}", path) if path else (f"import {module}", module)
