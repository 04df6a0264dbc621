"""Defaults for the shared options, from `[tool.verify-claims]` in the nearest pyproject.toml."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from verify_claims._errors import InputError, Place, shown, suggest
from verify_claims._files.text import read_text
from verify_claims._files.toml import parse_toml
from verify_claims._targets.target_options import split_name

_TOOL = "verify-claims"
_PATHS = "paths"
# As defaults, update-baseline would accept every new finding and shard would silently skip claims.
_COMMAND_LINE_ONLY = ("update-baseline", "shard")


@dataclass(frozen=True)
class Defaults:
    file: Path = Path("pyproject.toml")
    table: dict[str, Any] = field(default_factory=dict)
    text: str = ""

    def paths(self) -> list[str]:
        """Return the paths that `check` uses when it is given no argument."""
        return [self._resolve_if_exists(text) for text in self._as_arguments(_PATHS)]

    def values(self, options: Iterable[click.Option], context: click.Context) -> dict[str, Any]:
        """Return the defaults by parameter name, converted like command-line values."""
        by_key = {key: option for option in options if (key := long_name(option))}
        values = {}
        for key in self.table:
            if key in _COMMAND_LINE_ONLY:
                raise self._error(f'"{key}" cannot be a default. Give --{key} on the command line.', key)
            if key in by_key:
                values[by_key[key].name or key] = self._value(key, by_key[key], context)
            elif key != _PATHS:
                raise self._error(f'unknown key "{key}".{suggest(key, [_PATHS, *by_key])}', key)
        return values

    def _value(self, key: str, option: click.Option, context: click.Context) -> Any:
        if option.is_flag:
            if not isinstance(self.table[key], bool):
                raise self._error(f'"{key}" must be true or false.', key)
            return self.table[key]
        texts = [self._resolve_paths(text, option) for text in self._as_arguments(key)]
        if not option.multiple and isinstance(self.table[key], list | dict):
            raise self._error(f'"{key}" takes one value.', key)
        try:
            return option.type_cast_value(context, texts if option.multiple else texts[0])
        except click.BadParameter as error:
            raise self._error(f'"{key}": {error.message}', key) from None

    def _as_arguments(self, key: str) -> list[str]:
        """Return a key's value, list or table as command-line arguments. A table gives `NAME=VALUE`."""
        value = self.table.get(key, [])
        listed = value if isinstance(value, list) else [value]
        pairs = value.items() if isinstance(value, dict) else [(None, item) for item in listed]
        if not all(type(item) in (str, int, float, datetime.date) for _, item in pairs):
            raise self._error(f'"{key}" must be text or a number, as on the command line.', key)
        return [f"{name}={item}" if name else str(item) for name, item in pairs]

    def _resolve_paths(self, text: str, option: click.Option) -> str:
        """Return the value with any path resolved against the folder of pyproject.toml."""
        if isinstance(option.type, click.Path):
            return shown(self.file.parent / Path(text).expanduser())
        name, value = split_name(text)
        if option.name == "targets" and (value.startswith(".") or "/" in value):
            value = self._resolve_if_exists(value)
        return f"{name}={value}" if name else value

    def _resolve_if_exists(self, text: str) -> str:
        path, bracket, extras = text.partition("[")
        resolved = self.file.parent / path
        return f"{resolved}{bracket}{extras}" if resolved.exists() else text

    def _error(self, message: str, key: str) -> InputError:
        start = max(self.text.find(f"tool.{_TOOL}"), 0)
        found = re.compile(rf"""(?m)(^\s*|\.)["']?({re.escape(key)})["']?\s*[=.\]]""").search(
            self.text, start
        )
        line = self.text.count("\n", 0, found.start(2) if found else start) + 1
        return InputError(f"[tool.{_TOOL}]: {message}", Place(self.file, line))


def long_name(option: click.Option) -> str | None:
    """Return the option's long name without the dashes, or None if it has only a short name."""
    return next((name[2:] for name in option.opts if name.startswith("--")), None)


def read_defaults(start: Path) -> Defaults:
    """Read the nearest pyproject.toml at or above `start`. Stop searching at the repository's root."""
    for folder in (start, *start.parents):
        if (folder / "pyproject.toml").is_file():
            return _read(folder / "pyproject.toml")
        if (folder / ".git").exists():
            break
    return Defaults()


def _read(file: Path) -> Defaults:
    text = read_text(file)
    if _TOOL not in text:
        return Defaults()
    table = parse_toml(text, file).get("tool", {}).get(_TOOL, {})
    if not isinstance(table, dict):
        raise InputError(f"tool.{_TOOL} must be a table. Write it as [tool.{_TOOL}].", Place(file))
    return Defaults(file, table, text)
