"""A copy of a working folder, from which the folder is restored after a run has changed it."""

import os
import shutil
import stat
from pathlib import Path

from verify_claims_worker.stamps import stamp, stamps


class Snapshot:
    def __init__(self, work: Path, copy: Path) -> None:
        self._work, self._copy = work, copy
        self._stamps = stamps(str(work))
        shutil.copytree(work, copy, symlinks=True)

    def restore(self) -> None:
        """Undo each change. No link is followed, so call it only once the run's processes have ended."""
        changed = []
        for name, before in self._stamps.items():
            if (now := stamp(name)) == before:
                continue
            path = Path(name)
            saved = self._copy / path.relative_to(self._work)
            if stat.S_ISDIR(before[0]) and now and stat.S_ISDIR(now[0]):
                path.chmod(0o700)
                for entry in path.iterdir():
                    if str(entry) not in self._stamps:
                        _remove(entry)
            else:
                _remove(path)
                if stat.S_ISDIR(before[0]):
                    path.mkdir()
                else:
                    shutil.copy2(saved, path, follow_symlinks=False)
            changed.append((path, saved))
        for path, saved in changed:
            shutil.copystat(saved, path, follow_symlinks=False)
        self._stamps = stamps(str(self._work))


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()
