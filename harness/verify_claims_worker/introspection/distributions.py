"""Finds what is not installed: optional dependencies, and subpackages that are shipped separately."""

import ast
import difflib
import functools
import importlib.util
import re
import sys
import types
from pathlib import Path

from verify_claims_worker import failures
from verify_claims_worker.introspection import absence, importer, source


def find_supplier(parent: types.ModuleType, name: str) -> str | None:
    """Return the likely name of another distribution that supplies this part of the package."""
    distribution = _normalise(f"{parent.__name__}.{name}")
    if distribution not in _required():
        misspelt = difflib.get_close_matches(name, absence.names_in(parent), cutoff=0.85)
        if misspelt or not is_shared(parent):
            return None
    return distribution


def needed_by(error: BaseException) -> str | None:
    """Return what a failed import needs: a package, or part of a shared namespace package."""
    if needs := failures.missing_dependency(error):
        return needs
    if isinstance(error, ModuleNotFoundError) and error.name:
        parent = sys.modules.get(error.name.rpartition(".")[0])
        return error.name if parent and is_shared(parent) else None
    return None


def optional_dependency(module: types.ModuleType, name: str) -> str | None:
    """Return the missing package, if the module tries to import it and defines `name` conditionally."""
    body = source.module_body(module)
    attempts = [part for part in body if isinstance(part, ast.Try)]
    conditions = [
        part for part in body if isinstance(part, ast.If) and "TYPE_CHECKING" not in ast.unparse(part.test)
    ]
    if all(bound != name for bound, _ in source.bindings([*attempts, *conditions])):
        return None
    for node in (node for attempt in attempts for node in attempt.body):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            written = (
                node.names[0].name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")
            )
            if needs := _needed_to_import(importlib.util.resolve_name(written, module.__package__)):
                return needs
    return None


def _needed_to_import(name: str) -> str | None:
    if source.is_standard(name):
        return None
    try:
        importer.load(name)
    except importer.Absent as absent:
        if absent.owner is None:
            return absent.name
        return f"{absent.owner.__name__}.{absent.name}" if find_supplier(absent.owner, absent.name) else None
    except (Exception, SystemExit) as error:
        return needed_by(error)
    return None


def is_shared(package: types.ModuleType) -> bool:
    """Return whether many distributions share the namespace. A package with its own modules is not shared."""
    namespace = vars(package)
    if file := namespace.get("__file__"):
        text = Path(file).read_bytes() if file.endswith("__init__.py") else b""
        return b"extend_path(" in text or b"declare_namespace(" in text
    has_modules = any(any(Path(folder).glob("*.py")) for folder in namespace.get("__path__", []))
    return "__path__" in namespace and not (has_modules and _is_installed(package.__name__))


def _is_installed(distribution: str) -> bool:
    import importlib.metadata  # slow, and needed only where a name is missing

    return any(True for _ in importlib.metadata.distributions(name=distribution))


@functools.cache
def _required() -> set[str]:
    """Return every distribution that an installed distribution requires, under any extra."""
    import importlib.metadata

    texts = (text for found in importlib.metadata.distributions() for text in found.requires or [])
    return {_normalise(re.split(r"[^\w.-]", text)[0]) for text in texts}


def _normalise(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
