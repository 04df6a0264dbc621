"""Imports modules and looks up names, with the same result in a forked child as in a new interpreter."""

import contextlib
import importlib
import inspect
import sys
import types
import warnings
from collections.abc import Iterator
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.protocol import TRY_AS_OF, CannotObserve

# Deprecation warnings by module. A forked child finds the module already loaded and would see no warning.
_deprecations: dict[str, list[str]] = {}


class Absent(Exception):
    """Raised when `owner` has no `name`. For a top-level module, `owner` is None."""

    def __init__(self, owner: Any, name: str) -> None:
        super().__init__(name)
        self.owner = owner
        self.name = name


@contextlib.contextmanager
def deprecations() -> Iterator[list[str]]:
    """Collect the block's deprecation warnings, except those from modules that it happens to import."""
    warned: list[str] = []
    depth = len(_modules_running())

    def note(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if issubclass(category, (DeprecationWarning, PendingDeprecationWarning, FutureWarning)):
            running = _modules_running()
            notes = _deprecations.setdefault(running[0], []) if len(running) > depth else warned
            if str(message) not in notes:
                notes.append(str(message))

    # Not `catch_warnings`: that would also undo the filters which an imported module sets up.
    shown, always = warnings.showwarning, ("always", None, Warning, None, 0)
    warnings.showwarning = note
    warnings.simplefilter("always")
    try:
        yield warned
    finally:
        warnings.showwarning = shown
        with contextlib.suppress(ValueError):
            warnings.filters.remove(always)  # type: ignore[attr-defined]


def _modules_running() -> list[str]:
    """Return the modules whose bodies are on the stack, innermost first."""
    names, frame = [], inspect.currentframe()
    while frame is not None:
        if frame.f_code.co_name == "<module>":
            names.append(frame.f_globals.get("__name__", ""))
        frame = frame.f_back
    return names


def load(name: str) -> types.ModuleType:
    """Import a module, parents first. Raise `Absent` only if the module itself does not exist."""
    parent_name, _, last = name.rpartition(".")
    parent = load(parent_name) if parent_name else None
    try:
        with deprecations():
            return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name == name and name not in sys.modules:
            raise Absent(parent, last) from None
        raise


def member(owner: Any, name: str) -> Any:
    """Return `owner.name`, or for a module the result of `from owner import name`."""
    try:
        return getattr(owner, name)
    except (AttributeError, ImportError) as error:
        if not _is_absence(
            error, f"{owner.__name__}.{name}" if isinstance(owner, types.ModuleType) else name
        ):
            raise
    if isinstance(owner, types.ModuleType):
        return load(f"{owner.__name__}.{name}")
    raise Absent(owner, name)


def _is_absence(error: AttributeError | ImportError, wanted: str) -> bool:
    """Return whether a lookup failed because the name is missing, not because a lazy import is broken."""
    if failures.missing_dependency(error) or failures.module_raising(error):
        return False
    if isinstance(error, AttributeError):
        return True
    # A module's `__getattr__` may refuse a name that has moved, or try any name as a submodule.
    return error.name in (None, wanted) and "install" not in str(error)


def resolve(reference: str) -> tuple[Any, list[str]]:
    """Return the object at `module` or `module:name.name`, and the deprecation warnings on the way."""
    module, _, path = reference.partition(":")
    with explained(reference):
        value: Any = _load_or_advise(module)
        with deprecations() as warned:
            for name in filter(None, path.split(".")):
                value = member(value, name)
    parts = module.split(".")
    modules = [".".join(parts[: count + 1]) for count in range(len(parts))]
    if isinstance(value, types.ModuleType) and value.__name__ not in modules:
        modules.append(value.__name__)
    return value, [message for name in modules for message in _deprecations.get(name, [])] + warned


def _load_or_advise(name: str) -> types.ModuleType:
    try:
        return load(name)
    except Absent as absent:
        if absent.owner is None or not hasattr(absent.owner, absent.name):
            raise
        # Reporting the name as missing would blame the framework for a typo in the claim.
        owner = absent.owner.__name__
        meant = f"{owner}:{name[len(owner) + 1 :]}"
        raise CannotObserve(f'{name} is not a module, but a name in {owner}. Write "{meant}".') from None


@contextlib.contextmanager
def explained(subject: str) -> Iterator[None]:
    """Turn any error except `Absent` into `CannotObserve`: a broken import proves nothing about a name."""
    try:
        yield
    except (Absent, CannotObserve):
        raise
    except Exception as error:
        if needs := failures.missing_dependency(error):
            message = f'{subject} needs "{needs}", which is not installed. Add it to the target.'
        else:
            message = f"{subject} raised {failures.sentence(error)}"
            if isinstance(error, (ImportError, TypeError)):
                message += f". {TRY_AS_OF}"
        raise CannotObserve(message) from error
