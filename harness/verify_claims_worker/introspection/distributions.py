"""Parts of a package that a distribution of their own supplies."""

import difflib
import functools
import re
import sys
import types
from pathlib import Path

from verify_claims_worker.introspection import absence, loading
from verify_claims_worker.protocol import CannotObserve


def supplier(parent: types.ModuleType, name: str) -> str | None:
    """The likely name of another distribution that could supply this part of the package."""
    distribution = _normal(f"{parent.__name__}.{name}")
    if distribution not in _required():
        misspelt = difflib.get_close_matches(name, absence.names_in(parent), cutoff=0.85)
        if misspelt or not is_shared(parent):
            return None
    return distribution


def check_absence(absent: loading.Absent) -> None:
    """Raises CannotObserve if the name may only be waiting for an install."""
    owner, name = absent.owner, absent.name
    is_package = isinstance(owner, types.ModuleType) and "__path__" in vars(owner)
    if is_package and name.islower() and supplier(owner, name):
        raise CannotObserve(
            f"{owner.__name__}.{name} is not installed, and seems to belong to a separate distribution. "
            "Add that to the target."
        )


def check_failure(error: Exception) -> None:
    if isinstance(error, ModuleNotFoundError) and error.name:
        parent, _, name = error.name.rpartition(".")
        check_absence(loading.Absent(sys.modules.get(parent), name))


def is_shared(package: types.ModuleType) -> bool:
    """Whether it is a namespace for many distributions. One with modules of its own has an owner."""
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
    """Every distribution that an installed one asks for, under any extra."""
    import importlib.metadata

    texts = (text for found in importlib.metadata.distributions() for text in found.requires or [])
    return {_normal(re.split(r"[^\w.-]", text)[0]) for text in texts}


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
