"""Resolving an app together with a target. The app keeps each version that the target does not change."""

import contextlib
import copy
from collections.abc import Iterable, Iterator
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, canonicalize_version

from verify_claims._errors import NoVerdict
from verify_claims._files.requirements import as_requirement, exact_version, requirement_lines
from verify_claims._installer.copies import Copies
from verify_claims._installer.sources import Sources, Uv
from verify_claims._projects.project import Project
from verify_claims._targets.target import Target


class Resolver:
    """Treats the app's exact versions as preferences: uv keeps each version unless there is a conflict."""

    def __init__(
        self, target: Target, sources: Sources, copies: Copies, work: Path, uv: Uv, options: list[str]
    ) -> None:
        self._target, self.sources, self.copies, self._work, self._uv = target, sources, copies, work, uv
        self._options, self.project = options, target.project or Project(work)
        self.named = {item.distribution for item in target.install} | set(versions(target.pins))
        own = {" ".join(item.arguments).replace("--editable=", "-e "): item for item in target.install}
        # A target that is the app's own folder is installed as the app, with the versions of its lock file.
        is_app = {line: item.path == self.project.folder for line, item in own.items()}
        self.own = [copies.redirected(line) for line in own if not is_app[line]]
        with_extras = [copies.redirected(line) for line in own if is_app[line] and line.endswith("]")]
        # uv's export knows where a package comes from, which its bare name in pyproject.toml does not say.
        self._app = [*self.project.requirements, *self._export(), *with_extras]
        self.preferred = versions([*self._app, *self.project.locked])
        locked = {(one.name, one.version): one for one in self.project.releases}
        sources.add_locked([locked[pair] for pair in self.preferred.items() if pair in locked])
        self._asked = self._with_own_index(_names(self.own))
        sources.search_first(sorted(self._asked))
        self.tied = self._asked | self._with_own_index(_names(self._app))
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
        needed = set(versions(requirement_lines(self.resolve_alone(wanted))))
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
            try:
                return self._compile(lines, needed, kept)
            except NoVerdict as error:
                # An override loses its package's index, so it cannot reach a default that the app replaced.
                is_last = loosen and any(
                    self.sources.origin(name) == self.sources.default for name in _names(self.own)
                )
                if is_last or not self._target.project or "No solution found" not in str(error):
                    raise
        # Another package forbids the target's version. Override it, since that version is under test.
        overrides = self.sources.write("overrides.txt", self.own)
        return self._compile(lines, needed, kept, f"--overrides={overrides}")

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
        if untied := self._with_own_index(chosen := versions(self.lines)) - self.tied:
            self.tied |= untied
            return self._compile(lines, needed, kept, *more)
        return chosen

    def _export(self) -> Iterator[str]:
        output = f"--output-file={self._work / 'exported.txt'}"
        files = [self.copies.of(file) for file in self.project.exported]
        for file, following in zip(files, [*files[1:], None], strict=False):
            if file.name == "uv.lock":
                continue
            (self._work / "exported.txt").unlink(missing_ok=True)
            if following and following.name == "uv.lock":
                flags = ("--frozen", "--no-hashes", "--no-default-groups", "--no-emit-project")
                self._uv("export", f"--project={file.parent}", *flags, output)
                base = following.parent
            else:
                self._uv("pip", "compile", str(file), self._options[0], *self.sources.options(), output)
                base = file.parent
            yield from (_make_absolute(base, line) for line in self._read("exported.txt"))

    def _read(self, name: str) -> list[str]:
        return list(requirement_lines((self._work / name).read_text(encoding="utf-8")))


def _make_absolute(base: Path, line: str) -> str:
    """Make a local package's path absolute. uv exports the path relative to the lock file."""
    editable, path = ("-e ", line[3:]) if line.startswith("-e ") else ("", line)
    path, separator, marker = path.partition(" ; ")
    return f"{editable}{(base / path).resolve().as_uri()}{separator}{marker}" if path[:1] == "." else line


def _names(lines: Iterable[str]) -> set[str]:
    items = filter(None, map(as_requirement, lines))
    return {
        canonicalize_name(item.name)
        for item in items
        if not item.url and (not item.marker or item.marker.evaluate())
    }


def is_same(one: str, other: str) -> bool:
    return canonicalize_version(one) == canonicalize_version(other)


def versions(lines: Iterable[str]) -> dict[str, str]:
    return {
        canonicalize_name(item.name): version
        for item in filter(None, map(as_requirement, lines))
        if (version := exact_version(item)) and (not item.marker or item.marker.evaluate())
    }
