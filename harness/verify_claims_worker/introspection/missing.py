"""Confirms that a name is really missing, and raises CannotObserve if it may only be uninstalled."""

import re
import sys
import types

from verify_claims_worker.introspection import absence, callees, distributions, importer, instances
from verify_claims_worker.introspection.fields import declared_fields
from verify_claims_worker.protocol import CannotObserve, Message


def confirm_absence(absent: importer.Absent) -> Message:
    """Return a description of the missing name, or raise CannotObserve if its absence is uncertain."""
    owner, name = absent.owner, absent.name
    if isinstance(owner, types.ModuleType):
        _check_installed(owner, name)
    elif callees.is_class(owner) and (
        name in declared_fields(owner) or instances.set_by_constructor(owner, name)
    ):
        raise CannotObserve(
            f'{name} belongs to instances of {absence.label(owner)}. List it under "has" in a "shape" claim.'
        )
    return absence.describe(absent)


def check_failure(error: Exception) -> None:
    """Raise CannotObserve if the claim's code failed on a name that may only be uninstalled."""
    if wanted := _wanted(error):
        module, name = wanted
        try:
            with importer.explained(f"{module.__name__}.{name}"):
                importer.member(module, name)
        except importer.Absent:
            confirm_absence(importer.Absent(module, name))


def _wanted(error: Exception) -> tuple[types.ModuleType, str] | None:
    owner: object = None
    name = None
    if isinstance(error, AttributeError):
        owner, name = error.obj, error.name
    elif isinstance(error, ModuleNotFoundError) and error.name:
        parent, _, name = error.name.rpartition(".")
        owner = sys.modules.get(parent)
    elif isinstance(error, ImportError) and (found := re.match(r"cannot import name '(\w+)'", str(error))):
        owner, name = sys.modules.get(error.name or ""), found[1]
    return (owner, name) if isinstance(owner, types.ModuleType) and name else None


def _check_installed(module: types.ModuleType, name: str) -> None:
    wanted = f"{module.__name__}.{name}"
    if needs := distributions.optional_dependency(module, name):
        raise CannotObserve(f'{wanted} needs "{needs}", which is not installed. Add it to the target.')
    if "__path__" in vars(module) and name.islower() and distributions.find_supplier(module, name):
        raise CannotObserve(
            f"{wanted} is not installed, and seems to belong to a separate distribution. "
            "Add that distribution to the target."
        )
