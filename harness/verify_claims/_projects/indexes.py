"""The package indexes that an app's files name."""

import configparser
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from verify_claims._errors import InputError, Place
from verify_claims._files.text import read_text
from verify_claims._files.toml import Table, read_toml, table, tables

_OWN_FOLDER = re.compile(r"^(file:///\$\{PROJECT_ROOT\}|\{root:uri\})")
_OPTION = re.compile(r"(-i|-f|--index-url|--extra-index-url|--find-links|--no-index)[ =]*(.*)")
_LONG_NAMES = {"-i": "index-url", "-f": "find-links"}


@dataclass(frozen=True)
class Index:
    name: str
    url: str
    """Empty for the default index, which uv's settings choose."""
    flat: bool = False
    """Whether the index is one list of files, as for `--find-links`."""
    explicit: bool = False
    """Whether the index serves only the packages that name it."""
    default: bool = False
    """Whether the index replaces the default index."""
    patterns: tuple[str, ...] = ()
    """Globs for the packages that come from this index alone."""


DEFAULT = Index("default", "")
_NO_INDEX = Index("none", "none", explicit=True, default=True)


def locate(written: str, base: Path) -> Path | str:
    """Return the local path or the URL that a file in `base` means by `written`."""
    written = _OWN_FOLDER.sub(lambda _: base.as_uri(), written)
    parts = urlsplit(written)
    if len(parts.scheme) > 1 and (parts.scheme != "file" or parts.fragment):
        return written
    return (base / (url2pathname(parts.path) if parts.scheme == "file" else written)).resolve()


def index_of(entry: Table, base: Path, *, default: bool = False) -> Index:
    """Return the index of a table as uv, Poetry, PDM or Pipenv writes it."""
    name = str(entry.get("name", ""))
    written = os.path.expandvars(_OWN_FOLDER.sub(lambda _: base.as_uri(), str(entry.get("url", ""))))
    if not written or (name.lower() == "pypi" and not re.search(r"[/$]", written)):
        return DEFAULT
    place = locate(written, base)
    return Index(
        name,
        place.as_uri() if isinstance(place, Path) else place,
        flat=entry.get("format") == "flat" or entry.get("type") == "find_links",
        explicit=bool(entry.get("explicit")) or entry.get("priority") == "explicit",
        default=default or entry.get("default") is True,
        patterns=tuple(entry.get("include_packages", ())),
    )


def of_folder(folder: Path, settings: Table) -> Iterator[Index]:
    """Yield the indexes in a folder's pyproject.toml, which `settings` holds, and in its tools' files."""
    yield from of_uv(folder)
    yield from of_poetry(settings, folder)
    local = table(read_toml(folder / "pdm.toml"), "pypi")
    named = [entry | {"name": name} for name, entry in local.items() if isinstance(entry, dict)]
    for entry in [{**local, "name": "pypi"}, *named, *tables(table(settings, "tool", "pdm").get("source"))]:
        if entry.get("url"):
            yield index_of(entry, folder, default=entry.get("name") == "pypi")


def of_uv(folder: Path) -> Iterator[Index]:
    """Yield the indexes in uv's settings for a folder and for its parents."""
    for home in (folder, *folder.parents):
        for settings in (
            read_toml(home / "uv.toml"),
            table(read_toml(home / "pyproject.toml"), "tool", "uv"),
        ):
            for section in (settings, table(settings, "pip")):
                yield from (index_of(entry, home) for entry in tables(section.get("index")))
                yield from _of_options(section.items(), home)
        if (home / ".git").exists() or (home / "uv.toml").is_file():
            return


def of_poetry(settings: Table, base: Path) -> Iterator[Index]:
    for entry in tables(table(settings, "tool", "poetry").get("source")):
        is_primary = entry.get("priority", "primary") in ("primary", "default") and not entry.get("secondary")
        yield index_of(entry, base, default=is_primary)


def of_pipenv(lock: Table, base: Path) -> Iterator[Index]:
    # Pipenv looks into any index but the first only for the packages that name it.
    for number, entry in enumerate(tables(table(lock, "_meta").get("sources"))):
        yield index_of(entry | {"explicit": number > 0}, base, default=number == 0)


def of_line(line: str, base: Path) -> list[Index]:
    """Return the index that a line of a requirements file names, if it names one."""
    if (option := _OPTION.fullmatch(line)) is None:
        return []
    name = _LONG_NAMES.get(option[1], option[1].removeprefix("--"))
    return list(_of_options([(name, option[2].strip("'\"") or True)], base))


def of_pip_config(path: Path) -> Iterator[Index]:
    parser = configparser.RawConfigParser()
    try:
        parser.read_string(read_text(path))
        for section in filter(parser.has_section, ("install", "global")):
            for key, text in parser.items(section):
                name = key.replace("_", "-")
                value = parser.getboolean(section, key) if name == "no-index" else text.split()
                yield from _of_options([(name, value)], path.parent)
    except (configparser.Error, ValueError) as error:
        place = Place(path, getattr(error, "lineno", None))
        raise InputError("is not a valid pip configuration file. Check its syntax.", place) from None


def _of_options(options: Iterable[tuple[str, object]], base: Path) -> Iterator[Index]:
    for name, value in options:
        if name == "no-index" and value:
            yield _NO_INDEX
        elif name in ("index-url", "extra-index-url", "find-links"):
            for url in value if isinstance(value, list) else [value]:
                entry = {"url": url, "format": "flat" if name == "find-links" else "simple"}
                yield index_of(entry, base, default=name == "index-url")
