"""An app runs in a copy of its folder, so that what it writes beside its code reaches no real file."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from verify_claims._own.app import App

MAX_FILES, MAX_BYTES = 5000, 200 << 20
_NOT_THE_APP = {".git", ".hg", "node_modules", "__pycache__", ".mypy_cache", ".ruff_cache", ".tox", ".cache"}
_MARKS_OF_OTHERS = ("pyvenv.cfg", "conda-meta", ".verify-claims-files")


def env_files(app: App) -> str:
    """A pattern for the names of the files that hold its real settings."""
    return r"\.env(\..*)?|.*\.env" + (f"|{re.escape(app.env_file)}" if app.env_file else "")


@dataclass(frozen=True)
class Contents:
    root: Path
    files: list[Path] | None
    """None if there are too many to copy for each run."""

    def copy(self, to: Path) -> None:
        to.mkdir(parents=True, exist_ok=True)
        for file in self.files or ():
            copied = to / file.relative_to(self.root)
            if file.is_dir():
                copied.mkdir(exist_ok=True)
            else:
                shutil.copyfile(file, copied)
                copied.chmod(file.stat().st_mode | 0o600)

    def within(self, copy: Path, path: Path) -> Path:
        """Where the run finds `path`."""
        copied = self.files is not None and path.is_relative_to(self.root)
        return copy / path.relative_to(self.root) if copied else path


def contents(app: App, scratch: Path) -> Contents:
    """Of the app's folder; or, where that is too large and no project, of the graph's own."""
    roots = [app.root, *([app.paths[0]] if app.file and not app.project else [])]
    found = (Contents(root, _listing(root, env_files(app), scratch)) for root in dict.fromkeys(roots))
    return next((item for item in found if item.files is not None), Contents(app.root, None))


def _listing(root: Path, hidden: str, scratch: Path) -> list[Path] | None:
    files: list[Path] = []
    size = 0
    for top, folders, names in os.walk(root, followlinks=True):
        here = Path(top)
        folders[:] = sorted(name for name in folders if _belongs(here / name, scratch))
        kept = [here / name for name in sorted(names) if not re.fullmatch(hidden, name)]
        kept = [file for file in kept if file.is_file() and os.access(file, os.R_OK)]
        files += [*(here / name for name in folders), *kept]
        size += sum(file.stat().st_size for file in kept)
        if len(files) > MAX_FILES or size > MAX_BYTES:
            return None
    return files


def _belongs(folder: Path, scratch: Path) -> bool:
    if folder.name in _NOT_THE_APP or folder == scratch or not os.access(folder, os.R_OK | os.X_OK):
        return False
    loops = folder.is_symlink() and folder.parent.resolve().is_relative_to(folder.resolve())
    return not loops and not any((folder / mark).exists() for mark in _MARKS_OF_OTHERS)
