"""The Python versions that an app accepts, and which one it gets."""

import platform
import re
from collections.abc import Iterable
from pathlib import Path

from packaging.specifiers import SpecifierSet

from verify_claims._errors import InputError, Place
from verify_claims._files.text import read_text
from verify_claims._files.toml import Table, table
from verify_claims._projects import poetry

_FOR_WORKERS = ">=3.10"
_RELEASES = [f"3.{minor}.{patch}" for minor in range(10, 30) for patch in range(30)]


def required(settings: Table, folder: Path) -> str | None:
    """Return the range in the folder's pyproject.toml, which `settings` holds."""
    written = table(settings, "project").get("requires-python")
    in_poetry = table(settings, "tool", "poetry", "dependencies").get("python")
    if not (written or in_poetry):
        return None
    try:
        return str(SpecifierSet(str(written or poetry.specifiers(str(in_poetry))))) or None
    except ValueError:
        message = f'"{written or in_poetry}" is not a range of Python versions. Write it as in ">=3.11".'
        raise InputError(message, Place(folder / "pyproject.toml")) from None


def pinned(folder: Path) -> str | None:
    """Return the release series in the nearest .python-version of the repository, as a range."""
    for home in (folder, *folder.parents):
        if (file := home / ".python-version").is_file():
            # pyenv also writes "system" there, or the name of an environment.
            found = re.search(r"(?m)^\s*(?:c?python[-@]?)?(3\.\d+)\b", read_text(file))
            return f"=={found[1]}.*" if found else None
        if (home / ".git").exists():
            break
    return None


def common(ranges: Iterable[str | None]) -> str | None:
    """Return the range that all of these accept. Return None if no Python that can run a worker is in it."""
    joined = SpecifierSet(",".join(dict.fromkeys(filter(None, ranges))))
    return str(joined) if joined and any(release in joined for release in _RELEASES) else None


def request(accepted: str | None) -> str | None:
    """Return the range to find a Python in, or None if the running Python will do."""
    if not accepted or platform.python_version() in SpecifierSet(accepted):
        return None
    takes_older = any(f"3.{minor}.99" in SpecifierSet(accepted) for minor in range(10))
    return (takes_older and common([accepted, _FOR_WORKERS])) or accepted
