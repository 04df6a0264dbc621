"""Notes which files a job reads, so that the host can tell later whether the target has changed."""

# The hook runs for each file that an import opens, and pathlib would double its cost.
# ruff: noqa: PTH100, PTH109, PTH116, PTH118, PTH120

import contextlib
import glob
import importlib.util
import os
import sys
from typing import Any

_READS = frozenset({"open", "os.listdir", "os.scandir", "ctypes.dlopen"})
_PROGRAMS = frozenset({"subprocess.Popen", "os.system", "os.posix_spawn", "os.fork"})


class Inputs:
    def __init__(self) -> None:
        self._read: set[str] = set()
        self._ran_program = False
        self._passing = (os.path.dirname(os.getcwd()) + os.sep, "/proc/", "/sys/", "/dev/")
        sys.addaudithook(self._audit)

    def paths(self) -> list[str] | None:
        """Return each file and folder that was read or looked for. None if another program read some."""
        if self._ran_program:
            return None
        # What the interpreter read as it started, and the sources of which only the bytecode was opened.
        found = {*self._read, *sys.path, *sys.path_importer_cache, sys.executable}
        found.add(os.path.join(sys.prefix, "pyvenv.cfg"))
        found.update(file for folder in sys.path for file in glob.glob(f"{glob.escape(str(folder))}/*.pth"))  # noqa: PTH207
        for module in list(sys.modules.values()):
            with contextlib.suppress(Exception):
                namespace = object.__getattribute__(module, "__dict__")  # a lazy module must stay unloaded
                found.update([namespace.get("__file__") or "", *namespace.get("__path__", ())])
        named = (os.path.abspath(path) for path in found if isinstance(path, (str, os.PathLike)))
        return sorted({path for path in named if not path.startswith(self._passing)})

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _PROGRAMS:
            self._ran_program = True
        elif event == "import" and arguments[1]:  # an extension module, which Python does not open itself
            self._read.add(arguments[1])
        elif event in _READS and isinstance(arguments[0], (str, bytes, os.PathLike)):
            path = os.fsdecode(arguments[0])
            self._read.add(path)
            if path.endswith(".pyc") and (source := _source_of(path)):
                self._read.add(source)  # a module whose import fails is not in `sys.modules`
                if _may_be_outdated(path, source):
                    raise FileNotFoundError(path)  # Python then compiles the source


def _source_of(bytecode: str) -> str | None:
    with contextlib.suppress(ValueError):
        return importlib.util.source_from_cache(bytecode)
    return None


def _may_be_outdated(bytecode: str, source: str) -> bool:
    """Python compares only size and mtime in seconds, so it can run the code from before an edit."""
    # Installers change the ctime of a file whenever they link it into another environment.
    if "-packages" in source or source.startswith(os.path.dirname(os.__file__)):
        return False
    with contextlib.suppress(OSError):
        return os.stat(source).st_ctime_ns >= os.stat(bytecode).st_ctime_ns
    return False
