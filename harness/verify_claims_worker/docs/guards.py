"""Finds the faults that a block of code already handles, which are therefore not reported."""

import ast
import re

from verify_claims_worker.docs import notes
from verify_claims_worker.docs.scope import dotted_name

_CAUGHT: dict[str, frozenset[notes.Kind]] = {
    "ImportError": notes.IMPORTING,
    "ModuleNotFoundError": notes.IMPORTING,
    "AttributeError": frozenset({"attribute", "name", "uncalled"}),
    "TypeError": notes.CALLING,
    "ValidationError": frozenset({"rejected", "required", "value"}),
    "ValueError": frozenset({"value"}),
}
_OTHER_VERSION = re.compile(
    r"TYPE_CHECKING|version_info|__version__|VERSION\b|sys\.platform|find_spec|_V\d\b"
)


def caught_by(node: ast.expr | None) -> frozenset[notes.Kind]:
    names = re.findall(r"\w+", ast.unparse(node)) if node else []
    return frozenset(kind for name in names for kind in _CAUGHT.get(name, ()))


def faults_guarded_by(test: ast.expr) -> frozenset[notes.Kind]:
    """Return every kind of fault for a version check, as either branch may be for another version."""
    return notes.EVERYTHING if _OTHER_VERSION.search(ast.unparse(test)) else frozenset()


def faults_suppressed_by(manager: ast.expr) -> frozenset[notes.Kind]:
    name = (dotted_name(manager.func) or "").lower() if isinstance(manager, ast.Call) else ""
    return notes.EVERYTHING if "raises" in name else caught_by(manager if "suppress" in name else None)
