"""Installing an app with a target over it. What the target does not force stays as the app has it."""

import contextlib
import copy
import json
import platform
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from verify_claims._errors import NoVerdict
from verify_claims._files.requirements import as_requirement, requirement_lines
from verify_claims._files.text import read_text
from verify_claims._projects.origins import Index
from verify_claims._projects.project import Project
from verify_claims._targets.cache import Slot
from verify_claims._targets.environment import Environment
from verify_claims._targets.target import Target

Uv = Callable[..., None]
_RESOLVED = "resolved.txt"
_INDEXED = "pyproject.toml"


def python_for(target: Target) -> str:
    """What to ask uv for: the target's version, else our own Python if the app runs on that."""
    wanted = target.project.python if target.project else None
    with contextlib.suppress(InvalidSpecifier):
        if wanted and platform.python_version() not in SpecifierSet(wanted):
            return target.python or wanted
    return target.python or sys.executable


def install(slot: Slot, target: Target, extras: list[str], uv: Uv, options: list[str]) -> tuple[str, ...]:
    """Gives a line for each of the app's own versions that had to move."""
    assert target.project is not None
    resolver = _Resolver(slot, target, target.project, uv, options)
    chosen = resolver.resolve(extras)
    common = [f"--python={slot.interpreter}", "--compile-bytecode", "--no-deps"]
    files = [resolver.output, *resolver.indexed]
    uv("pip", "install", *common, *(f"--requirements={file}" for file in files))
    named = {item.distribution for item in target.install}
    for folder, name in target.project.packages:
        if name is None or name not in named:
            uv("pip", "install", *common, f"--editable={folder}")
    return tuple(
        f"{name} {version} to {chosen[name]}"
        for name, version in sorted(resolver.preferred.items())
        if chosen.get(name, version) != version and name not in named
    )


def installed(environment: Environment) -> list[str] | None:
    """What `install` chose, without the app's local packages. None if it has an index of its own."""
    folder = environment.interpreter.parent.parent
    lines = list(requirement_lines(read_text(folder / _RESOLVED)))
    has_links = any(line.startswith(("-f", "--find-links")) for line in lines)
    if _has_index(lines) or has_links or (folder / _INDEXED).exists():
        return None
    return [
        line for line in lines if (item := as_requirement(line)) and not (item.url or "").startswith("file:")
    ]


class _Resolver:
    """The app's exact versions are preferences: uv keeps each one unless something needs another."""

    def __init__(self, slot: Slot, target: Target, project: Project, uv: Uv, options: list[str]) -> None:
        self._slot, self._target, self._uv = slot, target, uv
        self._options = [option for option in options if option != "--compile-bytecode"]
        self.output = f"{slot.key}/{_RESOLVED}"  # uv runs in the cache, and splits some options at blanks
        self._indexes = [line for line in project.requirements if line[:1] == "-" and line[:2] != "-e"]
        exported = list(self._exported(project))
        # uv's export knows where a package comes from, which its bare name in pyproject.toml does not say.
        self._app = [*project.requirements, *exported]
        self.preferred = _versions([*self._app, *project.locked])
        self._own = [" ".join(item.arguments).replace("--editable=", "-e ") for item in target.install]
        self._named = {item.distribution for item in target.install} | set(_versions(target.pins))
        self._private = {name: at for name, at in project.indexed if name not in self._named}
        self.indexed = self._indexed(self._private)

    def resolve(self, extras: list[str]) -> dict[str, str]:
        needed = set(self._compile([*self._indexes, *self._own], set()))
        # An as-of date is for the target and what it needs. It takes no other package off its version.
        kept = set(self.preferred) - needed if self._target.as_of else set()
        chosen, tried = self._attempts(needed, kept, extras), set[str]()
        # One that must move all the same goes to that date too, if it existed by then.
        while moved := sorted(n for n in kept - tried if chosen.get(n) not in (None, self.preferred[n])):
            tried.add(moved[0])
            with contextlib.suppress(NoVerdict):
                chosen = self._attempts(needed, kept - {moved[0]}, extras)
                kept.remove(moved[0])
        return chosen

    def _attempts(self, needed: set[str], kept: set[str], extras: list[str]) -> dict[str, str]:
        """The app's ranges give way as late as they can."""
        for gives_way in (False, True):
            lines = [self._loosened(line, needed if gives_way else None) for line in self._app]
            lines = [*lines, *self._own, *extras]
            with contextlib.suppress(NoVerdict):
                return self._compile(lines, kept, *self.indexed)
        # Another package forbids the target's version. To try that version is the point of the run.
        overrides = self._write("overrides.txt", self._own)
        return self._compile(lines, kept, *self.indexed, f"--overrides={overrides}")

    def _loosened(self, line: str, needed: set[str] | None) -> str:
        if (parsed := as_requirement(line)) is None:
            return line
        loose, name = copy.copy(parsed), canonicalize_name(parsed.name)
        if name in self._named:
            loose.url = None
        if name in self._named or _version(parsed) or name in (needed or ()):
            loose.specifier = SpecifierSet()
        elif needed is not None:
            limits = [str(part) for part in parsed.specifier if part.operator in ("<", "<=", "!=")]
            loose.specifier = SpecifierSet(",".join(limits))
        return str(loose)

    def _indexed(self, packages: dict[str, Index]) -> list[str]:
        """The file, if one is needed, that ties these to their indexes. A requirements file cannot."""
        if not packages:
            return []
        lines = ["[project]", 'name = "verify-claims-app"', 'version = "0"']
        lines += [f"dependencies = {json.dumps(list(packages))}", "[tool.uv.sources]"]
        lines += [f'"{name}" = {{index = {json.dumps(at.name)}}}' for name, at in packages.items()]
        for at in dict.fromkeys(packages.values()):
            lines += ["[[tool.uv.index]]", f"name = {json.dumps(at.name)}", f"url = {json.dumps(at.url)}"]
            lines += ["explicit = true"]
        return [self._write(_INDEXED, lines)]

    def _compile(self, lines: list[str], kept: set[str], *more: str) -> dict[str, str]:
        draft = self._write("draft.txt", [f"{name}=={version}" for name, version in self.preferred.items()])
        # A private index may not say when a file was uploaded, and then no date would let it through.
        undated = [f"--exclude-newer-package={name}=false" for name in sorted({*kept, *self._private})]
        arguments = [self._write("wanted.txt", lines), *self._options, *undated, *more]
        arguments += ["--emit-index-url"] if _has_index(lines) else []
        self._uv("pip", "compile", *arguments, "--emit-find-links", f"--output-file={draft}")
        (self._slot.folder / "draft.txt").replace(self._slot.folder / _RESOLVED)
        return _versions(self._read(_RESOLVED))

    def _exported(self, project: Project) -> Iterator[str]:
        output = f"--output-file={self._slot.folder / 'exported.txt'}"
        files = list(project.exported)
        for file, following in zip(files, [*files[1:], None], strict=False):
            if file.name == "uv.lock":
                continue
            (self._slot.folder / "exported.txt").unlink(missing_ok=True)
            if following and following.name == "uv.lock":
                flags = ("--frozen", "--no-hashes", "--no-default-groups", "--no-emit-project")
                self._uv("export", f"--project={file.parent}", *flags, output)
                base = following.parent
            else:
                indexes = self._write("indexes.txt", self._indexes)
                self._uv("pip", "compile", str(file), indexes, f"--python={self._slot.interpreter}", output)
                base = file.parent
            yield from (_from(base, line) for line in self._read("exported.txt"))

    def _write(self, name: str, lines: Iterable[str]) -> str:
        (self._slot.folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return f"{self._slot.key}/{name}"

    def _read(self, name: str) -> list[str]:
        return list(requirement_lines((self._slot.folder / name).read_text(encoding="utf-8")))


def _has_index(lines: list[str]) -> bool:
    return any(line.startswith(("-i", "--index-url", "--extra-index-url")) for line in lines)


def _from(base: Path, line: str) -> str:
    """uv exports a local package by its path from the lock file."""
    editable, path = ("-e ", line[3:]) if line.startswith("-e ") else ("", line)
    path, separator, marker = path.partition(" ; ")
    return f"{editable}{(base / path).resolve().as_uri()}{separator}{marker}" if path[:1] == "." else line


def _version(item: Requirement) -> str | None:
    exact = [part.version for part in item.specifier if part.operator in ("==", "===")]
    return next((version for version in exact if "*" not in version), None)


def _versions(lines: Iterable[str]) -> dict[str, str]:
    return {
        canonicalize_name(item.name): version
        for item in filter(None, map(as_requirement, lines))
        if (version := _version(item)) and (not item.marker or item.marker.evaluate())
    }
