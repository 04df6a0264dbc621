"""A commit's files in the cache, as `git checkout` would leave them in the user's working tree."""

import contextlib
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from verify_claims._errors import InputError
from verify_claims._files.atomic import write_atomically
from verify_claims._naming import digest
from verify_claims._targets import cache
from verify_claims._targets.export_links import PARENTS, update_links
from verify_claims._targets.git import GitError, Repository, run_git

if TYPE_CHECKING:
    from filelock import BaseFileLock

_MARKER = "verify-claims.json"
# With no configuration, no filter and no hook is defined.
_UNCONFIGURED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_COUNT": "0"}
_CHECKOUT_SETTINGS = ("core.autocrlf", "core.eol", "core.symlinks")
_LFS_POINTER = re.compile(rb"version \S+/spec/v1\noid sha256:([0-9a-f]{64})\n")


@dataclass(frozen=True)
class Export:
    """The cache folder of one commit of one checkout. It is ready once its marker file is written."""

    key: str

    @property
    def folder(self) -> Path:
        return cache.root().resolve() / "exports" / self.key

    def lock(self) -> "BaseFileLock":
        from filelock import FileLock

        self.folder.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder.with_name(f"{self.key}.lock"))

    def read(self) -> Path | None:
        """Return the checkout that this was exported from, or None if the export was never finished."""
        try:
            return Path(json.loads((self.folder / _MARKER).read_bytes())["checkout"])
        except (OSError, ValueError, KeyError):
            return None

    def last_used(self) -> float:
        return self.folder.stat().st_mtime

    def clear(self) -> None:
        (self.folder / _MARKER).unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)


def exports() -> Iterator[Export]:
    return (Export(path.name) for path in sorted((cache.root() / "exports").glob("*")) if path.is_dir())


@dataclass(frozen=True)
class Tree:
    """An exported commit."""

    top: Path
    checkout: Path
    """The root of the working tree that this stands in for."""
    commit: str
    linked: tuple[Path, ...]
    """The working tree's ignored files and folders, which the export links to."""
    lacking: tuple[Path, ...]
    """The working tree's paths whose content at this commit was never fetched: LFS files and submodules."""

    def of(self, path: Path) -> Path:
        return self.top / path.relative_to(self.checkout) if path.is_relative_to(self.checkout) else path


def export(repository: Repository, commit: str) -> Tree:
    """Export the commit unless that was done before, and link what git does not keep."""
    checkout = repository.top
    slot = Export(f"{commit[:12]}-{digest((commit, str(checkout)), 6)}")
    top = slot.folder.joinpath("tree", *checkout.parts[1:][-PARENTS:])
    try:
        with slot.lock():
            if slot.read() is None:
                slot.clear()
            ignored: list[Path] = []
            lacking = list(_fill(repository, commit, top, ignored))
            linked = update_links(checkout, top, ignored, slot.folder / "links.json")
            write_atomically(slot.folder / _MARKER, json.dumps({"checkout": str(checkout)}))
    except OSError as error:
        raise InputError(
            f"the commit {commit[:12]} could not be exported to {slot.folder}: {error}"
        ) from None
    return Tree(top, checkout, commit, tuple(linked), tuple(lacking))


def _fill(repository: Repository, commit: str, top: Path, ignored: list[Path]) -> Iterator[Path]:
    """Export a repository and its submodules, and add to `ignored`. Yield each path that lacks content."""
    if not (top / ".git" / "index").exists():
        _check_out(repository, commit, top)
    ignored += [repository.top / name for name in repository.ignored()]
    yield from _fill_large_files(repository, top)
    for name, pinned in repository.submodules(commit).items():
        inner = Repository(repository.top / name)
        if (inner.top / ".git").exists() and inner.find_commit(pinned):
            yield from _fill(inner, pinned, top / name, ignored)
        elif not inner.top.is_dir() or any(inner.top.iterdir()):  # one that is empty there is empty here too
            yield inner.top


def _check_out(repository: Repository, commit: str, top: Path) -> None:
    """Make `top` a repository that borrows the user's objects. Builds may ask git for a version."""
    top.mkdir(parents=True, exist_ok=True)
    hashing = repository.ask("rev-parse", "--show-object-format")
    run_git(top, "init", "--quiet", "--template=", f"--object-format={hashing}", env=_UNCONFIGURED)
    own = top / ".git"
    (own / "objects/info/alternates").write_bytes(os.fsencode(repository.file("objects")) + b"\n")
    (own / "HEAD").write_text(f"{commit}\n", encoding="utf-8")
    tags = repository.ask("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
    (own / "packed-refs").write_bytes(os.fsencode(f"{tags}\n" if tags else ""))
    if (shallow := repository.file("shallow")).exists():
        shutil.copyfile(shallow, own / "shallow")
    values = {name: repository.ask("config", "--default=", "--get", name) for name in _CHECKOUT_SETTINGS}
    settings = [word for name, value in values.items() if value for word in ("-c", f"{name}={value}")]
    try:
        run_git(top, *settings, "read-tree", "--reset", "-u", commit, env=_UNCONFIGURED)
    except GitError as error:
        (own / "index").unlink(missing_ok=True)
        advice = f"In a partial clone, fetch its files first: git diff --stat {commit[:12]}"
        raise InputError(f"the commit {commit[:12]} could not be read. {advice} ({error})") from None


def _fill_large_files(repository: Repository, top: Path) -> Iterator[Path]:
    """Replace each LFS pointer with its content, from LFS's store or from the same file in the checkout."""
    listed = run_git(top, "ls-files", "-z", ":(attr:filter=lfs)", env=_UNCONFIGURED)
    names = list(filter(None, listed.split("\0")))
    store = repository.file("objects").with_name("lfs") / "objects"
    for name in names:
        theirs = repository.top / name
        if (wanted := _pointer(top / name)) is None or _pointer(theirs):  # then both sides see a pointer
            continue
        if (stored := store / wanted[:2] / wanted[2:4] / wanted).is_file() or _hash(theirs) == wanted:
            shutil.copyfile(stored if stored.is_file() else theirs, partial := top / ".git" / "partial")
            partial.replace(top / name)
        else:
            yield theirs


def _pointer(file: Path) -> str | None:
    with contextlib.suppress(OSError), file.open("rb") as opened:
        if found := _LFS_POINTER.match(opened.read(200)):
            return found[1].decode()
    return None


def _hash(file: Path) -> str | None:
    with contextlib.suppress(OSError), file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
    return None
