"""Resolving an app together with a target. The app keeps each version that the target does not change."""

import contextlib
import copy
from collections.abc import Iterable, Iterator
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, canonicalize_version

from verify_claims._errors import NoVerdict
from verify_claims._files.requirements import as_requirement, exact_version, name_in, requirement_lines
from verify_claims._installer.copies import Copies
from verify_claims._installer.sources import Sources, Uv
from verify_claims._projects.project import Project
from verify_claims._targets.environment import inspect_interpreter
from verify_claims._targets.target import Target, find_interpreter


class Resolver:
    """Treats the app's exact versions as preferences: uv keeps each version unless there is a conflict."""

    def __init__(
        self, target: Target, sources: Sources, copies: Copies, work: Path, uv: Uv, options: list[str]
    ) -> None:
        self._target, self.sources, self.copies, self._work, self._uv = target, sources, copies, work, uv
        self._options, self.project = options, target.project or Project(work)
        self._python = _marker_values(Path(options[0].removeprefix("--python=")))
        self.named = {item.distribution for item in target.install} | set(self._versions(target.pins))
        own = {" ".join(item.arguments).replace("--editable=", "-e "): item for item in target.install}
        # A target that is the app's own folder is installed as the app, with the versions of its lock file.
        is_app = {line: item.path == self.project.folder for line, item in own.items()}
        self.own = [copies.redirected(line) for line in own if not is_app[line]]
        with_extras = [copies.redirected(line) for line in own if is_app[line] and line.endswith("]")]
        # uv's export knows where a package comes from, which its bare name in pyproject.toml does not say.
        self._app = [*self.project.requirements, *self._export(), *with_extras]
        limits = [*self.project.overrides.limited, *self.project.locked]
        self._ranges = [line for line in limits if (one := as_requirement(line)) and _is_range(one)]
        self.preferred = self._versions([*self.project.overrides.limited, *self._app, *self.project.locked])
        locked = {(one.name, one.version): one for one in self.project.releases}
        sources.add_locked([locked[pair] for pair in self.preferred.items() if pair in locked])
        self._asked = self._with_own_index(self._names(self.own))
        self._replaced = [*self._overrides()]
        # An override loses its package's index.
        sources.search_first(sorted(self._asked | self._names(self._replaced)))
        self.tied = self._asked | self._with_own_index(self._names(self._app))
        """The packages that uv is told to take from one index only."""
        self.lines: list[str] = []
        """The last resolution, as lines of a requirements file."""

    def resolve_alone(self, lines: list[str]) -> str:
        """Resolve the target's requirements without the app's. Return uv's annotated output."""
        files = [self.sources.write("wanted.txt", lines), *self.sources.ties(self._asked)]
        options = [*self._options, *self.sources.options(with_default=True), "--emit-index-annotation"]
        return self._uv("pip", "compile", *files, *options)

    def resolve(self, extras: list[str]) -> dict[str, str]:
        # With no app, a local folder is under test, and its files say where its dependencies come from.
        wanted = [line for line in self.own if self._target.project or not line.startswith("-e ")]
        needed = set(self._versions(requirement_lines(self.resolve_alone(wanted))))
        if self.sources.replaces_default:  # the user, not the app, asks for the target
            for name in self.sources.from_default(self.resolve_alone([*wanted, *extras])):
                self.tied.add(name)
                self.sources.origins.setdefault(name, self.sources.origin(name) or self.sources.default)
        # An as-of date applies to the target and its dependencies. Other packages keep their versions.
        kept = set(self.preferred) - needed if self._target.as_of else set()
        chosen, tried = self._resolve_with_fallbacks(needed, kept, extras), set[str]()
        # If another package must change anyway, the date applies to it too, provided it existed by then.
        while moved := sorted(n for n in kept - tried if chosen.get(n) not in (None, self.preferred[n])):
            tried.add(moved[0])
            with contextlib.suppress(NoVerdict):
                chosen = self._resolve_with_fallbacks(needed, kept - {moved[0]}, extras)
                kept.remove(moved[0])
        self._require_available(self.moved(chosen))
        return chosen

    def moved(self, chosen: dict[str, str]) -> list[str]:
        return [
            name
            for name, version in sorted(self.preferred.items())
            if not is_same(chosen.get(name, version), version) and name not in self.named
        ]

    def _with_own_index(self, names: Iterable[str]) -> set[str]:
        """Return the packages that have an index of their own, unless the target gives their file or URL."""
        located = {item.distribution for item in self._target.install if item.path or "://" in item.text}
        return {name for name in names if self.sources.origin(name) and name not in located}

    def _require_available(self, moved: list[str]) -> None:
        """Refuse a package that moved only because its index lacks the app's version."""
        hashed = {release.name for release in self.project.releases if release.hashes}
        if checked := [name for name in moved if self.sources.is_private or name in hashed]:
            try:
                self.sources.look_up({name: self.preferred[name] for name in checked})
            except NoVerdict as error:
                lead = "a version that the app pins is not on its index. Check the index and the pin"
                raise NoVerdict(f"{lead}: {str(error).removeprefix('the install failed: ')}") from None

    def _resolve_with_fallbacks(self, needed: set[str], kept: set[str], extras: list[str]) -> dict[str, str]:
        """Resolve with the app's ranges, then with loosened ranges, then with the target as an override."""
        for loosen in (False, True):
            lines = [self._loosen(line, needed if loosen else None) for line in self._app]
            lines = [*lines, *self.own, *extras]
            ranges = [self._loosen(line, needed if loosen else None) for line in self._ranges]
            limits = [f"--constraints={self.sources.write('limits.txt', ranges)}"] if ranges else []
            try:
                return self._compile(lines, needed, kept, *limits, *self._replacing(self._replaced))
            except NoVerdict as error:
                # An override loses its package's index, so it cannot reach a default that the app replaced.
                is_last = loosen and any(
                    self.sources.origin(name) == self.sources.default for name in self._names(self.own)
                )
                if is_last or not self._target.project or "No solution found" not in str(error):
                    raise
        # Another package forbids the target's version. Override it, since that version is under test.
        return self._compile(lines, needed, kept, *limits, *self._replacing([*self._replaced, *self.own]))

    def _overrides(self) -> Iterator[str]:
        """Yield the app's overrides that the target leaves alone, with each package's URL if it has one."""
        direct = {name_in(line): line for line in self._app if (one := as_requirement(line)) and one.url}
        for line in self.project.overrides.replaced:
            name = name_in(line)
            is_local = name in self.project.overrides.sourced and not (
                name in direct or self.sources.origin(name)
            )
            if name not in self.named and not is_local:
                yield direct.get(name, line)

    def _replacing(self, overrides: list[str]) -> list[str]:
        """Return the options by which uv replaces these requirements, and omits what the app excludes."""
        excluded = [name for name in self.project.overrides.excluded if name_in(name) not in self.named]
        files = {"overrides": overrides, "excludes": excluded}
        return [f"--{key}={self.sources.write(f'{key}.txt', lines)}" for key, lines in files.items() if lines]

    def _loosen(self, line: str, needed: set[str] | None) -> str:
        if (parsed := as_requirement(line)) is None:
            return line
        loose, name = copy.copy(parsed), canonicalize_name(parsed.name)
        if name in self.named:
            loose.url = None
        if name in self.named or exact_version(parsed) or name in (needed or ()):
            loose.specifier = SpecifierSet()
        elif needed is not None:
            limits = [str(part) for part in parsed.specifier if part.operator in ("<", "<=", "!=")]
            loose.specifier = SpecifierSet(",".join(limits))
        return str(loose)

    def _compile(self, lines: list[str], needed: set[str], kept: set[str], *more: str) -> dict[str, str]:
        sources = self.sources
        pins = [f"{name}=={version}" for name, version in self.preferred.items() if name not in self.named]
        draft = sources.write("draft.txt", pins)
        # A private index may not say when a file was uploaded, and then no date would let it through.
        undated = [f"--exclude-newer-package={name}=false" for name in sorted(kept | (self.tied - needed))]
        files = [sources.write("wanted.txt", lines), *sources.ties(self.tied), f"--output-file={draft}"]
        self._uv("pip", "compile", *files, *self._options, *sources.options(), *undated, *more)
        self.lines = self._read("draft.txt")
        if untied := self._with_own_index(chosen := self._versions(self.lines)) - self.tied:
            self.tied |= untied
            return self._compile(lines, needed, kept, *more)
        return chosen

    def _export(self) -> Iterator[str]:
        output = f"--output-file={self._work / 'exported.txt'}"
        files = self.project.exported
        for file, following in zip(files, [*files[1:], None], strict=False):
            if file.name == "uv.lock":
                continue
            (self._work / "exported.txt").unlink(missing_ok=True)
            if following and following.name == "uv.lock":  # with --frozen, uv only reads the project
                flags = ("--frozen", "--no-hashes", "--no-default-groups", "--no-emit-project")
                # The app's settings could ask for another release of uv, or put its cache in the project.
                alone = ("--no-config", "--no-cache", self._options[0])
                self._uv("export", f"--project={file.parent}", *flags, *alone, output)
                base = following.parent
            else:
                options = [self._options[0], *self.sources.options()]
                given = self.project.overrides
                options += self._replacing(
                    [one for one in given.replaced if name_in(one) not in given.sourced]
                )
                self._uv("pip", "compile", str(copied := self.copies.of(file)), *options, output)
                base = copied.parent
            lines = (_make_absolute(base, line) for line in self._read("exported.txt"))
            yield from map(self.copies.redirected, lines)

    def _applying(self, lines: Iterable[str]) -> Iterator[Requirement]:
        items = filter(None, map(as_requirement, lines))
        return (item for item in items if not item.marker or item.marker.evaluate(self._python))

    def _names(self, lines: Iterable[str]) -> set[str]:
        return {canonicalize_name(item.name) for item in self._applying(lines) if not item.url}

    def _versions(self, lines: Iterable[str]) -> dict[str, str]:
        found = ((item.name, exact_version(item)) for item in self._applying(lines))
        return {canonicalize_name(name): version for name, version in found if version}

    def _read(self, name: str) -> list[str]:
        return list(requirement_lines((self._work / name).read_text(encoding="utf-8")))


def _make_absolute(base: Path, line: str) -> str:
    """Make a local package's path absolute. uv exports the path relative to the lock file."""
    editable, path = ("-e ", line[3:]) if line.startswith("-e ") else ("", line)
    path, separator, marker = path.partition(" ; ")
    return f"{editable}{(base / path).resolve().as_uri()}{separator}{marker}" if path[:1] == "." else line


def _marker_values(venv: Path) -> dict[str, str]:
    """Return the values by which markers tell the environment's Python from the running one."""
    full = inspect_interpreter(find_interpreter(str(venv), venv) or venv).python
    short = ".".join(full.split(".")[:2])
    return {"python_version": short, "python_full_version": full, "implementation_version": full}


def _is_range(item: Requirement) -> bool:
    return bool(item.specifier) and not exact_version(item)


def is_same(one: str, other: str) -> bool:
    return canonicalize_version(one) == canonicalize_version(other)
