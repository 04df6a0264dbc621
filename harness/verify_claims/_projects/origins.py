"""Where an app gets the packages that are not on the default index.

Asked for by name alone, such a package would be missing, or be a stranger's package of that name.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.markers import Marker

from verify_claims._files.requirements import as_requirement
from verify_claims._files.toml import Table, table, tables

# The most exact first, as Poetry, PDM, Pipenv and pylock.toml spell them.
_REVISIONS = ("resolved_reference", "revision", "commit-id", "ref", "rev", "tag", "branch", "reference")
_OWN_FOLDER = re.compile(r"^(file:///\$\{PROJECT_ROOT\}|\{root:uri\})")


@dataclass(frozen=True)
class Index:
    """The only index that a package may come from."""

    name: str
    url: str


Origin = Path | str | Index
"""A local folder or file, a URL, or an index."""
Origins = Iterator[tuple[str, Origin]]


def of_lock(packages: list[Table], base: Path) -> Origins:
    """From poetry.lock, pdm.lock or pylock.toml."""
    for package in packages:
        parts = (table(package, key) for key in ("source", "vcs", "directory", "archive"))
        entry = next(filter(None, parts), package)
        if entry.get("type") == "git":
            entry = entry | {"git": entry.get("url") or (base / entry.get("path", "")).as_uri()}
        if entry.get("type") != "legacy" and (origin := _direct(entry, base)):
            yield package.get("name", ""), origin


def of_pipenv(lock: Table, base: Path) -> Origins:
    # Pipenv looks into any index but the first only for the packages that name it.
    others = tables(table(lock, "_meta").get("sources"))[1:]
    for name, entry in table(lock, "default").items():
        if origin := _direct(entry, base) or _named(entry.get("index"), others, base):
            yield name, origin


def of_settings(settings: Table, base: Path) -> Origins:
    """From pyproject.toml."""
    poetry, uv = table(settings, "tool", "poetry"), table(settings, "tool", "uv")
    sources = tables(poetry.get("source"))
    for name, given in table(poetry, "dependencies").items():
        for entry in filter(_applies, tables(given)):
            if origin := _direct(entry, base) or _named(entry.get("source"), sources, base):
                yield name, origin
    for name, given in table(uv, "sources").items():  # uv itself exports its other kinds of source
        for entry in filter(_applies, tables(given)):
            if origin := _named(entry.get("index"), tables(uv.get("index")), base):
                yield name, origin
    optional = table(settings, "project", "optional-dependencies").values()
    for lines in (table(settings, "project").get("dependencies", []), *optional):
        for item in map(as_requirement, map(str, lines)):
            if item and item.url and (not item.marker or item.marker.evaluate()):
                yield item.name, _place(item.url, base)


def indexes_of_settings(settings: Table, base: Path) -> Iterator[str]:
    """Lines of a requirements file, for the indexes in which the app looks for any package."""
    tool = table(settings, "tool")
    uv = table(tool, "uv")
    indexes = [
        *tables(table(tool, "poetry").get("source")),
        *tables(table(tool, "pdm").get("source")),
        *tables(uv.get("index")),
        *({"url": url} for url in [*uv.get("extra-index-url", []), uv.get("index-url")]),
    ]
    return _options(indexes, base)


def indexes_of_pipenv(lock: Table, base: Path) -> Iterator[str]:
    return _options(tables(table(lock, "_meta").get("sources"))[:1], base)


def _options(indexes: list[Table], base: Path) -> Iterator[str]:
    for index in filter(_is_own, indexes):
        if not index.get("explicit") and index.get("priority") != "explicit":
            is_flat = index.get("format") == "flat" or index.get("type") == "find_links"
            yield f"{'--find-links' if is_flat else '--extra-index-url'} {_url(index, base)}"


def _is_own(index: Table) -> bool:
    """The default index goes by this name. It is left to uv's settings, which may choose a mirror."""
    return bool(index.get("url")) and str(index.get("name")).lower() != "pypi"


def _url(index: Table, base: Path) -> str:
    place = _place(index["url"], base)
    return place.as_uri() if isinstance(place, Path) else place


def _named(name: str | None, indexes: list[Table], base: Path) -> Index | None:
    found = (index for index in filter(_is_own, indexes) if name and index.get("name") == name)
    return next((Index(index["name"], _url(index, base)) for index in found), None)


def _applies(entry: Table) -> bool:
    marker = entry.get("marker") or entry.get("markers")
    return not ("extra" in entry or "group" in entry) and (not marker or Marker(marker).evaluate())


def _direct(entry: Table, base: Path) -> Path | str | None:
    inside = f"#subdirectory={entry['subdirectory']}" if entry.get("subdirectory") else ""
    if repository := entry.get("git"):
        url = re.sub(r"^([\w.-]+@[\w.-]+):/?", r"ssh://\1/", repository.removeprefix("git+"))
        revision = next((f"@{entry[key]}" for key in _REVISIONS if entry.get(key)), "")
        return f"git+{url}{revision}{inside}"
    written = entry.get("path") or entry.get("url") or entry.get("file")
    place = _place(written, base) if written else None
    return place + inside if isinstance(place, str) else place


def _place(written: str, base: Path) -> Path | str:
    written = _OWN_FOLDER.sub(lambda _: base.as_uri(), written)
    parts = urlsplit(written)
    if len(parts.scheme) > 1 and (parts.scheme != "file" or parts.fragment):
        return written
    return (base / (url2pathname(parts.path) if parts.scheme == "file" else written)).resolve()
