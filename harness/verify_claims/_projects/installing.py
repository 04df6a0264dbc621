"""Installing an app with a target over it. What the target does not force stays as the app has it."""

import contextlib
import copy
import platform
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from verify_claims._errors import NoVerdict
from verify_claims._files.text import read_text
from verify_claims._projects.project import Project, requirement_lines
from verify_claims._targets.cache import Slot
from verify_claims._targets.environment import Environment
from verify_claims._targets.target import Target

Uv = Callable[..., None]
_RESOLVED = "resolved.txt"
_ANY_DATE = "9000-01-01T00:00:00Z"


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
    uv("pip", "install", *common, f"--requirements={resolver.output}")
    named = {item.distribution for item in target.install}
    for folder in target.project.packages:
        uv("pip", "install", *common, f"--editable={folder}")
    return tuple(
        f"{name} {version} to {chosen[name]}"
        for name, version in sorted(resolver.preferred.items())
        if chosen.get(name, version) != version and name not in named
    )


def installed(environment: Environment) -> list[str] | None:
    """What `install` chose, without the app's local packages. None if it has an index of its own."""
    lines = list(requirement_lines(read_text(environment.interpreter.parent.parent / _RESOLVED)))
    if _has_index(lines) or any(line.startswith(("-f", "--find-links")) for line in lines):
        return None
    return [line for line in lines if (item := _parsed(line)) and not (item.url or "").startswith("file:")]


class _Resolver:
    """The app's exact versions are preferences: uv keeps each one unless something needs another."""

    def __init__(self, slot: Slot, target: Target, project: Project, uv: Uv, options: list[str]) -> None:
        self._slot, self._target, self._uv = slot, target, uv
        self._options = [option for option in options if option != "--compile-bytecode"]
        self.output = f"{slot.key}/{_RESOLVED}"  # uv runs in the cache, and splits some options at blanks
        exported = list(self._exported(project))
        # uv's export knows where a package comes from, which its bare name in pyproject.toml does not say.
        self._app = [*project.requirements, *exported]
        self.preferred = _versions([*self._app, *project.locked])
        self._own = [" ".join(item.arguments).replace("--editable=", "-e ") for item in target.install]
        self._named = {item.distribution for item in target.install} | set(_versions(target.pins))

    def resolve(self, extras: list[str]) -> dict[str, str]:
        indexes = [line for line in self._app if line.startswith("-") and not line.startswith("-e")]
        needed = set(self._compile([*indexes, *self._own], set()))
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
                return self._compile(lines, kept)
        # Another package forbids the target's version. To try that version is the point of the run.
        overrides = self._write("overrides.txt", self._own)
        return self._compile(lines, kept, f"--overrides={overrides}")

    def _loosened(self, line: str, needed: set[str] | None) -> str:
        if (parsed := _parsed(line)) is None:
            return line
        requirement, name = copy.copy(parsed), canonicalize_name(parsed.name)
        if name in self._named:
            requirement.url = None
        if name in self._named or _version(parsed) or name in (needed or ()):
            requirement.specifier = SpecifierSet()
        elif needed is not None:
            limits = [str(part) for part in parsed.specifier if part.operator in ("<", "<=", "!=")]
            requirement.specifier = SpecifierSet(",".join(limits))
        return str(requirement)

    def _compile(self, lines: list[str], kept: set[str], *more: str) -> dict[str, str]:
        draft = self._write("draft.txt", [f"{name}=={version}" for name, version in self.preferred.items()])
        undated = [f"--exclude-newer-package={name}={_ANY_DATE}" for name in sorted(kept)]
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
                self._uv("pip", "compile", str(file), f"--python={self._slot.interpreter}", output)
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


def _parsed(line: str) -> Requirement | None:
    try:
        return Requirement(line)
    except InvalidRequirement:
        return None


def _version(requirement: Requirement) -> str | None:
    exact = [part.version for part in requirement.specifier if part.operator in ("==", "===")]
    return next((version for version in exact if "*" not in version), None)


def _versions(lines: Iterable[str]) -> dict[str, str]:
    requirements = filter(None, map(_parsed, lines))
    return {
        canonicalize_name(requirement.name): version
        for requirement in requirements
        if (version := _version(requirement)) and (not requirement.marker or requirement.marker.evaluate())
    }
