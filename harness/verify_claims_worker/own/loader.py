"""Imports an app's module, and finds what a reference names in it."""

import difflib
import functools
import importlib
import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.modules import load_file
from verify_claims_worker.own import expression, factories, likely_graphs
from verify_claims_worker.own.factories import Wait
from verify_claims_worker.protocol import TRY_AS_OF, CannotObserve, Message


def find(reference: Message, wait: Wait) -> Any:
    """Return the object that `file.py:name` or `module:name` names. The app's own exceptions pass through."""
    try:
        found: Any = _module(reference["module"], reference["file"])
    except Exception as error:
        _raise_if_environment_failed(error, reference)
        raise
    for part in expression.parse(reference["name"]):
        if isinstance(part, expression.Item):
            found = found[part.key]
        elif isinstance(part, expression.Call):
            made = found(*part.arguments, **part.keywords)
            # An instance may be a context manager too, and is meant as it is.
            found = made if inspect.isclass(found) else factories.entered(made, wait)
        else:
            found = _attribute(found, part, reference)
    return found


def _attribute(owner: Any, name: str, reference: Message) -> Any:
    try:
        return getattr(owner, name)
    except AttributeError:
        if name in dir(owner):  # a property's own code failed
            raise
    near = difflib.get_close_matches(name, dir(owner), n=1)
    hint = f' Did you mean "{near[0]}"?' if near else ""
    hint += "" if reference["call"] else likely_graphs.hint(Path.cwd())
    raise CannotObserve(f'{reference["shown"]}: there is no "{name}".{hint}')


@functools.cache  # a warm process may be asked for another name in the module
def _module(name: str | None, file: Any) -> ModuleType:
    taken = name in sys.modules and file  # such as `queue.py`, which the standard library has too
    return importlib.import_module(name) if name and not taken else load_file("app_under_test", file)


def _raise_if_environment_failed(error: Exception, reference: Message) -> None:
    """Raise CannotObserve for a missing or broken dependency. Any other error means a rejected app."""
    lead = f"{reference['shown']} did not load: {failures.sentence(error)}."
    if needs := failures.missing_dependency(error):
        raise CannotObserve(f'{lead} It needs "{needs}": give --project, or add it to the target.') from error
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    bodies = [frame for frame in frames if frame.f_code.co_name == "<module>"]
    if bodies and "site-packages" in Path(bodies[-1].f_code.co_filename).parts:
        broken = bodies[-1].f_globals["__name__"]
        raise CannotObserve(f"{lead} {broken} cannot be imported here. {TRY_AS_OF}") from error


def app_is_asynchronous(root: Path) -> bool:
    """Return whether any module of the app that has been imported defines a coroutine."""
    return _is_asynchronous(root, len(sys.modules))


@functools.cache
def _is_asynchronous(root: Path, _modules: int) -> bool:
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    own = [Path(file) for file in files if isinstance(file, str) and file.startswith(str(root))]
    return any(
        b"async def " in file.read_bytes()
        for file in own
        if file.suffix == ".py" and "site-packages" not in file.parts
    )
