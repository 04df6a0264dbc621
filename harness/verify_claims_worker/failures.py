"""Describes exceptions as JSON data for the host."""

import errno
import importlib.util
import re
import sys
import traceback
from collections.abc import Collection, Iterator
from pathlib import Path

from verify_claims_worker import event_log, tracebacks
from verify_claims_worker.plain import without_addresses
from verify_claims_worker.protocol import Message

_SHORTAGES = {errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EMFILE, errno.ENFILE}
_SHORTAGE_MESSAGES = {"can't start new thread", "database or disk is full"}
app_folders: list[Path] = []
"""Where the app's own code is, in a job that runs an app. Its exceptions are described in full."""


def describe(error: BaseException) -> Message:
    """Return the error as JSON data. Also log a fault if the machine ran out of space or memory."""
    if shortage := next(filter(_is_shortage, _chain(error)), None):
        event_log.write("fault", message=f"the machine ran out of space or memory: {shortage!r}")
    return {
        "type": type(error).__name__,
        "message": without_addresses(str(error))[:2000],
        "needs": missing_dependency(error),
        **(tracebacks.in_full(error, app_folders) if app_folders else {}),
    }


def is_one_of(error: BaseException, names: Collection[str]) -> bool:
    """Return whether the error has one of these classes. Match by name: the worker imports no framework."""
    return any(base.__name__ in names for base in type(error).__mro__)


def _is_shortage(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in _SHORTAGES
    texts = [text for text in error.args if isinstance(text, str)]
    return isinstance(error, MemoryError) or not _SHORTAGE_MESSAGES.isdisjoint(texts)


def sentence(error: BaseException) -> str:
    facts = describe(error)
    return f"{facts['type']}: {facts['message']}" if facts["message"] else str(facts["type"])


def missing_dependency(error: BaseException) -> str | None:
    """Return the missing package that caused `error`, even if a library has reworded the exception."""
    for link in _chain(error):
        if isinstance(link, ModuleNotFoundError) and link.name:
            if package := _first_absent(link.name):
                return package
        elif isinstance(link, (ImportError, RuntimeError)) and (advice := _ADVICE.search(str(link))):
            innermost = link.__cause__ or link.__context__
            return (innermost and missing_dependency(innermost)) or advice[1]
    return None


def module_raising(error: BaseException) -> str | None:
    """Return the module whose import raised `error`. That means a broken environment, not a finding."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        spec = frame.f_globals.get("__spec__")
        if frame.f_code.co_name == "<module>" and spec is not None and spec.name != "__main__":
            return str(spec.name)
    return None


_ADVICE = re.compile(r"(?:pip install|uv add|poetry add)(?: +-\S+)* +['\"]?([\w.-]*\w(?:\[[\w,-]+\])?)")


def _first_absent(module: str) -> str | None:
    """Return the top-level package of `module`, if that package is not installed at all."""
    top = module.partition(".")[0]
    if top in sys.modules:
        return top if sys.modules[top] is None else None
    return None if importlib.util.find_spec(top) else top


def _chain(error: BaseException) -> Iterator[BaseException]:
    """Yield the error, its causes, and the members of any exception group among them."""
    seen: set[int] = set()
    waiting: list[object] = [error]
    while waiting:
        if isinstance(link := waiting.pop(), BaseException) and id(link) not in seen:
            seen.add(id(link))
            yield link
            is_group = is_one_of(link, ["BaseExceptionGroup"])
            waiting += [
                link.__cause__ or link.__context__,
                *(getattr(link, "exceptions", ()) if is_group else ()),
            ]
