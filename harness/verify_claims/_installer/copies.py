"""Local packages are built in copies of their folders, because a build writes beside the source."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import tomli_w

from verify_claims._files.atomic import write_atomically
from verify_claims._files.text import read_text
from verify_claims._files.toml import parse_toml, read_toml, table, tables
from verify_claims._targets import cache

_LARGE = 8 << 20
_NOT_SOURCE = {"node_modules", "__pycache__", ".mypy_cache", ".ruff_cache", ".tox"}
_MARKS_OF_ENVIRONMENTS = ("pyvenv.cfg", "conda-meta")
_STORES_OF_GIT = {"objects", "lfs", "modules", "worktrees"}
_MODULES = (".py", ".so", ".pyd")
_FINDER = '''"""Finds the modules that a build generated, which the project's own folder lacks."""
import importlib.util, sys

class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, FILES[name]) if name in FILES else None

sys.meta_path.append(Finder)
FILES = '''


class Copies:
    """Copies of local packages. Each keeps its full path below `home`, so relative paths still work."""

    def __init__(self, home: Path, folders: Iterable[Path]) -> None:
        self._home = home.resolve()
        self._folders = sorted(folders, key=lambda folder: len(folder.parts))
        self._created: list[Path] = []

    def __enter__(self) -> "Copies":
        for folder in self._folders:
            self._copy(folder)
        for folder in self._folders:
            self._link_parent_files(folder)
            self._redirect_sources(folder)
        return self

    def __exit__(self, *_: object) -> None:
        """Remove the copies, but keep the files that the builds generated."""
        for path in reversed(self._created):
            with contextlib.suppress(OSError):
                path.rmdir() if path.is_dir() and not path.is_symlink() else path.unlink()

    def of(self, path: Path) -> Path:
        return self._home / path.relative_to(path.anchor)

    def original(self, path: Path) -> Path:
        is_copy = path.is_relative_to(self._home)
        return Path(path.anchor, path.relative_to(self._home)) if is_copy else path

    def redirected(self, text: str) -> str:
        """Return the text with each folder's absolute path or URL replaced by that of its copy."""
        pairs = {str(folder): str(self.of(folder)) for folder in self._folders}
        pairs |= {folder.as_uri(): self.of(folder).as_uri() for folder in self._folders}
        pattern = rf"""(?<![^\s"'=@])({"|".join(map(re.escape, pairs))})(?=/?([\s"'\[;#]|$))"""
        return re.sub(pattern, lambda found: pairs[found[1]], text) if pairs else text

    def point_back(self, site: Path) -> None:
        """Make the editable installs in `site` import from the real folders, so that edits are seen."""
        for file in (*site.glob("*.pth"), *site.glob("_*.py"), *site.glob("*.dist-info/direct_url.json")):
            text = before = file.read_text(encoding="utf-8", errors="replace")
            for folder in self._folders:
                text = text.replace(self.of(folder).as_uri(), folder.as_uri())
            text = re.sub(rf"""{re.escape(str(self._home))}[^"'\n]*""", self._original, text)
            if text != before:
                write_atomically(file, text)  # a new file, since uv links its cache to the old one
        if generated := dict(self._generated()):
            write_atomically(site / "_generated_modules.py", f"{_FINDER}{generated!r}\n")
            write_atomically(site / "_generated_modules.pth", "import _generated_modules\n")

    def _redirect_sources(self, folder: Path) -> None:
        """Name each local source by its copy's absolute path, as uv prints a relative one with no base."""
        if not (file := self.of(folder / "pyproject.toml")).is_file():
            return
        settings = parse_toml(self.redirected(read_text(file)), folder / file.name)
        for source in table(settings, "tool", "uv", "sources").values():
            for entry in (entry for entry in tables(source) if "path" in entry):
                entry["path"] = os.path.normpath(file.parent / entry["path"])
        if settings != read_toml(file):
            write_atomically(file, tomli_w.dumps(settings))

    def _original(self, found: re.Match[str]) -> str:
        real = found[0].removeprefix(str(self._home))
        return real if Path(real).exists() or Path(f"{real}.py").exists() else found[0]

    def _generated(self) -> Iterator[tuple[str, str]]:
        copied = set(self._created)
        for top in map(self.of, self._folders):
            for file in (Path(here, name) for here, _, names in os.walk(top) for name in names):
                parts = file.relative_to(top).with_name(file.name.partition(".")[0] or "_").parts
                if file.suffix in _MODULES and file not in copied and parts[0] != "build":
                    name = ".".join(parts[1:] if parts[0] in ("src", "lib", "python") else parts)
                    yield name.removesuffix(".__init__"), str(file)

    def _copy(self, path: Path) -> None:
        copy = self.of(path)
        if os.path.lexists(copy) or not os.access(path, os.R_OK):
            return
        copy.parent.mkdir(parents=True, exist_ok=True)
        self._created.append(copy)
        if path.is_file():
            is_data = path.stat().st_size > _LARGE and path.suffix not in _MODULES
            copy.symlink_to(path) if is_data else shutil.copy(path, copy)
        elif path.is_symlink():
            copy.symlink_to(path.readlink())
        elif path.parent.name == ".git" and path.name in _STORES_OF_GIT:
            copy.symlink_to(path)
        elif path.is_dir():
            copy.mkdir()
            for entry in filter(_is_source, path.iterdir()):
                self._copy(entry)

    def _link_parent_files(self, folder: Path) -> None:
        """Link the files above a folder. A build may read a README, workspace settings or git's version."""
        for inner, parent in zip((folder, *folder.parents), folder.parents, strict=False):
            if (inner / ".git").exists() or not os.access(parent, os.R_OK):
                return
            for entry in parent.iterdir():
                if entry.name == ".git":
                    self._copy(entry)
                elif not os.path.lexists(link := self.of(entry)):
                    link.symlink_to(entry)
                    self._created.append(link)


def _is_source(path: Path) -> bool:
    is_environment = any(os.path.lexists(path / mark) for mark in _MARKS_OF_ENVIRONMENTS)
    # setuptools would take our own report folder for a second package, and refuse to build.
    is_report = path.name == "reports" and [entry.name for entry in path.glob("*")] == ["latest"]
    return not (path.name in _NOT_SOURCE or is_environment or is_report or path == cache.root().resolve())
