"""Reading TOML files, and looking up their tables."""

import re
import tomllib
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name

from verify_claims._errors import InputError, Place
from verify_claims._files.text import read_text

Table = dict[str, Any]


def read_toml(path: Path) -> Table:
    """Return the file's contents, or an empty table if the file does not exist."""
    return parse_toml(read_text(path), path) if path.is_file() else {}


def parse_toml(text: str, path: Path) -> Table:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        raise InputError(f"invalid TOML: {error}.", Place(path, int(line[1]) if line else None)) from None


def table(data: Any, *keys: str) -> Table:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def tables(data: Any) -> list[Table]:
    """Return the tables of a setting that is one table or a list of tables."""
    return [item for item in (data if isinstance(data, list) else [data]) if isinstance(item, dict)]


def distribution_of(settings: Table) -> str | None:
    """Return the distribution name in a pyproject.toml."""
    name = table(settings, "project").get("name") or table(settings, "tool", "poetry").get("name")
    return canonicalize_name(name) if isinstance(name, str) else None
