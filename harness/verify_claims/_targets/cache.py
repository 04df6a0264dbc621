"""The folder that holds built environments."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from verify_claims._files.atomic import write_atomically
from verify_claims._targets.environment import Environment

if TYPE_CHECKING:
    from filelock import BaseFileLock

MARKER = "verify-claims.json"


def root() -> Path:
    if own := os.environ.get("VERIFY_CLAIMS_CACHE"):
        return Path(own).absolute()
    import platformdirs

    return platformdirs.user_cache_path("verify-claims")


@dataclass(frozen=True)
class Slot:
    """The cache folder of one environment. It is ready once its marker file is written, which comes last."""

    key: str

    @property
    def folder(self) -> Path:
        return root() / "envs" / self.key

    @property
    def interpreter(self) -> Path:
        return self.folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def lock(self) -> "BaseFileLock":
        from filelock import FileLock  # a warm run takes no lock, and need not pay for the import

        self.folder.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder.with_name(f"{self.key}.lock"))

    def read(self) -> Environment | None:
        """Return the environment, or None if it was never finished or has been damaged since."""
        try:
            marker = json.loads((self.folder / MARKER).read_bytes())
            node = marker.get("node")
            interpreter = Path(marker["interpreter"]) if node else self.interpreter
            if not interpreter.exists() or not set(marker["listing"]) <= set(self._listing()):
                return None
            requirements = tuple(marker["requirements"])
            folder = self.folder if node else None
            packages, moved = marker["packages"], tuple(marker["moved"])
            return Environment(interpreter, marker["python"], packages, requirements, node, folder, moved)
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def mark_ready(self, environment: Environment) -> None:
        marker = {
            "requirements": environment.requirements,
            "python": environment.python,
            "node": environment.node,
            "interpreter": str(environment.interpreter),
            "packages": environment.packages,
            "moved": environment.moved,
            "listing": self._listing(),
        }
        write_atomically(self.folder / MARKER, json.dumps(marker))

    def mark_used(self) -> None:
        with contextlib.suppress(OSError):  # the cache may be read-only
            os.utime(self.folder)

    def last_used(self) -> float:
        return self.folder.stat().st_mtime

    def clear(self) -> None:
        (self.folder / MARKER).unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _listing(self) -> list[str]:
        homes = ("lib/*/site-packages", "Lib/site-packages", "node_modules", "node_modules/@*")
        folders = [folder for home in homes for folder in self.folder.glob(home)]
        return sorted(
            path.name for folder in folders for path in folder.iterdir() if path.name != "__pycache__"
        )


def slots() -> Iterator[Slot]:
    return (Slot(path.name) for path in sorted((root() / "envs").glob("*")) if path.is_dir())
