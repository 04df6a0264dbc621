"""Reading TOML that other tools own, of which we need a few tables."""

import tomllib
from pathlib import Path
from typing import Any

from verify_claims._errors import InputError, Place
from verify_claims._files.text import read_text

Table = dict[str, Any]


def read_toml(path: Path) -> Table:
    """Empty if there is no such file."""
    try:
        return tomllib.loads(read_text(path)) if path.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"invalid TOML: {error}.", Place(path)) from None


def table(data: Any, *keys: str) -> Table:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def tables(data: Any) -> list[Table]:
    """For a setting that is one table or a list of them."""
    return [item for item in (data if isinstance(data, list) else [data]) if isinstance(item, dict)]
