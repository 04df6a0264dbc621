"""Pipenv's lock file, as requirements. `origins` reads where each package comes from."""

import json
from collections.abc import Iterator
from pathlib import Path

from verify_claims._errors import InputError, Place
from verify_claims._files.requirements import with_extras
from verify_claims._files.text import read_text
from verify_claims._files.toml import Table


def read_lock(folder: Path) -> Table:
    """Return the folder's Pipfile.lock, or an empty table if there is none."""
    path = folder / "Pipfile.lock"
    if not path.is_file():
        return {}
    try:
        lock: Table = json.loads(read_text(path))
        list(requirements(lock))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError("is not a lock file of Pipenv. Run `pipenv lock` again.", Place(path)) from None
    return lock


def requirements(lock: Table) -> Iterator[str]:
    for name, entry in lock["default"].items():
        marker = f" ; {entry['markers']}" if "markers" in entry else ""
        yield with_extras(name, entry.get("extras", [])) + entry.get("version", "") + marker
