"""An app's dependencies, as its files state them. Reading installs nothing."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from verify_claims._errors import InputError, Place
from verify_claims._files.text import read_text
from verify_claims._naming import digest

_TOML_LOCKS = ("poetry.lock", "pdm.lock", "pylock.toml")
_PINNED_LISTS = ("requirements.lock", "requirements.txt")
_INCLUDE = re.compile(r"(-r|-c|--requirement|--constraint)[ =]*(.+)")
_LOCAL = re.compile(r"(?:(?:-e|--editable)[ =]*)?(?:file:)?(\.[^\[;]*|/[^\[;]*)(\[.*\])?")


@dataclass(frozen=True)
class Project:
    folder: Path
    requirements: tuple[str, ...] = ()
    """Lines of a requirements file."""
    locked: tuple[str, ...] = ()
    """The versions that its lock file gives, each as `name==version`."""
    exported: tuple[Path, ...] = ()
    """The files that only uv can turn into requirements: uv.lock, setup.py, a dynamic pyproject.toml."""
    packages: tuple[Path, ...] = ()
    """The folders that are themselves installed."""
    python: str | None = None
    """The versions that it runs on."""

    def fingerprint(self) -> str:
        """The app's code is read in place, so two copies of an app that is no package share environments."""
        builds = [folder / name for folder in self.packages for name in ("pyproject.toml", "setup.py")]
        files = [(str(file), read_text(file)) for file in (*self.exported, *builds) if file.is_file()]
        return digest((self.requirements, self.locked, files, self.python), 64)


def read_project(folder: Path, more: Iterable[str] = ()) -> Project:
    """`more` are requirements, and folders of the app, that a framework's own settings file lists."""
    reader = _Reader()
    reader.folder(folder)
    for line in more:
        if line.startswith((".", "/")):
            reader.folder((folder / line).resolve())
        else:
            reader.requirements.append(line)
    python = _table(_toml(folder / "pyproject.toml"), "project").get("requires-python")
    parts = (reader.requirements, reader.locked, reader.exported, reader.packages)
    requirements, locked, exported, packages = (tuple(dict.fromkeys(part)) for part in parts)
    return Project(folder, requirements, locked, exported, packages, python)  # type: ignore[arg-type]


@dataclass
class _Reader:
    requirements: list[str] = field(default_factory=list)
    locked: list[str] = field(default_factory=list)
    exported: list[Path] = field(default_factory=list)
    packages: list[Path] = field(default_factory=list)
    seen: set[Path] = field(default_factory=set)

    def folder(self, folder: Path) -> None:
        if folder in self.seen:
            return
        self.seen.add(folder)
        settings = _toml(folder / "pyproject.toml")
        project, tool = _table(settings, "project"), _table(settings, "tool")
        poetry = _table(tool, "poetry")
        is_package = "build-system" in settings and poetry.get("package-mode", True)
        if (is_package and _table(tool, "uv").get("package", True)) or (folder / "setup.py").is_file():
            self.packages.append(folder)
        self.requirements += [*map(str, project.get("dependencies", [])), *_poetry_requirements(poetry)]
        if lock := _uv_lock(folder):
            self.exported.append(folder / "pyproject.toml")
            self.exported.append(lock)
            return
        if "dependencies" in project.get("dynamic", []) or _table(tool, "uv").get("sources"):
            self.exported.append(folder / "pyproject.toml")
        elif (folder / "setup.py").is_file() and not project:
            self.exported.append(folder / "setup.py")
        self._locks(folder, has_roots=bool(project.get("dependencies") or poetry))

    def _locks(self, folder: Path, *, has_roots: bool) -> None:
        if pins := next(filter(None, (_toml_pins(folder / name) for name in _TOML_LOCKS)), None):
            self.locked += pins
            self.requirements += [] if has_roots else pins
        elif (folder / "Pipfile.lock").is_file():
            self.requirements += _pipenv_pins(folder / "Pipfile.lock")
        elif lists := [folder / name for name in _PINNED_LISTS if (folder / name).is_file()]:
            self._list(lists[0], folder, self.requirements)

    def _list(self, path: Path, base: Path, into: list[str]) -> None:
        if path.resolve() in self.seen:
            return
        self.seen.add(path.resolve())
        for line in requirement_lines(read_text(path)):
            if include := _INCLUDE.fullmatch(line):
                self._list(path.parent / include[2], base, into if "-r" in include[1] else self.locked)
            elif (local := _LOCAL.fullmatch(line)) and (base / local[1]).is_dir():
                self.folder((base / local[1]).resolve())
            else:
                into.append(f"{(base / local[1]).resolve()}{local[2] or ''}" if local else line)


def requirement_lines(text: str) -> Iterator[str]:
    """Without comments and hashes. A hash could not hold once a target moves a package."""
    for line in text.replace("\\\n", " ").split("\n"):
        bare = re.sub(r"(^|\s)#.*|--hash[= ]\S+|--require-hashes", "", line).strip()
        if bare:
            yield bare


def _uv_lock(folder: Path) -> Path | None:
    """Its own, or that of the workspace which it belongs to."""
    if not (folder / "pyproject.toml").is_file():
        return None
    for parent in (folder, *folder.parents):
        if (lock := parent / "uv.lock").is_file():
            sources = [_table(package, "source") for package in _toml(lock).get("package", [])]
            place = folder.relative_to(parent).as_posix()
            return lock if any(place in source.values() for source in sources) else None
    return None


def _toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path)) if path.is_file() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"invalid TOML: {error}.", Place(path)) from None


def _table(data: Any, key: str) -> dict[str, Any]:
    value = data.get(key) if isinstance(data, dict) else None
    return value if isinstance(value, dict) else {}


def _toml_pins(path: Path) -> list[str]:
    lock = _toml(path)
    packages = lock.get("package") or lock.get("packages") or []
    return [f"{item['name']}=={item['version']}" for item in packages if "name" in item and "version" in item]


def _pipenv_pins(path: Path) -> list[str]:
    try:
        packages = json.loads(read_text(path))["default"]
        return [
            name + item.get("version", "") + (f" ; {item['markers']}" if "markers" in item else "")
            for name, item in packages.items()
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError("is not a lock file of Pipenv. Make it again.", Place(path)) from None


def _poetry_requirements(poetry: dict[str, Any]) -> Iterator[str]:
    for name, given in _table(poetry, "dependencies").items():
        entry = given if isinstance(given, dict) else {"version": given if isinstance(given, str) else "*"}
        if name != "python" and not entry.get("optional"):
            extras = f"[{','.join(entry['extras'])}]" if entry.get("extras") else ""
            revision = "".join(f"@{entry[key]}" for key in ("rev", "tag", "branch") if key in entry)
            source = f" @ git+{entry['git']}{revision}" if "git" in entry else ""
            yield name + extras + (source or _poetry_range(str(entry.get("version", "*"))))


def _poetry_range(text: str) -> str:
    if found := re.fullmatch(r"([\^~])(\d+(?:\.\d+)*)", text):
        parts = found[2].split(".")
        first = next((index for index, part in enumerate(parts) if int(part)), len(parts) - 1)
        kept = parts[: first + 1] if found[1] == "^" else parts[:2]
        return f">={found[2]},=={'.'.join(kept)}.*"
    if text[:1].isdigit():
        return f"=={text}"
    return text if text.startswith(("<", ">", "==", "!=", "~=")) and "|" not in text else ""
