"""Telling uv which index each of an app's packages may come from."""

import os
import re
import tomllib
from collections.abc import Callable, Collection, Iterable
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import urlsplit

import tomli_w
from markupsafe import escape
from packaging.utils import canonicalize_name

from verify_claims._errors import NoVerdict
from verify_claims._files.requirements import requirement_lines, without_credentials
from verify_claims._files.toml import Table, read_toml, tables
from verify_claims._naming import digest
from verify_claims._projects.indexes import Index, locate
from verify_claims._projects.locks import Release, hashes_of
from verify_claims._projects.project import Project

Uv = Callable[..., str]
"""Runs uv in the parent of the working folder, and returns what it prints."""
# With these, uv builds nothing, and also finds a release that would not install here.
_LOOK_UP = ("--no-deps", "--universal", "--python-version=3.99", "--format=pylock.toml")


class Sources:
    def __init__(self, projects: list[Project], work: Path, uv: Uv, python: str) -> None:
        self._work, self._uv, self._python = work, uv, f"--python={python}"
        # An app that names uv's built-in index means the default one, for which the user may have a mirror.
        self.default = Index("", self._default_url())
        self._public = {"", _address(self.default.url), _address(self._default_url("--no-config"))}
        named = [index for project in projects for index in project.indexes]
        self._own = [index for index in named if self._is_own(index)]
        self._general = sorted((at for at in self._own if not at.explicit), key=lambda at: at.default)
        keeps_default = any(not self._is_own(index) and not index.explicit for index in named)
        self.replaces_default = any(index.default for index in self._own) and not keeps_default
        self.origins = {name: at for one in projects for name, at in one.indexed if self._is_own(at)}
        """For each package, the only index that the package may come from."""

    @property
    def is_private(self) -> bool:
        return bool(self._general or self.origins or self.replaces_default)

    def origin(self, name: str) -> Index | None:
        listing = (at for at in self._own for glob in at.patterns if fnmatch(name, glob.replace("_", "-")))
        return self.origins.get(name) or next(listing, None)

    def search_first(self, names: Iterable[str]) -> None:
        """Search the indexes of these packages first, since those indexes also hold their dependencies."""
        self._general[:0] = filter(None, map(self.origin, names))

    def add_locked(self, releases: list[Release]) -> None:
        """Tie each release to the index or the files that its lock file names."""
        declared = {_address(index.url): index for index in self._own}
        for release in releases:
            if (index := release.index) and self._is_own(index):
                self.origins.setdefault(release.name, declared.get(_address(index.url), index))
        for release in self._not_served([one for one in releases if one.urls]):
            links = [f'<a href="{escape(url)}">{escape(url.rpartition("/")[2])}</a>' for url in release.urls]
            self.write(page := f"{release.name}.html", links)
            self.origins[release.name] = Index("", (self._work / page).as_uri(), flat=True)

    def options(self, *, with_default: bool = False) -> list[str]:
        """Return the options that make uv ask the app's indexes first, and stop at the first hit."""
        if not self.is_private:
            return []
        # Only a settings file can put a flat index first. uv adds the user's own, unless one is named.
        named = os.environ.get("UV_CONFIG_FILE")
        settings = read_toml(Path(named)) if named else {}
        own = {entry["url"]: entry for entry in map(_entry, self._general)}
        settings["index"] = [*own.values(), *tables(settings.get("index"))]
        file = self.write("settings/uv.toml", [tomli_w.dumps(settings)])
        is_only = named or "UV_NO_CONFIG" in os.environ
        options = [f"--config-file={file}" if is_only else f"--project={Path(file).parent}"]
        if self.replaces_default and not with_default:
            (empty := self._work / "no-index").mkdir(exist_ok=True)
            options.append(f"--default-index={empty.as_uri()}")
        return [*options, "--index-strategy=first-index"]

    def ties(self, names: Iterable[str]) -> list[str]:
        """Return the file, if one is needed, that requires each of these packages from its own index."""
        if not (tied := {name: _entry(index) for name in sorted(names) if (index := self.origin(name))}):
            return []
        uv = {
            "sources": {name: {"index": entry["name"]} for name, entry in tied.items()},
            "index": list({entry["name"]: entry | {"explicit": True} for entry in tied.values()}.values()),
        }
        project = {"name": "verify-claims-app", "version": "0", "dependencies": list(tied)}
        return [self.write("pyproject.toml", [tomli_w.dumps({"project": project, "tool": {"uv": uv}})])]

    def from_default(self, annotated: str) -> list[str]:
        """Return the packages that uv's annotations show to come from the default index."""
        found = re.findall(r"(?m)^([\w.-]+)==.*\n(?: +#.*\n)*? +# from (.+)", annotated)
        return [canonicalize_name(name) for name, url in found if _address(url) in self._public]

    def look_up(self, versions: dict[str, str | None]) -> list[Table]:
        """Return these releases as pylock.toml lists them. Raise NoVerdict if an index lacks one."""
        pins = self.write("look-up.txt", [f"{name}=={version}" for name, version in versions.items()])
        arguments = [pins, *self.ties(versions), *self.options(), *_LOOK_UP, self._python]
        return tables(tomllib.loads(self._uv("pip", "compile", *arguments)).get("packages"))

    def write(self, name: str, lines: Iterable[str]) -> str:
        """Write a working file. Return its relative path, because uv splits some options at spaces."""
        (self._work / name).parent.mkdir(exist_ok=True)
        (self._work / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return f"{self._work.name}/{name}"

    def _not_served(self, releases: Collection[Release]) -> list[Release]:
        """Return the releases whose exact files no index serves. A target may upgrade the other releases."""
        try:
            packages = self.look_up({one.name: one.version for one in releases}) if releases else []
        except NoVerdict:
            halves = (list(releases)[::2], list(releases)[1::2])
            return list(releases) if len(releases) == 1 else [r for h in halves for r in self._not_served(h)]
        files = [file for one in packages for key in ("wheels", "sdist") for file in tables(one.get(key))]
        served = {mark for file in files for mark in (file.get("url"), *hashes_of(file))}
        return [one for one in releases if served.isdisjoint((*one.hashes, *one.urls))]

    def _default_url(self, *options: str) -> str:
        arguments = [self.write("nothing.txt", []), "--emit-index-url", "--no-header", self._python]
        hidden = ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_CONFIG_FILE") if options else ()
        lines = requirement_lines(self._uv("pip", "compile", *arguments, *options, hidden=hidden))
        return next((line.partition(" ")[2] for line in lines if line.startswith("--index-url")), "")

    def _is_own(self, index: Index) -> bool:
        return _address(index.url) not in self._public


def _address(url: str) -> str:
    return without_credentials(url).rstrip("/")


def _entry(index: Index) -> Table:
    """Return the index as uv's settings give it. uv finds credentials by its name."""
    place = locate(index.url, Path())
    if unset := re.search(r"\$(?:\{|%7B)(\w+)", index.url):
        raise NoVerdict(f"the address of one of the app's indexes needs the variable {unset[1]}. Set it.")
    if isinstance(place, Path) and not place.exists():  # uv would pass on to the next index
        raise NoVerdict(f"the app's index {urlsplit(index.url).path} does not exist. Correct its path.")
    name = re.sub(r"[^\w.-]", "-", index.name) or f"index-{digest(index.url, 8)}"
    return {"name": name, "url": index.url, "format": "flat" if index.flat else "simple"}
