"""What sandboxed code may read: everything but the user's home, and in the home what the check needs."""

import contextlib
import json
import os
import urllib.parse
from collections.abc import Iterable, Iterator
from pathlib import Path

DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/ptmx", "/dev/pts")
SHARED_MEMORY = "/dev/shm"
"""multiprocessing keeps its locks here. The supervisor lets a job change only what the job created."""

# Not the whole prefix: ~/.cargo holds credentials beside its bin.
_PARTS_OF_PREFIX = ("bin", "lib", "lib64", "libexec", "include", "versions", "installs")
_DATA_OF_PREFIX = ("share", "etc", "ssl")
_VARIABLES = ("LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR")


def homes() -> set[Path]:
    """Return $HOME and the account's own home, which sudo and CI jobs often set apart."""
    found = [Path("~").expanduser()]
    with contextlib.suppress(ImportError, KeyError):  # Windows, and a container's user without an account
        import pwd

        found.append(Path(pwd.getpwuid(os.getuid()).pw_dir))
    return {home for home in map(Path.resolve, found) if home != home.parent}


def is_own_work(entry: Path) -> bool:
    """Tell whether an entry of the home can belong to a claim or an app that was saved right in the home."""
    return not entry.name.startswith(".") and (entry.is_file() or any(entry.glob("*.py")))


def readable(needed: Iterable[Path]) -> list[Path]:
    """Return the files and folders to grant. Landlock cannot deny, so the home's neighbours are listed."""
    hidden = homes()
    above = {parent for home in hidden for parent in home.parents} - hidden
    wanted = {path.resolve() for path in {*needed, *_from_variables()} if os.access(path, os.F_OK)}
    granted = {entry for path in (Path("/"), *wanted) for entry in _around(path, hidden, above)}
    for home in hidden & wanted:
        granted.update(entry for entry in _entries(home) if is_own_work(entry))
    return list(granted)


def _around(path: Path, hidden: set[Path], above: set[Path]) -> Iterator[Path]:
    if path in above or path == path.parent:
        for entry in _entries(path):
            yield from _around(entry, hidden, above)
    elif path not in hidden:
        yield path


def _entries(folder: Path) -> list[Path]:
    """Return a folder's entries without its links, since a rule on a link would grant the link's target."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return [Path(entry) for entry in entries if not entry.is_symlink()]
    return []


def _from_variables() -> Iterator[Path]:
    for folder in filter(Path.is_absolute, map(Path, os.get_exec_path())):
        yield from _with_prefix(folder)
    values = (part for name in _VARIABLES for part in os.environ.get(name, "").split(os.pathsep))
    yield from filter(Path.is_absolute, map(Path, values))


def installation(program: Path) -> list[Path]:
    """Return what a program needs to run: its libraries and, for Python, the projects installed in place."""
    return [path for file in {program, program.resolve()} for path in _with_prefix(file.parent)]


def _with_prefix(folder: Path) -> Iterator[Path]:
    yield folder
    prefix = folder.parent
    if folder.name not in ("bin", "sbin", "shims"):
        return
    with contextlib.suppress(OSError):
        yield from (prefix / part for part in _PARTS_OF_PREFIX)
        # Beside ~/bin, these hold the user's own files. ~/.local/share has keyrings.
        if prefix.resolve() not in homes():
            yield from (prefix / one for one in _DATA_OF_PREFIX if (prefix.name, one) != (".local", "share"))
        if (prefix / "pyvenv.cfg").is_file():
            yield prefix
            if (base := (folder / "python").resolve().parent) != folder.resolve():
                yield from _with_prefix(base)


def projects_in(interpreter: Path) -> Iterator[Path]:
    """Yield the folders outside an environment from which the environment imports."""
    for site in interpreter.parent.parent.glob("lib/python*/site-packages"):
        for file in site.glob("*.pth"):
            lines = map(str.strip, file.read_text(encoding="utf-8", errors="replace").splitlines())
            yield from (site / line for line in lines if line and not line.startswith(("#", "import")))
        for file in site.glob("*.dist-info/direct_url.json"):
            if (origin := json.loads(file.read_bytes())).get("dir_info", {}).get("editable"):
                yield Path(urllib.parse.unquote(urllib.parse.urlsplit(origin["url"]).path))
