"""The copy of an app's folder in which the app runs, so that the app changes no real file."""

import os
import re
import shutil
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from verify_claims._apps.app import App
from verify_claims._errors import NoVerdict, shown
from verify_claims._sandbox.paths import homes, is_own_work

MAX_FILES, MAX_BYTES = 5000, 200 << 20
_NOT_THE_APP = {".git", ".hg", "node_modules", "__pycache__", ".mypy_cache", ".ruff_cache", ".tox", ".cache"}
_MARKS_OF_OTHERS = ("pyvenv.cfg", "conda-meta", ".verify-claims-files")
_SECRET_FILES = (
    r"\.env(rc)?([._-].*)?|.*\.env|\.flaskenv|\.dev\.vars(\..*)?|local\.settings\.json",
    r"\.secrets?([._-].*)?|(.*[._-])?(secrets|credentials)([._-]\w+)?\.(toml|ya?ml|json|ini|cfg)",
    r"(secrets|credentials)\.(txt|csv|conf|properties|xml)|.*_(accessKeys|credentials)\.csv",
    r"(client_secret|service[_-]account).*\.json|id_(rsa|ecdsa|ed25519)",
    r"\.(netrc|pgpass|pypirc|npmrc|git-credentials|my\.cnf)",
)


def secret_files(app: App) -> str:
    """Return a pattern for the names of the files that hold the app's real settings and keys."""
    return "|".join([*_SECRET_FILES, *([re.escape(app.env_file)] if app.env_file else [])])


@dataclass
class Contents:
    root: Path
    folders: list[Path] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    emptied: list[Path] = field(default_factory=list)
    linked: list[Path] = field(default_factory=list)
    """The files and folders that are too large to copy for each run. The sandbox keeps them read-only."""

    def copy(self, to: Path) -> None:
        for folder in self.folders:
            self.within(to, folder).mkdir(parents=True, exist_ok=True)
        for file in self.files:
            shutil.copyfile(file, copied := self.within(to, file))
            copied.chmod(file.stat().st_mode | 0o600)
        for file in self.emptied:
            self.within(to, file).touch()
        for path in self.linked:
            self.within(to, path).symlink_to(path)

    def within(self, copy: Path, path: Path) -> Path:
        """Return where the run finds `path`."""
        return copy / path.relative_to(self.root) if path.is_relative_to(self.root) else path

    def require_protection(self, *, sandboxed: bool) -> None:
        """Raise NoVerdict if a run could write through a link to the user's own file."""
        if self.linked and not sandboxed:
            raise NoVerdict(
                f"the app's folder has more than {MAX_FILES} files or {MAX_BYTES >> 20} MB, and only the "
                f"sandbox keeps the rest read-only. Move {shown(self.linked[0])} out of the folder."
            )


def contents(app: App, scratch: Path) -> Contents:
    """Return what each run gets of the app's folder."""
    found, waiting, secret, private = Contents(app.root), deque([app.root]), secret_files(app), homes()
    code = {folder for path in (*app.paths, *filter(None, [app.file])) for folder in (path, *path.parents)}
    while waiting:
        folder = waiting.popleft()
        entries = sorted(entry for entry in folder.iterdir() if os.access(entry, os.R_OK))
        if len(found.folders) + len(found.files) + len(entries) > MAX_FILES and folder not in code | {
            app.root
        }:
            found.linked.append(folder)
            continue
        found.folders.append(folder)
        for entry in entries:
            if entry not in code and (entry in private or (folder in private and not is_own_work(entry))):
                continue
            if entry.is_file():
                names = {entry.name, entry.resolve().name if entry.is_symlink() else entry.name}
                is_secret = any(re.fullmatch(secret, name) for name in names)
                (found.emptied if is_secret else found.files).append(entry)
            elif entry.is_dir() and _is_part_of_app(entry, scratch):
                # Code comes first, since an app is likelier to write beside its code than among its data.
                is_code = entry in code or (entry / "__init__.py").is_file()
                (waiting.appendleft if is_code else waiting.append)(entry)
    sizes = {file: file.stat().st_size for file in found.files}
    found.files.sort(key=sizes.__getitem__)
    total = sum(sizes.values())
    while total > MAX_BYTES:
        found.linked.append(found.files.pop())
        total -= sizes[found.linked[-1]]
    return found


def _is_part_of_app(folder: Path, scratch: Path) -> bool:
    if folder.name in _NOT_THE_APP or folder == scratch or not os.access(folder, os.X_OK):
        return False
    loops = folder.is_symlink() and folder.parent.resolve().is_relative_to(folder.resolve())
    return not loops and not any((folder / mark).exists() for mark in _MARKS_OF_OTHERS)
